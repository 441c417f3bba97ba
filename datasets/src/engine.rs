use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use chalkline_spec::{Catalog, Query, Table};
use tokio::sync::{Semaphore, watch};

use crate::cache::Cache;
use crate::store::Store;
use crate::{QueryError, evaluator, query};

const CACHE_BYTES: usize = 3 << 30;
const IMPORTS_AT_ONCE: usize = 2;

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
}

#[derive(Clone)]
pub(crate) struct Shared {
    pub store: Store,
    pub cache: Arc<Cache>,
    pub shortcuts: Shortcuts,
    /// Held during a pass over a long table, so that viewers who need the same one wait for it and do not repeat it.
    pub passing: Arc<Mutex<()>>,
    pub caller: Caller,
}

/// Whoever waits for a piece of work.
#[derive(Clone)]
pub(crate) struct Caller(watch::Receiver<()>);

impl Caller {
    pub fn has_left(&self) -> bool {
        self.0.has_changed().is_err()
    }
}

impl Engine {
    /// `folder` must exist. It holds one immutable `<version>.parquet` for each dataset version.
    pub fn new(folder: PathBuf) -> Self {
        // More than there are cores, so that a quick query need not wait for slow ones to end.
        let jobs = (std::thread::available_parallelism().map_or(2, NonZero::get) * 2).clamp(4, 16);
        let shared = Shared {
            store: Store::new(folder),
            cache: Arc::new(Cache::new(CACHE_BYTES)),
            shortcuts: Shortcuts::default(),
            passing: Arc::default(),
            caller: Caller(watch::channel(()).1),
        };
        Self { shared, queries: Arc::new(Semaphore::new(jobs)), imports: Arc::new(Semaphore::new(IMPORTS_AT_ONCE)) }
    }

    pub fn with_shortcuts(mut self, shortcuts: Shortcuts) -> Self {
        self.shared.shortcuts = shortcuts;
        self
    }

    pub async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, QueryError> {
        let (catalog, query) = (catalog.clone(), query.clone());
        self.run(QueryError::Failed, move |shared| query::answer(shared, &catalog, &query)).await
    }

    /// One answer for each query. They share passes over the rows, and the rest are dropped if the caller stops waiting.
    pub async fn query_all(&self, catalog: &Arc<Catalog>, queries: Vec<Query>) -> Vec<Result<Table, QueryError>> {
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
        let (catalog, query) = (catalog.clone(), query.clone());
        self.run(QueryError::Failed, move |shared| evaluator::answer(&shared.store, &catalog, &query)).await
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
        let (_waiting, caller) = watch::channel(());
        let shared = Shared { caller: Caller(caller), ..self.shared.clone() };
        let job = tokio::task::spawn_blocking(move || {
            // Held here because the work can go on after the caller stops waiting.
            let _permit = permit;
            work(&shared)
        });
        job.await.map_err(|error| failed(error.to_string()))?
    }
}
