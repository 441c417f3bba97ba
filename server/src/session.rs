//! One dashboard with its data and its conversation, live in memory and never ahead of the store.

mod change;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use chalkline_agents::Sender;
use chalkline_spec::api::{Activity, Asking, Revision, Sent};
use chalkline_spec::{
    Answers, DashboardId, Event, Mode, Outcome, Plan, PlanHash, PlanState, Report, Settings, document,
};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

pub(crate) use self::change::Change;
use crate::examples::Examples;
use crate::history::{Sponsors, Steps};
use crate::ledger::Ledger;
use crate::ports::Catalogs;
use crate::routines::{Duties, Duty, Round};
use crate::stock::Stock;
use crate::store::{self, Folder, List, Shelf, Store};
use crate::turn::Turn;
use crate::work::Work;
use crate::{ServiceError, blocks, history};

const SENT_KEPT: usize = 50;
const LIVE_BYTES: usize = 600;

/// The stored state of a dashboard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The one mode: the badge shows it, and every agent write is held against it.
    pub mode: Mode,
    pub activity: Activity,
    pub pending: Option<PlanHash>,
    pub ledger: Ledger,
    pub work: Work,
    /// What the person has said that their words mean. It holds for later requests.
    #[serde(default)]
    pub answers: Answers,
    /// The plan that is running, or whose run was cut short.
    #[serde(default)]
    pub unfinished: Option<PlanHash>,
    #[serde(default)]
    pub steps: Steps,
    #[serde(default)]
    pub sponsors: Sponsors,
    /// What the pending plan amends, edits or resumes.
    #[serde(default)]
    pub basis: Option<Basis>,
    /// Each such plan that ran, with the one that it built on, oldest first.
    #[serde(default)]
    pub builds_on: Vec<(PlanHash, PlanHash)>,
    #[serde(default)]
    pub turn: Turn,
    #[serde(default)]
    pub duties: Duties,
    /// Of the latest message.
    #[serde(default)]
    pub sender: Sender,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Basis {
    pub plan: PlanHash,
    /// The version that it made, if one undo is to take back both.
    pub version: Option<u64>,
}

impl Record {
    /// The first plan of a request, then each amendment and edit of it that ran. `hash` may be any of them.
    pub fn plans_with(&self, hash: &PlanHash) -> Vec<PlanHash> {
        let first =
            self.builds_on.iter().rev().fold(hash, |first, (plan, basis)| if plan == first { basis } else { first });
        self.builds_on.iter().fold(vec![first.clone()], |mut plans, (plan, basis)| {
            plans.extend(plans.contains(basis).then(|| plan.clone()));
            plans
        })
    }
}

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub record: Record,
    pub stock: Arc<Stock>,
    pub pending: Option<Arc<Plan>>,
    pub asking: Option<Asking>,
    pub sequence: u64,
    /// The length of the history.
    pub revisions: u64,
    /// Counts switches to Plan. A run's authority ends at the next one, even if Act is switched back on at once.
    pub lock_count: u64,
    /// Counts presses of Stop. Work that began under a lower count ends.
    pub stop_count: u64,
    pub settings: Arc<Settings>,
    /// What a model is writing now. It is never stored.
    pub live_text: String,
    /// Whether the dashboard was deleted, or replaced from a backup.
    pub is_closed: bool,
    /// Why the last request ended, where not even that could be stored. The next change that is stored reports it.
    pub unstored: Option<String>,
}

impl Snapshot {
    pub fn plan_states(&self) -> Vec<PlanState> {
        let is_blocked = self.pending.as_ref().is_some_and(|plan| !blocks::of(plan, self).is_empty());
        self.record.ledger.plan_states(is_blocked, &self.settings)
    }
}

pub(crate) struct Session {
    pub id: DashboardId,
    pub catalogs: Arc<Catalogs>,
    pub examples: Examples,
    pub round: tokio::sync::Mutex<Round>,
    /// Held while pending checks are being finished.
    pub checking: tokio::sync::Mutex<()>,
    /// The latest requests to a model, oldest first.
    sent: Mutex<VecDeque<Sent>>,
    store: Arc<Store>,
    /// The store's, when this was read from it.
    era: u64,
    folder: Arc<Folder>,
    current: watch::Sender<Arc<Snapshot>>,
}

