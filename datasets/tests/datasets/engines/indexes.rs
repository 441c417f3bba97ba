//! Filters are served by a table's indexes and partitions, and keep the same rows.

use std::ops::Bound;
use std::sync::Arc;

use chalkline_spec::{Catalog, Clause, Condition, Dataset, Dimension, Grain, Measure, Model, Query, Test, Value};

use super::database::{Database, Make, servers};
use crate::folder::{Folder, day, period};
use crate::shaping::calculated;
use crate::tables::ask;

const INDEXED: [&str; 6] = ["day", "moment", "code", "weight", "price", "n"];

fn range(field: Dimension, from: Value, to: Value) -> Condition {
    let test = Test::Range { from: Bound::Included(from), to: Bound::Included(to) };
    Clause { field, test }.into()
}

/// Each with the column whose index serves it, and its rows. Row `n` of 3,000 falls on day `n` of 2024, counting from 0.
fn filters() -> Vec<(&'static str, Condition, f64)> {
    let one_of = |field: Dimension, values: &[Value]| Condition::from(Clause::one_of(field, values.to_vec()));
    let days = |column| range(period(column, Grain::Day), day("2024-02-28"), day("2024-02-29"));
    let code = |code: &str| one_of(Dimension::of("code"), &[code.into()]);
    vec![
        ("day", days("day"), 2.0),
        ("day", one_of(period("day", Grain::Month), &[day("2024-02-01")]), 29.0),
        ("moment", days("moment"), 2.0),
        ("code", one_of(Dimension::of("code"), &["k7".into(), "K8".into()]), 1.0),
        ("code", Condition::Any(vec![code("k7"), code("k8")]), 2.0),
        ("weight", range(Dimension::of("weight"), Value::Float(0.25), Value::Int(1)), 4.0),
        ("price", range(Dimension::of("price"), Value::Float(0.1), Value::Float(0.3)), 3.0),
        ("n", one_of(Dimension::of("n"), &[Value::Int(5)]), 1.0),
        ("n", range(Dimension::of("n"), Value::Float(1.5), Value::Float(4.0)), 3.0),
    ]
}

fn fill(folder: &Folder, database: &Database, path: &str) {
    let first: chrono::NaiveDate = "2024-01-01".parse().unwrap();
    let row = |(n, day): (u32, chrono::NaiveDate)| {
        format!("('{day}', '{day} 23:30:00', 'k{n}', {}, {}, {n})", f64::from(n) / 4.0, f64::from(n) / 10.0)
    };
    let rows = Vec::from_iter((0..3000).zip(first.iter_days()).map(row));
    for rows in rows.chunks(1000) {
        database.execute(folder, &format!("INSERT INTO {path} VALUES {}", rows.join(", ")));
    }
}

fn create(database: &Database, name: &str) -> String {
    let moment = if database.make == Make::Postgres { "timestamptz" } else { "datetime" };
    format!(
        "CREATE TABLE {name} (day date, moment {moment}, code varchar(9), weight double precision, price decimal(9, 2), n integer)"
    )
}

fn indexed(folder: &Folder, database: &Database, name: &str) {
    database.execute(folder, &create(database, name));
    fill(folder, database, name);
    for column in INDEXED {
        database.execute(folder, &format!("CREATE INDEX {name}_{column} ON {name} ({column})"));
    }
    database.execute(folder, &format!("ANALYZE {}{name}", if database.is_like_mysql() { "TABLE " } else { "" }));
}

/// With a calculated column, which puts another `SELECT` between the filter and the table.
fn catalog(folder: &Folder, dataset: Dataset) -> Arc<Catalog> {
    let (model, engine) =
        (Model(vec![calculated("t", "twice", "n * 2")]), folder.engine.clone().sampling_databases(false));
    let catalog = folder.runtime.block_on(engine.catalog(&[Dataset { id: "t".into(), ..dataset }], &[], &model));
    assert_eq!(catalog.problems, []);
    Arc::new(catalog)
}

fn count(folder: &Folder, catalog: &Arc<Catalog>, filter: Condition) -> Result<Option<f64>, String> {
    let query = Query { filters: vec![filter], ..ask("t", [], [Measure::row_count()]) };
    folder.runtime.block_on(folder.engine.query(catalog, &query)).map(|it| it.figure()).map_err(|it| it.to_string())
}

