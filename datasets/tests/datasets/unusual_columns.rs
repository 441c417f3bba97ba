//! Parquet files and workbooks with one unusual column, beside six cities that sold 99 units.

use chalkline_spec::{DataType, NumberFormat};

use crate::folder::{Data, file};

fn read(name: &str) -> Data {
    let data = file(name, std::fs::read(format!("tests/fixtures/formats/{name}")).unwrap());
    assert_eq!((data.dataset.rows, data.sum("units")), (6, 99.0), "{name}");
    data
}

fn unusual(data: &Data) -> &chalkline_spec::Column {
    data.dataset.columns.iter().find(|column| !["city", "units", "price"].contains(&&*column.name)).unwrap()
}

#[test]
fn long_decimals_and_uuids_stay_apart() {
    for name in ["decimal-ids-18.parquet", "decimal-ids-38.parquet", "uuid-duckdb.parquet", "uuid-pyarrow.parquet"] {
        assert_eq!(unusual(&read(name)).profile.distinct, 6, "{name}");
    }
    let groups = unusual(&read("uuid-duckdb.parquet")).profile.min.to_string();
    assert_eq!(groups.split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
}

#[test]
fn a_column_that_cannot_be_charted_is_left_out_by_name() {
    read("fixed-size-list.parquet").assert_note("lists and structures cannot be charted");
    read("interval.parquet").assert_note("lengths of time cannot be charted");
    assert_eq!(unusual(&read("float16.parquet")).data_type, DataType::Float);
}

#[test]
fn times_keep_their_instant_in_any_zone_and_century() {
    let ends = |name| {
        let profile = unusual(&read(name)).profile.clone();
        [profile.min, profile.max].map(|end| serde_json::to_value(end).unwrap().to_string())
    };
    assert!(ends("zone-0530.parquet")[0].contains("2024-03-01T04:45:00"));
    assert!(ends("int96-early.parquet")[0].contains("1600-12-31T08:30:00"));
    assert!(ends("int96-late.parquet")[1].contains("9999-12-31T08:30:00"));
}

#[test]
fn formulas_with_no_saved_result_are_a_doubt_on_their_column() {
    read("formulas-unsaved-all.xlsx").assert_note("Read 6 formulas with no saved result as blank");
    let data = read("formulas-unsaved-some.xlsx");
    let [doubt] = &data.dataset.doubts[..] else { panic!("{:?}", data.dataset.doubts) };
    assert_eq!(doubt.column.as_ref(), Some(&unusual(&data).name));
}

#[test]
fn newer_errors_are_blank_and_padding_is_no_percentage() {
    assert_eq!(read("errors-spill-calc.xlsx").sum("margin"), 21.0);
    let padded = read("percent-padding.xlsx");
    assert_eq!((padded.sum("visits"), &padded.column("visits").format), (5935.0, &NumberFormat::Plain));
    assert_eq!(read("percent-padding-mixed.xlsx").sum("cost"), 5935.0);
}
