//! What only PostgreSQL has.

use chalkline_datasets::Login;
use chalkline_spec::{Aggregate, Dataset, Value};

use super::database::{Make, all_rows, assert_column, assert_noted, count_of, figure, server};
use super::selects::select;
use crate::folder::{Folder, of};

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_view_that_writes_is_refused() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    postgres.execute(
        &folder,
        "CREATE SEQUENCE IF NOT EXISTS tickets; CREATE OR REPLACE VIEW issuing AS SELECT nextval('tickets')",
    );
    let refusal = folder.runtime.block_on(folder.engine.connect(&postgres.login(""), "issuing", "key")).unwrap_err();
    assert!(refusal.to_string().contains("read-only transaction"), "{refusal}");
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn decimals_that_are_not_numbers_are_blank() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    let (dataset, _) = postgres.table(
        &folder,
        "short numeric(9, 0), long numeric(30, 0), open numeric",
        "(1, 1, 1.5), ('NaN', 'NaN', 'NaN'), (NULL, NULL, '-Infinity')",
    );
    assert_column(&folder, &dataset, "short", &[Value::Int(1), Value::Null, Value::Null]);
    assert_column(&folder, &dataset, "long", &[Value::Int(1), Value::Null, Value::Null]);
    assert_column(&folder, &dataset, "open", &[Value::Float(1.5), Value::Null, Value::Null]);
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn citext_is_read_from_any_schema_and_its_note_says_that_case_counts() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    postgres
        .execute(&folder, "CREATE SCHEMA IF NOT EXISTS extras; CREATE EXTENSION IF NOT EXISTS citext SCHEMA extras");
    let (dataset, _) = postgres.table(&folder, "mail extras.citext", "('ann@x'), ('ANN@x'), ('bo@x')");
    assert_eq!(
        (dataset.columns[0].profile.distinct, count_of(&folder, &dataset, "mail", &["ANN@x".into()])),
        (3, Value::Int(1))
    );
    assert_noted(&dataset, "“mail”: the database ignores case");
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_user_who_may_read_some_columns_gets_those() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    let ((whole, path), user) = (
        postgres.table(&folder, "id int, salary int, team text", "(1, 9, 'a')"),
        format!("clerk{}", std::process::id()),
    );
    postgres.execute(&folder, &format!("CREATE USER {user} PASSWORD 'x'; GRANT SELECT (id, team) ON {path} TO {user}"));
    let (login, _) =
        Login::parse(&format!("postgres://{}", postgres.url.split('@').nth(1).unwrap()), &user, "x").unwrap();
    let dataset = folder.runtime.block_on(folder.engine.connect(&login, &whole.name, "some")).unwrap();
    assert_eq!(all_rows(&folder, &dataset), [[Value::Int(1), "a".into()]]);
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn channel_binding_and_options_reach_the_server_and_outlast_being_shown() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    let options = "?sslmode=require&channel_binding=require&options=-c%20my.mark%3Da%26b";
    let made = select(&folder, &postgres, options, "SELECT current_setting('my.mark') AS mark").unwrap();
    assert_eq!(all_rows(&folder, &made), [["a&b".into()]]);
    let (again, _) = Login::parse(&made.file, "analyst", "s3cret/#@").unwrap();
    assert!(again == postgres.login(options));
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_table_as_the_first_release_stored_it_is_still_filtered_and_refreshed() {
    let (folder, Some(postgres)) = (Folder::new(), server(Make::Postgres)) else { return };
    let (dataset, path) = postgres.table(&folder, "n int", "(1), (2), (4)");
    let port: u16 = std::env::var("PGPORT").unwrap().parse().unwrap();
    let address = serde_json::json!({"dialect": "postgres", "host": "127.0.0.1", "port": port, "database": "shop",
        "tls": "if_offered", "seconds": 60, "shown": dataset.file});
    let login = serde_json::json!({"address": address, "user": "analyst", "password": "s3cret/#@"});
    let pointer =
        serde_json::json!({"login": "login-old", "sql": format!("SELECT CAST(\"n\" AS BIGINT) AS c0 FROM {path}")});
    for (name, stored) in [("login-old.json", login), ("old-1.sql.json", pointer)] {
        std::fs::write(folder.stored().join(name), stored.to_string()).unwrap();
    }
    let old = Dataset { version: "old-1".into(), ..dataset };
    assert_eq!(figure(&folder, &old, of(Aggregate::Sum, "n"), &[]), Ok(Value::Int(7)));
    assert_eq!(count_of(&folder, &old, "n", &[Value::Int(2)]), Value::Int(1));
    assert_eq!(folder.runtime.block_on(folder.engine.reconnect(&old, "new")).unwrap().rows, 3);
}
