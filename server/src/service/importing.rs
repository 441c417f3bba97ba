//! Brings new files into a dashboard.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chalkline_agents::describe_link;
use chalkline_datasets::{ReadError, SAMPLE_FILE_NAME, sample_csv};
use chalkline_spec::wording::counted;
use chalkline_spec::{DashboardId, Dataset, Entry, Model, Reading, Relationship};
use tempfile::NamedTempFile;

use super::Service;
use super::connecting::{database_at, database_print};
use crate::ServiceError;
use crate::ports::Authority;
use crate::session::{Session, Snapshot};
use crate::stock::{Source, Stock};
use crate::store::fingerprint;

/// A file on its way in.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub path: &'a Path,
    /// The name that the person knows it by.
    pub name: &'a str,
}

impl From<ReadError> for ServiceError {
    fn from(error: ReadError) -> Self {
        Self::UnreadableFile(error.to_string())
    }
}

impl Service {
    /// Adds each sheet of a file as a dataset. A file that is already there is not added again.
    pub async fn import(&self, id: &DashboardId, path: &Path, name: &str) -> Result<Vec<Dataset>, ServiceError> {
        self.add_file(&self.session(id)?, Arrival { path, name }, false, None).await
    }

    /// For a file whose fingerprint was taken on its way in.
    pub(crate) async fn import_printed(
        &self,
        id: &DashboardId,
        file: Arrival<'_>,
        print: &str,
    ) -> Result<Vec<Dataset>, ServiceError> {
        self.add_printed(&self.session(id)?, (file, print.to_owned()), false, None).await
    }

    pub async fn import_sample(&self, id: &DashboardId) -> Result<Vec<Dataset>, ServiceError> {
        let mut file = self.upload_file()?;
        tokio::task::block_in_place(|| file.write_all(sample_csv().as_bytes()))?;
        self.add_file(&self.session(id)?, Arrival { path: file.path(), name: SAMPLE_FILE_NAME }, true, None).await
    }

    /// Somewhere to stream an upload to. It is removed when dropped.
    pub fn upload_file(&self) -> Result<NamedTempFile, ServiceError> {
        Ok(self.folder.upload_file()?)
    }

    /// The latest dashboard that holds all these files, else one with no data, else a new one.
    pub fn dashboard_for(&self, paths: &[PathBuf]) -> Result<DashboardId, ServiceError> {
        // Reading a large file through takes seconds, so it waits until there is something to compare with.
        let (mut prints, mut unused) = (Vec::new(), None);
        for summary in self.dashboards()? {
            let session = self.session(&summary.id)?;
            let stock = session.snapshot().stock.clone();
            if prints.is_empty() && !stock.sources.is_empty() {
                prints = paths.iter().map(|path| print_of(path)).collect::<Result<_, _>>()?;
            }
            if !prints.is_empty() && prints.iter().all(|print| stock.sources.iter().any(|source| source.is_from(print)))
            {
                // An empty change makes it the latest, which is the one the app opens. A full disk must not stop the start.
                session
                    .change(|_| Ok(()))
                    .unwrap_or_else(|error| tracing::warn!(%error, "could not make it the latest"));
                return Ok(summary.id);
            }
            unused = unused.or(stock.sources.is_empty().then_some(summary.id));
        }
        unused.map_or_else(|| Ok(self.create_dashboard()?.id), Ok)
    }

    /// Whether a dashboard already holds a file's exact contents.
    pub fn holds(&self, id: &DashboardId, path: &Path) -> Result<bool, ServiceError> {
        let stock = self.session(id)?.snapshot().stock.clone();
        if stock.sources.is_empty() || database_at(path).is_some() {
            return Ok(false);
        }
        let print = fingerprint(path)?;
        Ok(stock.sources.iter().any(|source| source.is_from(&print)))
    }

    /// An agent needs `authority` to do it.
    pub(super) async fn add_file(
        &self,
        session: &Arc<Session>,
        file: Arrival<'_>,
        synthetic: bool,
        authority: Option<Authority>,
    ) -> Result<Vec<Dataset>, ServiceError> {
        self.add_printed(session, (file, fingerprint(file.path)?), synthetic, authority).await
    }

