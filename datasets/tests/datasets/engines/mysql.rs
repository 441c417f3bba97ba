//! What MySQL and MariaDB do in their own way.

use chalkline_datasets::Login;
use chalkline_spec::{Aggregate, Value};

use super::database::{Database, all_rows, assert_column, assert_noted, count_of, figure, moment, servers};
use super::selects::select;
use crate::folder::{Folder, day, of};

fn both() -> impl Iterator<Item = Database> {
    servers().into_iter().filter(Database::is_like_mysql)
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn no_collation_merges_values_in_groups_or_filters() {
    let folder = Folder::new();
    for database in both() {
        let words = ["A", "a", "a ", "a\\", "á"];
        let (dataset, _) = database.table(
            &folder,
            "old varchar(9) CHARACTER SET latin1, new text CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci",
            &words.map(|word| format!("('{word}', '{word}')")).join(", "),
        );
        for column in ["old", "new"] {
            assert_column(&folder, &dataset, column, &words.map(Value::from));
            assert_eq!(figure(&folder, &dataset, of(Aggregate::DistinctCount, column), &[]), Ok(Value::Int(5)));
            for word in words {
                assert_eq!(count_of(&folder, &dataset, column, &[word.into()]), Value::Int(1), "{word}");
                assert_eq!(
                    count_of(&folder, &dataset, column, &[word.into(), "日本😀".into()]),
                    Value::Int(1),
                    "{word}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn each_type_is_read_as_what_it_holds_in_a_table_and_in_a_select() {
    let folder = Folder::new();
    for database in both() {
        let (table, path) = database.table(
            &folder,
            "n int(4) unsigned zerofill, huge bigint unsigned, id bigint unsigned, flag boolean, stars tinyint(1), on_off bit, \
             bits bit(9), single float, price decimal(7, 2), day date, local datetime(6), stamp timestamp NULL, y year, \
             size enum('s', 'm'), code char(4), clock time, uid binary(16), picture blob",
            "(1, 18446744073709551615, 7, true, 5, 1, 300, 0.1, 1.25, '2024-02-29', '2024-03-01 01:30:00.000123', \
              '2024-03-01 01:30:00', 2024, 'm', 'x', '09:30', unhex(repeat('ab', 16)), 'p'), \
             (2, 18446744073709551614, 8, false, 1, 0, 0, 1234567, -0.5, '0000-00-00', '2024-02-31 10:00:00', 0, 0, 's', '', NULL, NULL, NULL), \
             (3, NULL, NULL, NULL, NULL, NULL, NULL, 12345.67, NULL, '2024-03-00', '0000-00-00', NULL, NULL, NULL, NULL, NULL, NULL, NULL)",
        );
        let (int, float, none) = (Value::Int, Value::Float, || Value::Null);
        for dataset in [&table, &select(&folder, &database, "", &format!("SELECT * FROM {path}")).unwrap()] {
            for (column, cells) in [
                ("n", [int(1), int(2), int(3)]),
                ("huge", ["18446744073709551615".into(), "18446744073709551614".into(), none()]),
                ("id", [int(7), int(8), none()]),
                ("flag", [Value::Bool(true), Value::Bool(false), none()]),
                ("stars", [int(5), int(1), none()]),
                ("on_off", [Value::Bool(true), Value::Bool(false), none()]),
                ("bits", [int(300), int(0), none()]),
                ("single", [float(0.1), float(1_234_567.0), float(12_345.67)]),
                ("price", [float(1.25), float(-0.5), none()]),
                ("day", [day("2024-02-29"), none(), none()]),
                ("local", [moment("2024-03-01T01:30:00.000123"), none(), none()]),
                // The server's own zone is nine hours ahead.
                ("stamp", [moment("2024-02-29T16:30:00"), none(), none()]),
                ("y", [int(2024), none(), none()]),
                ("size", ["m".into(), "s".into(), none()]),
                ("code", ["x".into(), none(), none()]),
                ("clock", ["09:30:00".into(), none(), none()]),
                ("uid", ["ab".repeat(16).as_str().into(), none(), none()]),
            ] {
                assert_column(&folder, dataset, column, &cells);
                assert_eq!(count_of(&folder, dataset, column, &cells[..1]), int(1), "{column}");
            }
            assert_noted(dataset, "Left out “picture”");
            assert_noted(dataset, "“stamp”: times are in UTC");
        }

        database.execute(&folder, &format!("INSERT INTO {path} (id, flag) VALUES (18446744073709551615, 2)"));
        let different = |column| figure(&folder, &table, of(Aggregate::DistinctCount, column), &[]).unwrap_err();
        assert!(different("flag").contains("another kind of value"));
        assert!(different("id").contains("refresh it"));
    }
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_function_that_writes_is_refused_and_nothing_outlasts_a_statement() {
    let folder = Folder::new();
    for database in both() {
        let ((table, path), function) =
            (database.table(&folder, "n int", "(1)"), format!("issue{}", std::process::id()));
        let body = format!("BEGIN INSERT INTO {path} VALUES (2); RETURN 1; END");
        database.execute(&folder, &format!("CREATE FUNCTION {function}() RETURNS int {body}"));
        let refusal = select(&folder, &database, "", &format!("SELECT {function}() AS n")).unwrap_err();
        assert!(refusal.contains("READ ONLY"), "{refusal}");
        assert_eq!(all_rows(&folder, &table).len(), 1);

        select(&folder, &database, "", "SELECT get_lock('held', 5) AS n").unwrap();
        assert_eq!(database.execute(&folder, "SELECT is_free_lock('held')"), "1");
    }
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_user_who_may_read_some_columns_gets_those_also_without_tls() {
    let folder = Folder::new();
    for database in both() {
        let (whole, path) = database.table(&folder, "id int, salary int, team text", "(1, 9, 'a')");
        let user = format!("clerk{}", std::process::id());
        let grant = format!("GRANT SELECT (id, team), INSERT (salary) ON {path} TO {user}");
        database.execute(&folder, &format!("CREATE USER {user} IDENTIFIED BY 'x'; {grant}"));
        let url = format!("mysql://{}?ssl-mode=DISABLED", database.url.split('@').nth(1).unwrap());
        let (login, _) = Login::parse(&url, &user, "x").unwrap();
        assert_eq!(folder.runtime.block_on(folder.engine.tables(&login)).unwrap(), std::slice::from_ref(&whole.name));
        let dataset = folder.runtime.block_on(folder.engine.connect(&login, &whole.name, "some")).unwrap();
        assert_eq!(all_rows(&folder, &dataset), [[Value::Int(1), "a".into()]]);

        let salaries = format!("SELECT salary FROM {path}");
        let refusal =
            folder.runtime.block_on(folder.engine.preview_select(&dataset, &salaries)).unwrap_err().to_string();
        assert!(refusal.contains("denied") && !refusal.contains(&user), "{refusal}");

        // As the server does to a connection that has been idle for long.
        let idle = format!("SELECT id FROM information_schema.processlist WHERE user = '{user}'");
        database.execute(&folder, &idle).lines().for_each(|id| drop(database.execute(&folder, &format!("KILL {id}"))));
        assert_eq!(all_rows(&folder, &dataset).len(), 1);
    }
}
