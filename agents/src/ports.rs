//! What the agents need of the outside world. The server implements these.

use chrono::NaiveDate;
use std::sync::Arc;

use async_trait::async_trait;
use chalkline_spec::{
    Answers, CalculatedColumn, Catalog, Choice, Dashboard, Dataset, Entry, Model, Operation, Query, Table,
};
use futures::future::join_all;

/// Why a port could not answer, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PortError(pub String);

/// Reads rows. Nothing here changes anything.
#[async_trait]
pub trait Data: Send + Sync {
    /// The datasets as they were read from files.
    fn sources(&self) -> &[Dataset];

    /// What the name of a file that can be read ends with, such as ".csv". A port that reads no files has none.
    fn file_endings(&self) -> Vec<String> {
        Vec::new()
    }

    /// What relative dates count back from, unless the data ends earlier.
    fn today(&self) -> NaiveDate;

    /// Those datasets as a model makes them. Any rows that this works out are a cache, and no change.
    async fn catalog(&self, model: &Model) -> Arc<Catalog>;

    /// The engine's answer.
    async fn query(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError>;

    /// One answer for each query. The engine may share work between them.
    async fn query_all(&self, catalog: &Arc<Catalog>, queries: Vec<Query>) -> Vec<Result<Table, PortError>> {
        join_all(queries.iter().map(|query| self.query(catalog, query))).await
    }

    /// The answer of a plain row loop that shares no lowering or cache with the engine.
    async fn recompute(&self, catalog: &Arc<Catalog>, query: &Query) -> Result<Table, PortError>;

    /// Where a calculated column's first rows differ from its formula times `scale`, worked out one row at a time.
    async fn recalculate(
        &self,
        catalog: &Arc<Catalog>,
        column: &CalculatedColumn,
        scale: f64,
    ) -> Result<Option<String>, PortError>;
}

/// Shows entries to the person as they happen.
#[async_trait]
pub trait Conversation: Send + Sync {
    async fn say(&self, entry: Entry) -> Result<(), PortError>;

    /// Puts questions on one card, and waits a while. Whatever is not answered is left out.
    async fn ask(&self, _choices: Vec<Choice>) -> Result<Answers, PortError> {
        Ok(Answers::new())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("Plan mode is on, so changes are locked until a plan is approved.")]
    PlanReadOnly,
    #[error("Stopped, as you asked.")]
    Stopped,
    #[error("{0}")]
    Refused(String),
}

/// The only way an agent changes a dashboard. Planners and reviewers are never given one.
#[async_trait]
pub trait Writer: Send + Sync {
    /// The dashboard as it is stored now.
    async fn dashboard(&self) -> Result<Dashboard, PortError>;

    /// Commits the operations and the entry together, or neither.
    async fn commit(&self, operations: &[Operation], entry: Entry) -> Result<(), WriteError>;
}
