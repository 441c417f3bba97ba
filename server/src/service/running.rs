//! Approval, and the run that it authorises.

use std::sync::Arc;

use chalkline_agents::{Master, focus_of};
use chalkline_spec::api::{Activity, Approval};
use chalkline_spec::{DashboardId, Entry, Mode, Outcome, Permission, Plan, PlanHash, Report, Slot};

use super::Service;
use super::jobs::{Job, spawn};
use super::requests::{declined, situation};
use crate::ports::{Authority, RunWriter};
use crate::session::{Basis, Change, Session, Snapshot};
use crate::turn::Effect;
use crate::{ServiceError, blocks};

impl Service {
    /// Switches to Act and runs exactly the version that `hash` names, once.
    pub fn approve(&self, id: &DashboardId, hash: &PlanHash) -> Result<Job, ServiceError> {
        self.approve_with(id, hash, Approval::default())
    }

    pub fn approve_with(&self, id: &DashboardId, hash: &PlanHash, approval: Approval) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (mut plan, authority) = session.change(|change| {
            let plan = change.pending(hash)?;
            blocks::clear(&plan, &change.next, approval.accept_unbound)?;
            if approval.fresh {
                start_afresh(change, hash, &plan)?;
            }
            change.clear_pending();
            change.set_mode(Mode::Act)?;
            change.say(Entry::PlanApproved { version: plan.version, by: self.identity().name.clone() })?;
            let record = &mut change.next.record;
            record.sponsors.approved_by.clone_from(&self.identity().name);
            record.builds_on.extend(record.basis.as_ref().map(|basis| (hash.clone(), basis.plan.clone())));
            (record.unfinished, record.activity) = (Some(hash.clone()), Activity::Building);
            Ok((plan, Authority::of(&change.next)?))
        })?;
        let risks: Vec<String> = plan.unbound().map(Slot::risk).collect();
        plan.unmet.extend(risks);
        let service = self.clone();
        Ok(spawn(session.clone(), async move { service.build(&session, &plan, authority).await }))
    }

    /// Offers what a run that was cut short has left undone, as a plan. If only its review is left, that runs.
    pub fn resume(&self, id: &DashboardId) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (plan, start) = session.change(|change| {
            change.require_no_plan()?;
            let whole = || ServiceError::Invalid("No run was cut short. Say what you would like next.".to_owned());
            let hash = change.next.record.unfinished.clone().ok_or_else(whole)?;
            let (plan, asked_by) = (change.shelf.plan(&hash)?, change.next.record.sponsors.asked_by.clone());
            let start = self.begin(change, "")?;
            let record = &mut change.next.record;
            record.basis = Some(Basis { plan: hash.clone(), version: None });
            (record.unfinished, record.sponsors.asked_by) = (Some(hash), asked_by);
            Ok((plan, start))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let rest = master.reopen(&plan, "", &situation(&start, None)).await?;
            if is_barren(&rest) {
                service.audit(&session, &start, &[]).await
            } else {
                session.change(|change| change.offer(rest))
            }
        }))
    }

    pub fn abandon(&self, id: &DashboardId, hash: &PlanHash) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            let version = change.pending(hash)?.version;
            change.abandon(version)
        })
    }

    /// Runs a new plan at once if it was asked for in Act mode and nothing stands in its way. Otherwise it waits.
    pub(super) async fn carry_out(
        &self,
        session: &Arc<Session>,
        plan: Plan,
        start: &Snapshot,
    ) -> Result<(), ServiceError> {
        if is_barren(&plan) {
            return session.change(|change| change.finish(declined(plan)));
        }
        let authority = session.change(|change| {
            change.next.record.turn.effect = Effect::Planned { revised: None };
            // Authority comes from the mode in which the request was sent, so a toggle while planning approves nothing.
            let authority = Authority::of(start).ok().filter(|authority| authority.check(&change.next).is_ok());
            let authority = authority.filter(|_| blocks::of(&plan, &change.next).is_empty());
            let asks_permission = !change.next.settings.set_to(Permission::Ask, &plan.writes).is_empty();
            if authority.is_some() && !asks_permission {
                change.next.record.activity = Activity::Building;
                change.next.record.unfinished = Some(change.shelf.add_plan(&plan)?);
                return Ok(authority);
            }
            change.offer(Plan { asks_permission: authority.is_some(), ..plan.clone() }).map(|()| None)
        });
        match authority? {
            Some(authority) => self.build(session, &plan, authority).await,
            None => Ok(()),
        }
    }

    async fn build(&self, session: &Arc<Session>, plan: &Plan, authority: Authority) -> Result<(), ServiceError> {
        if plan.fetches().next().is_some() {
            return self.fetch(session, plan, authority).await;
        }
        if plan.operations().next().is_none() && plan.routines().next().is_some() {
            let steps = plan.steps.iter().map(|step| step.title.clone()).collect();
            session.change(|change| change.say(Entry::PassStarted { steps }))?;
            let (assumptions, unmet) = (plan.assumptions.clone(), plan.unmet.clone());
            let mut report = Report { assumptions, unmet, ..Report::plain(Outcome::Done, String::new()) };
            self.run_routine_steps(session, plan, authority, &mut report).await?;
            return session.change(|change| {
                change.next.record.turn.conclude_plan(Effect::Scheduled);
                change.finish(report)
            });
        }
        let inspector = self.inspector(session).await;
        let start = session.snapshot();
        let amends = start.record.basis.as_ref().and_then(|basis| basis.version);
        let summary = match plan.feedback.last() {
            _ if amends.is_some() => format!("Amendment to “{}”", plan.request),
            Some(edit) if plan.reopened => edit.clone(),
            _ => plan.request.clone(),
        };
        let author = self.author_under(Some(authority), &start);
        let writer = RunWriter { session, authority, author, summary, amends, version: Default::default() };
        let mut ending =
            Master { planner: &*self.planner(session), inspector: &inspector }.execute(plan, &writer, &**session).await;
        self.run_routine_steps(session, plan, authority, &mut ending.report).await?;
        let built = inspector.under(&session.snapshot().record.work.dashboard.model).await;
        session.change(|change| {
            let work = &mut change.next.record.work;
            work.note_review(&ending, built.catalog());
            work.note_guesses(plan);
            work.focus = focus_of(plan)
                .or_else(|| work.focus.take().filter(|_| plan.steps.iter().all(|step| step.widgets().is_empty())));
            let version = writer.version.get().copied();
            change.next.record.basis = start.record.unfinished.clone().map(|plan| Basis { plan, version });
            change.finish(ending.report)?;
            ending.amendment.map_or(Ok(()), |amendment| change.offer(amendment))
        })
    }
}

/// Nothing in the request can be built. A slot is worth showing even so, since a file would fill it.
pub(super) fn is_barren(plan: &Plan) -> bool {
    plan.steps.is_empty() && plan.slots.is_empty()
}

pub(super) fn offer_or_decline(change: &mut Change, plan: Plan) -> Result<(), ServiceError> {
    if is_barren(&plan) { change.finish(declined(plan)) } else { change.offer(plan) }
}

fn start_afresh(change: &mut Change, hash: &PlanHash, plan: &Plan) -> Result<(), ServiceError> {
    change.next.record.answers.clear();
    change.next.record.work.focus = None;
    change.say(Entry::ConversationStarted)?;
    change.say(Entry::Message { text: plan.request.clone() })?;
    change.next.record.turn.effect = Effect::Planned { revised: None };
    change.say(Entry::PlanReady { hash: hash.clone(), plan: Box::new(plan.clone()) })
}
