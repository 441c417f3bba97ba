//! Next month's rows beneath this month's.

use chalkline_datasets::AppendError;
use chalkline_spec::{DataType, Reading, Repeats, Role};

use crate::folder::{Data, csv};

fn append_to(Data { folder, dataset }: Data, later: &str, repeats: Repeats) -> Result<Data, AppendError> {
    let upload = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(upload.path(), later).unwrap();
    let joined = folder.runtime.block_on(async {
        let later =
            folder.engine.import_as(upload.path(), "may.csv", "later", &Reading::default(), None).await.unwrap();
        folder.engine.append(&dataset, &later, "joined", repeats).await
    });
    assert_eq!(folder.stored_names().len(), if joined.is_ok() { 3 } else { 2 });
    Ok(Data { dataset: joined?.dataset, folder })
}

fn append(old: &str, later: &str) -> Data {
    append_to(csv(old), later, Repeats::Refuse).unwrap()
}

#[track_caller]
fn assert_refused(old: &str, later: &str, words: &str) {
    let message = append_to(csv(old), later, Repeats::Refuse).err().unwrap().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn columns_are_matched_by_name_under_the_old_identity() {
    let mut old = csv("town,unit cost\nAyr,1\nBath,2\n");
    old.dataset.columns[1].role = Role::Dimension;
    let data = append_to(old, "May\n\nUnit_Cost,town\n4,Cork\n", Repeats::Refuse).unwrap();
    let dataset = &data.dataset;
    assert_eq!(
        (dataset.id.0.as_str(), dataset.name.as_str(), dataset.version.as_str()),
        ("key-1", "table", "joined-1")
    );
    assert_eq!((dataset.rows, data.sum("unit cost"), data.column("unit cost").role), (3, 7.0, Role::Dimension));
    assert_eq!(data.values("town"), ["Ayr", "Bath", "Cork"]);
    data.assert_note("In may.csv: Left out 1 title row");
    data.assert_note("Appended 1 row from may.csv to 2 earlier rows.");
}

#[test]
fn a_column_that_one_file_lacks_is_blank_there() {
    let data = append("town,units,cost\nAyr,1,2\n", "town,units,tax\nBath,3,4\n");
    assert_eq!((data.names(), data.sum("cost"), data.sum("tax")), (vec!["town", "units", "cost", "tax"], 2.0, 4.0));
    data.assert_note("may.csv has no “cost”");
    data.assert_note("“tax” is new");
}

#[test]
fn types_widen_where_nothing_is_lost() {
    let data = append(
        "id,zip,cost,day,tax,fee\n1,02139,2,2024-04-30,,5\n",
        "id,zip,cost,day,tax,fee\nB2,60614,0.5,2024-05-01 09:30,1.5,n/a\n",
    );
    let types: Vec<_> = data.dataset.columns.iter().map(|column| column.data_type).collect();
    use DataType::{DateTime, Float, Integer, Text};
    assert_eq!(types, [Text, Text, Float, DateTime, Float, Integer]);
    assert_eq!(
        (data.values("id"), data.values("zip")),
        (vec!["1".into(), "B2".into()], vec!["02139".into(), "60614".into()])
    );
    assert_eq!((data.sum("cost"), data.sum("fee")), (2.5, 5.0));
    assert_eq!(data.column("day").profile.min.as_date(), "2024-04-30".parse().ok());
}

#[test]
fn columns_that_clash_are_refused() {
    assert_refused("town,cost\nAyr,2\n", "town,cost\nBath,ask\n", "“cost” holds text there, but whole numbers");
    assert_refused("town,cost\nAyr,$2\n", "town,cost\nBath,€3\n", "same unit");
    assert_refused("town,rate\nAyr,20%\n", "town,rate\nBath,30\n", "same unit");
    assert_refused("town,cost\nAyr,2\n", "name,age\nAl,3\n", "has no “town” or “cost”");
    assert_refused("day,cost\n25/04/2024,2\n", "day,cost\n02/05/2024,3\n", "Choose the date order");
}

#[test]
fn rows_that_are_already_there_are_refused_skipped_or_kept() {
    let (old, later) = ("town,units\nAyr,1\nBath,\nCork,2\n", "town,units\nAyr,1\nBath,\nAyr,1\nDerby,8\n");
    assert_refused(old, later, "already has 2 of the 4 rows in may.csv");
    let skipped = append_to(csv(old), later, Repeats::Skip).unwrap();
    assert_eq!((skipped.dataset.rows, skipped.sum("units")), (5, 12.0));
    skipped.assert_note("Left out 2 rows already there");
    let kept = append_to(csv(old), later, Repeats::Keep).unwrap();
    assert_eq!((kept.dataset.rows, kept.sum("units")), (7, 13.0));
    kept.assert_note("include 2 rows already there");
}

const ORDERS: &str = "order id,placed,status,shipped,freight\n\
    7001,2024-03-01,sent,2024-03-04,10\n7002,2024-03-20,open,,20\n7003,2024-03-29,open,,40\n";
const LATER_ORDERS: &str = "order id,placed,status,shipped,freight\n\
    7002,2024-03-20,sent,2024-04-02,25\n7003,2024-03-29,open,,40\n7004,2024-04-05,open,,800\n";

#[test]
fn a_changed_row_is_matched_by_its_key_and_counted_once() {
    assert_refused(ORDERS, LATER_ORDERS, "Going by “order id”, “table” already has 2 of the 3 rows");
    assert_refused(ORDERS, LATER_ORDERS, "1 of those differs in “status”, “shipped” and “freight”");
    for (repeats, rows, freight, shipped) in
        [(Repeats::Skip, 4, 870.0, 1), (Repeats::Update, 4, 875.0, 2), (Repeats::Keep, 6, 935.0, 2)]
    {
        let data = append_to(csv(ORDERS), LATER_ORDERS, repeats).unwrap();
        let found = (data.dataset.rows, data.sum("freight"), data.column("shipped").profile.distinct);
        assert_eq!(found, (rows, freight, shipped), "{repeats:?}");
    }
}

#[test]
fn a_key_may_be_several_columns_and_need_not_be_named_like_one() {
    for (old, later, total) in [
        ("order id,product id,units\n7001,501,1\n7001,502,2\n7002,501,4\n", "7002,501,40\n7002,502,800\n", 843.0),
        ("order id,line,units\n7001,1,1\n7001,2,2\n7002,1,4\n", "7002,1,40\n7002,2,800\n", 843.0),
        (
            "day,shop,units\n2024-03-01,Ayr,1\n2024-03-01,Bath,2\n2024-03-02,Ayr,4\n",
            "2024-03-02,Ayr,40\n2024-03-02,Bath,800\n",
            843.0,
        ),
        ("shop,units\nAyr,1\nBath,2\nCork,4\n", "Cork,40\nDeal,800\n", 843.0),
    ] {
        let later = format!("{}\n{later}", old.lines().next().unwrap());
        assert_eq!(append_to(csv(old), &later, Repeats::Update).unwrap().sum("units"), total, "{old}");
    }
}

#[test]
fn a_table_with_no_key_says_that_changed_rows_cannot_be_found() {
    assert_refused("shop,units\nAyr,1\nAyr,2\nAyr,4\n", "shop,units\nAyr,4\nAyr,8\n", "No key tells its rows apart");
}

#[test]
fn rows_that_only_share_a_value_are_all_new() {
    for (old, later) in [
        // The same products a month later.
        (
            "month,product id,name,units\n2024-03,501,Cup,1\n2024-03,502,Jug,2\n",
            "2024-04,501,Cup,4\n2024-04,502,Jug,8\n",
        ),
        // Each export numbers its rows from 1.
        ("id,day,shop,units\n1,2024-03-01,Ayr,1\n2,2024-03-09,Bath,2\n", "1,2024-04-02,Cork,4\n2,2024-04-07,Bath,8\n"),
        // One file for each shop.
        ("day,shop,units\n2024-03-01,Ayr,1\n2024-03-02,Ayr,2\n", "2024-03-01,Bath,4\n2024-03-02,Bath,8\n"),
        // Customers come back.
        ("day,customer id,units\n2024-03-01,901,1\n2024-03-02,902,2\n", "2024-04-01,902,4\n2024-04-02,901,8\n"),
    ] {
        assert_eq!(append(old, &format!("{}\n{later}", old.lines().next().unwrap())).sum("units"), 15.0, "{old}");
    }
}

#[test]
fn a_newer_row_keeps_the_values_of_a_column_that_its_file_lacks() {
    let later = "order id,placed,status,shipped\n7002,2024-03-20,sent,2024-04-02\n";
    let data = append_to(csv(ORDERS), later, Repeats::Update).unwrap();
    assert_eq!((data.sum("freight"), data.column("shipped").profile.distinct), (70.0, 2));
}

#[test]
fn a_guessed_decimal_mark_is_not_mixed_with_the_other() {
    assert_refused("shop,cost\nAyr,1.250\n", "shop,cost\nBath,\"2.300,50\"\n", "Choose the decimal mark");
}
