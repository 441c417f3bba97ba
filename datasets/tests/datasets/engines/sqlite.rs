//! SQLite files: columns that hold anything, and a file that is only ever read.

use chalkline_datasets::Login;
use chalkline_spec::{Aggregate, Value};

use super::database::{Database, all_rows, assert_column, assert_noted, count_of, figure, moment};
use super::selects::select;
use crate::folder::{Folder, day, of};

#[test]
fn a_columns_values_decide_its_type() {
    let (folder, file) = (Folder::new(), Database::sqlite());
    let (int, float, none) = (Value::Int, Value::Float, || Value::Null);
    let texts = |cells: [&str; 2]| cells.map(Value::from);
    let noon = || moment("2024-02-29T12:00:00");
    for (declared, stored, cells, note) in [
        ("TEXT", ["'12'", "' -3'"], [int(12), int(-3)], ""),
        ("TEXT", ["'12'", "'0.10'"], [float(12.0), float(0.1)], ""),
        ("TEXT", ["'12'", "'007'"], texts(["12", "007"]), ""),
        ("TEXT", ["'12'", "'12E3'"], texts(["12", "12E3"]), ""),
        ("TEXT", ["'1'", "'99000000000000000001'"], texts(["1", "99000000000000000001"]), ""),
        ("TEXT", ["'NA'", "'t'"], texts(["NA", "t"]), ""),
        ("", ["9007199254740993", "0.5"], texts(["9007199254740993", "0.5"]), "read as text"),
        ("INTEGER", ["1", "2.5"], [float(1.0), float(2.5)], ""),
        ("INTEGER", ["1", "''"], [int(1), none()], ""),
        ("INTEGER", ["1", "'n/a'"], [int(1), none()], "text like n/a"),
        ("INTEGER", ["1", "'12 kg'"], texts(["1", "12 kg"]), "read as text"),
        ("DECIMAL(9,2)", ["1", "2"], [float(1.0), float(2.0)], ""),
        ("REAL", ["1.5", "9e999"], [float(1.5), none()], ""),
        ("BOOLEAN", ["1", "'f'"], [Value::Bool(true), Value::Bool(false)], ""),
        ("BOOLEAN", ["1", "2"], [int(1), int(2)], ""),
        ("TEXT", ["'2024-02-29'", "''"], [day("2024-02-29"), none()], ""),
        ("DATE", ["'2024-02-29'", "'2023-02-29'"], texts(["2024-02-29", "2023-02-29"]), "read as text"),
        ("DATE", ["'01/02/2024'", "'02/01/2024'"], texts(["01/02/2024", "02/01/2024"]), "read as text"),
        ("DATE", ["'2024-02-29T12:00'", "'2024-03-01'"], [noon(), moment("2024-03-01T00:00:00")], ""),
        (
            "",
            ["'2024-03-01 01:30:00.1234567+02:00'", "'2024-02-29T12:00:00Z'"],
            [moment("2024-02-29T23:30:00.123456"), noon()],
            "times are in UTC",
        ),
        ("DATETIME", ["1709208000", "NULL"], [noon(), none()], "its numbers are read as seconds"),
        ("TIMESTAMP", ["1709208000000", "NULL"], [noon(), none()], "its numbers are read as milliseconds"),
        ("DATE", ["2460370.0", "NULL"], [noon(), none()], "its numbers are read as Julian"),
        ("DATE", ["20240229", "20240301"], [int(20_240_229), int(20_240_301)], ""),
        ("INTEGER", ["1709208000", "NULL"], [int(1_709_208_000), none()], ""),
        ("TEXT COLLATE NOCASE", ["'a'", "'A'"], texts(["a", "A"]), "“A” and “a” are counted as different"),
        ("TEXT COLLATE RTRIM", ["'a'", "'a '"], texts(["a", "a "]), "“a” and “a ” are counted as different"),
    ] {
        println!("{declared} {stored:?}");
        let rows = format!("(1, {}), (2, {})", stored[0], stored[1]);
        let (dataset, _) = file.table(&folder, &format!("id INTEGER, x {declared}"), &rows);
        assert_column(&folder, &dataset, "x", &cells);
        assert_eq!(count_of(&folder, &dataset, "x", &cells[..1]), int(1));
        assert_eq!(dataset.columns[1].profile.distinct, 1 + u64::from(!cells[1].is_null()));
        match note {
            "" => assert_eq!(dataset.notes, [""; 0]),
            note => assert_noted(&dataset, &format!("“x”: {note}")),
        }
    }
    let (dataset, _) = file.table(&folder, "id, picture, old", "(1, x'00ff', CAST(x'e9' AS TEXT))");
    assert_eq!((dataset.columns.len(), dataset.notes.len()), (1, 2));
}

