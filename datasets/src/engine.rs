use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chalkline_spec::{Catalog, Dataset, Query, Table};
use tokio::sync::Semaphore;

use crate::cache::Cache;
use crate::store::Store;
use crate::{QueryError, ReadError, ReadFault, evaluator, import, query};

const CACHE_BYTES: usize = 1 << 30;

/// The one way to polars, which blocks. Clones share their cache and their limit on parallel work.
#[derive(Clone)]
pub struct Engine {
    shared: Arc<Shared>,
    permits: Arc<Semaphore>,
}

pub(crate) struct Shared {
    pub store: Store,
    pub cache: Cache,
}

impl Engine {
    /// `folder` must exist. It holds one immutable `<version>.parquet` for each dataset version.
    pub fn new(folder: PathBuf) -> Self {
        // At least two, so that one long import does not hold up every query.
        let jobs = std::thread::available_parallelism().map_or(2, NonZero::get).clamp(2, 8);
        let shared = Shared { store: Store::new(folder), cache: Cache::new(CACHE_BYTES) };
        Self { shared: Arc::new(shared), permits: Arc::new(Semaphore::new(jobs)) }
    }

    /// Reads `path` without changing it. `file_name` is the name that the user knows, and gives the extension.
    ///
    /// Each sheet that holds a table becomes a dataset, whose id and version are `{key}-1`, `{key}-2` and so on.
    /// Its rows are on disk when this returns, and a failure leaves nothing behind.
    pub async fn import(&self, path: &Path, file_name: &str, key: &str) -> Result<Vec<Dataset>, ReadError> {
        let (path, name, key) = (path.to_owned(), file_name.to_owned(), key.to_owned());
        self.run(ReadFault::Failed, move |shared| import::import(&shared.store, &path, &name, &key))
            .await
            .map_err(|fault| ReadError { file: file_name.to_owned(), fault })
    }

    pub async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, QueryError> {
        let (catalog, query) = (catalog.clone(), query.clone());
        self.run(QueryError::Failed, move |shared| query::answer(shared, &catalog, &query)).await
    }

    /// The same answer as [`Self::query`], from a plain loop over rows that are read afresh from disk.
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
        let permit = self.permits.clone().acquire_owned().await.map_err(|error| failed(error.to_string()))?;
        let shared = self.shared.clone();
        let job = tokio::task::spawn_blocking(move || {
            // Held here because the work goes on even if the caller stops waiting.
            let _permit = permit;
            work(&shared)
        });
        job.await.map_err(|error| failed(error.to_string()))?
    }
}
