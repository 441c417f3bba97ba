//! Datasets from a person's own `SELECT`. This is the only way in for SQL, and no agent is given it.

use chalkline_datasets::rename_columns;
use chalkline_spec::api::{DatabaseRequest, SelectChange, SelectPreview, SelectRequest};
use chalkline_spec::{DashboardId, Dataset, DatasetId};

use super::Service;
use super::connecting::{database_print, failed, login};
use super::importing::names_in;
use super::jobs::Job;
use super::updating::{Update, succeeding};
use crate::ServiceError;
use crate::session::Session;
use crate::stock::{Source, digest};

const MOST_NAME_LETTERS: usize = 100;

impl Service {
    pub async fn preview_select(
        &self,
        id: &DashboardId,
        request: &SelectRequest,
    ) -> Result<SelectPreview, ServiceError> {
        self.require_sql()?;
        let beside = source(&*self.session(id)?, &request.beside)?;
        self.engine.preview_select(&beside.dataset, &request.sql).await.map_err(failed)
    }

    pub async fn add_select(&self, id: &DashboardId, request: &SelectRequest) -> Result<Dataset, ServiceError> {
        self.require_sql()?;
        let (session, name) = (self.session(id)?, request.name.trim());
        let (snapshot, beside) = (session.snapshot(), source(&session, &request.beside)?.dataset);
        if !(1..=MOST_NAME_LETTERS).contains(&name.chars().count()) || name.contains(char::is_control) {
            let why = format!(
                "A dataset needs a name, on one line and of up to {MOST_NAME_LETTERS} characters. Give it one."
            );
            return Err(ServiceError::Invalid(why));
        }
        let taken = names_in(&snapshot.stock, &snapshot.record.work.dashboard.model);
        if taken.iter().any(|other| other.to_lowercase() == name.to_lowercase()) {
            return Err(ServiceError::Invalid(format!("There is already a dataset “{name}”. Choose another name.")));
        }
        let dataset = Dataset { name: name.to_owned(), ..self.selected(&beside, &request.sql).await? };
        Ok(self.add_datasets(&session, vec![dataset], &digest(&beside.file), None).await?.remove(0))
    }

    /// As one undo step, after which the widgets are reviewed again.
    pub async fn change_select(
        &self,
        id: &DashboardId,
        dataset: &DatasetId,
        change: &SelectChange,
    ) -> Result<Job, ServiceError> {
        self.require_sql()?;
        let session = self.session(id)?;
        let old = source(&session, dataset)?;
        let Dataset { name, sql, file, .. } = &old.dataset;
        if sql.is_none() {
            return Err(ServiceError::Invalid(format!("“{name}” was not made from SQL. Make a new dataset instead.")));
        } else if change.seen.is_some() && change.seen != *sql {
            return Err(ServiceError::EditConflict(name.clone()));
        }
        let mut read = self.selected(&old.dataset, &change.sql).await?;
        rename_columns(&mut read, &old.reading.renames);
        let summary = format!("Changed the SQL of “{name}”: {}.", read.size());
        let new = Source::new(succeeding(&old.dataset, read), &digest(file), old.reading.clone());
        let new = Source { expected: self.expected(&session, &old).await, ..new };
        self.commit_rows(session, Update { sources: vec![(new, old)], summary, ..Update::default() }, false).await
    }

    /// For a dashboard file.
    pub(super) async fn selected_in(&self, database: &DatabaseRequest, sql: &str) -> Result<Dataset, ServiceError> {
        self.require_sql()?;
        let key = self.fresh_key(&database_print(database)?)?;
        self.engine.connect_select(&login(database)?.0, sql, &key).await.map_err(failed)
    }

    async fn selected(&self, beside: &Dataset, sql: &str) -> Result<Dataset, ServiceError> {
        self.engine.select(beside, sql, &self.fresh_key(&digest(&beside.file))?).await.map_err(failed)
    }

    fn require_sql(&self) -> Result<(), ServiceError> {
        self.identity().may_write_sql().then_some(()).ok_or(ServiceError::SqlNotAllowed)
    }
}

/// Only of this dashboard, so that SQL reaches no database that an admin did not connect to it.
fn source(session: &Session, dataset: &DatasetId) -> Result<Source, ServiceError> {
    session.snapshot().stock.source(dataset).cloned().ok_or(ServiceError::NotFound("table"))
}
