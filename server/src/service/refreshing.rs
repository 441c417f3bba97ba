//! Puts a source's new rows in the place of the old, unless they would be worse.

use std::collections::BTreeSet;
use std::sync::Arc;

use chalkline_spec::wording::{counted, listed, number};
use chalkline_spec::{Dataset, DatasetId, Entry, Feed, Repeats, Review, Role};

use super::attending::in_brief;
use super::following::{Copied, Haul};
use super::importing::{name_apart, names_in};
use super::jobs::spawn;
use super::updating::{Refresh, Update, succeeding};
use super::{Arrival, Service};
use crate::ServiceError;
use crate::feeds::ends_its_line;
use crate::session::{Change, Session};
use crate::stock::{Part, Source, Stock};
use crate::store::files_of;

/// Fewer rows say too little of what the next should be like.
const ROWS_TO_TELL: u64 = 20;

impl Service {
    /// A table has no files. With `force`, rows that are in doubt are taken too.
    pub(super) async fn take_in(
        &self,
        session: &Arc<Session>,
        dataset: &DatasetId,
        feed: &Feed,
        Haul { files, .. }: &Haul,
        force: bool,
    ) -> Result<(), ServiceError> {
        let start = session.snapshot();
        let old = start.stock.source(dataset).ok_or(ServiceError::NotFound("dataset"))?;
        let is_as_read = old.parts.len() == files.len() && is_start_of(old, files, feed.repeats);
        if is_as_read && !old.dataset.live {
            return Ok(());
        }
        session.require_idle()?;
        // Two dashboards can follow one file, and neither may clear away the copy that the other is taking in.
        let alone = self.refreshing.lock().await;
        let mut unsure: BTreeSet<String> = files.iter().map(|file| format!("originals/{}", file.print)).collect();
        let outdated = session.catalogs.kept();
        let swapped = async {
            let mut update = self.next_rows(session, old, files, feed.repeats, force).await?;
            unsure.extend(
                update.sources.iter().flat_map(|(new, old)| [new, old]).chain(&update.gained).flat_map(files_of),
            );
            if update.sources.iter().all(|(new, old)| new.dataset.live && is_alike(&new.dataset, &old.dataset)) {
                return Ok(false);
            } else if let Some(doubt) =
                update.sources.iter().find_map(|(new, old)| doubt(&new.dataset, &old.dataset)).filter(|_| !force)
            {
                return Err(ServiceError::SourceInDoubt(format!("{doubt} Check its source.")));
            }
            let is_left = |sheet: &&Source| update.sources.iter().all(|(new, _)| new.dataset.id != sheet.dataset.id);
            let left = siblings(&start.stock, old).filter(|_| !old.dataset.live).filter(is_left);
            let left = left.map(|sheet| {
                format!(" There is no readable sheet for “{}”, which keeps its earlier rows.", sheet.dataset.name)
            });
            let left: String = left.collect();
            if !left.is_empty() && !force {
                return Err(ServiceError::SourceInDoubt(format!("{} Check the workbook.", left.trim())));
            }
            let sizes = update
                .sources
                .iter()
                .map(|(new, _)| format!("“{}” ({})", new.dataset.name, counted(new.dataset.rows, "row")));
            let origin =
                if files.len() > 1 { format!(" from {}", counted(files.len(), "file")) } else { String::new() };
            update.summary = format!("Refreshed {}{origin}.{left}", listed(sizes, "and"));
            update.sources.iter_mut().for_each(|(new, _)| new.is_refreshed = true);
            update.refresh = Some(if force { Refresh::Forced } else { Refresh::Careful });
            self.swap_rows(session, update, None).await.map(|_| true)
        };
        let swapped = swapped.await;
        if matches!(swapped, Ok(true)) {
            session.catalogs.clear();
            self.engine.forget_outdated(&outdated, self.inspector(session).await.catalog());
        }
        let spare = &unsure - &self.store.files()?;
        self.folder.remove(&spare).map_err(ServiceError::from).and_then(|()| self.store.release(&spare))?;
        drop(alone);
        if !swapped? {
            return Ok(());
        }
        self.find_relationships(session).await?;
        let before: Vec<_> =
            start.record.work.review.iter().flat_map(Review::failures).map(|it| (&it.widget, &it.fault)).collect();
        let failures = self.failures(session).await?;
        if failures.iter().any(|finding| !before.contains(&(&finding.widget, &finding.fault))) {
            let summary = format!("On the new data, {}", in_brief(&failures));
            session.change_quietly(|change| change.say(Entry::DataChanged { summary }))?;
        }
        if start.pending.is_some() {
            let (service, own) = (self.clone(), session.clone());
            spawn(session.clone(), async move { service.plan_again(&own).await }).finished().await;
        }
        Ok(())
    }

