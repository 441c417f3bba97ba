//! The SQLite database: versioned JSON documents, written in transactions.

mod folder;
mod shared;

use std::sync::{Mutex, PoisonError};

use chalkline_spec::{DashboardId, FORMAT_VERSION, Plan, PlanHash};
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::ServiceError;
pub(crate) use folder::{Folder, fingerprint};
pub(crate) use shared::settings;

/// Run in order. SQLite's `user_version` counts those that are done.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/1_start.sql")];

pub(crate) struct Store {
    connection: Mutex<Connection>,
}

/// Reads and writes one dashboard's documents.
pub(crate) struct Shelf<'a> {
    pub connection: &'a Connection,
    pub dashboard: &'a DashboardId,
}

/// A dashboard's lists, each numbered from 1.
#[derive(Clone, Copy)]
pub(crate) enum List {
    /// Each state that the files have been in. The last is the current one.
    Stocks,
    Events,
    Revisions,
    Undone,
}

#[derive(Serialize, Deserialize)]
struct Document<T> {
    format: u32,
    body: T,
}

/// The dashboard and the moment are hashed too, so that an approval cannot be spent on an identical later plan.
#[derive(Serialize, Deserialize)]
struct StoredPlan {
    dashboard: DashboardId,
    after_event: u64,
    plan: Plan,
}

impl Store {
    pub fn open(folder: &Folder) -> Result<Self, ServiceError> {
        let mut connection = match folder.database() {
            Some(path) => Connection::open(path)?,
            None => Connection::open_in_memory()?,
        };
        let done: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let Some(migrations) = MIGRATIONS.get(done as usize..) else {
            let why = "This data folder was written by a newer Chalkline. Upgrade, or choose another with --data-dir.";
            return Err(ServiceError::DataFolder(why.to_owned()));
        };
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")?;
        for (migration, version) in migrations.iter().zip(done + 1..) {
            let transaction = connection.transaction()?;
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", version)?;
            transaction.commit()?;
        }
        Ok(Self { connection: Mutex::new(connection) })
    }

    /// Callers take turns. A transaction that is dropped unfinished rolls back, so a panic leaves nothing half done.
    pub fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        tokio::task::block_in_place(|| work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner)))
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

impl Shelf<'_> {
    pub fn load<T: DeserializeOwned>(&self) -> Result<T, ServiceError> {
        let sql = "SELECT document FROM dashboards WHERE id = ?";
        let text: Option<String> = self.connection.query_row(sql, [&self.dashboard.0], |row| row.get(0)).optional()?;
        decode(&text.ok_or_else(|| ServiceError::NoDashboard(self.dashboard.clone()))?)
    }

    pub fn save(&self, record: &impl Serialize) -> Result<(), ServiceError> {
        let sql = "INSERT INTO dashboards VALUES (?, (SELECT coalesce(max(recency), 0) + 1 FROM dashboards), ?)
                   ON CONFLICT (id) DO UPDATE SET recency = excluded.recency, document = excluded.document";
        self.connection.execute(sql, params![self.dashboard.0, encode(record)?])?;
        Ok(())
    }

    pub fn len(&self, list: List) -> Result<u64, ServiceError> {
        let sql = format!("SELECT coalesce(max(position), 0) FROM {} WHERE dashboard = ?", list.table());
        Ok(self.connection.query_row(&sql, [&self.dashboard.0], |row| row.get::<_, i64>(0))?.unsigned_abs())
    }

    /// Returns the new length.
    pub fn push(&self, list: List, item: &impl Serialize) -> Result<u64, ServiceError> {
        let position = self.len(list)? + 1;
        let sql = format!("INSERT INTO {} VALUES (?, ?, ?)", list.table());
        self.connection.execute(&sql, params![self.dashboard.0, sql_integer(position), encode(item)?])?;
        Ok(position)
    }

    pub fn pop<T: DeserializeOwned>(&self, list: List) -> Result<Option<T>, ServiceError> {
        let sql = format!("DELETE FROM {} WHERE dashboard = ? AND position = ? RETURNING document", list.table());
        let last = params![self.dashboard.0, sql_integer(self.len(list)?)];
        let text: Option<String> = self.connection.query_row(&sql, last, |row| row.get(0)).optional()?;
        text.map(|text| decode(&text)).transpose()
    }

    pub fn clear(&self, list: List) -> Result<(), ServiceError> {
        self.connection.execute(&format!("DELETE FROM {} WHERE dashboard = ?", list.table()), [&self.dashboard.0])?;
        Ok(())
    }

    pub fn after<T: DeserializeOwned>(&self, list: List, position: u64) -> Result<Vec<T>, ServiceError> {
        let sql =
            format!("SELECT document FROM {} WHERE dashboard = ? AND position > ? ORDER BY position", list.table());
        let mut statement = self.connection.prepare(&sql)?;
        let rows = statement.query_and_then(params![self.dashboard.0, sql_integer(position)], |row| {
            decode(&row.get::<_, String>(0)?)
        })?;
        rows.collect()
    }

    pub fn add_plan(&self, plan: &Plan) -> Result<PlanHash, ServiceError> {
        let after_event = self.len(List::Events)?;
        let text = encode(&StoredPlan { dashboard: self.dashboard.clone(), after_event, plan: plan.clone() })?;
        let hash = hash_of(&text);
        self.connection.execute("INSERT INTO plans VALUES (?, ?, ?)", params![hash.0, self.dashboard.0, text])?;
        Ok(hash)
    }

    /// The plan whose stored bytes have this hash.
    pub fn plan(&self, hash: &PlanHash) -> Result<Plan, ServiceError> {
        let sql = "SELECT document FROM plans WHERE hash = ? AND dashboard = ?";
        let text: String = self.connection.query_row(sql, [&hash.0, &self.dashboard.0], |row| row.get(0))?;
        if hash_of(&text) != *hash {
            return Err(ServiceError::Storage(format!("the stored plan {hash} is not the one that was shown")));
        }
        Ok(decode::<StoredPlan>(&text)?.plan)
    }
}

impl List {
    fn table(self) -> &'static str {
        match self {
            Self::Stocks => "stocks",
            Self::Events => "events",
            Self::Revisions => "revisions",
            Self::Undone => "undone",
        }
    }
}

fn sql_integer(position: u64) -> i64 {
    position.try_into().unwrap_or(i64::MAX)
}

fn hash_of(text: &str) -> PlanHash {
    PlanHash(hex::encode(Sha256::digest(text)))
}

fn encode(body: &impl Serialize) -> Result<String, ServiceError> {
    Ok(serde_json::to_string(&Document { format: FORMAT_VERSION, body })?)
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T, ServiceError> {
    Ok(serde_json::from_str::<Document<T>>(text)?.body)
}
