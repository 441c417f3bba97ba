//! Gives a dataset other rows: next month's file, or the same files read in another way.

use std::sync::Arc;

use chalkline_agents::{Master, refresh_comparisons};
use chalkline_datasets::{AppendError, order_to_inherit};
use chalkline_spec::api::Activity;
use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{DashboardId, Dataset, DatasetId, Entry, Reading, Repeats};

use super::Service;
use super::importing::{Arrival, fresh_key};
use super::jobs::{Job, spawn};
use super::viewing::stopped_widgets;
use crate::ServiceError;
use crate::ports::Authority;
use crate::session::Session;
use crate::stock::{Part, Source, headings};
use crate::store::fingerprint;

impl From<AppendError> for ServiceError {
    fn from(error: AppendError) -> Self {
        let message = error.to_string();
        if matches!(error, AppendError::Repeats { .. }) {
            Self::RepeatedRows(message)
        } else {
            Self::UnreadableFile(message)
        }
    }
}

impl Service {
    /// Swaps a dataset's rows for a file's. Sheets that came from the same workbook are swapped with it.
    pub async fn replace(&self, id: &DashboardId, dataset: &DatasetId, file: Arrival<'_>) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (updates, summary) = self.replacement(&session, dataset, file).await?;
        self.commit_rows(session, updates, summary).await
    }

    /// Each source's new state with its old one, and what to tell the person.
    pub(super) async fn replacement(
        &self,
        session: &Arc<Session>,
        dataset: &DatasetId,
        file: Arrival<'_>,
    ) -> Result<(Vec<(Source, Source)>, String), ServiceError> {
        let (target, print) = (source(session, dataset)?, fingerprint(file.path)?);
        let is_sibling = |other: &&Source| match (other.parts.as_slice(), target.parts.first()) {
            ([part], Some(first)) => part.fingerprint == first.fingerprint && other.dataset.id != *dataset,
            _ => false,
        };
        let siblings: Vec<Source> = session.snapshot().stock.sources.iter().filter(is_sibling).cloned().collect();
        let (mut updates, mut left) = (Vec::new(), Vec::new());
        for old in [target].into_iter().chain(siblings) {
            let read = self.read_like(&old, file, &print).await;
            if old.dataset.id != *dataset && read.as_ref().ok().is_none_or(|(new, _)| new.sheet != old.dataset.sheet) {
                left.push(format!("“{}”", old.dataset.name));
                continue;
            }
            let (read, reading) = read?;
            let new = Source::new(succeeding(&old.dataset, read), &print, reading);
            updates.push((Source { expected: self.expected(session, &old).await, ..new }, old));
        }
        self.folder.keep(file.path, &print)?;
        let names = listed(
            updates.iter().map(|(new, _)| format!("“{}” ({})", new.dataset.name, counted(new.dataset.rows, "row"))),
            "and",
        );
        let mut summary = format!("Replaced {names} with {}.", file.name);
        if !left.is_empty() {
            summary +=
                &format!(" It has no readable sheet for {}, so the earlier rows stay there.", listed(left, "or"));
        }
        Ok((updates, summary))
    }

