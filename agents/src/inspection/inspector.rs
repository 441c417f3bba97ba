use std::sync::Arc;

use async_trait::async_trait;
use chalkline_spec::{
    Answers, CalculatedColumn, Catalog, Choice, Dataset, DatasetId, Entry, Finding, Kept, LookUp, Model, Query,
    Reviewer, Table, Value, wording,
};

use crate::{Conversation, Data, PortError};

const ROWS_QUOTED: usize = 5;

/// Where the person has overruled the reviewers, and how long they will wait.
#[derive(Clone, Debug, Default)]
pub struct Standards {
    pub off: Vec<Reviewer>,
    pub kept: Vec<Kept>,
    /// What failed in the last review, and has been left as it is.
    pub outstanding: Vec<Finding>,
    /// Whether checks on long tables are left for [`finish_check`](crate::finish_check).
    pub defers_long_checks: bool,
}

/// All that a planner or a reviewer can reach: it looks, and has no method that writes.
///
/// ```compile_fail
/// async fn plan(inspector: &chalkline_agents::Inspector, entry: chalkline_spec::Entry) {
///     chalkline_agents::Writer::commit(inspector, &[], entry).await;
/// }
/// ```
#[derive(Clone)]
pub struct Inspector {
    catalog: Arc<Catalog>,
    data: Arc<dyn Data>,
    conversation: Arc<dyn Conversation>,
    standards: Arc<Standards>,
}

impl Inspector {
    pub async fn open(model: &Model, data: Arc<dyn Data>, conversation: Arc<dyn Conversation>) -> Self {
        Self { catalog: data.catalog(model).await, data, conversation, standards: Arc::default() }
    }

    /// Every inspector made from this one holds to the same, so a run's checks are fixed when it starts.
    pub fn held_to(self, standards: Standards) -> Self {
        Self { standards: Arc::new(standards), ..self }
    }

    pub(crate) fn standards(&self) -> &Standards {
        &self.standards
    }

    /// Looks at the same files as another model would make them, such as one with a new reshaping.
    pub async fn under(&self, model: &Model) -> Self {
        Self { catalog: self.data.catalog(model).await, ..self.clone() }
    }

    /// The same, with no look-ups shown and no questions asked.
    pub(crate) fn quiet(&self) -> Self {
        Self { conversation: Arc::new(Silence), ..self.clone() }
    }

    pub(crate) async fn ask(&self, choices: Vec<Choice>) -> Result<Answers, PortError> {
        self.conversation.ask(choices).await
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// In the order they were loaded, then the derived ones.
    pub fn datasets(&self) -> &[Dataset] {
        &self.catalog.datasets
    }

    pub fn today(&self) -> chrono::NaiveDate {
        self.data.today()
    }

    pub(crate) fn sources(&self) -> &[Dataset] {
        self.data.sources()
    }

    pub(crate) fn file_endings(&self) -> Vec<String> {
        self.data.file_endings()
    }

    pub fn dataset(&self, id: &DatasetId) -> Result<&Dataset, PortError> {
        self.catalog.dataset(id).ok_or_else(|| {
            let problem = self.catalog.problems.iter().find(|problem| problem.dataset == *id && problem.name.is_none());
            let absent = || format!("The dataset {id} is not loaded. Add its file again.");
            PortError(problem.map_or_else(absent, |problem| problem.message.clone()))
        })
    }

    /// Runs a query without a word. Follow a batch of these with one [`report`](Self::report).
    pub async fn query(&self, query: &Query) -> Result<Table, PortError> {
        let mut table = self.data.query(&self.catalog, query).await?;
        for further in query.further() {
            table.also.push(self.data.query(&self.catalog, &further).await?);
        }
        Ok(table)
    }

    /// Like [`query`](Self::query) for each, but quicker.
    pub async fn query_all(&self, queries: &[Query]) -> Vec<Result<Table, PortError>> {
        let all = queries.iter().flat_map(|query| [query.clone()].into_iter().chain(query.further()));
        let mut answers = self.data.query_all(&self.catalog, all.collect()).await.into_iter();
        let whole = |query: &Query| {
            let own: Vec<_> = answers.by_ref().take(1 + query.also_by.len()).collect();
            let mut also = own.into_iter().collect::<Result<Vec<_>, _>>()?;
            let table = also.remove(0);
            Ok(Table { also, ..table })
        };
        queries.iter().map(whole).collect()
    }

    pub(crate) async fn recompute(&self, query: &Query) -> Result<Table, PortError> {
        let mut table = self.data.recompute(&self.catalog, query).await?;
        for further in query.further() {
            table.also.push(self.data.recompute(&self.catalog, &further).await?);
        }
        Ok(table)
    }

    pub(crate) async fn recalculate(&self, column: &CalculatedColumn, scale: f64) -> Result<Option<String>, PortError> {
        self.data.recalculate(&self.catalog, column, scale).await
    }

    /// Shows a look-up in the conversation.
    pub async fn report(&self, look_up: LookUp) -> Result<(), PortError> {
        self.conversation.say(Entry::LookUp(look_up)).await
    }
}

/// A conversation that nobody hears.
pub struct Silence;

#[async_trait]
impl Conversation for Silence {
    async fn say(&self, _: Entry) -> Result<(), PortError> {
        Ok(())
    }
}

/// The first rows of a result, in words.
pub(crate) fn quote(query: &Query, table: &Table) -> String {
    let row_text = |row: &Vec<Value>| {
        let keys: Vec<String> = query.dimensions.iter().zip(row).map(|(by, key)| by.label(key)).collect();
        let figure = match query.measures.first().zip(row.get(keys.len()).filter(|cell| !cell.is_null())) {
            Some((measure, cell)) => cell.as_f64().map_or_else(|| cell.to_string(), |it| measure.format.full(it)),
            None => "no value".to_owned(),
        };
        format!("{} {figure}", keys.join(" / ")).trim().to_owned()
    };
    let mut parts: Vec<String> = table.rows.iter().take(ROWS_QUOTED).map(row_text).collect();
    match table.groups.saturating_sub(parts.len() as u64) {
        0 if parts.is_empty() => parts.push("no rows".to_owned()),
        0 => {}
        more => parts.push(format!("and {} more", wording::number(more))),
    }
    parts.join("; ")
}
