//! The agents' ports, implemented on the engine and a session.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use async_trait::async_trait;
use chalkline_agents::{Conversation, Data, PortError, WriteError, Writer, dry_run};
use chalkline_datasets::Engine;
use chalkline_spec::access::RowLimit;
use chalkline_spec::{
    CalculatedColumn, Catalog, Dashboard, Dataset, DatasetId, Entry, Mode, Model, Operation, Query, Table,
};

use crate::ServiceError;
use crate::history::Author;
use crate::session::{Session, Snapshot};
use crate::stock::{Stock, digest};
use crate::turn::Effect;

/// The built model, the pending plan's, a couple being tried, and those of viewers who are held to some rows.
const CATALOGS_KEPT: usize = 24;

/// A session's latest catalogs, by stamp, newest first.
#[derive(Default)]
pub(crate) struct Catalogs(Mutex<Vec<(String, Arc<Catalog>)>>);

impl Catalogs {
    pub fn kept(&self) -> Vec<Arc<Catalog>> {
        self.entries().iter().map(|(_, catalog)| catalog.clone()).collect()
    }

    pub fn clear(&self) {
        self.entries().clear();
    }

    async fn kept_or(&self, stamp: String, make: impl Future<Output = Catalog>) -> Arc<Catalog> {
        let known = self.entries().iter().find(|(other, _)| *other == stamp).map(|(_, catalog)| catalog.clone());
        let catalog = match known {
            Some(catalog) => catalog,
            None => Arc::new(make.await),
        };
        let mut kept = self.entries();
        kept.retain(|(other, _)| *other != stamp);
        kept.insert(0, (stamp, catalog.clone()));
        kept.truncate(CATALOGS_KEPT);
        catalog
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(String, Arc<Catalog>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One state of a dashboard's files.
pub(crate) struct EngineData {
    pub engine: Engine,
    pub stock: Arc<Stock>,
    pub sources: Vec<Dataset>,
    pub catalogs: Arc<Catalogs>,
    /// Every catalog then has only these rows.
    pub limit: Option<Arc<RowLimit>>,
    /// The columns that the dashboard counts its periods on.
    pub timelines: Vec<(DatasetId, String)>,
}

#[async_trait]
impl Data for EngineData {
    fn today(&self) -> chrono::NaiveDate {
        self.engine.today()
    }

    fn sources(&self) -> &[Dataset] {
        &self.sources
    }

    fn file_endings(&self) -> Vec<String> {
        chalkline_datasets::file_endings()
    }

    async fn catalog(&self, model: &Model) -> Arc<Catalog> {
        let stamp = format!("{} {} {}", self.stock.stamp(model), self.engine.samples_databases(), self.today());
        let whole =
            self.catalogs.kept_or(stamp.clone(), self.engine.catalog(&self.sources, &self.stock.proposed, model)).await;
        match &self.limit {
            Some(limit) => {
                self.catalogs
                    .kept_or(
                        stamp + &digest(&(limit, &self.timelines)),
                        self.engine.limited(whole, model, limit, &self.timelines),
                    )
                    .await
            }
            None => whole,
        }
    }

    async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        self.engine.query(catalog, query).await.map_err(|error| PortError(error.to_string()))
    }

    async fn query_all(&self, catalog: &Arc<Catalog>, queries: Vec<Query>) -> Vec<Result<Table, PortError>> {
        let answers = self.engine.query_all(catalog, queries).await;
        answers.into_iter().map(|answer| answer.map_err(|error| PortError(error.to_string()))).collect()
    }

    async fn recalculate(
        &self,
        catalog: &Arc<Catalog>,
        column: &CalculatedColumn,
        scale: f64,
    ) -> Result<Option<String>, PortError> {
        self.engine.recalculate(catalog, column, scale).await.map_err(|error| PortError(error.to_string()))
    }

    async fn recompute(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError> {
        self.engine.recompute(catalog, query).await.map_err(|error| PortError(error.to_string()))
    }
}

#[async_trait]
impl Conversation for Session {
    async fn say(&self, entry: Entry) -> Result<(), PortError> {
        Ok(self.change(|change| change.say(entry))?)
    }
}

/// An agent's right to write. It lasts from a person's approval or Act-mode message until they next switch to Plan, or
/// press Stop.
#[derive(Clone, Copy)]
pub(crate) struct Authority {
    lock_count: u64,
    stop_count: u64,
}

impl Authority {
    pub fn of(snapshot: &Snapshot) -> Result<Self, ServiceError> {
        match snapshot.record.mode {
            Mode::Act => Ok(Self { lock_count: snapshot.lock_count, stop_count: snapshot.stop_count }),
            Mode::Plan => Err(ServiceError::PlanReadOnly),
        }
    }

    pub fn check(self, snapshot: &Snapshot) -> Result<(), ServiceError> {
        if snapshot.stop_count != self.stop_count {
            return Err(ServiceError::Stopped);
        }
        if Self::of(snapshot)?.lock_count == self.lock_count { Ok(()) } else { Err(ServiceError::PlanReadOnly) }
    }
}

/// Writes one run: a plan and its repairs, as one undo step.
pub(crate) struct RunWriter<'a> {
    pub session: &'a Session,
    pub authority: Authority,
    pub author: Author,
    /// For the history.
    pub summary: String,
    /// The version that it amends, whose undo step it joins.
    pub amends: Option<u64>,
    /// The version that it makes, once it has written.
    pub version: OnceLock<u64>,
}

#[async_trait]
impl Writer for RunWriter<'_> {
    async fn dashboard(&self) -> Result<Dashboard, PortError> {
        Ok(self.session.snapshot().record.work.dashboard.clone())
    }

    async fn commit(&self, operations: &[Operation], entry: Entry) -> Result<(), WriteError> {
        let committed = self.session.change(|change| {
            self.authority.check(&change.next)?;
            if self.version.get().is_none() {
                let version = change.remember(&self.author, self.summary.clone(), Vec::new())?;
                if let Some(plan) = change.next.record.unfinished.clone() {
                    // Undoing an amendment would take back the whole request with it.
                    let effect = if self.amends.is_some() { Effect::Nothing } else { Effect::Built { plan, version } };
                    change.next.record.turn.conclude_plan(effect);
                }
                self.amends.into_iter().for_each(|version| change.next.record.steps.join_to(version));
            }
            let dashboard = &mut change.next.record.work.dashboard;
            *dashboard = dry_run(dashboard, operations).map_err(|error| ServiceError::Invalid(error.to_string()))?;
            change.say(entry).map(|()| change.next.revisions)
        });
        committed.map(|version| _ = self.version.set(version)).map_err(|error| {
            if matches!(error, ServiceError::PlanReadOnly) {
                WriteError::PlanReadOnly
            } else if matches!(error, ServiceError::Stopped) {
                WriteError::Stopped
            } else {
                WriteError::Refused(error.to_string())
            }
        })
    }
}