    /// Adds a file's rows beneath a dataset's.
    pub async fn append(
        &self,
        id: &DashboardId,
        dataset: &DatasetId,
        file: Arrival<'_>,
        repeats: Repeats,
    ) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (old, print) = (source(&session, dataset)?, fingerprint(file.path)?);
        let (later, reading) = self.read_like(&old, file, &print).await?;
        let joined = self.engine.append(&old.dataset, &later, &fresh_key(&print), repeats).await;
        self.folder.discard(&later);
        let joined = joined?;
        self.folder.keep(file.path, &print)?;
        let added = counted(joined.rows.saturating_sub(old.dataset.rows), "row");
        let summary = format!(
            "Appended {added} from {} to “{}”, which now has {}.",
            file.name,
            joined.name,
            counted(joined.rows, "row")
        );
        // Where none were repeats, any that a later reading reveals are skipped too.
        let repeats = if repeats == Repeats::Keep { repeats } else { Repeats::Skip };
        let mut new = Source {
            dataset: joined,
            expected: self.expected(&session, &old).await,
            reading,
            arrived: headings(&later),
            ..old.clone()
        };
        new.parts.push(Part { file: file.name.to_owned(), fingerprint: print, sheet: later.sheet, repeats });
        self.commit_rows(session, vec![(new, old)], summary).await
    }

    /// Reads a dataset's files again with a person's overrides, which are remembered for later files.
    pub async fn read_again(
        &self,
        id: &DashboardId,
        dataset: &DatasetId,
        reading: Reading,
    ) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let old = source(&session, dataset)?;
        let mut new = Source { reading, expected: self.expected(&session, &old).await, ..old.clone() };
        for (index, part) in old.parts.iter().enumerate() {
            let (path, key) = (self.folder.original(&part.fingerprint), fresh_key(&part.fingerprint));
            let read = self.engine.import_as(&path, &part.file, &key, &new.reading, part.sheet.as_deref()).await?;
            new.arrived = headings(&read);
            if index == 0 {
                new.dataset = Dataset { synthetic: old.dataset.synthetic, ..succeeding(&old.dataset, read) };
                continue;
            }
            let joined = self.engine.append(&new.dataset, &read, &fresh_key(&part.fingerprint), part.repeats).await;
            [&new.dataset, &read].into_iter().for_each(|step| self.folder.discard(step));
            new.dataset = joined?;
        }
        let size = new.dataset.size();
        let summary = format!("Read “{}” again: {size}.", new.dataset.name);
        self.commit_rows(session, vec![(new, old)], summary).await
    }

    /// With the reading that it took: early in a month, only the earlier rows show which figure is the day.
    async fn read_like(
        &self,
        source: &Source,
        file: Arrival<'_>,
        print: &str,
    ) -> Result<(Dataset, Reading), ServiceError> {
        let sheet = source.parts.last().and_then(|part| part.sheet.as_deref());
        let read = self.engine.import_as(file.path, file.name, &fresh_key(print), &source.reading, sheet).await?;
        let Some(order) = order_to_inherit(&source.dataset, &read) else { return Ok((read, source.reading.clone())) };
        self.folder.discard(&read);
        let reading = Reading { date_order: Some(order), ..source.reading.clone() };
        Ok((self.engine.import_as(file.path, file.name, &fresh_key(print), &reading, sheet).await?, reading))
    }

    /// While widgets are stopped, they still expect the columns from before the file that stopped them.
    pub(super) async fn expected(&self, session: &Arc<Session>, source: &Source) -> Vec<chalkline_agents::Heading> {
        let dashboard = session.snapshot().record.work.dashboard.clone();
        let is_sound =
            stopped_widgets(&dashboard, self.inspector(session).await.catalog(), &source.dataset.id).is_empty();
        if is_sound { source.arrived.clone() } else { source.expected.clone() }
    }

    pub(super) async fn commit_rows(
        &self,
        session: Arc<Session>,
        updates: Vec<(Source, Source)>,
        summary: String,
    ) -> Result<Job, ServiceError> {
        let has_widgets = self.swap_rows(&session, updates, summary, None).await?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            service.find_relationships(&session).await?;
            if has_widgets { service.review_again(&session).await } else { Ok(()) }
        }))
    }

    /// Commits each new state in place of its old one as one undo step, and says whether a review must follow.
    /// With `authority` it is a step of a run.
    pub(super) async fn swap_rows(
        &self,
        session: &Arc<Session>,
        updates: Vec<(Source, Source)>,
        summary: String,
        authority: Option<Authority>,
    ) -> Result<bool, ServiceError> {
        let (mut new, old): (Vec<Source>, Vec<Source>) = updates.into_iter().unzip();
        let snapshot = session.snapshot();
        let dashboard = &snapshot.record.work.dashboard;
        let catalog_with = async |new: &[Source]| {
            let mut stock = (*snapshot.stock).clone();
            stock.exchange(new.to_vec());
            self.engine.catalog(&stock.datasets(), &stock.proposed, &dashboard.model).await
        };
        for source in &mut new {
            source.withheld = if source.parts.len() > 1 { source.drift().renamed() } else { Vec::new() };
        }
        let mut catalog = catalog_with(&new).await;
        let is_needless = |source: &Source| {
            !source.withheld.is_empty() && stopped_widgets(dashboard, &catalog, &source.dataset.id).is_empty()
        };
        if new.iter().any(is_needless) {
            new.iter_mut().for_each(|source| source.withheld.clear());
            catalog = catalog_with(&new).await;
        }
        session.change(|change| {
            authority.map_or_else(|| change.require_idle(), |authority| authority.check(&change.next))?;
            let mut stock = (*change.next.stock).clone();
            let replaced = stock.exchange(new);
            if replaced.iter().zip(&old).any(|(found, expected)| found.dataset.version != expected.dataset.version) {
                return Err(ServiceError::Busy);
            }
            change.remember(&self.author(super::Actor::Person), summary.clone(), replaced)?;
            change.restock(stock)?;
            let record = &mut change.next.record;
            refresh_comparisons(&mut record.work.dashboard, &catalog, chrono::Local::now().date_naive());
            let has_widgets = !record.work.dashboard.widgets.is_empty();
            if has_widgets && authority.is_none() {
                record.activity = Activity::Planning;
            }
            change.say(Entry::DataChanged { summary }).map(|()| has_widgets)
        })
    }

    async fn review_again(&self, session: &Arc<Session>) -> Result<(), ServiceError> {
        let (dashboard, inspector) = (session.snapshot().record.work.dashboard.clone(), self.inspector(session).await);
        let ending = Master { planner: &*self.planner(session), inspector: &inspector }
            .review_again(&dashboard, &**session)
            .await?;
        session.change(|change| {
            change.next.record.work.note_review(&ending, inspector.catalog());
            change.finish(ending.report)
        })
    }
}

fn source(session: &Session, dataset: &DatasetId) -> Result<Source, ServiceError> {
    let unknown = || {
        ServiceError::Invalid(format!(
            "No file was read as the dataset {dataset}. For a derived one, update its input."
        ))
    };
    let source = session.snapshot().stock.source(dataset).cloned().ok_or_else(unknown)?;
    if source.dataset.live {
        let name = source.dataset.name;
        return Err(ServiceError::Invalid(format!(
            "“{name}” is a table in a database. Change it there, then refresh it."
        )));
    }
    Ok(source)
}

/// New rows under the old identity. A column keeps its role while it keeps its type, so no widget changes meaning.
pub(super) fn succeeding(old: &Dataset, mut new: Dataset) -> Dataset {
    for column in &mut new.columns {
        if let Some(before) =
            old.columns.iter().find(|before| before.name == column.name && before.data_type == column.data_type)
        {
            column.role = before.role;
        }
    }
    Dataset { id: old.id.clone(), name: old.name.clone(), ..new }
}
