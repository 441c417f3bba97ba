//! Every change to a dashboard, with what it replaced. The list only grows: an undo is one more change.

mod migration;
mod reversal;
mod steps;

use std::sync::Arc;

use chalkline_spec::api::{Actor, Revision};
use chalkline_spec::{Catalog, Dashboard, DatasetId, Entry};
use serde::{Deserialize, Serialize};

pub(crate) use self::migration::migrate;
pub(crate) use self::reversal::Reversal;
pub(crate) use self::steps::{Direction, Step, Steps};
use crate::ServiceError;
use crate::session::{Change, Snapshot};
use crate::stock::{Source, Stock};
use crate::store::{List, Shelf};
use crate::work::Work;

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    revision: Revision,
    /// As it was before. There is none for adding or deleting data, which no undo takes back.
    work: Option<Work>,
    /// The sources whose rows it changed, as they were before.
    sources: Vec<Source>,
}

/// Who makes a change, and under which account.
#[derive(Clone)]
pub(crate) struct Author {
    pub actor: Actor,
    pub account: Option<String>,
    pub sponsors: Sponsors,
}

/// The accounts behind the plan that waits or runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sponsors {
    pub asked_by: Vec<String>,
    pub approved_by: Option<String>,
}

impl Author {
    /// For the conversation: "Delete “Sales” (ann)".
    pub fn signed(&self, summary: String) -> String {
        self.account.iter().fold(summary, |summary, name| format!("{summary} ({name})"))
    }

    fn revision(&self, summary: String, changes_rows: bool) -> Revision {
        let (Sponsors { asked_by, approved_by }, at) = (self.sponsors.clone(), chrono::Utc::now().timestamp_millis());
        Revision { summary, actor: self.actor, by: self.account.clone(), asked_by, approved_by, changes_rows, at }
    }
}

#[derive(Deserialize)]
struct Listed {
    revision: Revision,
}

/// In milliseconds since 1970.
pub(crate) fn last_changed(shelf: &Shelf) -> Result<Option<i64>, ServiceError> {
    Ok(shelf.last::<Listed>(List::Revisions)?.map(|kept| kept.revision.at))
}

/// Oldest first.
pub(crate) fn revisions(shelf: &Shelf) -> Result<Vec<Revision>, ServiceError> {
    Ok(shelf.after::<Listed>(List::Revisions, 0)?.into_iter().map(|kept| kept.revision).collect())
}

/// The versions from some version up to the present. Version N is how things stood after the first N changes.
pub(crate) struct Past<'a> {
    first: u64,
    later: Vec<Kept>,
    now: &'a Snapshot,
}

impl<'a> Past<'a> {
    pub fn since(first: u64, shelf: &Shelf, now: &'a Snapshot) -> Result<Self, ServiceError> {
        let mut later: Vec<Kept> = shelf.after(List::Revisions, first)?;
        later.truncate(now.revisions.saturating_sub(first) as usize);
        Ok(Self { first, later, now })
    }

    fn after(&self, version: u64) -> &[Kept] {
        self.later.get(version.saturating_sub(self.first) as usize..).unwrap_or_default()
    }

    pub fn work(&self, version: u64) -> &Work {
        self.after(version).iter().find_map(|kept| kept.work.as_ref()).unwrap_or(&self.now.record.work)
    }

    /// The datasets that there are now, with the rows that they had then.
    pub fn stock(&self, version: u64) -> Stock {
        let mut stock = (*self.now.stock).clone();
        for kept in self.after(version).iter().rev() {
            stock.exchange(kept.sources.clone());
        }
        stock
    }
}

impl Change<'_> {
    /// Starts an undo step, which also brings back these states of some sources. Gives its version.
    pub fn remember(&mut self, author: &Author, summary: String, sources: Vec<Source>) -> Result<u64, ServiceError> {
        let version = self.log(author, summary.clone(), sources)?;
        let owners = author.sponsors.asked_by.iter().map(|name| Some(name.as_str())).chain([author.account.as_deref()]);
        self.next.record.steps.begin(Step::new(summary, version, owners));
        Ok(version)
    }

    /// Adds to the history alone, with the work as it is before the change. Gives its version.
    pub fn log(&mut self, author: &Author, summary: String, sources: Vec<Source>) -> Result<u64, ServiceError> {
        let (revision, work) = (author.revision(summary, !sources.is_empty()), Some(self.next.record.work.clone()));
        self.keep(&Kept { revision, work, sources })
    }

    /// For a change that cannot be undone.
    pub fn note(&mut self, author: &Author, summary: String) -> Result<(), ServiceError> {
        self.keep(&Kept { revision: author.revision(summary, false), work: None, sources: Vec::new() }).map(drop)
    }

    /// Takes rows that a routine has read. Those that an earlier refresh read are given up.
    pub fn refresh(
        &mut self,
        stock: Stock,
        dashboard: Dashboard,
        replaced: &[Source],
        summary: String,
    ) -> Result<(), ServiceError> {
        let author = Author { actor: Actor::Agent, account: None, sponsors: Sponsors::default() };
        if dashboard == self.next.record.work.dashboard {
            self.note(&author, summary.clone())?;
        } else {
            self.log(&author, summary.clone(), Vec::new())?;
        }
        self.restock(stock)?;
        self.next.record.work.dashboard = dashboard;
        replaced
            .iter()
            .filter(|old| old.is_refreshed)
            .try_for_each(|old| self.shelf.forget_version(old, &self.next.stock))?;
        self.say(Entry::DataChanged { summary })
    }

    fn keep(&mut self, kept: &Kept) -> Result<u64, ServiceError> {
        self.next.revisions = self.shelf.push(List::Revisions, kept)?;
        Ok(self.next.revisions)
    }

    /// Takes a dataset out of the present and the past, so that no undo can bring back what needs its rows.
    pub fn erase(&mut self, dataset: &DatasetId, catalog: &Catalog) -> Result<(), ServiceError> {
        self.shelf.rewrite(List::Revisions, |kept: &mut Kept| {
            kept.work.iter_mut().for_each(|work| work.erase(dataset, catalog));
            kept.sources.retain(|source| source.dataset.id != *dataset);
        })?;
        self.shelf.rewrite(List::Stocks, |stock: &mut Stock| stock.erase(dataset))?;
        Arc::make_mut(&mut self.next.stock).erase(dataset);
        self.next.record.work.erase(dataset, catalog);
        self.next.record.duties.all.retain(|duty| duty.routine.dataset() != Some(dataset));
        self.next.record.turn = Default::default();
        Ok(())
    }
}