    async fn next_rows(
        &self,
        session: &Arc<Session>,
        old: &Source,
        files: &[Copied],
        repeats: Repeats,
        force: bool,
    ) -> Result<Update, ServiceError> {
        let had_whole_lines =
            old.parts.last().and_then(|part| ends_its_line(&self.folder.original(&part.fingerprint), &part.file));
        let is_cut =
            |file: &&Copied| !old.is_from(&file.print) && ends_its_line(&file.path(self), &file.name) == Some(false);
        if let Some(cut) = files.iter().find(is_cut).filter(|_| had_whole_lines == Some(true) && !force) {
            return Err(ServiceError::SourceInDoubt(format!(
                "{} ends in the middle of a line, as the earlier file did not, so it seems cut short. Have it written again.",
                cut.name
            )));
        }
        let mut update = Update::default();
        match files {
            [] => update.sources.push((self.reconnected(old, old.reading.clone()).await?, old.clone())),
            [only] if old.parts.len() == 1 => {
                let file = Arrival { path: &only.path(self), name: &only.name };
                return self.replacement(session, &old.dataset.id, file).await;
            }
            several => {
                for old in siblings(&session.snapshot().stock, old) {
                    update.sources.push((self.stacked(old, several, repeats).await?, old.clone()));
                }
                several.iter().try_for_each(|file| self.folder.keep(&file.path(self), &file.print))?;
            }
        }
        for (new, old) in &mut update.sources {
            new.expected = self.expected(session, old).await;
        }
        Ok(update)
    }

    /// Where files have only been added, the earlier ones are not read again.
    async fn stacked(&self, old: &Source, files: &[Copied], repeats: Repeats) -> Result<Source, ServiceError> {
        let part = |file: &Copied| {
            let sheet = old.parts.last().and_then(|part| part.sheet.clone());
            (file.path(self), Part { file: file.name.clone(), fingerprint: file.print.clone(), sheet, repeats })
        };
        let advise = |error| match error {
            ServiceError::RepeatedRows { message, changed } => {
                let message = message + " For a folder, choose that under “Rows in more than one file”.";
                ServiceError::RepeatedRows { message, changed }
            }
            other => other,
        };
        if !is_start_of(old, files, repeats) {
            let adopt = |read| succeeding(&old.dataset, read);
            return self.read_parts(files.iter().map(part).collect(), old.reading.clone(), adopt).await.map_err(advise);
        }
        let mut source = old.clone();
        for (path, part) in files[old.parts.len()..].iter().map(part) {
            let longer = self.add_part(&source, &path, part).await;
            if source.dataset.version != old.dataset.version {
                self.folder.discard(&source.dataset);
            }
            source = longer.map_err(advise)?.0;
        }
        Ok(source)
    }

    /// After its folder, or the fixed part of its pattern, and not after the first of its files.
    pub(super) fn name_stack(&self, change: &mut Change, id: &DatasetId, place: &str) -> Result<(), ServiceError> {
        let fixed = |part: &str| {
            part.split(['*', '?', '[', '.'])
                .next()
                .unwrap_or_default()
                .trim_end_matches(|it: char| !it.is_alphabetic())
                .to_owned()
        };
        let mut stock = (*change.next.stock).clone();
        let mut taken = names_in(&stock, &change.next.record.work.dashboard.model);
        let name = place.rsplit(['/', '\\']).map(fixed).find(|name| name.chars().count() > 2);
        if let Some((source, name)) = stock.sources.iter_mut().find(|source| source.dataset.id == *id).zip(name) {
            taken.retain(|other| *other != source.dataset.name);
            source.dataset.name = name;
            name_apart(&mut source.dataset, &taken);
        }
        change.restock(stock)
    }
}

/// Whether a source was read from the first of these files, in the same way.
fn is_start_of(source: &Source, files: &[Copied], repeats: Repeats) -> bool {
    source.parts.len() <= files.len()
        && source.parts.iter().zip(files).all(|(part, file)| part.fingerprint == file.print)
        && source.parts.iter().skip(1).all(|part| part.repeats == repeats)
}

/// A source, and the other sheets of its workbooks.
fn siblings<'a>(stock: &'a Stock, own: &'a Source) -> impl Iterator<Item = &'a Source> {
    let prints = |source: &Source| Vec::from_iter(source.parts.iter().map(|part| part.fingerprint.clone()));
    stock.sources.iter().filter(move |other| prints(other) == prints(own))
}

/// What an export that broke off, or ran twice, looks like. No reviewer could tell, since none sees the earlier rows.
fn doubt(new: &Dataset, old: &Dataset) -> Option<String> {
    let is_large = old.rows >= ROWS_TO_TELL;
    let repeats = |dataset: &Dataset, name: &str| {
        dataset.column(name).map(|it| dataset.rows - it.profile.nulls > it.profile.distinct)
    };
    let mut keys = old.columns.iter().filter(|column| is_large && column.role == Role::Identifier);
    let key =
        keys.find(|key| (repeats(old, &key.name), repeats(new, &key.name)) == (Some(false), Some(true)) && !new.live);
    let has_shrunk = new.rows == 0 && old.rows > 0 || is_large && new.rows < old.rows / 2;
    let shrunk = || format!("“{}” would go from {} to {}.", new.name, counted(old.rows, "row"), number(new.rows));
    has_shrunk
        .then(shrunk)
        .or(key
            .map(|key| format!("“{}” was different in every row, and now repeats, so rows may count twice.", key.name)))
}

fn is_alike(a: &Dataset, b: &Dataset) -> bool {
    (a.rows, &a.columns) == (b.rows, &b.columns)
}
