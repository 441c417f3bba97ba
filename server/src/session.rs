//! One dashboard with its data and its conversation, live in memory and never ahead of the store.

use std::sync::Arc;

use chalkline_spec::api::{Activity, Asking};
use chalkline_spec::{Answers, DashboardId, Entry, Event, Mode, Outcome, Plan, PlanHash, Report};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::ServiceError;
use crate::ports::Catalogs;
use crate::stock::{Source, Stock};
use crate::store::{List, Shelf, Store};
use crate::work::Work;

/// The stored state of a dashboard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The one mode: the badge shows it, and every agent write is held against it.
    pub mode: Mode,
    pub activity: Activity,
    pub pending: Option<PlanHash>,
    pub work: Work,
    /// What the person has said that their words mean. It holds for later requests.
    #[serde(default)]
    pub answers: Answers,
}

#[derive(Serialize, Deserialize)]
struct Revision {
    summary: String,
    before: Work,
    /// The earlier states of the sources that the change gave other rows.
    sources: Vec<Source>,
}

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub record: Record,
    pub stock: Arc<Stock>,
    pub pending: Option<Arc<Plan>>,
    pub asking: Option<Asking>,
    pub sequence: u64,
    pub undo_depth: u64,
    /// Counts switches to Plan. A run's authority ends at the next one, even if Act is switched back on at once.
    pub lock_count: u64,
}

pub(crate) struct Session {
    pub id: DashboardId,
    pub catalogs: Arc<Catalogs>,
    store: Arc<Store>,
    current: watch::Sender<Arc<Snapshot>>,
}

/// Changes that commit together, or not at all.
pub(crate) struct Change<'a> {
    pub next: Snapshot,
    pub shelf: Shelf<'a>,
}

impl Session {
    pub fn load(id: &DashboardId, store: Arc<Store>) -> Result<Self, ServiceError> {
        let snapshot = store.with(|connection| {
            let shelf = Shelf { connection, dashboard: id };
            let record: Record = shelf.load()?;
            Ok(Snapshot {
                pending: record.pending.as_ref().map(|hash| shelf.plan(hash)).transpose()?.map(Arc::new),
                record,
                stock: Arc::new(
                    shelf.after(List::Stocks, shelf.len(List::Stocks)?.saturating_sub(1))?.pop().unwrap_or_default(),
                ),
                sequence: shelf.len(List::Events)?,
                undo_depth: shelf.len(List::Revisions)?,
                asking: None,
                lock_count: 0,
            })
        })?;
        let was_interrupted = snapshot.record.activity != Activity::Idle;
        let session =
            Self { id: id.clone(), catalogs: Arc::default(), store, current: watch::Sender::new(Arc::new(snapshot)) };
        if was_interrupted {
            session.give_up("Chalkline was stopped before this request finished.");
        }
        Ok(session)
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.current.borrow().clone()
    }

    pub fn watch(&self) -> watch::Receiver<Arc<Snapshot>> {
        self.current.subscribe()
    }

    pub fn events_after(&self, sequence: u64) -> Result<Vec<Event>, ServiceError> {
        let entries =
            self.store.with(|connection| Shelf { connection, dashboard: &self.id }.after(List::Events, sequence))?;
        Ok(entries.into_iter().zip(1..).map(|(entry, step)| Event { sequence: sequence + step, entry }).collect())
    }

    /// The only way anything changes. Watchers hear of it after it is stored.
    pub fn change<T>(&self, work: impl FnOnce(&mut Change) -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        self.store.with(|connection| {
            let transaction = connection.transaction()?;
            let shelf = Shelf { connection: &transaction, dashboard: &self.id };
            let mut change = Change { next: (*self.snapshot()).clone(), shelf };
            let value = work(&mut change)?;
            change.shelf.save(&change.next.record)?;
            let next = change.next;
            transaction.commit()?;
            self.current.send_replace(Arc::new(next));
            Ok(value)
        })
    }

    /// Ends the work in hand, and says why.
    pub fn give_up(&self, cause: &str) {
        let stored = self.change(|change| {
            let remedy = match change.next.record.activity {
                Activity::Building => "The finished steps are kept, unchecked; Undo removes them.",
                Activity::Idle | Activity::Planning => "Nothing was changed.",
            };
            let summary = format!("{cause} {remedy}");
            let (facts, assumptions, unmet, unresolved) = Default::default();
            change.finish(Report { outcome: Outcome::Stopped, summary, facts, assumptions, unmet, unresolved })
        });
        if let Err(error) = stored {
            tracing::error!(%error, "could not record that a request stopped");
            self.current.send_modify(|snapshot| Arc::make_mut(snapshot).record.activity = Activity::Idle);
        }
    }
}

impl Change<'_> {
    pub fn say(&mut self, entry: Entry) -> Result<(), ServiceError> {
        self.next.sequence = self.shelf.push(List::Events, &entry)?;
        Ok(())
    }

    pub fn require_idle(&self) -> Result<(), ServiceError> {
        if self.next.record.activity == Activity::Idle { Ok(()) } else { Err(ServiceError::Busy) }
    }

    pub fn finish(&mut self, report: Report) -> Result<(), ServiceError> {
        self.next.record.activity = Activity::Idle;
        self.say(Entry::Finished(report))
    }

    pub fn set_mode(&mut self, mode: Mode) -> Result<(), ServiceError> {
        if self.next.record.mode == mode {
            return Ok(());
        }
        self.next.record.mode = mode;
        self.next.lock_count += u64::from(mode == Mode::Plan);
        self.say(Entry::ModeChanged { mode })
    }

    pub fn restock(&mut self, stock: Stock) -> Result<(), ServiceError> {
        self.shelf.push(List::Stocks, &stock)?;
        self.next.stock = Arc::new(stock);
        Ok(())
    }

    /// Stores a plan version and makes it the one that waits for an answer.
    pub fn offer(&mut self, plan: Plan) -> Result<(), ServiceError> {
        let hash = self.shelf.add_plan(&plan)?;
        self.next.record.pending = Some(hash.clone());
        self.next.record.activity = Activity::Idle;
        self.next.pending = Some(Arc::new(plan.clone()));
        self.say(Entry::PlanReady { hash, plan: Box::new(plan) })
    }

    /// The pending plan, read back from its stored bytes, if `hash` names it.
    pub fn pending(&self, hash: &PlanHash) -> Result<Plan, ServiceError> {
        if self.next.record.pending.as_ref() != Some(hash) {
            return Err(ServiceError::PlanNotPending);
        }
        self.require_idle()?;
        self.shelf.plan(hash)
    }

    pub fn clear_pending(&mut self) {
        self.next.record.pending = None;
        self.next.pending = None;
    }

    /// Starts an undo step.
    pub fn remember(&mut self, summary: String) -> Result<(), ServiceError> {
        self.remember_data(summary, Vec::new())
    }

    /// Starts an undo step that also brings back these states of some sources.
    pub fn remember_data(&mut self, summary: String, sources: Vec<Source>) -> Result<(), ServiceError> {
        let revision = Revision { summary, before: self.next.record.work.clone(), sources };
        self.next.undo_depth = self.shelf.push(List::Revisions, &revision)?;
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), ServiceError> {
        let Revision { summary, before, sources } =
            self.shelf.pop(List::Revisions)?.ok_or(ServiceError::NothingToUndo)?;
        self.next.undo_depth = self.shelf.len(List::Revisions)?;
        self.next.record.work = before;
        if !sources.is_empty() {
            let mut stock = (*self.next.stock).clone();
            stock.exchange(sources);
            self.restock(stock)?;
        }
        self.say(Entry::Undone { summary })
    }
}
