//! Reading one table as a person says to.

use chalkline_datasets::ReadError;
use chalkline_spec::{DataType, DateOrder, Reading};
use polars::prelude::Column;

use crate::folder::{Data, Folder};
use crate::{parquet, workbooks};

fn read_as(name: &str, bytes: impl AsRef<[u8]>, reading: &Reading, sheet: Option<&str>) -> Result<Data, ReadError> {
    let (folder, upload) = (Folder::new(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(upload.path(), bytes).unwrap();
    let dataset = folder.runtime.block_on(folder.engine.import_as(upload.path(), name, "key", reading, sheet))?;
    Ok(Data { folder, dataset })
}

pub fn csv_as(text: &str, reading: Reading) -> Data {
    read_as("table.csv", text, &reading, None).unwrap()
}

fn typed(cells: &[&str], kind: DataType) -> Data {
    let text = format!("label|value\nx|{}\n", cells.join("\nx|"));
    let data =
        csv_as(&text, Reading { header_row: Some(1), types: [("value".into(), kind)].into(), ..Reading::default() });
    assert_eq!(data.column("value").data_type, kind);
    data
}

#[test]
fn the_header_row_is_counted_as_an_editor_counts_lines() {
    let header = |row| Reading { header_row: Some(row), ..Reading::default() };
    let text = "a,b\n\n10,20\n1,2\n3,4\n";
    let third = csv_as(text, header(3));
    assert_eq!((third.names(), third.sum("20")), (vec!["10", "20"], 6.0));
    third.assert_note("1 title row (line 1)");
    assert_eq!(csv_as("Al,red\nBo,blue\n", header(0)).values("Column 1"), ["Al", "Bo"]);
    assert_eq!(csv_as("item,mass\n,(kg)\nA,1\nB,3\n", header(1)).dataset.rows, 3);
    for row in [2, 9] {
        let message = read_as("a.csv", text, &header(row), None).err().unwrap().to_string();
        assert!(message.contains(&format!("row {row} was chosen")), "{message}");
    }
}

#[test]
fn a_chosen_separator_is_used_if_it_can_be_one() {
    let separated = |separator| Reading { separator: Some(separator), ..Reading::default() };
    assert_eq!(csv_as("a,b~c\nx,y~2\nx,z~3\n", separated('~')).sum("c"), 5.0);
    assert!(read_as("a.csv", "a\n1\n", &separated('é'), None).err().unwrap().to_string().contains("cannot separate"));
}

#[test]
fn a_chosen_date_order_settles_the_doubt_but_never_makes_impossible_dates() {
    let ordered = |order| Reading { date_order: Some(order), ..Reading::default() };
    for (order, expected) in [
        (DateOrder::DayMonthYear, "3 Apr 2005"),
        (DateOrder::MonthDayYear, "4 Mar 2005"),
        (DateOrder::YearMonthDay, "5 Apr 2003"),
    ] {
        let data = csv_as("day,units\n03/04/05,1\n", ordered(order));
        assert_eq!(data.values("day"), [expected]);
        assert!(!data.dataset.notes.concat().contains("ambiguous"));
    }
    let unfit = csv_as("day,units\n25/04/2024,1\n", ordered(DateOrder::MonthDayYear));
    assert_eq!(unfit.values("day"), ["25 Apr 2024"]);
    unfit.assert_note("does not fit every date");
}

#[test]
fn renames_may_swap_names_but_never_merge_them() {
    let renamed = |pairs: &[(&str, &str)]| {
        let renames = pairs.iter().map(|(from, to)| (from.to_string(), to.to_string())).collect();
        csv_as("a,b\n1,5\n", Reading { renames, types: [("c".into(), DataType::Text)].into(), ..Reading::default() })
    };
    assert_eq!(renamed(&[("a", "b"), ("b", "a")]).sum("a"), 5.0);
    assert_eq!(renamed(&[("a", "c"), ("absent", "d")]).column("c").data_type, DataType::Text);
    renamed(&[("a", "b")]).assert_note("Kept the name “a”");
}

#[test]
fn cells_that_do_not_fit_a_chosen_type_are_blank_and_quoted() {
    let floats = typed(&["1,5", "ask", "007", "n/a", "2,25"], DataType::Float);
    assert_eq!(floats.sum("value"), 10.75);
    floats.assert_note("read 1 value as blank for not fitting the chosen type, float (line 3): “ask”");
    let integers = typed(&["2", "2.5", "3.0"], DataType::Integer);
    assert_eq!(integers.sum("value"), 5.0);
    integers.assert_note("“2.5”");
    let long = typed(&["9007199254740993"], DataType::Integer);
    assert_eq!(long.column("value").profile.max, chalkline_spec::Value::Int(9_007_199_254_740_993));
    assert_eq!(typed(&["1.50", "2"], DataType::Text).values("value"), ["1.50", "2"]);
    assert_eq!(typed(&["Yes", "0", "maybe"], DataType::Boolean).column("value").profile.nulls, 1);
    let dates = typed(&["20240315", "soon", "45367", "17/03/2024 10:00"], DataType::Date);
    assert_eq!(dates.values("value")[..3], ["15 Mar 2024", "16 Mar 2024", "17 Mar 2024"]);
    dates.assert_note("dropped the times");
    assert_eq!(typed(&["soon"], DataType::DateTime).column("value").profile.nulls, 1);
    typed(&["$1", "€2"], DataType::Float).assert_note("mixed currencies");
}

#[test]
fn parquet_takes_names_and_types_too() {
    let bytes = parquet::written(vec![Column::new("a".into(), ["1.5", "x"])]);
    let (renames, types) = ([("a".into(), "b".into())].into(), [("b".into(), DataType::Float)].into());
    assert_eq!(
        read_as("a.parquet", bytes, &Reading { renames, types, ..Reading::default() }, None).unwrap().sum("b"),
        1.5
    );
}

#[test]
fn the_named_sheet_is_taken_or_else_the_only_table() {
    let read = |sheet| read_as("book.xlsx", workbooks::several_sheets(), &Reading::default(), sheet);
    assert_eq!(read(Some("south")).unwrap().dataset.sheet.as_deref(), Some("South"));
    for sheet in [None, Some("West")] {
        assert!(read(sheet).err().unwrap().to_string().contains("It has “North” and “South”"));
    }
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet();
    workbook.add_worksheet().set_name("May").unwrap().write_column(0, 0, ["units", "5"]).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!(crate::folder::file("book.xlsx", &bytes).dataset.sheet.as_deref(), Some("May"));
    assert_eq!(read_as("book.xlsx", bytes, &Reading::default(), Some("April")).unwrap().sum("units"), 5.0);
    assert_eq!(read_as("a.csv", "units\n5\n", &Reading::default(), Some("April")).unwrap().dataset.sheet, None);
}
