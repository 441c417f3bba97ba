//! Gives a dataset other rows: next month's file, or the same files read in another way.

use std::sync::Arc;

use chalkline_agents::{Heading, Master, roll_dates};
use chalkline_spec::api::{Activity, Edited};
use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{BlockKind, DashboardId, Dataset, DatasetId, Entry, Grounds, Reading, Repeats};

use super::Service;
use super::importing::{Arrival, name_apart, names_in};
use super::jobs::{Job, spawn};
use super::requests::situation;
use super::troubles::{is_missed, mends, require_no_harm};
use super::workbooks::take_in_sheet;
use crate::merge::merged;
use crate::ports::Authority;
use crate::session::{Change, Session};
use crate::stock::{Part, Source};
use crate::store::fingerprint;
use crate::{ServiceError, blocks};

/// New rows that are stored, and not yet committed.
#[derive(Default)]
pub(super) struct Update {
    /// Each source's new state, with its old one.
    pub sources: Vec<(Source, Source)>,
    /// Sheets that the workbook has gained.
    pub gained: Vec<Source>,
    pub summary: String,
    /// Whether it is the same files, read in another way.
    pub is_rereading: bool,
    /// Unless a person brought the rows.
    pub refresh: Option<Refresh>,
}

/// A refresh is no undo step: the source has the last word.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Refresh {
    /// Refuses rows that would stop something that works.
    Careful,
    Forced,
}

impl Service {
    /// Swaps a dataset's rows for a file's. Sheets that came from the same workbook are swapped with it.
    pub async fn replace(&self, id: &DashboardId, dataset: &DatasetId, file: Arrival<'_>) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let update = self.replacement(&session, dataset, file).await?;
        self.commit_rows(session, update, false).await
    }

    pub(super) async fn replacement(
        &self,
        session: &Arc<Session>,
        dataset: &DatasetId,
        file: Arrival<'_>,
    ) -> Result<Update, ServiceError> {
        let (target, print) = (file_source(session, dataset)?, fingerprint(file.path)?);
        let is_sibling = |other: &&Source| match (other.parts.as_slice(), target.parts.first()) {
            ([part], Some(first)) => part.fingerprint == first.fingerprint && other.dataset.id != *dataset,
            _ => false,
        };
        let stock = session.snapshot().stock.clone();
        let (mut update, mut left) = (Update::default(), Vec::new());
        for old in [&target].into_iter().chain(stock.sources.iter().filter(is_sibling)) {
            let mut reading = old.reading.following(&old.dataset);
            let read = self.read_part(file.path, &next_part(old, file, &print, Repeats::Keep), &reading).await;
            if old.dataset.id != *dataset && read.as_ref().ok().is_none_or(|new| new.sheet != old.dataset.sheet) {
                left.push(format!("“{}”", old.dataset.name));
                continue;
            }
            let read = read?;
            // The earlier file goes, so what it showed is kept wherever this one shows nothing.
            reading
                .earlier
                .retain(|column, _| read.notations.get(column).is_none_or(|it| it.grounds != Grounds::Known));
            let new = Source::new(succeeding(&old.dataset, read), &print, reading);
            update.sources.push((Source { expected: self.expected(session, old).await, ..new }, old.clone()));
        }
        let sizes = update
            .sources
            .iter()
            .map(|(new, _)| format!("“{}” ({})", new.dataset.name, counted(new.dataset.rows, "row")));
        update.summary = format!("Replaced {} with {}.", listed(sizes, "and"), file.name);
        if !left.is_empty() {
            update.summary +=
                &format!(" It has no readable sheet for {}, so the earlier rows stay there.", listed(left, "or"));
        }
        for sheet in self.gained_sheets(&stock, &target, file).await {
            let holds_it = |source: &&Source| source.is_from(&print) && source.dataset.sheet.as_ref() == Some(&sheet);
            if update.sources.iter().map(|(new, _)| new).any(|new| holds_it(&new)) {
                continue;
            }
            // It is there already if a replacement was undone: this one, or one with another draft of the workbook.
            let is_draft = |source: &&Source| matches!(&source.parts[..], [part] if part.file == file.name && part.sheet.as_ref() == Some(&sheet));
            let gained = if let Some(held) = stock.sources.iter().find(holds_it) {
                Some(held.clone())
            } else {
                let mut read = self.read_gained(&target, file, &print, sheet.clone()).await?;
                if let Some((new, draft)) = read.as_mut().zip(stock.sources.iter().find(is_draft)) {
                    new.dataset = succeeding(&draft.dataset, new.dataset.clone());
                    update.sources.push((new.clone(), draft.clone()));
                }
                read
            };
            match gained {
                Some(gained) => update.gained.push(gained),
                None => update.summary += &format!(" Its new sheet “{sheet}” has no table that can be read."),
            }
        }
        self.folder.keep(file.path, &print)?;
        Ok(update)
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
        let (old, print) = (file_source(&session, dataset)?, fingerprint(file.path)?);
        let part = next_part(&old, file, &print, repeats);
        let mut gained = self.gained_sheets(&session.snapshot().stock, &old, file).await;
        let unread = |sheets: &[String]| match listed(sheets.iter().map(|sheet| format!("“{sheet}”")), "and") {
            names if names.is_empty() => names,
            names => format!(
                " The workbook has also gained {names}, which this leaves out. Replace the file to take that in."
            ),
        };
        let (mut new, outcome) = self.add_part(&old, file.path, part).await.map_err(|error| match error {
            ServiceError::RepeatedRows { message, changed } => {
                ServiceError::RepeatedRows { message: message + &unread(&gained), changed }
            }
            other => other,
        })?;
        self.folder.keep(file.path, &print)?;
        if let Some(added) = new.parts.last_mut() {
            gained.retain(|sheet| added.sheet.as_ref() != Some(sheet));
            // Where none were repeats, any that a later reading reveals are skipped.
            added.repeats = if repeats == Repeats::Refuse { Repeats::Skip } else { repeats };
        }
        new.expected = self.expected(&session, &old).await;
        let summary = format!(
            "Appended {} from {} to “{}”, which now has {}.{outcome}{}",
            counted(new.dataset.rows.saturating_sub(old.dataset.rows), "row"),
            file.name,
            new.dataset.name,
            counted(new.dataset.rows, "row"),
            unread(&gained)
        );
        self.commit_rows(session, Update { sources: vec![(new, old)], summary, ..Update::default() }, false).await
    }