    async fn add_printed(
        &self,
        session: &Arc<Session>,
        (file, print): (Arrival<'_>, String),
        synthetic: bool,
        authority: Option<Authority>,
    ) -> Result<Vec<Dataset>, ServiceError> {
        let stock = session.snapshot().stock.clone();
        let known: Vec<Dataset> =
            stock.sources.iter().filter(|source| source.is_from(&print)).map(|source| source.dataset.clone()).collect();
        if let Some(twin) = known.first() {
            let text =
                format!("{} holds exactly what is already in “{}”, so it was not added again.", file.name, twin.name);
            session.change(|change| change.say(Entry::reply(text)))?;
            return Ok(known);
        }
        let key = self.fresh_key(&print)?;
        let (folder, path, name) = (self.folder.clone(), file.path.to_owned(), print.clone());
        let copying = tokio::task::spawn_blocking(move || folder.copy(&path, &name));
        let imported = self.engine.import(file.path, file.name, &key).await;
        let (copy, mut datasets) = (copying.await.map_err(std::io::Error::other)?, imported?);
        datasets.iter_mut().for_each(|dataset| dataset.synthetic = synthetic);
        self.folder.keep_copy(copy?, &print)?;
        self.add_datasets(session, datasets, &print, authority).await
    }

    pub(super) async fn add_datasets(
        &self,
        session: &Arc<Session>,
        mut datasets: Vec<Dataset>,
        print: &str,
        authority: Option<Authority>,
    ) -> Result<Vec<Dataset>, ServiceError> {
        // Relationships are found first, so that they commit with the datasets or not at all.
        let before = session.snapshot();
        let found = self.unproposed(&stocked(&before, &mut datasets.clone(), print)).await;
        let was_overtaken = session.change(|change| {
            authority.map_or(Ok(()), |authority| authority.check(&change.next))?;
            let was_overtaken = !Arc::ptr_eq(&before.stock, &change.next.stock);
            let mut stock = stocked(&change.next, &mut datasets, print);
            stock.proposed.extend(found.iter().filter(|_| !was_overtaken).cloned());
            let author = self.author_under(authority, &change.next);
            for dataset in &datasets {
                change.note(&author, format!("Added “{}” from {} ({})", dataset.name, dataset.file, dataset.size()))?;
                change.say(Entry::DataAdded { dataset: dataset.id.clone(), size: dataset.size() })?;
            }
            change.restock(stock).map(|()| was_overtaken)
        })?;
        if was_overtaken {
            self.find_relationships(session).await?
        } else {
            self.announce(session, &found).await?
        }
        Ok(datasets)
    }

    pub(super) async fn find_relationships(&self, session: &Arc<Session>) -> Result<(), ServiceError> {
        let mut found = self.unproposed(&session.snapshot().stock).await;
        if found.is_empty() {
            return Ok(());
        }
        session.change(|change| {
            let mut stock = (*change.next.stock).clone();
            found.retain(|new| !stock.proposed.contains(new));
            stock.proposed.extend(found.iter().cloned());
            change.restock(stock)
        })?;
        self.announce(session, &found).await
    }

    async fn unproposed(&self, stock: &Stock) -> Vec<Relationship> {
        let mut found = self.engine.propose(&stock.datasets()).await;
        found.retain(|new| {
            !stock.proposed.iter().any(|old| old.from == new.from && old.key_names()[0] == new.key_names()[0])
        });
        found
    }

    async fn announce(&self, session: &Arc<Session>, found: &[Relationship]) -> Result<(), ServiceError> {
        if found.is_empty() {
            return Ok(());
        }
        let inspector = self.inspector(session).await;
        let catalog = inspector.catalog();
        let links = catalog.links.iter().filter(|link| found.contains(&link.relationship));
        let lines: Vec<String> = links.map(|link| describe_link(link, catalog)).collect();
        if lines.is_empty() {
            return Ok(());
        }
        let summary = format!(
            "Found {}, which you can turn off in the Data view. {}.",
            counted(lines.len(), "relationship"),
            lines.join(". ")
        );
        session.change(|change| change.say(Entry::DataChanged { summary }))
    }
}

/// The stock with these datasets added, each under a name of its own.
fn stocked(snapshot: &Snapshot, datasets: &mut [Dataset], print: &str) -> Stock {
    let mut stock = (*snapshot.stock).clone();
    for dataset in datasets {
        name_apart(dataset, &names_in(&stock, &snapshot.record.work.dashboard.model));
        stock.sources.push(Source::new(dataset.clone(), print, Reading::default()));
    }
    stock
}

fn print_of(path: &Path) -> Result<String, ServiceError> {
    database_at(path).map_or_else(|| fingerprint(path), |database| database_print(&database))
}

pub(super) fn names_in(stock: &Stock, model: &Model) -> Vec<String> {
    stock.sources.iter().map(|source| &source.dataset.name).chain(model.derived().map(|it| &it.name)).cloned().collect()
}

pub(super) fn name_apart(dataset: &mut Dataset, taken: &[String]) {
    let is_taken = |name: &str| taken.iter().any(|other| other.to_lowercase() == name.to_lowercase());
    let mut numbered = (2..=taken.len() + 1).map(|count| format!("{} ({count})", dataset.name));
    let Some(name) = numbered.find(|name| !is_taken(name)).filter(|_| is_taken(&dataset.name)) else { return };
    let first = std::mem::replace(&mut dataset.name, name);
    dataset.notes.push(format!(
        "“{first}” was already loaded, so this is kept beside it as “{}”. To update the widgets on “{first}”, replace or append to it in the Data view.",
        dataset.name
    ));
}
