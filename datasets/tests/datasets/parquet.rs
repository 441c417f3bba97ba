use chalkline_spec::DataType as Ours;
use polars::prelude::{Column, DataFrame, DataType, NamedFrom, ParquetWriter, Series, TimeUnit};

use crate::folder::file;

pub fn written(columns: Vec<Column>) -> Vec<u8> {
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes).finish(&mut DataFrame::new_infer_height(columns).unwrap()).unwrap();
    bytes
}

#[test]
fn parquet_types_are_narrowed_without_changing_values() {
    let nanos = DataType::Datetime(TimeUnit::Nanoseconds, None);
    let list = Series::new("".into(), [1, 2]);
    let columns = vec![
        Column::new("small".into(), [100_i8, 100]),
        Column::new("huge".into(), [u64::MAX, 1]),
        Column::new("single".into(), [0.1_f32, f32::NAN]),
        Column::new("exact".into(), [1.25, 2.5]).cast(&DataType::Decimal(10, 2)).unwrap(),
        Column::new("moment".into(), [0_i64, 90_000_000_000]).cast(&nanos).unwrap(),
        Column::new("midnight".into(), [0_i64, 86_400_000_000_000]).cast(&nanos).unwrap(),
        Column::new("nothing".into(), [None::<&str>, None]),
        Column::new("list".into(), [list.clone(), list]),
    ];
    let data = file("table.parquet", written(columns));
    let types: Vec<_> = data.dataset.columns.iter().map(|column| column.data_type).collect();
    assert_eq!(types, [Ours::Integer, Ours::Text, Ours::Float, Ours::Float, Ours::DateTime, Ours::Date, Ours::Text]);
    assert_eq!((data.sum("small"), data.sum("exact")), (200.0, 3.75));
    assert_eq!(data.values("huge"), ["1", "18446744073709551615"]);
    assert_eq!(data.values("single"), ["0.1", "(blank)"]);
    assert_eq!(data.values("moment"), ["1 Jan 1970 00:00:00", "1 Jan 1970 00:01:30"]);
    data.assert_note("Left out “list”");
    data.assert_note("“single”: values that are infinite or not a number");
}
