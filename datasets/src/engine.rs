use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use chalkline_spec::{CalculatedColumn, Catalog, Dataset, Query, Table};
use chrono::{Local, NaiveDate};
use futures::future::join_all;
use tokio::sync::Semaphore;

use crate::cache::Cache;
use crate::caller::Caller;
use crate::memory::{self, Memory};
use crate::store::{Seal, Store};
use crate::{QueryError, evaluator, query};

const IMPORTS_AT_ONCE: usize = 2;
const STATEMENTS_AT_ONCE: usize = 8;

/// How far the engine goes to be quick. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shortcuts {
    /// Each query runs on polars by itself.
    None,
    /// Queries that are asked together share a pass over the rows, and nothing is kept of it.
    SharedScans,
    /// What a pass adds up is kept, and answers later queries.
    #[default]
    PreAggregates,
}

/// The one way to polars, which blocks. Clones share their cache and their limits on parallel work.
#[derive(Clone)]
pub struct Engine {
    shared: Shared,
    queries: Arc<Semaphore>,
    imports: Arc<Semaphore>,
    statements: Arc<Semaphore>,
}

#[derive(Clone)]
pub(crate) struct Shared {
    pub store: Store,
    pub cache: Arc<Cache>,
    pub shortcuts: Shortcuts,
    pub samples_databases: bool,
    /// In place of the clock's.
    day: Option<NaiveDate>,
    /// Held during a pass over a long table, so that viewers who need the same one wait for it and do not repeat it.
    pub passing: Arc<Mutex<()>>,
}

impl Shared {
    pub fn today(&self) -> NaiveDate {
        self.day.unwrap_or_else(|| Local::now().date_naive())
    }

    /// For a part of the work, whose memory is given back when this is dropped.
    pub fn for_part(&self) -> Self {
        let mut part = self.clone();
        part.store.memory = self.store.memory.part();
        part
    }

    pub fn is_abandoned(&self) -> bool {
        self.store.line.caller.has_left()
    }
}

impl Engine {
    /// `folder` must exist. It holds one immutable `<version>.parquet` for each dataset version.
    pub fn new(folder: PathBuf) -> Self {
        // More than there are cores, so that a quick query need not wait for slow ones to end.
        let jobs = (std::thread::available_parallelism().map_or(2, NonZero::get) * 2).clamp(4, 16);
        let cache = Arc::<Cache>::default();
        let shared = Shared {
            store: Store::new(folder, Memory::new(memory::default_budget(), cache.clone())),
            cache,
            shortcuts: Shortcuts::default(),
            samples_databases: true,
            day: None,
            passing: Arc::default(),
        };
        let [queries, imports, statements] =
            [jobs, IMPORTS_AT_ONCE, STATEMENTS_AT_ONCE].map(Semaphore::new).map(Arc::new);
        Self { shared, queries, imports, statements }
    }

    pub fn with_shortcuts(mut self, shortcuts: Shortcuts) -> Self {
        self.shared.shortcuts = shortcuts;
        self
    }