    /// Reads a dataset's files again with a person's overrides, which are remembered for later files.
    pub async fn read_again(
        &self,
        id: &DashboardId,
        dataset: &DatasetId,
        reading: Reading,
    ) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let update = self.rereading(&session, source(&session, dataset)?, reading).await?;
        self.commit_rows(session, update, false).await
    }

    /// The same for a form, which may be stale. A plan that waits on the dataset is made again.
    pub async fn edit_reading(
        &self,
        id: &DashboardId,
        dataset: &DatasetId,
        edited: &Edited<Reading>,
    ) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let old = source(&session, dataset)?;
        let conflict = || ServiceError::EditConflict(old.dataset.name.clone());
        let reading = merged(&edited.seen, &edited.wanted, &old.reading).ok_or_else(conflict)?;
        let update = self.rereading(&session, old, reading).await?;
        self.commit_rows(session, update, true).await
    }

    async fn rereading(&self, session: &Arc<Session>, old: Source, reading: Reading) -> Result<Update, ServiceError> {
        let new = if old.dataset.live {
            if (Reading { renames: Default::default(), retired: Default::default(), ..reading.clone() })
                != Reading::default()
            {
                return Err(in_a_database(&old));
            }
            self.reconnected(&old, reading).await?
        } else {
            if let Some(lost) = old.parts.iter().find(|part| !self.folder.has_original(&part.fingerprint)) {
                return Err(ServiceError::UnreadableFile(format!(
                    "Chalkline's copy of {} is damaged or missing. Replace the file, or restore a backup.",
                    lost.file
                )));
            }
            let parts = old.parts.iter().map(|part| (self.folder.original(&part.fingerprint), part.clone()));
            let adopt = |read| Dataset { synthetic: old.dataset.synthetic, ..succeeding(&old.dataset, read) };
            self.read_parts(parts.collect(), reading, adopt).await?
        };
        let summary = format!("Read “{}” again: {}.", new.dataset.name, new.dataset.size());
        let new = Source { expected: self.expected(session, &old).await, read_at: old.read_at, ..new };
        Ok(Update { sources: vec![(new, old)], summary, is_rereading: true, ..Update::default() })
    }

    /// While a column is in question, the columns from before the file that raised it are still expected.
    pub(super) async fn expected(&self, session: &Arc<Session>, source: &Source) -> Vec<Heading> {
        let (dashboard, inspector) = (session.snapshot().record.work.dashboard.clone(), self.inspector(session).await);
        let is_settled = mends(source, &dashboard, inspector.catalog()).is_empty()
            && !is_missed(source, &dashboard, inspector.catalog());
        match () {
            () if !is_settled => source.expected.clone(),
            // Format 1 kept no values with its headings.
            () if source.parts.len() == 1 => Heading::all_of(&source.dataset),
            () => source.arrived.clone(),
        }
    }

    pub(super) async fn commit_rows(
        &self,
        session: Arc<Session>,
        update: Update,
        replans: bool,
    ) -> Result<Job, ServiceError> {
        let snapshot = session.snapshot();
        let is_stale = |plan| blocks::of(plan, &snapshot).iter().any(|block| block.kind == BlockKind::Stale);
        let replans = replans && snapshot.pending.as_deref().is_some_and(|plan| !is_stale(plan));
        let has_widgets = self.swap_rows(&session, update, None).await?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            service.find_relationships(&session).await?;
            if has_widgets {
                service.review_again(&session).await?;
            }
            if replans { service.plan_again(&session).await } else { Ok(()) }
        }))
    }

    /// Commits each new state in place of its old one as one undo step, and says whether a review must follow.
    /// With `authority` it is a step of a run.
    pub(super) async fn swap_rows(
        &self,
        session: &Arc<Session>,
        update: Update,
        authority: Option<Authority>,
    ) -> Result<bool, ServiceError> {
        let Update { sources, gained, mut summary, is_rereading, refresh } = update;
        let (mut new, old): (Vec<Source>, Vec<Source>) = sources.into_iter().unzip();
        let snapshot = session.snapshot();
        let (start, before) = (&snapshot.record.work.dashboard, self.inspector(session).await);
        let (mut dashboard, mut stock, mut added) = (start.clone(), (*snapshot.stock).clone(), Vec::new());
        let gained_ids: Vec<DatasetId> = gained.iter().map(|sheet| sheet.dataset.id.clone()).collect();
        for mut sheet in gained {
            if stock.source(&sheet.dataset.id).is_none() {
                name_apart(&mut sheet.dataset, &names_in(&stock, &dashboard.model));
                stock.sources.push(sheet.clone());
                added.push(sheet.clone());
            }
            let siblings: Vec<&Dataset> =
                new.iter().map(|source| &source.dataset).filter(|it| !gained_ids.contains(&it.id)).collect();
            summary += &take_in_sheet(&sheet.dataset, &siblings, &mut dashboard.model);
        }
        stock.exchange(new.clone());
        let catalog = self.catalog_of(&stock, &dashboard.model).await;
        for (new, old) in new.iter_mut().zip(&old) {
            // Another header row gives other names, and that is no drift unless something misses the old ones.
            if is_rereading && mends(old, start, before.catalog()).is_empty() && !is_missed(new, &dashboard, &catalog) {
                new.expected.clone_from(&new.arrived);
            }
            new.withheld = if new.parts.len() > 1 { new.drift().renamed() } else { Vec::new() };
        }
        stock.exchange(new.clone());
        let catalog = self.adapt(&mut dashboard, before.catalog(), &stock).await;
        roll_dates(&mut dashboard, &catalog, self.engine.today());
        if refresh == Some(Refresh::Careful) {
            new.iter().try_for_each(|new| require_no_harm(new, (start, before.catalog()), (&dashboard, &catalog)))?;
        }
        let commit = |change: &mut Change| {
            authority.map_or_else(|| change.require_idle(), |authority| authority.check(&change.next))?;
            let mut stock = (*change.next.stock).clone();
            let replaced = stock.exchange(new);
            let is_overtaken =
                replaced.iter().zip(&old).any(|(found, old)| found.dataset.version != old.dataset.version);
            if is_overtaken || change.next.record.work.dashboard != *start {
                return Err(ServiceError::Busy);
            }
            stock.sources.extend(added);
            if refresh.is_some() {
                return change.refresh(stock, dashboard, &replaced, summary).map(|()| false);
            }
            let author = self.author_under(authority, &change.next);
            change.remember(&author, summary.clone(), replaced)?;
            change.restock(stock)?;
            let (record, has_widgets) = (&mut change.next.record, !dashboard.widgets.is_empty());
            record.work.dashboard = dashboard;
            if has_widgets && authority.is_none() {
                record.activity = Activity::Planning;
            }
            change.say(Entry::DataChanged { summary: author.signed(summary) }).map(|()| has_widgets)
        };
        if refresh.is_some() { session.change_quietly(commit) } else { session.change(commit) }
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

    /// If the plan that waits has gone stale, and nobody has started on it.
    pub(super) async fn plan_again(&self, session: &Arc<Session>) -> Result<(), ServiceError> {
        let start = session.change(|change| {
            let stale = change.next.pending.clone().filter(|plan| {
                change.require_idle().is_ok()
                    && blocks::of(plan, &change.next).iter().any(|it| it.kind == BlockKind::Stale)
            });
            stale.map(|plan| Ok((plan, self.begin(change, "")?))).transpose()
        })?;
        let Some((plan, start)) = start else { return Ok(()) };
        let inspector = self.inspector(session).await;
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let plan = master.refresh(&plan, &situation(&start, None)).await?;
        session.change(|change| change.offer(plan))
    }
}

/// A later workbook gives the sheet of the same name.
fn next_part(source: &Source, file: Arrival<'_>, print: &str, repeats: Repeats) -> Part {
    let sheet = source.parts.last().and_then(|part| part.sheet.clone());
    Part { file: file.name.to_owned(), fingerprint: print.to_owned(), sheet, repeats }
}

fn source(session: &Session, dataset: &DatasetId) -> Result<Source, ServiceError> {
    let unknown = || {
        ServiceError::Invalid(format!(
            "No file was read as the dataset {dataset}. For a derived one, update its input."
        ))
    };
    session.snapshot().stock.source(dataset).cloned().ok_or_else(unknown)
}

fn file_source(session: &Session, dataset: &DatasetId) -> Result<Source, ServiceError> {
    let source = source(session, dataset)?;
    if source.dataset.live { Err(in_a_database(&source)) } else { Ok(source) }
}

fn in_a_database(source: &Source) -> ServiceError {
    let name = &source.dataset.name;
    ServiceError::Invalid(format!("“{name}” is a table in a database. Change it there, then refresh it."))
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
