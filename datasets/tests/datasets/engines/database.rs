//! Copies datasets into a real database, and connects to them there.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chalkline_datasets::{Login, install_tls};
use chalkline_spec::api::Page;
use chalkline_spec::{Clause, DataType, Dataset, Dimension, Measure, Model, Query, Value};
use mysql_async::prelude::Queryable;
use tempfile::TempDir;

use crate::folder::Folder;
use crate::tables::ask;

static TABLES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Make {
    Postgres,
    MariaDb,
    MySql,
    Trino,
    Sqlite,
}

pub struct Database {
    pub url: String,
    pub make: Make,
    /// Holds a SQLite file.
    _folder: Option<TempDir>,
}

/// Those that `scripts/local-engines` started.
pub fn servers() -> Vec<Database> {
    let all = [
        ("POSTGRES", Make::Postgres),
        ("MARIADB", Make::MariaDb),
        ("MYSQL", Make::MySql),
        ("TRINO_PLAIN", Make::Trino),
    ];
    let started = |(name, make)| {
        Some(Database { url: std::env::var(format!("CHALKLINE_TEST_{name}")).ok()?, make, _folder: None })
    };
    let servers: Vec<Database> = all.into_iter().filter_map(started).collect();
    assert!(!servers.is_empty(), "no database was started");
    servers
}

pub fn server(make: Make) -> Option<Database> {
    servers().into_iter().find(|server| server.make == make)
}

/// Makes two tests of a function that takes a database.
macro_rules! on_every_database {
    ($check:ident) => {
        mod $check {
            #[test]
            fn on_sqlite() {
                super::$check(&crate::engines::database::Database::sqlite());
            }

            #[test]
            #[ignore = "needs databases: run `make test-engines`"]
            fn on_engines() {
                for server in crate::engines::database::servers() {
                    println!("On {:?}", server.make);
                    super::$check(&server);
                }
            }
        }
    };
}
pub(crate) use on_every_database;

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn all_rows(Folder { engine, runtime, .. }: &Folder, dataset: &Dataset) -> Vec<Vec<Value>> {
    runtime.block_on(engine.page(dataset, &Page { limit: 500, ..Page::default() })).unwrap()
}

/// With their types, which plain equality of numbers passes over.
#[track_caller]
pub fn assert_column(folder: &Folder, dataset: &Dataset, name: &str, cells: &[Value]) {
    let position = dataset.columns.iter().position(|column| column.name == name).expect(name);
    let found = Vec::from_iter(all_rows(folder, dataset).into_iter().map(|row| row[position].clone()));
    assert_eq!(format!("{found:?}"), format!("{cells:?}"), "{name}");
}

#[track_caller]
pub fn assert_noted(dataset: &Dataset, start: &str) {
    assert!(dataset.notes.iter().any(|note| note.starts_with(start)), "{start}: {:?}", dataset.notes);
}

pub fn moment(text: &str) -> Value {
    Value::DateTime(text.parse().unwrap())
}

/// One figure from the rows that pass, or the refusal.
pub fn figure(folder: &Folder, dataset: &Dataset, measure: Measure, filters: &[Clause]) -> Result<Value, String> {
    let Folder { engine, runtime, .. } = folder;
    let plain = engine.clone().sampling_databases(false);
    let catalog = Arc::new(runtime.block_on(plain.catalog(std::slice::from_ref(dataset), &[], &Model::default())));
    let query =
        Query { filters: filters.iter().cloned().map(Into::into).collect(), ..ask(&dataset.id.0, [], [measure]) };
    runtime
        .block_on(engine.query(&catalog, &query))
        .map(|table| table.rows[0][0].clone())
        .map_err(|error| error.to_string())
}

