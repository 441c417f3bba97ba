//! A person's own `SELECT` is one query, reads only, and keeps to the time limit.

use std::sync::Arc;

use chalkline_spec::{Aggregate, Dataset, Model, Value};

use super::database::{Database, Make, all_rows, on_every_database, server};
use crate::folder::{Folder, day, of};
use crate::tables::ask;

pub fn select(folder: &Folder, database: &Database, options: &str, sql: &str) -> Result<Dataset, String> {
    let (login, key) = (database.login(options), format!("key{}", folder.stored_names().len()));
    folder.runtime.block_on(folder.engine.connect_select(&login, sql, &key)).map_err(|error| error.to_string())
}

/// A table of the numbers 1, 2 and 4, called `n`, with its name in SQL.
fn numbers(folder: &Folder, database: &Database) -> (Dataset, String) {
    let (name, path) = database.new_table();
    database.execute(folder, &format!("CREATE TABLE {path} AS SELECT 1 AS n UNION ALL SELECT 2 UNION ALL SELECT 4"));
    (database.connect(folder, &name), path)
}

fn preview(folder: &Folder, beside: &Dataset, sql: &str) -> Result<Vec<Vec<Value>>, String> {
    let preview = folder.runtime.block_on(folder.engine.preview_select(beside, sql));
    preview.map(|preview| preview.rows).map_err(|error| error.to_string())
}