/// Of the latest statement on that table, as the server heard it.
fn plan(folder: &Folder, database: &Database, table: &str) -> String {
    let (column, log, time) = match database.make {
        Make::Postgres => ("query", "pg_stat_activity WHERE application_name = 'Chalkline'", "query_start"),
        _ => ("argument", "mysql.general_log WHERE command_type = 'Prepare'", "event_time"),
    };
    let latest = format!("SELECT {column} FROM {log} AND {column} LIKE '%{table}%' ORDER BY {time} DESC LIMIT 1");
    let sql = database.execute(folder, &latest);
    let partitions = if database.make == Make::MariaDb { "PARTITIONS" } else { "" };
    database.execute(folder, &format!("EXPLAIN {partitions} {}", sql.trim_end_matches("; ROLLBACK")))
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn the_plan_of_a_filter_names_its_index_and_only_its_partition() {
    let folder = Folder::new();
    for database in servers().iter().filter(|database| database.make != Make::Trino) {
        let [name, parted] = ["sought", "parted"].map(|name| format!("{name}{}", std::process::id()));
        indexed(&folder, database, &name);
        let years = [("2024", "'2024-01-01'", "'2025-01-01'"), ("later", "'2025-01-01'", "MAXVALUE")];
        let partitions = if database.is_like_mysql() {
            let parts = years.map(|(part, _, to)| format!("PARTITION in_{part} VALUES LESS THAN ({to})"));
            format!("COLUMNS (day) ({})", parts.join(", "))
        } else {
            let parts = years.map(|(part, from, to)| {
                format!("CREATE TABLE {parted}_in_{part} PARTITION OF {parted} FOR VALUES FROM ({from}) TO ({to})")
            });
            format!("(day); {}", parts.join("; "))
        };
        database.execute(&folder, &format!("{} PARTITION BY RANGE {partitions}", create(database, &parted)));
        fill(&folder, database, &parted);
        let [whole, in_parts] = [&name, &parted].map(|name| catalog(&folder, database.connect(&folder, name)));
        let logging = |state: &str| {
            let sql = format!("SET GLOBAL log_output = 'TABLE', GLOBAL general_log = {state}");
            database.is_like_mysql().then(|| database.execute(&folder, &sql));
        };

        logging("ON");
        for (column, filter, rows) in filters() {
            assert_eq!(count(&folder, &whole, filter), Ok(Some(rows)), "{column}");
            let (plan, index) = (plan(&folder, database, &name), format!("{name}_{column}"));
            // MySQL lists those that it could use, and then the one that it does.
            let used = if database.is_like_mysql() { format!("{index}|{index}|") } else { format!("{index} ") };
            assert!(plan.contains(&used), "{column}: {plan}");
        }
        let december = Clause::one_of(period("day", Grain::Month), vec![day("2024-12-01")]);
        assert_eq!(count(&folder, &in_parts, december.into()), Ok(Some(31.0)));
        let plan = plan(&folder, database, &parted);
        assert!(plan.contains("in_2024") && !plan.contains("in_later"), "{plan}");
        logging("OFF");
    }
}

#[test]
fn sqlite_visits_no_row_that_an_index_rules_out() {
    let (folder, file) = (Folder::new(), Database::sqlite());
    indexed(&folder, &file, "sought");
    file.execute(
        &folder,
        "ALTER TABLE sought ADD mine DEFAULT 0; CREATE VIEW mined AS SELECT * FROM sought WHERE abs(mine) = 0",
    );
    let catalog = catalog(&folder, file.connect(&folder, "mined"));
    // Its absolute value overflows, so a query fails if it comes to this row.
    file.execute(&folder, "UPDATE sought SET mine = -9223372036854775808 WHERE n = 2000");
    for (column, filter, rows) in filters() {
        assert_eq!(count(&folder, &catalog, filter), Ok(Some(rows)), "{column}");
    }
    file.execute(&folder, &INDEXED.map(|column| format!("DROP INDEX sought_{column}")).join("; "));
    for (column, filter, _) in filters() {
        assert!(count(&folder, &catalog, filter).unwrap_err().contains("overflow"), "{column}");
    }
}