    /// Work that would take more than this is refused.
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.shared.cache = Arc::default();
        self.shared.store.memory = Memory::new(bytes, self.shared.cache.clone());
        self
    }

    /// Without one, logins are stored as they are.
    pub fn with_seal(mut self, seal: Arc<dyn Seal>) -> Self {
        self.shared.store.seal = Some(seal);
        self
    }

    /// As if it were this day.
    pub fn on(mut self, day: NaiveDate) -> Self {
        self.shared.day = Some(day);
        self
    }

    pub fn today(&self) -> NaiveDate {
        self.shared.today()
    }

    /// Whether a catalog may fetch some rows of a table in a database, to see what they mean.
    pub fn sampling_databases(mut self, may_sample: bool) -> Self {
        self.shared.samples_databases = may_sample;
        self
    }

    pub fn samples_databases(&self) -> bool {
        self.shared.samples_databases
    }

    pub async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, QueryError> {
        let (permits, catalog, query) = (self.permits(catalog, query), catalog.clone(), query.clone());
        self.run_among(permits, QueryError::Failed, move |shared| query::answer(shared, &catalog, &query)).await
    }

    /// One answer for each query. They share passes over the rows, and the rest are dropped if the caller stops waiting.
    pub async fn query_all(&self, catalog: &Arc<Catalog>, queries: Vec<Query>) -> Vec<Result<Table, QueryError>> {
        if queries.iter().any(|query| is_live(catalog, query)) {
            return join_all(queries.iter().map(|query| self.query(catalog, query))).await;
        }
        let (catalog, count) = (catalog.clone(), queries.len());
        let answers = self.run(|cause| cause, move |shared| Ok(query::answer_all(shared, &catalog, &queries))).await;
        answers.unwrap_or_else(|cause| (0..count).map(|_| Err(QueryError::Failed(cause.clone()))).collect())
    }

    /// Builds the pre-aggregates that these queries would need, whatever values their filters pick.
    pub async fn prepare(&self, catalog: &Arc<Catalog>, queries: Vec<Query>) -> Result<(), QueryError> {
        let catalog = catalog.clone();
        self.run(QueryError::Failed, move |shared| query::prepare(shared, &catalog, &queries)).await
    }

    /// The same answer as [`Self::query`], from a plain loop over rows that are read afresh.
    ///
    /// The two add up in different orders, so fractional results can differ in their last digits.
    pub async fn recompute(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, QueryError> {
        let (permits, catalog, query) = (self.permits(catalog, query), catalog.clone(), query.clone());
        self.run_among(permits, QueryError::Failed, move |shared| evaluator::answer(&shared.store, &catalog, &query))
            .await
    }

    /// Works out a calculated column's first rows again, one at a time. Gives the first that differs, in words.
    /// `scale` is what the column's corrections multiply it by.
    pub async fn recalculate(
        &self,
        catalog: &Arc<Catalog>,
        column: &CalculatedColumn,
        scale: f64,
    ) -> Result<Option<String>, QueryError> {
        let (catalog, column) = (catalog.clone(), column.clone());
        self.run(QueryError::Failed, move |shared| {
            evaluator::calculated_difference(&shared.store, &catalog, &column, scale)
        })
        .await
    }

    /// Removes all that could hold a trace of rows that are being deleted: what is in memory, and whatever definitions
    /// made that these catalogs do not use.
    pub fn forget_traces(&self, in_use: &[Arc<Catalog>]) -> io::Result<()> {
        self.shared.cache.clear();
        self.shared.store.forget_made(in_use.iter().flat_map(|catalog| &catalog.datasets))
    }

    /// Whether a dataset's rows are there as they were written. It may block, to read them through.
    pub fn is_whole(&self, dataset: &Dataset) -> bool {
        dataset.live || self.shared.store.holds(&dataset.version)
    }

    /// For a file in the engine's folder, such as one of format 1. It may block, to read it through.
    pub fn add_checksum(&self, name: &str) -> io::Result<()> {
        self.shared.store.add_checksum(name)
    }

    /// Removes the rows that definitions made for catalogs that are outdated, unless the present one has them too.
    pub fn forget_outdated(&self, outdated: &[Arc<Catalog>], present: &Catalog) {
        self.shared.store.forget_made_rows(outdated.iter().flat_map(|catalog| &catalog.datasets), &present.datasets);
    }

    pub fn login_files(&self) -> io::Result<Vec<PathBuf>> {
        self.shared.store.login_files()
    }

    pub fn forget_unused_logins(&self) -> io::Result<()> {
        self.shared.store.forget_unused_logins()
    }

    /// A slow database must not hold up queries on files.
    fn permits(&self, catalog: &Catalog, query: &Query) -> &Arc<Semaphore> {
        if is_live(catalog, query) { &self.statements } else { &self.queries }
    }

    pub(crate) async fn run_remote<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T, QueryError> + Send + 'static,
    ) -> Result<T, QueryError> {
        self.run_among(&self.statements, QueryError::Failed, work).await
    }

    pub(crate) async fn run<T: Send + 'static, E: Send + 'static>(
        &self,
        failed: fn(String) -> E,
        work: impl FnOnce(&Shared) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.run_among(&self.queries, failed, work).await
    }

    /// With permits and threads of its own, so that it holds up no query.
    pub(crate) async fn run_import<T: Send + 'static, E: Send + 'static>(
        &self,
        failed: fn(String) -> E,
        work: impl FnOnce(&Shared) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.run_among(&self.imports, failed, move |shared| {
            let threads = rayon::ThreadPoolBuilder::new().build().map_err(|error| failed(error.to_string()))?;
            threads.install(|| work(shared))
        })
        .await
    }

    async fn run_among<T: Send + 'static, E: Send + 'static>(
        &self,
        permits: &Arc<Semaphore>,
        failed: fn(String) -> E,
        work: impl FnOnce(&Shared) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let permit = permits.clone().acquire_owned().await.map_err(|error| failed(error.to_string()))?;
        let mut shared = self.shared.for_part();
        let _waiting;
        (shared.store.line.caller, _waiting) = Caller::here();
        let job = tokio::task::spawn_blocking(move || {
            // Held here because the work can go on after the caller stops waiting.
            let _permit = permit;
            work(&shared)
        });
        job.await.map_err(|error| failed(error.to_string()))?
    }
}

fn is_live(catalog: &Catalog, query: &Query) -> bool {
    catalog.dataset(&query.dataset).is_some_and(|dataset| dataset.live)
}