on_every_database!(a_select_is_taken_as_people_type_it);
fn a_select_is_taken_as_people_type_it(database: &Database) {
    let folder = Folder::new();
    let (beside, path) = numbers(&folder, database);
    let total = format!("SELECT sum(n) AS total FROM {path}");
    let ends =
        ["", ";", " ;\n\n", " -- all", "; -- all; of it;", " /* a; */ ; /* b */\r\n", ";;", " -- a;\n WHERE n > 0;"];
    let mut cases = Vec::from(ends.map(|end| (format!("{total}{end}"), Value::Int(7))));
    cases.extend([
        (format!("-- first; \nWITH q AS ({total}) SELECT total + 1 AS more FROM q;"), Value::Int(8)),
        ("SELECT 1 -- one;\n + 2 AS three".to_owned(), Value::Int(3)),
        ("SELECT ');--' AS \"a;\"\"b\"".to_owned(), ");--".into()),
    ]);
    cases.extend(match database.make {
        Make::MySql => vec![(r"SELECT 'a\'; :b' AS b; # c".to_owned(), "a'; :b".into())],
        Make::Postgres => vec![("SELECT $x$'); --$x$ AS a;".to_owned(), "'); --".into())],
        _ => Vec::new(),
    });
    cases.extend((database.make != Make::MySql).then(|| (r"SELECT 'a\' AS b;".to_owned(), r"a\".into())));
    for (sql, cell) in cases {
        assert_eq!(preview(&folder, &beside, &sql), Ok(vec![vec![cell]]), "{sql}");
    }
}

on_every_database!(anything_but_one_query_is_refused_and_changes_nothing);
fn anything_but_one_query_is_refused_and_changes_nothing(database: &Database) {
    let folder = Folder::new();
    let (beside, path) = numbers(&folder, database);
    let (write, stored) = (format!("INSERT INTO {path} VALUES (8)"), folder.stored_names());
    for sql in [
        write.clone(),
        format!("{write} RETURNING n"),
        format!("DROP TABLE {path};"),
        format!("EXPLAIN ANALYZE {write}"),
        format!("WITH w AS ({write} RETURNING n) SELECT * FROM w"),
        format!("SELECT 1 AS a; {write}"),
        format!("SELECT 1 AS a) x; COMMIT; {write}; SELECT * FROM (SELECT 1 AS a"),
        format!("SELECT $$'$$ AS a) x; COMMIT; {write}; SELECT * FROM (SELECT 1 AS a --'"),
        "SELECT 1 AS a; SELECT 2 AS a;".to_owned(),
        "SELECT 1 AS a) x, (SELECT 2 AS b".to_owned(),
        "SELECT 1 AS a /* open".to_owned(),
        "SELECT 1 AS a INTO made".to_owned(),
        "SELECT 1 AS a\0".to_owned(),
        "COMMIT".to_owned(),
        path.clone(),
        " ; -- nothing".to_owned(),
    ] {
        let refusal = select(&folder, database, "", &sql).unwrap_err();
        assert!(refusal.starts_with("That SQL cannot be used"), "{sql}: {refusal}");
    }
    assert_eq!((all_rows(&folder, &beside).len(), folder.stored_names()), (3, stored));
}

on_every_database!(a_mistake_is_named_with_its_place);
fn a_mistake_is_named_with_its_place(database: &Database) {
    let folder = Folder::new();
    let (_, path) = numbers(&folder, database);
    let mut cases = vec![
        (format!("SELECT n,\n  n n n\nFROM {path};"), "line 2: "),
        (format!("SELECT n, nope FROM {path};"), "nope"),
        (format!("SELECT n FROM {path} WHERE n > 4"), "it gives no rows"),
        (format!("SELECT {} AS a", database.unchartable()), "no column that can be charted"),
    ];
    let twins = if database.is_like_mysql() {
        "Duplicate column name"
    } else {
        "Columns 1 and 3 of the result are both called"
    };
    cases.push((format!("SELECT n, 1 AS m, 2 AS \"N\" FROM {path}"), twins));
    if matches!(database.make, Make::Postgres | Make::Trino) {
        cases.extend([
            (format!("SELECT n,\n  nope\nFROM {path};"), "line 2: "),
            (format!("SELECT n, n + 1 FROM {path}"), "Column 2 of the result has no name"),
            (format!("SELECT 1 / (n - 2) AS q FROM {path}"), "by zero. Correct it"),
        ]);
    } else {
        cases.push((format!("SELECT n FROM {path} WHERE n > ?"), "placeholder"));
    }
    for (sql, words) in cases {
        let refusal = select(&folder, database, "", &sql).unwrap_err();
        assert!(refusal.contains(words), "{sql}: {refusal}");
    }
}

on_every_database!(its_columns_are_typed_like_a_tables_and_its_rows_are_live);
fn its_columns_are_typed_like_a_tables_and_its_rows_are_live(database: &Database) {
    let folder = Folder::new();
    let Folder { engine, runtime, .. } = &folder;
    let (beside, path) = numbers(&folder, database);
    let sql = format!(
        "SELECT n * 10 AS tens, CAST(n AS DECIMAL(9, 0)) AS whole, CAST(n / 4.00 AS DECIMAL(9, 2)) AS part, {} AS list, \
             {} AS day, CASE WHEN n > 1 THEN CAST('x' AS CHAR(3)) END AS mark FROM {path} WHERE n <> 1;",
        database.unchartable(),
        database.date("2024-02-29")
    );
    let made = runtime.block_on(engine.select(&beside, &sql, "own")).unwrap();
    let row =
        |n: i64| vec![Value::Int(n * 10), Value::Int(n), Value::Float(n as f64 / 4.0), day("2024-02-29"), "x".into()];
    assert_eq!(format!("{:?}", all_rows(&folder, &made)), format!("{:?}", [row(2), row(4)]));
    assert!(made.notes[0].starts_with("Left out “list”"), "{:?}", made.notes);

    database.execute(&folder, &format!("INSERT INTO {path} VALUES (8)"));
    let again = runtime.block_on(engine.reconnect(&made, "again")).unwrap();
    assert_eq!((again.rows, again.sql.as_ref()), (3, Some(&sql)));
    let catalog = Arc::new(runtime.block_on(engine.catalog(std::slice::from_ref(&again), &[], &Model::default())));
    let total = folder.agreed_answer(&catalog, &ask(&again.id.0, [], [of(Aggregate::Sum, "tens")]));
    assert_eq!(total.figure(), Some(140.0));
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_setting_does_not_lift_the_read_only_transaction_and_does_not_last() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    postgres.execute(&folder, "CREATE SEQUENCE own_tickets");
    for sql in [
        "SELECT nextval('own_tickets') AS n",
        "SELECT set_config('transaction_read_only', 'off', false) AS a, nextval('own_tickets') AS n",
    ] {
        assert!(select(&folder, &postgres, "", sql).unwrap_err().contains("transaction"), "{sql}");
    }
    assert_eq!(postgres.execute(&folder, "SELECT is_called FROM own_tickets"), "f");

    let (beside, _) = numbers(&folder, &postgres);
    preview(&folder, &beside, "SELECT set_config('application_name', 'changed', false) AS a").unwrap();
    assert_eq!(
        postgres.execute(&folder, "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'changed'"),
        "0"
    );
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn mariadb_does_not_cut_a_recursive_query_short() {
    let (folder, Some(mariadb)) = (Folder::new(), server(Make::MariaDb)) else { return };
    let sql = "WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 1500) SELECT n FROM up";
    assert_eq!(select(&folder, &mariadb, "", sql).unwrap().rows, 1500);
}

on_every_database!(the_time_limit_holds_whatever_the_query_sets);
fn the_time_limit_holds_whatever_the_query_sets(database: &Database) {
    let sql = match database.make {
        Make::Postgres => "SELECT 1 AS n FROM set_config('statement_timeout', '0', false) a, pg_sleep(length(a) * 600)",
        Make::Trino => "SELECT orderkey FROM tpch.sf1000.lineitem WHERE comment LIKE '%zz%'",
        Make::MariaDb | Make::MySql => {
            "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1 AS n FROM orders WHERE sleep(order_id) = 1"
        }
        Make::Sqlite => "WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up",
    };
    let seconds = if database.make == Make::Sqlite { 1 } else { 3 };
    let refusal = select(&Folder::new(), database, &format!("?timeout={seconds}"), sql).unwrap_err();
    assert!(refusal.contains(&format!("gave no answer in {seconds} s")), "{refusal}");
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn backslashes_mean_the_same_whatever_the_server_is_set_to() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    postgres.execute(&folder, "CREATE DATABASE shop_of_old");
    postgres.execute(&folder, "ALTER DATABASE shop_of_old SET standard_conforming_strings = off");
    let made = select(&folder, &postgres, "_of_old", "SELECT 'a\\' AS b").unwrap();
    assert_eq!(all_rows(&folder, &made), [["a\\".into()]]);
}