impl Session {
    pub fn load(id: &DashboardId, store: Arc<Store>, folder: Arc<Folder>) -> Result<Self, ServiceError> {
        let era = store.era();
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
                revisions: shelf.len(List::Revisions)?,
                asking: None,
                live_text: String::new(),
                is_closed: false,
                unstored: None,
                lock_count: 0,
                stop_count: 0,
                settings: Arc::new(store::settings(connection)?),
            })
        })?;
        let was_interrupted = snapshot.record.activity != Activity::Idle;
        let session = Self {
            id: id.clone(),
            catalogs: Arc::default(),
            examples: Examples::default(),
            round: Default::default(),
            checking: Default::default(),
            sent: Mutex::default(),
            store,
            era,
            folder,
            current: watch::Sender::new(Arc::new(snapshot)),
        };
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
        let entries = self.shelf(|shelf| shelf.after(List::Events, sequence))?;
        Ok(entries.into_iter().zip(1..).map(|(entry, step)| Event { sequence: sequence + step, entry }).collect())
    }

    pub fn show_live(&self, text: &str) {
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(LIVE_BYTES))..];
        self.current.send_modify(|snapshot| end.clone_into(&mut Arc::make_mut(snapshot).live_text));
    }

    pub fn note_sent(&self, request: Sent) {
        let mut sent = self.sent.lock().unwrap_or_else(PoisonError::into_inner);
        if sent.len() == SENT_KEPT {
            sent.pop_front();
        }
        sent.push_back(request);
    }

    pub fn sent(&self) -> Vec<Sent> {
        self.sent.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    pub fn history(&self) -> Result<Vec<Revision>, ServiceError> {
        self.shelf(history::revisions)
    }

    /// The only way anything changes. Watchers hear of it after it is stored.
    pub fn change<T>(&self, work: impl FnOnce(&mut Change) -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        self.commit(false, work)
    }

    /// For what no person did, which does not make this the latest dashboard.
    pub fn change_quietly<T>(
        &self,
        work: impl FnOnce(&mut Change) -> Result<T, ServiceError>,
    ) -> Result<T, ServiceError> {
        self.commit(true, work)
    }

    pub fn amend_duty(&self, duty: &Duty, amend: impl FnOnce(&mut Duty)) -> Result<(), ServiceError> {
        self.change_quietly(|change| {
            change.next.record.duties.amend(duty, amend);
            Ok(())
        })
    }

    pub fn require_idle(&self) -> Result<(), ServiceError> {
        if self.snapshot().record.activity == Activity::Idle { Ok(()) } else { Err(ServiceError::Busy) }
    }

    /// For what is stored beside the record.
    pub fn shelf<T>(&self, work: impl FnOnce(&Shelf) -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        self.store.with(|connection| work(&Shelf { connection, dashboard: &self.id }))
    }

    fn commit<T>(
        &self,
        is_quiet: bool,
        work: impl FnOnce(&mut Change) -> Result<T, ServiceError>,
    ) -> Result<T, ServiceError> {
        self.store.with(|connection| {
            if self.is_void() {
                return Err(ServiceError::NoDashboard(self.id.clone()));
            }
            let transaction = connection.transaction()?;
            let shelf = Shelf { connection: &transaction, dashboard: &self.id };
            let before = self.snapshot();
            let mut change = Change { next: (*before).clone(), shelf };
            if let Some(cause) = change.next.unstored.take() {
                change.finish(Report::plain(Outcome::Stopped, cause))?;
            }
            let value = work(&mut change)?;
            change.next.record.work.forget_outdated_choices(&before.record.work);
            if is_quiet {
                change.shelf.save_in_place(&change.next.record)
            } else {
                change.shelf.save(&change.next.record)
            }?;
            let next = change.next;
            transaction.commit()?;
            self.publish(next, connection);
            Ok(value)
        })
    }

    /// Whether the store no longer holds what this was read from.
    pub fn is_void(&self) -> bool {
        self.current.borrow().is_closed || self.era != self.store.era()
    }

    /// Ends its work and its watchers.
    pub fn close(&self) {
        self.current.send_modify(|snapshot| {
            let snapshot = Arc::make_mut(snapshot);
            (snapshot.is_closed, snapshot.stop_count) = (true, snapshot.stop_count + 1);
        });
    }

    /// Has each watcher look again, and so find out whether it still may.
    pub fn wake(&self) {
        self.current.send_modify(|_| ());
    }

    pub fn adopt_settings(&self) -> Result<(), ServiceError> {
        self.store.with(|connection| {
            let settings = Arc::new(store::settings(connection)?);
            self.publish(Snapshot { settings, ..(*self.snapshot()).clone() }, connection);
            Ok(())
        })
    }

    pub fn plan(&self, hash: &PlanHash) -> Result<(Plan, PlanState), ServiceError> {
        let plan_state = self.snapshot().plan_states().into_iter().find(|one| one.hash == *hash);
        let plan_state = plan_state.ok_or(ServiceError::NotFound("plan"))?;
        Ok((self.stored_plan(hash)?, plan_state))
    }

    /// Also one that ran at once in Act mode, and so is not in the ledger.
    pub fn stored_plan(&self, hash: &PlanHash) -> Result<Plan, ServiceError> {
        self.shelf(|shelf| shelf.plan(hash))
    }

    /// A plan's file is a copy for people to read, so a failure to write it holds nothing up.
    fn publish(&self, next: Snapshot, connection: &Connection) {
        let mut before = self.snapshot().plan_states().into_iter();
        for plan_state in next.plan_states().iter().filter(|plan_state| before.next().as_ref() != Some(plan_state)) {
            let written = Shelf { connection, dashboard: &self.id }.plan(&plan_state.hash).and_then(|plan| {
                Ok(self.folder.write_plan(&document::file_name(plan_state), &document::markdown(&plan, plan_state))?)
            });
            if let Err(error) = written {
                tracing::warn!(%error, "could not write a plan's file");
            }
        }
        self.current.send_replace(Arc::new(next));
    }

    /// Ends the work in hand, and says why.
    pub fn give_up(&self, cause: &str) {
        let stored = self.change(|change| {
            let remedy = match change.next.record.activity {
                Activity::Building => "The finished steps are kept, unchecked; Undo removes them.",
                Activity::Idle | Activity::Planning => "Nothing was changed.",
            };
            change.next.asking = None;
            change.finish(Report::plain(Outcome::Stopped, format!("{cause} {remedy}")))
        });
        if let (Err(error), false) = (stored, self.is_void()) {
            tracing::error!(%error, "could not record that a request stopped");
            self.current.send_modify(|snapshot| {
                let snapshot = Arc::make_mut(snapshot);
                (snapshot.record.activity, snapshot.unstored) = (Activity::Idle, Some(error.to_string()));
            });
        }
    }
}
