//! The SQLite database: versioned JSON documents, written in transactions.

mod folder;
mod shared;
mod shelf;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use chalkline_spec::{DashboardId, FORMAT_VERSION};
use rusqlite::{Connection, TransactionBehavior};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::ServiceError;
use crate::stock::Stock;
pub(crate) use folder::{DATABASE, Folder, PARTS, fingerprint, prepare};
pub(crate) use shared::settings;
pub(crate) use shelf::{List, Shelf};

/// Run in order. SQLite's `user_version` counts those that are done.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/1_start.sql"), include_str!("../migrations/2_team.sql")];

pub(crate) struct Store {
    connection: Mutex<Connection>,
    /// Counts restores. What was read under a lower count is void.
    era: AtomicU64,
}

#[derive(Serialize, Deserialize)]
struct Document<T> {
    format: u32,
    body: T,
}

impl Store {
    /// Without a path it is in memory.
    pub fn open(path: Option<&Path>) -> Result<Self, ServiceError> {
        let mut connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
        // The `user` command writes from another process.
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        let version = |connection: &Connection| connection.pragma_query_value(None, "user_version", |row| row.get(0));
        let is_current = migrations_after(version(&connection)?)?.is_empty();
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
        )?;
        if !is_current {
            let transaction = connection.transaction()?;
            transaction.execute_batch(&migrations_after(version(&transaction)?)?.concat())?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
            // So that an older Chalkline finds the version in the file's header.
            empty_log(&connection)?;
        }
        Ok(Self { connection: Mutex::new(connection), era: AtomicU64::new(0) })
    }

    /// Callers take turns. A transaction that is dropped unfinished rolls back, so a panic leaves nothing half done.
    pub fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        tokio::task::block_in_place(|| work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    pub fn era(&self) -> u64 {
        self.era.load(Ordering::SeqCst)
    }

    /// Takes another database's contents in the place of its own. `then` runs before anything else can be written.
    pub fn replace(&self, other: &Path, then: impl FnOnce() -> Result<(), ServiceError>) -> Result<(), ServiceError> {
        self.with(|connection| {
            connection.execute("ATTACH ? AS other", [other.to_string_lossy()])?;
            let copied = copy_tables(connection).inspect(|()| _ = self.era.fetch_add(1, Ordering::SeqCst));
            connection.execute("DETACH other", [])?;
            copied?;
            then()
        })
    }

    /// Moves the write-ahead log into the database, so that it holds no page that was deleted.
    pub fn empty_log(&self) -> Result<(), ServiceError> {
        self.with(|connection| empty_log(connection))
    }

    /// Every file that a dashboard or its history needs, by its path within the data folder.
    pub fn files(&self) -> Result<BTreeSet<String>, ServiceError> {
        self.with(|connection| {
            let (mut statement, mut files) = (connection.prepare("SELECT document FROM stocks")?, BTreeSet::new());
            for text in statement.query_map([], |row| row.get::<_, String>(0))? {
                files.extend(decode::<Stock>(&text?)?.sources.iter().flat_map(folder::files_of));
            }
            Ok(files)
        })
    }

    /// Last changed first.
    pub fn dashboards<T: DeserializeOwned>(&self) -> Result<Vec<(DashboardId, T)>, ServiceError> {
        self.with(|connection| {
            let mut statement = connection.prepare("SELECT id, document FROM dashboards ORDER BY recency DESC")?;
            let rows = statement
                .query_and_then([], |row| Ok((DashboardId(row.get(0)?), decode(&row.get::<_, String>(1)?)?)))?;
            rows.collect()
        })
    }

    pub fn create(&self, record: &impl Serialize) -> Result<DashboardId, ServiceError> {
        self.with(|connection| {
            let id = DashboardId(connection.query_row("SELECT lower(hex(randomblob(6)))", [], |row| row.get(0))?);
            Shelf { connection, dashboard: &id }.save(record)?;
            Ok(id)
        })
    }
}

/// Refuses a database from a newer Chalkline by its header alone, because opening it would write beside it.
fn check_header(path: &Path) -> Result<(), ServiceError> {
    let mut header = [0; 64];
    match (File::open(path).and_then(|mut file| file.read_exact(&mut header)), header) {
        (Ok(()), [.., a, b, c, d]) if header.starts_with(b"SQLite") => {
            migrations_after(u32::from_be_bytes([a, b, c, d])).map(drop)
        }
        _ => Ok(()),
    }
}

fn migrations_after(done: u32) -> Result<&'static [&'static str], ServiceError> {
    let why = "This data was written by a newer Chalkline, and is left as it was. Upgrade, or choose another folder with --data-dir.";
    MIGRATIONS.get(done as usize..).ok_or_else(|| ServiceError::DataFolder(why.to_owned()))
}

fn empty_log(connection: &Connection) -> Result<(), ServiceError> {
    Ok(connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
}

fn copy_tables(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let tables: Vec<String> = (transaction.prepare("SELECT name FROM main.sqlite_schema WHERE type = 'table'")?)
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let emptying: String = tables.iter().map(|table| format!("DELETE FROM main.{table};")).collect();
    let filling: String =
        tables.iter().map(|table| format!("INSERT INTO main.{table} SELECT * FROM other.{table};")).collect();
    transaction.execute_batch(&format!("PRAGMA defer_foreign_keys = ON; {emptying} {filling}"))?;
    transaction.commit()
}

fn encode(body: &impl Serialize) -> Result<String, ServiceError> {
    Ok(serde_json::to_string(&Document { format: FORMAT_VERSION, body })?)
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T, ServiceError> {
    Ok(serde_json::from_str::<Document<T>>(text)?.body)
}
