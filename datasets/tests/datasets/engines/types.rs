//! Types that several databases declare alike.

use chalkline_spec::{Aggregate, DataType, Value};

use super::database::{
    Database, Make, all_rows, assert_column, assert_noted, count_of, figure, moment, on_every_database, servers,
};
use crate::folder::{Folder, of};

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn declared_types_are_narrowed_to_ours() {
    let folder = Folder::new();
    for database in servers().iter().filter(|database| !database.is_like_mysql()) {
        let (name, path) = database.new_table();
        let columns = "CAST(7 AS SMALLINT) a, CAST(12 AS DECIMAL(9, 0)) b, CAST(1.25 AS DECIMAL(12, 2)) c, CAST('0.1' AS REAL) d, \
            CAST('NaN' AS DOUBLE PRECISION) e, CAST('x' AS CHAR(3)) f, CAST('' AS VARCHAR(5)) g, ARRAY[1] h, \
            CAST('2024-03-01 01:30:00.000123 +02:00' AS TIMESTAMP(6) WITH TIME ZONE) i, BIGINT '9007199254740993' j";
        database.execute(&folder, &format!("CREATE TABLE {path} AS SELECT {columns}"));
        let dataset = database.connect(&folder, &name);
        let numbers = [Value::Int(7), Value::Int(12), Value::Float(1.25), Value::Float(0.1), Value::Null];
        let rest = ["x".into(), Value::Null, moment("2024-02-29T23:30:00.000123"), Value::Int(9_007_199_254_740_993)];
        assert_eq!(all_rows(&folder, &dataset), [[&numbers[..], &rest].concat()]);
        assert_noted(&dataset, "Left out “h”");
        for (column, cell) in dataset.columns.iter().zip(&all_rows(&folder, &dataset)[0]) {
            assert_eq!(
                count_of(&folder, &dataset, &column.name, std::slice::from_ref(cell)),
                Value::Int(1),
                "{cell:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn long_decimals_that_are_whole_stay_apart() {
    let folder = Folder::new();
    for database in servers() {
        let open = if database.make == Make::Postgres { "numeric" } else { "decimal(30, 2)" };
        let row =
            |n: u8| format!("(900000000000000000{n}.0, 9900000000000000000{n}.0, 900000000000000000{n}.0, {n}.5)");
        let (dataset, path) = database.table(
            &folder,
            &format!("fits decimal(20, 0), longer decimal(20, 0), loose {open}, amount {open}"),
            &[1, 2].map(row).join(", "),
        );
        let ids = [9_000_000_000_000_000_001, 9_000_000_000_000_000_002].map(Value::Int);
        assert_column(&folder, &dataset, "fits", &ids);
        assert_column(&folder, &dataset, "loose", &ids);
        assert_column(&folder, &dataset, "longer", &["99000000000000000001".into(), "99000000000000000002".into()]);
        assert_column(&folder, &dataset, "amount", &[1.5, 2.5].map(Value::Float));
        assert_noted(&dataset, "“longer”: read as text");
        assert_eq!(count_of(&folder, &dataset, "longer", &["99000000000000000002".into()]), Value::Int(1));
        assert_eq!(count_of(&folder, &dataset, "loose", &ids[..1]), Value::Int(1));

        database.execute(&folder, &format!("INSERT INTO {path} VALUES (10000000000000000000.0, 1, 0.5, 1)"));
        let highest = |column| figure(&folder, &dataset, of(Aggregate::Max, column), &[]);
        assert!(highest("loose").unwrap_err().contains("another kind of value"));
        assert!(highest("fits").unwrap_err().contains("refresh it"));
    }
}

on_every_database!(whole_numbers_add_up_past_64_bits);
fn whole_numbers_add_up_past_64_bits(database: &Database) {
    let folder = Folder::new();
    let (dataset, _) = database.table(
        &folder,
        "large bigint, even bigint",
        "(9000000000000000000, 9000000000000000001), (9000000000000000000, 9000000000000000000), (0, -9000000000000000000)",
    );
    assert_eq!(dataset.columns[1].data_type, DataType::Integer);
    let sum = |column| format!("{:?}", figure(&folder, &dataset, of(Aggregate::Sum, column), &[]).unwrap());
    assert_eq!([sum("large"), sum("even")], ["Float(1.8e19)", "Int(9000000000000000001)"]);
}

on_every_database!(a_spread_is_not_lost_beside_a_large_mean);
fn a_spread_is_not_lost_beside_a_large_mean(database: &Database) {
    let folder = Folder::new();
    let (dataset, _) = database.table(&folder, "x bigint", "(1000000000001), (1000000000004), (1000000000007), (NULL)");
    assert_eq!(figure(&folder, &dataset, of(Aggregate::StandardDeviation, "x"), &[]), Ok(Value::Float(3.0)));
}
