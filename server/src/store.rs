//! The SQLite database: versioned JSON documents, written in transactions.

mod access;
mod claims;
mod damage;
mod folder;
pub(crate) mod format_1;
mod reserve;
mod sendings;
mod shared;
mod shelf;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use chalkline_spec::{DashboardId, FORMAT_VERSION};
use rusqlite::{Connection, TransactionBehavior};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{ServiceError, history};
pub(crate) use damage::{SET_ASIDE, check_file, move_if_there};
pub(crate) use folder::{
    DATABASE, Folder, PARTS, data_files, files_of, fingerprint, fingerprint_from, prepare, require_database,
};
pub(crate) use shared::settings;
pub(crate) use shelf::{List, Shelf};

/// Run in order. SQLite's `user_version` counts those that are done.
const MIGRATIONS: &[Migration] = &[
    |connection| Ok(connection.execute_batch(include_str!("../migrations/1_start.sql"))?),
    |connection| Ok(connection.execute_batch(include_str!("../migrations/2_team.sql"))?),
    |connection| {
        connection.execute_batch(include_str!("../migrations/3_history.sql"))?;
        let ids = connection
            .prepare("SELECT id FROM dashboards ORDER BY recency")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<Vec<String>, _>>()?;
        ids.into_iter().try_for_each(|id| history::migrate(&Shelf { connection, dashboard: &DashboardId(id) }))?;
        Ok(connection.execute_batch("DROP TABLE undone")?)
    },
    |connection| Ok(connection.execute_batch(include_str!("../migrations/4_own_sql.sql"))?),
    |connection| Ok(connection.execute_batch(include_str!("../migrations/5_access_and_routines.sql"))?),
];
/// A higher count of migrations is a damaged header, and no later release.
const MOST_MIGRATIONS: u32 = 1000;

type Migration = fn(&Connection) -> Result<(), ServiceError>;

pub(crate) struct Store {
    path: Option<PathBuf>,
    /// Whether other processes are kept out, because there was no space for the file that they would share.
    is_alone: AtomicBool,
    last_sound: Mutex<Option<damage::Stamp>>,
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
        Ok(Self::on(connect(path, false)?, path))
    }

    /// For the process that holds the folder. It opens on a full disk too.
    pub fn open_as_holder(path: Option<&Path>) -> Result<Self, ServiceError> {
        let file = match (Self::open(path), path) {
            (Err(ServiceError::Storage(_)), Some(file)) => file,
            (opened, _) => return opened,
        };
        reserve::give_up(file);
        Self::open(path).or_else(|_| Ok(Self { is_alone: true.into(), ..Self::on(connect(path, true)?, path) }))
    }

    /// Stands in for a database that does not open, until [`Self::set_aside`].
    pub fn in_place_of(path: Option<&Path>) -> Result<Self, ServiceError> {
        Ok(Self::on(connect(None, false)?, path))
    }

    fn on(connection: Connection, path: Option<&Path>) -> Self {
        let (is_alone, last_sound, era) = Default::default();
        Self { path: path.map(Path::to_owned), is_alone, last_sound, connection: Mutex::new(connection), era }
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

    pub fn has_dashboards(&self) -> Result<bool, ServiceError> {
        self.with(|connection| Ok(connection.prepare("SELECT 1 FROM dashboards")?.exists([])?))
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

fn connect(path: Option<&Path>, is_alone: bool) -> Result<Connection, ServiceError> {
    let mut connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
    if is_alone {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    // The `user` command writes from another process.
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    let version = |connection: &Connection| connection.pragma_query_value(None, "user_version", |row| row.get(0));
    let is_current = migrations_after(version(&connection)?)?.is_empty();
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
    )?;
    if !is_current {
        let transaction = connection.transaction()?;
        migrations_after(version(&transaction)?)?.iter().try_for_each(|migration| migration(&transaction))?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()?;
        // So that an older Chalkline finds the version in the file's header.
        empty_log(&connection)?;
    }
    Ok(connection)
}

/// Refuses a database from a newer Chalkline by its header alone, because opening it would write beside it.
fn check_header(path: &Path) -> Result<(), ServiceError> {
    let mut header = [0; 64];
    match (File::open(path).and_then(|mut file| file.read_exact(&mut header)), header) {
        (Ok(()), [.., a, b, c, d])
            if header.starts_with(b"SQLite") && u32::from_be_bytes([a, b, c, d]) <= MOST_MIGRATIONS =>
        {
            migrations_after(u32::from_be_bytes([a, b, c, d])).map(drop)
        }
        _ => Ok(()),
    }
}

fn migrations_after(done: u32) -> Result<&'static [Migration], ServiceError> {
    if done > MOST_MIGRATIONS {
        return Err(ServiceError::Damaged("its header is not as it was written".to_owned()));
    }
    let why = "This data was written by a newer Chalkline, and is left as it was. Upgrade, or choose another folder with --data-dir.";
    MIGRATIONS.get(done as usize..).ok_or_else(|| ServiceError::DataFolder(why.to_owned()))
}

fn empty_log(connection: &Connection) -> Result<(), ServiceError> {
    Ok(connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
}

fn copy_tables(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let tables: Vec<String> = (transaction
        .prepare("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")?)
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
    if serde_json::from_str::<Document<IgnoredAny>>(text)?.format != 1 {
        return Ok(serde_json::from_str::<Document<T>>(text)?.body);
    }
    let mut body = serde_json::from_str::<Document<serde_json::Value>>(text)?.body;
    format_1::upgrade(&mut body);
    Ok(serde_json::from_value(body)?)
}
