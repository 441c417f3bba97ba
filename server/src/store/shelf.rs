//! One dashboard's documents.

use chalkline_spec::{DashboardId, Plan, PlanHash};
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{claims, decode, encode, folder};
use crate::ServiceError;
use crate::stock::{Source, Stock};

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
    /// Only in format 1.
    Undone,
}

/// The dashboard and the moment are hashed too, so that an approval cannot be spent on an identical later plan.
#[derive(Serialize, Deserialize)]
struct StoredPlan {
    dashboard: DashboardId,
    after_event: u64,
    plan: Plan,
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

    /// It keeps its place in the list of dashboards.
    pub fn save_in_place(&self, record: &impl Serialize) -> Result<(), ServiceError> {
        let sql = "UPDATE dashboards SET document = ? WHERE id = ?";
        Ok(self.connection.execute(sql, params![encode(record)?, self.dashboard.0]).map(drop)?)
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

    /// Adds a state of the files, which then need no claim.
    pub fn restock(&self, stock: &Stock) -> Result<(), ServiceError> {
        self.push(List::Stocks, stock)?;
        claims::release(self.connection, &Vec::from_iter(stock.sources.iter().flat_map(folder::files_of)))
    }

    /// Takes a source out of the earlier states, and claims its files, unless the history can bring it back.
    pub fn forget_version(&self, old: &Source, present: &Stock) -> Result<(), ServiceError> {
        let named = params![self.dashboard.0, old.dataset.version];
        if self
            .connection
            .prepare("SELECT 1 FROM revisions WHERE dashboard = ? AND instr(document, ?)")?
            .exists(named)?
        {
            return Ok(());
        }
        let mut statement = self
            .connection
            .prepare("SELECT position, document FROM stocks WHERE dashboard = ? AND instr(document, ?)")?;
        let states: Vec<(i64, String)> =
            statement.query_map(named, |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
        for (position, text) in states {
            let mut stock: Stock = decode(&text)?;
            stock.sources.retain(|source| source.dataset.version != old.dataset.version);
            let is_present =
                |source: &Source| present.sources.iter().any(|it| it.dataset.version == source.dataset.version);
            self.connection.execute(
                "DELETE FROM stocks WHERE dashboard = ? AND position = ?",
                params![self.dashboard.0, position],
            )?;
            if !stock.sources.iter().all(is_present) {
                self.connection.execute(
                    "INSERT INTO stocks VALUES (?, ?, ?)",
                    params![self.dashboard.0, position, encode(&stock)?],
                )?;
            }
        }
        let needed: Vec<String> = present.sources.iter().flat_map(folder::files_of).collect();
        claims::claim(self.connection, folder::files_of(old).iter().filter(|file| !needed.contains(file)))
    }

    /// Before any are given up, so that they are swept away if the process ends first.
    pub fn claim_files(&self) -> Result<(), ServiceError> {
        claims::claim(self.connection, &claims::files(self.connection, |id| id == self.dashboard.0)?)
    }

    fn clear(&self, list: List) -> Result<(), ServiceError> {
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

    pub fn last<T: DeserializeOwned>(&self, list: List) -> Result<Option<T>, ServiceError> {
        Ok(self.after(list, self.len(list)?.saturating_sub(1))?.pop())
    }

    /// Passes every item of a list through `amend`.
    pub fn rewrite<T: Serialize + DeserializeOwned>(
        &self,
        list: List,
        amend: impl Fn(&mut T),
    ) -> Result<(), ServiceError> {
        let items: Vec<T> = self.after(list, 0)?;
        self.clear(list)?;
        items.into_iter().try_for_each(|mut item| {
            amend(&mut item);
            self.push(list, &item).map(drop)
        })
    }

    /// Removes the dashboard with all that belongs to it.
    pub fn delete(&self) -> Result<(), ServiceError> {
        self.claim_files()?;
        let lists = [List::Stocks, List::Events, List::Revisions].map(List::table);
        self.connection.execute("UPDATE links SET document = NULL WHERE dashboard = ?", [&self.dashboard.0])?;
        for table in lists.into_iter().chain(["plans"]) {
            self.connection.execute(&format!("DELETE FROM {table} WHERE dashboard = ?"), [&self.dashboard.0])?;
        }
        Ok(self.connection.execute("DELETE FROM dashboards WHERE id = ?", [&self.dashboard.0]).map(drop)?)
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
