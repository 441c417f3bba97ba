//! Sends other words in the place of the latest message, after taking back what that did.

use std::sync::Arc;

use chalkline_agents::{Master, Situation};
use chalkline_spec::{Entry, Mode, Plan, PlanHash, Synonym, WidgetId};

use super::Service;
use super::requests::{keep_waiting, situation};
use super::running::is_barren;
use crate::ServiceError;
use crate::history::Direction;
use crate::ports::Authority;
use crate::session::{Change, Session, Snapshot};
use crate::turn::{Effect, Turn};

impl Service {
    /// `seen` is the mode that the sender saw.
    pub(super) fn check_mendable(&self, now: &Snapshot, message: u64, seen: Option<Mode>) -> Result<(), ServiceError> {
        let turn = &now.record.turn;
        let is_locked = now.record.mode == Mode::Plan || seen == Some(Mode::Plan);
        let refusal = match turn.effect {
            _ if message != turn.message || message == 0 => "Only the latest message can be mended. Send a new one.",
            Effect::Built { version, .. } if is_locked && self.is_own_last_change(now, version) => {
                "Plan mode is on, so what that message built cannot be taken back. Switch to Act, and choose again."
            }
            Effect::Nothing
            | Effect::Scheduled
            | Effect::Answered { .. }
            | Effect::Planned { .. }
            | Effect::Built { .. } => return Ok(()),
        };
        Err(ServiceError::Invalid(refusal.to_owned()))
    }

    pub(super) async fn mend(
        &self,
        session: &Arc<Session>,
        Turn { selected, effect, .. }: Turn,
        ask: &str,
        teaches: Option<Synonym>,
        start: &Snapshot,
    ) -> Result<(), ServiceError> {
        let is_undone = match effect {
            Effect::Built { version, .. } => self.undo_mended(session, version, start).await?,
            Effect::Nothing | Effect::Scheduled | Effect::Answered { .. } | Effect::Planned { .. } => false,
        };
        let start = &self.learn(session, teaches, start).await?;
        match (effect, &start.pending) {
            (Effect::Answered { earlier, .. }, _) => self.answer(session, ask, earlier, start).await,
            (Effect::Planned { revised }, Some(plan)) => self.replace_plan(session, plan, revised, ask, start).await,
            (Effect::Built { plan, .. }, _) if is_undone => {
                let built = session.stored_plan(&plan)?;
                let plan = self.mended(session, &built, None, ask, start).await?;
                self.carry_out(session, plan, start).await
            }
            (Effect::Nothing | Effect::Scheduled | Effect::Planned { .. } | Effect::Built { .. }, _) => {
                self.request(session, ask, start, selected).await
            }
        }
    }

    fn is_own_last_change(&self, now: &Snapshot, version: u64) -> bool {
        let last = now.record.steps.next(Direction::Undo, self.identity().name.as_deref());
        last.is_some_and(|step| step.versions.contains(&version))
    }

    /// Says whether it could. If not, the conversation says why.
    async fn undo_mended(&self, session: &Arc<Session>, version: u64, start: &Snapshot) -> Result<bool, ServiceError> {
        let admit = |change: &mut Change| {
            Authority::of(start)?.check(&change.next)?;
            // It is a repair or the rest of what is being taken back.
            change.next.pending.clone().map_or(Ok(()), |waiting| change.abandon(waiting.version))
        };
        let text = if self.is_own_last_change(start, version) {
            match self.reverse(session, Direction::Undo, admit).await {
                Err(ServiceError::UndoConflict(text)) => text,
                outcome => return outcome.map(|()| true),
            }
        } else {
            "What the earlier message built is not your last change, so nothing was taken back.".to_owned()
        };
        session.change(|change| change.say(Entry::reply(text))).map(|()| false)
    }

    /// Like feedback, it runs nothing, unless the plan waited only for a permission.
    async fn replace_plan(
        &self,
        session: &Arc<Session>,
        waiting: &Plan,
        revised: Option<PlanHash>,
        ask: &str,
        start: &Snapshot,
    ) -> Result<(), ServiceError> {
        let plan = self.mended(session, waiting, revised.as_ref(), ask, start).await?;
        if waiting.asks_permission {
            session.change(|change| change.abandon(waiting.version))?;
            return self.carry_out(session, plan, start).await;
        }
        session.change(|change| {
            change.next.record.turn.effect = Effect::Planned { revised };
            if is_barren(&plan) { keep_waiting(change, waiting, plan) } else { change.offer(plan) }
        })
    }

    /// The plan as it would be with `ask` for its last words. `revised` is the version that those were feedback on.
    async fn mended(
        &self,
        session: &Arc<Session>,
        plan: &Plan,
        revised: Option<&PlanHash>,
        ask: &str,
        start: &Snapshot,
    ) -> Result<Plan, ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let meant: Option<WidgetId> = plan.focuses.last().cloned().flatten();
        let situation = Situation { focus: None, ..situation(start, meant) };
        let is_approved = |hash| start.record.basis.as_ref().is_some_and(|basis| basis.plan == hash);
        let next = match (master.take_back(plan, &situation).await?, revised) {
            (Some(kept), _) => master.revise(&kept, ask, &situation).await?,
            // Part of it is built, so its words cannot be gone through again.
            (None, Some(hash)) if is_approved(hash.clone()) => {
                master.reopen(&session.stored_plan(hash)?, ask, &situation).await?
            }
            (None, Some(hash)) => master.revise(&session.stored_plan(hash)?, ask, &situation).await?,
            (None, None) => return Ok(master.plan(ask, &situation).await?),
        };
        Ok(Plan { version: plan.version + 1, ..next })
    }
}
