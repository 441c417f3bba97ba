use std::sync::Arc;

use chalkline_spec::api::Activity;
use chalkline_spec::{Entry, Mode, Outcome, Plan, PlanHash, Report};

use super::Snapshot;
use crate::ServiceError;
use crate::stock::Stock;
use crate::store::{List, Shelf};
use crate::turn::{Effect, Turn};

/// Changes that commit together, or not at all.
pub(crate) struct Change<'a> {
    pub next: Snapshot,
    pub shelf: Shelf<'a>,
}

impl Change<'_> {
    pub fn say(&mut self, entry: Entry) -> Result<(), ServiceError> {
        self.next.sequence = self.shelf.push(List::Events, &entry)?;
        self.next.record.ledger.hear(&entry, &self.next.settings);
        if let Entry::Message { .. } = entry {
            self.next.record.turn = Turn { message: self.next.sequence, ..Turn::default() };
        }
        Ok(())
    }

    pub fn require_idle(&self) -> Result<(), ServiceError> {
        if self.next.record.activity == Activity::Idle { Ok(()) } else { Err(ServiceError::Busy) }
    }

    pub fn require_no_plan(&self) -> Result<(), ServiceError> {
        let waiting = || ServiceError::Invalid("Another plan is waiting. Approve or abandon it first.".to_owned());
        self.next.pending.as_ref().map_or(Ok(()), |_| Err(waiting()))
    }

    pub fn finish(&mut self, report: Report) -> Result<(), ServiceError> {
        self.next.record.activity = Activity::Idle;
        self.next.live_text.clear();
        self.next.record.unfinished.take_if(|_| report.outcome != Outcome::Stopped);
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
        self.shelf.restock(&stock)?;
        self.next.stock = Arc::new(stock);
        Ok(())
    }

    /// Stores a plan version and makes it the one that waits for an answer.
    pub fn offer(&mut self, plan: Plan) -> Result<(), ServiceError> {
        let hash = self.shelf.add_plan(&plan)?;
        (self.next.record.pending, self.next.record.unfinished) = (Some(hash.clone()), None);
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

    pub fn abandon(&mut self, version: u32) -> Result<(), ServiceError> {
        let record = &mut self.next.record;
        record.basis.take().into_iter().for_each(|basis| record.ledger.set_approval(&basis.plan, true));
        record.turn.conclude_plan(Effect::Nothing);
        self.clear_pending();
        self.say(Entry::PlanAbandoned { version })
    }

    pub fn clear_pending(&mut self) {
        self.next.record.pending = None;
        self.next.pending = None;
    }
}
