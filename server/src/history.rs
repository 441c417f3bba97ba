//! Every change to a dashboard, with what it replaced: undo, redo and restore.

use std::sync::Arc;

use chalkline_spec::api::{Actor, Revision};
use chalkline_spec::{Catalog, DatasetId, Entry};
use serde::{Deserialize, Serialize};

use crate::ServiceError;
use crate::session::Change;
use crate::stock::{Source, Stock};
use crate::store::{List, Shelf};
use crate::work::Work;

#[derive(Serialize, Deserialize)]
struct Kept {
    revision: Revision,
    /// What taking the step, backwards or forwards, puts in place.
    work: Work,
    /// The other states of the sources whose rows it changes.
    sources: Vec<Source>,
}

/// Who makes a change, and under which account.
#[derive(Clone)]
pub(crate) struct Author {
    pub actor: Actor,
    pub account: Option<String>,
}

impl Author {
    /// For the conversation: "Delete “Sales” (ann)".
    pub fn signed(&self, summary: String) -> String {
        self.account.iter().fold(summary, |summary, name| format!("{summary} ({name})"))
    }
}

/// Oldest first.
pub(crate) fn revisions(shelf: &Shelf) -> Result<Vec<Revision>, ServiceError> {
    Ok(shelf.after::<Kept>(List::Revisions, 0)?.into_iter().map(|kept| kept.revision).collect())
}

impl Change<'_> {
    /// Starts an undo step, which also brings back these states of some sources.
    pub fn remember(&mut self, author: &Author, summary: String, sources: Vec<Source>) -> Result<(), ServiceError> {
        let revision = Revision {
            summary,
            actor: author.actor,
            by: author.account.clone(),
            at: chrono::Utc::now().timestamp_millis(),
        };
        let kept = Kept { revision, work: self.next.record.work.clone(), sources };
        self.next.undo_depth = self.shelf.push(List::Revisions, &kept)?;
        self.next.redo_depth = 0;
        self.shelf.clear(List::Undone)
    }

    pub fn undo(&mut self, author: &Author) -> Result<(), ServiceError> {
        let summary = self.step(List::Revisions, List::Undone)?.ok_or(ServiceError::NothingToUndo)?;
        self.say(Entry::Undone { summary: author.signed(summary) })
    }

    pub fn redo(&mut self, author: &Author) -> Result<(), ServiceError> {
        let summary = self.step(List::Undone, List::Revisions)?.ok_or(ServiceError::NothingToRedo)?;
        self.say(Entry::Redone { summary: author.signed(summary) })
    }

    /// Brings back the dashboard as it was after this many changes, as a change of its own. The data stays as it is.
    pub fn restore(&mut self, author: &Author, changes: u64) -> Result<(), ServiceError> {
        let later: Vec<Kept> = self.shelf.after(List::Revisions, changes)?;
        let work = later.into_iter().next().ok_or(ServiceError::NotFound("earlier version"))?.work;
        let summary = format!("Restore version {changes}");
        self.remember(author, summary.clone(), Vec::new())?;
        self.next.record.work = work;
        self.say(Entry::Edited { summary: author.signed(summary) })
    }

    /// Takes a dataset out of the present and the past, so that no undo can bring back what needs its rows.
    pub fn erase(&mut self, dataset: &DatasetId, catalog: &Catalog) -> Result<(), ServiceError> {
        for list in [List::Revisions, List::Undone] {
            self.shelf.rewrite(list, |kept: &mut Kept| {
                kept.work.erase(dataset, catalog);
                kept.sources.retain(|source| source.dataset.id != *dataset);
            })?;
        }
        self.shelf.rewrite(List::Stocks, |stock: &mut Stock| stock.erase(dataset))?;
        Arc::make_mut(&mut self.next.stock).erase(dataset);
        self.next.record.work.erase(dataset, catalog);
        Ok(())
    }

    fn step(&mut self, from: List, to: List) -> Result<Option<String>, ServiceError> {
        let Some(mut kept) = self.shelf.pop::<Kept>(from)? else { return Ok(None) };
        std::mem::swap(&mut kept.work, &mut self.next.record.work);
        if !kept.sources.is_empty() {
            let mut stock = (*self.next.stock).clone();
            kept.sources = stock.exchange(kept.sources);
            self.restock(stock)?;
        }
        self.shelf.push(to, &kept)?;
        (self.next.undo_depth, self.next.redo_depth) =
            (self.shelf.len(List::Revisions)?, self.shelf.len(List::Undone)?);
        Ok(Some(kept.revision.summary))
    }
}
