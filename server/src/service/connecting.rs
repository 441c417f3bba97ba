//! Brings tables that stay in a database into a dashboard.

use std::path::Path;

use chalkline_datasets::{Address, DatabaseError, Login, QueryError, rename_columns};
use chalkline_spec::api::DatabaseRequest;
use chalkline_spec::{DashboardId, Dataset, DatasetId, Reading};

use super::Service;
use super::jobs::Job;
use super::updating::{Update, succeeding};
use crate::ServiceError;
use crate::stock::{Source, digest};

/// A file with more is connected only by the names of its tables.
const MOST_TABLES_UNASKED: usize = 50;

/// The database that a path on the command line or in a dashboard file stands for, if it is a URL or a SQLite file. Only
/// these are given the environment's credentials, and never an address that a client sends.
pub fn database_at(path: &Path) -> Option<DatabaseRequest> {
    database_from(Path::new(""), path)
}

/// A file's path starts from `folder`.
pub(super) fn database_from(folder: &Path, path: &Path) -> Option<DatabaseRequest> {
    let written = path.to_str().filter(|text| Address::is_one(text)).map(str::to_owned);
    let url = written.or_else(|| Address::of_file(&folder.join(path)))?;
    let [user, password] =
        ["CHALKLINE_DATABASE_USER", "CHALKLINE_DATABASE_PASSWORD"].map(|name| std::env::var(name).unwrap_or_default());
    Some(DatabaseRequest { url, user, password, tables: Vec::new() })
}

pub(super) fn failed(error: impl Into<QueryError>) -> ServiceError {
    match error.into() {
        QueryError::Database(
            error @ (DatabaseError::Address(_)
            | DatabaseError::NoUser
            | DatabaseError::Tables(_)
            | DatabaseError::Unusable { .. }
            | DatabaseError::Unopened { .. }
            | DatabaseError::Select(_)
            | DatabaseError::NotOneQuery),
        ) => ServiceError::Invalid(error.to_string()),
        other => ServiceError::Database(other.to_string()),
    }
}

pub(super) fn login(request: &DatabaseRequest) -> Result<(Login, Vec<String>), ServiceError> {
    let (login, named) = Login::parse(&request.url, &request.user, &request.password).map_err(failed)?;
    Ok((login, [named, request.tables.clone()].concat()))
}

/// Stands where a file's fingerprint does.
pub(super) fn database_print(request: &DatabaseRequest) -> Result<String, ServiceError> {
    Ok(digest(&login(request)?.0.address.to_string()))
}

impl Service {
    pub async fn database_tables(&self, request: &DatabaseRequest) -> Result<Vec<String>, ServiceError> {
        self.engine.tables(&login(request)?.0).await.map_err(failed)
    }

    /// Adds all the tables, or none. One that is already there stays as it is, and takes the new password.
    pub async fn connect(&self, id: &DashboardId, request: &DatabaseRequest) -> Result<Vec<Dataset>, ServiceError> {
        let (session, print) = (self.session(id)?, database_print(request)?);
        let stock = session.snapshot().stock.clone();
        let mut new: Vec<Dataset> = Vec::new();
        for dataset in self.profiled(request).await? {
            let mut known = stock.sources.iter().map(|source| &source.dataset).chain(&new);
            if !known.any(|other| (&other.file, &other.sheet) == (&dataset.file, &dataset.sheet)) {
                new.push(dataset);
            }
        }
        self.add_datasets(&session, new, &print, None).await
    }

    async fn profiled(&self, request: &DatabaseRequest) -> Result<Vec<Dataset>, ServiceError> {
        let ((login, mut tables), print) = (login(request)?, database_print(request)?);
        if tables.is_empty() && login.address.is_file() {
            let all = self.engine.tables(&login).await.map_err(failed)?;
            if (1..=MOST_TABLES_UNASKED).contains(&all.len()) {
                return self.usable_tables(&login, &all, &print).await;
            }
        }
        // Asking for no name is refused with the names that there are.
        tables.resize(tables.len().max(1), String::new());
        let mut datasets = Vec::new();
        for table in tables {
            datasets.push(self.engine.connect(&login, &table, &self.fresh_key(&print)?).await.map_err(failed)?);
        }
        Ok(datasets)
    }

    /// For one dataset of a dashboard file.
    pub(super) async fn only_table(&self, request: &DatabaseRequest) -> Result<Dataset, ServiceError> {
        let ((login, tables), print) = (login(request)?, database_print(request)?);
        let table = tables.first().map_or("", String::as_str);
        self.engine.connect(&login, table, &self.fresh_key(&print)?).await.map_err(failed)
    }

    /// A file often has an empty table or a broken view, which is no reason to refuse the rest.
    async fn usable_tables(&self, login: &Login, tables: &[String], print: &str) -> Result<Vec<Dataset>, ServiceError> {
        let (mut datasets, mut reasons) = (Vec::new(), Vec::new());
        for table in tables {
            match self.engine.connect(login, table, &self.fresh_key(print)?).await {
                Ok(dataset) => datasets.push(dataset),
                Err(QueryError::Database(DatabaseError::Unusable { table, lack })) => {
                    reasons.push(format!("Left out the table “{table}”, which has {lack}."));
                }
                Err(QueryError::Database(DatabaseError::Refused(cause))) => {
                    reasons.push(format!("Left out the table “{table}”, which cannot be read ({cause})."));
                }
                Err(other) => return Err(failed(other)),
            }
        }
        let Some(first) = datasets.first_mut() else {
            let why = format!("{} has no table to chart. {} Choose another file.", login.address, reasons.join(" "));
            return Err(ServiceError::Invalid(why));
        };
        first.notes.extend(reasons);
        Ok(datasets)
    }

    /// Reads a table's columns and profile again, and reviews the widgets on it.
    pub async fn refresh(&self, id: &DashboardId, dataset: &DatasetId) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let old = session.snapshot().stock.source(dataset).cloned().ok_or(ServiceError::NotFound("table"))?;
        let new = self.reconnected(&old, old.reading.clone()).await?;
        let summary = format!("Refreshed “{}”: {}.", new.dataset.name, new.dataset.size());
        let new = Source { expected: self.expected(&session, &old).await, ..new };
        self.commit_rows(session, Update { sources: vec![(new, old)], summary, ..Update::default() }, false).await
    }

    /// Of a reading, only the names apply to a table.
    pub(super) async fn reconnected(&self, old: &Source, reading: Reading) -> Result<Source, ServiceError> {
        let print = digest(&old.dataset.file);
        let mut read = self.engine.reconnect(&old.dataset, &self.fresh_key(&print)?).await.map_err(failed)?;
        rename_columns(&mut read, &reading.renames);
        Ok(Source::new(succeeding(&old.dataset, read), &print, reading))
    }
}
