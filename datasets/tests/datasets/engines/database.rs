//! Copies datasets into a real database, and connects to them there.

use std::sync::atomic::{AtomicUsize, Ordering};

use chalkline_datasets::{Login, install_tls};
use chalkline_spec::api::Page;
use chalkline_spec::{DataType, Dataset, Value};

use crate::folder::Folder;

static TABLES: AtomicUsize = AtomicUsize::new(0);

pub struct Database {
    url: String,
    pub is_trino: bool,
}

pub fn both() -> [Database; 2] {
    [("CHALKLINE_TEST_POSTGRES", false), ("CHALKLINE_TEST_TRINO_PLAIN", true)]
        .map(|(name, is_trino)| Database { url: std::env::var(name).expect(name), is_trino })
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn all_rows(Folder { engine, runtime, .. }: &Folder, dataset: &Dataset) -> Vec<Vec<Value>> {
    runtime.block_on(engine.page(dataset, &Page { limit: 500, ..Page::default() })).unwrap()
}

impl Database {
    pub fn login(&self, options: &str) -> Login {
        Login::parse(&format!("{}{options}", self.url), "", "").unwrap().0
    }

    /// A new name with every sign that needs escaping, and that name in SQL.
    pub fn new_table(&self) -> (String, String) {
        let name = format!("it's \"{}\"; --{}\\", std::process::id(), TABLES.fetch_add(1, Ordering::Relaxed));
        let path = format!("{}{}", if self.is_trino { "memory.default." } else { "" }, quoted(&name));
        (name, path)
    }

    /// By each database's own means, and not the product's.
    pub fn execute(&self, folder: &Folder, sql: &str) -> String {
        if !self.is_trino {
            let output = std::process::Command::new("psql").args(["shop", "-qAt", "-c", sql]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            return String::from_utf8(output.stdout).unwrap().trim().to_owned();
        }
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

    /// The same rows there, under the same id and name, with the table's name in SQL.
    pub fn copy(&self, folder: &Folder, dataset: &Dataset) -> (Dataset, String) {
        let sql_type = |data_type| match data_type {
            DataType::Integer => "INTEGER",
            DataType::Float => "DOUBLE PRECISION",
            DataType::Text => "VARCHAR",
            DataType::Boolean => "BOOLEAN",
            DataType::Date => "DATE",
            DataType::DateTime => "TIMESTAMP(3)",
        };
        let cell = |(value, column): (&Value, &chalkline_spec::Column)| {
            let text = match value {
                Value::Null => return format!("CAST(NULL AS {})", sql_type(column.data_type)),
                Value::Bool(flag) => flag.to_string(),
                Value::Date(date) => date.to_string(),
                Value::DateTime(moment) => moment.to_string(),
                other => other.to_string().replace('\'', "''"),
            };
            format!("CAST('{text}' AS {})", sql_type(column.data_type))
        };
        let row = |row: &Vec<Value>| {
            format!("({})", row.iter().zip(&dataset.columns).map(cell).collect::<Vec<_>>().join(", "))
        };
        let rows: Vec<String> = all_rows(folder, dataset).iter().map(row).collect();
        let names: Vec<String> = dataset.columns.iter().map(|column| quoted(&column.name)).collect();
        let (name, path) = self.new_table();
        self.execute(
            folder,
            &format!("CREATE TABLE {path} AS SELECT * FROM (VALUES {}) t ({})", rows.join(", "), names.join(", ")),
        );
        (Dataset { id: dataset.id.clone(), name: dataset.name.clone(), ..self.connect(folder, &name) }, path)
    }
}
