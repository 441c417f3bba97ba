//! Every change to a dashboard, with what it replaced: undo, redo and restore.

use chalkline_spec::Entry;
use chalkline_spec::api::{Actor, Revision};
use serde::{Deserialize, Serialize};

use crate::ServiceError;
use crate::session::Change;
use crate::stock::Source;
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

/// Oldest first.
pub(crate) fn revisions(shelf: &Shelf) -> Result<Vec<Revision>, ServiceError> {
    Ok(shelf.after::<Kept>(List::Revisions, 0)?.into_iter().map(|kept| kept.revision).collect())
}

impl Change<'_> {
    /// Starts an undo step, which also brings back these states of some sources.
    pub fn remember(&mut self, actor: Actor, summary: String, sources: Vec<Source>) -> Result<(), ServiceError> {
        let revision = Revision { summary, actor, at: chrono::Utc::now().timestamp_millis() };
        let kept = Kept { revision, work: self.next.record.work.clone(), sources };
        self.next.undo_depth = self.shelf.push(List::Revisions, &kept)?;
        self.next.redo_depth = 0;
        self.shelf.clear(List::Undone)
    }

    pub fn undo(&mut self) -> Result<(), ServiceError> {
        let summary = self.step(List::Revisions, List::Undone)?.ok_or(ServiceError::NothingToUndo)?;
        self.say(Entry::Undone { summary })
    }

    pub fn redo(&mut self) -> Result<(), ServiceError> {
        let summary = self.step(List::Undone, List::Revisions)?.ok_or(ServiceError::NothingToRedo)?;
        self.say(Entry::Redone { summary })
    }

    /// Brings back the dashboard as it was after this many changes, as a change of its own. The data stays as it is.
    pub fn restore(&mut self, changes: u64) -> Result<(), ServiceError> {
        let later: Vec<Kept> = self.shelf.after(List::Revisions, changes)?;
        let work = later.into_iter().next().ok_or(ServiceError::NotFound("earlier version"))?.work;
        let summary = format!("Restore version {changes}");
        self.remember(Actor::Person, summary.clone(), Vec::new())?;
        self.next.record.work = work;
        self.say(Entry::Edited { summary })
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