#[test]
fn a_later_value_of_another_kind_or_a_renamed_column_fails_the_query_until_it_is_refreshed() {
    let (folder, file) = (Folder::new(), Database::sqlite());
    let (dataset, path) = file.table(&folder, "units INTEGER, day TEXT, town TEXT", "(1, '2024-01-01', 'Ely')");
    file.execute(
        &folder,
        &format!("INSERT INTO {path} VALUES (2.5, 'soon', 'Rye'); ALTER TABLE {path} RENAME town TO city"),
    );
    assert!(
        figure(&folder, &dataset, of(Aggregate::DistinctCount, "town"), &[]).unwrap_err().contains("no such column")
    );
    file.execute(&folder, &format!("ALTER TABLE {path} RENAME city TO town"));
    for measure in [of(Aggregate::Sum, "units"), of(Aggregate::Max, "day")] {
        assert!(figure(&folder, &dataset, measure, &[]).unwrap_err().contains("another kind of value"));
    }
    let refreshed = folder.runtime.block_on(folder.engine.reconnect(&dataset, "again")).unwrap();
    assert_eq!(figure(&folder, &refreshed, of(Aggregate::Sum, "units"), &[]), Ok(Value::Float(3.5)));
}

#[test]
fn tables_with_a_search_index_generated_columns_or_an_unknown_collation_are_read() {
    let (folder, file) = (Folder::new(), Database::sqlite());
    let maker = rusqlite::Connection::open(file.path()).unwrap();
    maker.create_collation("LOCALIZED", str::cmp).unwrap();
    let script =
        "PRAGMA journal_mode = wal; CREATE VIRTUAL TABLE memos USING fts5(body); INSERT INTO memos VALUES ('hello');
        CREATE TABLE towns (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT COLLATE LOCALIZED, twice AS (id * 2));
        CREATE INDEX by_name ON towns (name); INSERT INTO towns (name) VALUES ('Ely'), ('Rye')";
    maker.execute_batch(script).unwrap();
    assert_eq!(folder.runtime.block_on(folder.engine.tables(&file.login(""))).unwrap(), ["memos", "towns"]);
    assert_eq!(all_rows(&folder, &file.connect(&folder, "memos")), [["hello".into()]]);
    let towns = file.connect(&folder, "towns");
    assert_column(&folder, &towns, "twice", &[2, 4].map(Value::Int));
    assert_eq!(count_of(&folder, &towns, "name", &["Rye".into(), "a\0b".into()]), Value::Int(1));
}

#[test]
fn a_select_reaches_no_other_file_and_leaves_this_one_as_it_was() {
    let (folder, file, other) = (Folder::new(), Database::sqlite(), Database::sqlite());
    other.execute(&folder, "CREATE TABLE secrets AS SELECT 1 AS n");
    file.execute(&folder, "CREATE TABLE t AS SELECT 1 AS n");
    let (before, copy) = (std::fs::read(file.path()).unwrap(), folder.stored().join("copy.db"));
    for sql in [
        format!("ATTACH '{}' AS o", other.path()),
        format!("SELECT 1 AS n) x; ATTACH '{}' AS o; SELECT * FROM (SELECT n FROM o.secrets", other.path()),
        format!("VACUUM INTO '{}'", copy.display()),
        format!("SELECT readfile('{}') AS n", other.path()),
        format!("SELECT load_extension('{}') AS n", other.path()),
        "SELECT file FROM pragma_database_list".to_owned(),
        "PRAGMA user_version = 7".to_owned(),
        "SELECT 1;".repeat(11_000),
        format!("SELECT {}1{} AS n", "(SELECT ".repeat(9_000), ")".repeat(9_000)),
    ] {
        let refusal = select(&folder, &file, "", &sql).unwrap_err();
        assert!(refusal.starts_with("That SQL cannot be used"), "{refusal}");
    }
    assert_eq!((std::fs::read(file.path()).unwrap(), copy.exists()), (before, false));
}

#[test]
fn what_is_not_a_sqlite_file_is_named_and_never_made() {
    let folder = Folder::new();
    let place = folder.stored().display().to_string();
    std::fs::write(folder.stored().join("text.db"), "region,sales\nNorth,1\n".repeat(20)).unwrap();
    for (url, words) in [
        (format!("sqlite://{place}/gone.db"), "there is no such file"),
        (format!("sqlite://{place}"), "there is no such file"),
        (format!("sqlite:///{place}/text.db"), "not a SQLite database"),
        (format!("sqlite://{place}/gone.db?mode=rwc"), "its options can be"),
        ("sqlite://shop.db".to_owned(), "three slashes"),
        ("sqlite::memory:".to_owned(), "three slashes"),
    ] {
        let tables = Login::parse(&url, "", "")
            .map_err(Into::into)
            .and_then(|(login, _)| folder.runtime.block_on(folder.engine.tables(&login)));
        let refusal = tables.unwrap_err().to_string();
        assert!(refusal.contains(words), "{url}: {refusal}");
    }
    assert_eq!(folder.stored_names(), ["text.db"]);
}

#[test]
fn an_uploaded_file_is_refused_with_the_way_to_connect_it() {
    let (folder, file) = (Folder::new(), Database::sqlite());
    file.execute(&folder, "CREATE TABLE t AS SELECT 1 AS n");
    for name in ["shop.sqlite", "shop.csv", "shop"] {
        let refusal = folder.import(name, std::fs::read(file.path()).unwrap()).unwrap_err().to_string();
        assert!(refusal.contains("sqlite:///path/to/file.db"), "{refusal}");
    }
}