/// How many rows have one of these values in a column.
pub fn count_of(folder: &Folder, dataset: &Dataset, column: &str, values: &[Value]) -> Value {
    figure(folder, dataset, Measure::row_count(), &[Clause::one_of(Dimension::of(column), values.to_vec())]).unwrap()
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("shop.db");
        std::fs::write(&path, "").unwrap();
        Self { url: format!("sqlite://{}", path.display()), make: Make::Sqlite, _folder: Some(folder) }
    }

    pub fn path(&self) -> &str {
        self.url.trim_start_matches("sqlite://")
    }

    pub fn is_like_mysql(&self) -> bool {
        matches!(self.make, Make::MariaDb | Make::MySql)
    }

    /// Trino is slow, and SQLite is part of every run. `CHALKLINE_TEST_ROUNDS` multiplies them.
    pub fn rounds(&self, few: usize, many: usize) -> usize {
        let times = std::env::var("CHALKLINE_TEST_ROUNDS").map_or(1, |times| times.parse().unwrap());
        times * if matches!(self.make, Make::Trino | Make::Sqlite) { few } else { many }
    }

    pub fn date(&self, day: &str) -> String {
        format!("{}'{day}'", if self.make == Make::Sqlite { "" } else { "DATE " })
    }

    pub fn unchartable(&self) -> &'static str {
        match self.make {
            Make::Postgres | Make::Trino => "ARRAY[1]",
            Make::MariaDb | Make::MySql | Make::Sqlite => "unhex('00ff')",
        }
    }

    pub fn login(&self, options: &str) -> Login {
        Login::parse(&format!("{}{options}", self.url), "", "").unwrap().0
    }

    /// A new name with every sign that needs escaping, and that name in SQL.
    pub fn new_table(&self) -> (String, String) {
        let name = format!("it's \"{}\"; --{}\\", std::process::id(), TABLES.fetch_add(1, Ordering::Relaxed));
        let path = match self.make {
            Make::Trino => format!("memory.default.{}", quoted(&name)),
            Make::MariaDb | Make::MySql => format!("`{name}`"),
            Make::Postgres | Make::Sqlite => quoted(&name),
        };
        (name, path)
    }

    /// By each database's own means, and not the product's. Gives what a query found, as text.
    pub fn execute(&self, folder: &Folder, sql: &str) -> String {
        match self.make {
            Make::Postgres => {
                let output = std::process::Command::new("psql").args(["shop", "-qAt", "-c", sql]).output().unwrap();
                assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
                String::from_utf8(output.stdout).unwrap().trim().to_owned()
            }
            Make::MariaDb | Make::MySql => folder.runtime.block_on(self.execute_on_mysql(sql)),
            Make::Trino => self.execute_on_trino(folder, sql),
            Make::Sqlite => {
                let file = rusqlite::Connection::open(self.path()).unwrap();
                file.execute_batch(&format!("PRAGMA synchronous = off; {sql}")).unwrap();
                String::new()
            }
        }
    }

    async fn execute_on_mysql(&self, sql: &str) -> String {
        install_tls();
        let authority = std::path::PathBuf::from(std::env::var("SSL_CERT_FILE").unwrap());
        let options = mysql_async::Opts::from_url(&self.url.replace("mariadb:", "mysql:")).unwrap();
        let options = mysql_async::OptsBuilder::from_opts(options)
            .prefer_socket(false)
            .ssl_opts(mysql_async::SslOpts::default().with_root_certs(vec![authority.into()]))
            .init(vec![
                "SET NAMES utf8mb4, sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,ALLOW_INVALID_DATES'",
            ]);
        let mut client = mysql_async::Conn::new(options).await.unwrap();
        let mut result = client.query_iter(sql).await.unwrap();
        let rows: Vec<mysql_async::Row> = result.collect().await.unwrap();
        result.drop_result().await.unwrap();
        client.disconnect().await.unwrap();
        let cell = |cell| mysql_async::from_value::<Option<String>>(cell).unwrap_or_default();
        Vec::from_iter(rows.into_iter().map(|row| Vec::from_iter(row.unwrap().into_iter().map(cell)).join("|")))
            .join("\n")
    }

    fn execute_on_trino(&self, folder: &Folder, sql: &str) -> String {
        install_tls();
        let (web, host) = (reqwest::Client::new(), self.url.split(['@', '/']).nth(3).unwrap());
        folder.runtime.block_on(async {
            let mut request = web.post(format!("http://{host}/v1/statement")).body(sql.to_owned());
            let mut first_cell = String::new();
            loop {
                let reply = request.header("X-Trino-User", "analyst").send().await.unwrap().bytes().await.unwrap();
                let reply: serde_json::Value = serde_json::from_slice(&reply).unwrap();
                assert!(reply["error"].is_null(), "{}", reply["error"]["message"]);
                first_cell.extend(reply["data"].get(0).map(|row| row[0].to_string()));
                let Some(next) = reply["nextUri"].as_str() else { return first_cell };
                request = web.get(next);
            }
        })
    }

    pub fn connect(&self, folder: &Folder, table: &str) -> Dataset {
        let key = format!("table{}", TABLES.fetch_add(1, Ordering::Relaxed));
        folder.runtime.block_on(folder.engine.connect(&self.login(""), table, &key)).unwrap()
    }

    /// A new table, connected, with its name in SQL. `rows` follows `VALUES`.
    pub fn table(&self, folder: &Folder, columns: &str, rows: &str) -> (Dataset, String) {
        let (name, path) = self.new_table();
        self.execute(folder, &format!("CREATE TABLE {path} ({columns})"));
        self.execute(folder, &format!("INSERT INTO {path} VALUES {rows}"));
        (self.connect(folder, &name), path)
    }

    /// The same rows there, under the same id and name, with the table's name in SQL.
    pub fn copy(&self, folder: &Folder, dataset: &Dataset) -> (Dataset, String) {
        let sql_type = |data_type| match (data_type, self.make) {
            (DataType::Integer, _) => "INTEGER",
            (DataType::Float, _) => "DOUBLE PRECISION",
            (DataType::Text, Make::MariaDb | Make::MySql) => "VARCHAR(40) CHARACTER SET utf8mb4",
            (DataType::Text, Make::Sqlite) => "TEXT COLLATE NOCASE",
            (DataType::Text, _) => "VARCHAR",
            (DataType::Boolean, _) => "BOOLEAN",
            (DataType::Date, _) => "DATE",
            (DataType::DateTime, Make::MariaDb | Make::MySql) => "DATETIME(3)",
            (DataType::DateTime, _) => "TIMESTAMP(3)",
        };
        let cell = |(value, column): (&Value, &chalkline_spec::Column)| {
            let text = match value {
                Value::Null => "NULL".to_owned(),
                Value::Bool(flag) => flag.to_string(),
                Value::Date(date) => format!("'{date}'"),
                Value::DateTime(moment) => format!("'{moment}'"),
                other => format!("'{}'", other.to_string().replace('\'', "''")),
            };
            if self.make == Make::Trino { format!("CAST({text} AS {})", sql_type(column.data_type)) } else { text }
        };
        let row = |row: &Vec<Value>| {
            format!("({})", row.iter().zip(&dataset.columns).map(cell).collect::<Vec<_>>().join(", "))
        };
        let rows: Vec<String> = all_rows(folder, dataset).iter().map(row).collect();
        let column =
            |column: &chalkline_spec::Column| format!("{} {}", quoted(&column.name), sql_type(column.data_type));
        let (there, path) =
            self.table(folder, &Vec::from_iter(dataset.columns.iter().map(column)).join(", "), &rows.join(", "));
        (Dataset { id: dataset.id.clone(), name: dataset.name.clone(), ..there }, path)
    }
}
