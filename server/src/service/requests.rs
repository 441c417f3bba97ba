//! Messages, revisions and approvals: the path from a person's words to a reviewed dashboard.

use std::sync::Arc;

use chalkline_agents::{Master, Situation, focus_of, preview};
use chalkline_spec::api::Activity;
use chalkline_spec::wording::number;
use chalkline_spec::{DashboardId, Entry, Mode, Outcome, Plan, PlanHash, Report};
use tokio::task::JoinHandle;

use super::Service;
use crate::ServiceError;
use crate::ports::{Authority, RunWriter};
use crate::session::{Change, Session, Snapshot};

const MAX_MESSAGE_LETTERS: usize = 4_000;

/// Work that has begun. It goes on whether or not anyone waits for it.
pub struct Job(JoinHandle<()>);

impl Job {
    pub async fn finished(self) {
        if let Err(error) = self.0.await {
            tracing::error!(%error, "a request ended without a report");
        }
    }
}

/// Where feedback was typed.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Panel,
    MessageBox,
}

impl Service {
    /// Plans a request, and in Act mode runs it. While a plan is pending nothing runs: the message is feedback on it.
    pub fn send(&self, id: &DashboardId, text: &str) -> Result<Job, ServiceError> {
        let text = accepted(text)?;
        if text.is_empty() {
            return Err(ServiceError::Invalid("The message is empty. Say what you would like to see.".to_owned()));
        }
        let session = self.session(id)?;
        let start = session.change(|change| {
            if change.next.stock.sources.is_empty() {
                return Err(ServiceError::Invalid(
                    "There is no data yet. Add a file or the sample, then ask.".to_owned(),
                ));
            }
            begin(change, &text)
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            match &start.pending {
                Some(plan) => service.replan(&session, plan, &text, &start, Origin::MessageBox).await,
                None => service.answer(&session, &text, &start).await,
            }
        }))
    }

    /// Always makes a new pending version, and runs nothing.
    pub fn revise(&self, id: &DashboardId, hash: &PlanHash, feedback: &str) -> Result<Job, ServiceError> {
        let feedback = accepted(feedback)?;
        let session = self.session(id)?;
        let (plan, start) = session.change(|change| {
            let plan = change.pending(hash)?;
            if feedback.is_empty() && staleness(&plan, &change.next).is_empty() {
                return Err(ServiceError::Invalid("The feedback is empty. Say what should change.".to_owned()));
            }
            Ok((plan, begin(change, &feedback)?))
        })?;
        let service = self.clone();
        Ok(spawn(
            session.clone(),
            async move { service.replan(&session, &plan, &feedback, &start, Origin::Panel).await },
        ))
    }

    /// Switches to Act and runs exactly the version that `hash` names, once.
    pub fn approve(&self, id: &DashboardId, hash: &PlanHash) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (plan, authority) = session.change(|change| {
            let plan = change.pending(hash)?;
            let stale = staleness(&plan, &change.next);
            if !stale.is_empty() {
                return Err(ServiceError::PlanStale(stale));
            }
            if plan.steps.is_empty() {
                return Err(ServiceError::PlanEmpty);
            }
            change.clear_pending();
            change.set_mode(Mode::Act)?;
            change.say(Entry::PlanApproved { version: plan.version })?;
            change.next.record.activity = Activity::Building;
            Ok((plan, Authority::of(&change.next)?))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move { service.build(&session, &plan, authority).await }))
    }

    pub fn abandon(&self, id: &DashboardId, hash: &PlanHash) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            let version = change.pending(hash)?.version;
            change.clear_pending();
            change.say(Entry::PlanAbandoned { version })
        })
    }

    async fn answer(&self, session: &Arc<Session>, request: &str, start: &Snapshot) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let plan = Master { planner: &*self.planner, inspector: &inspector }.plan(request, &situation(start)).await?;
        if plan.steps.is_empty() {
            return session.change(|change| change.finish(declined(plan)));
        }
        // Authority comes from the mode in which the request was sent, so a toggle while planning approves nothing.
        let authority = session.change(|change| {
            let authority = Authority::of(start).ok().filter(|authority| authority.check(&change.next).is_ok());
            if authority.is_some() && staleness(&plan, &change.next).is_empty() {
                change.next.record.activity = Activity::Building;
                return Ok(authority);
            }
            change.offer(plan.clone()).map(|()| None)
        })?;
        match authority {
            Some(authority) => self.build(session, &plan, authority).await,
            None => Ok(()),
        }
    }

    async fn replan(
        &self,
        session: &Arc<Session>,
        earlier: &Plan,
        feedback: &str,
        start: &Snapshot,
        origin: Origin,
    ) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let master = Master { planner: &*self.planner, inspector: &inspector };
        let plan = master.revise(earlier, feedback, &situation(start)).await?;
        let is_same = plan.dropped.is_empty() && plan.steps.iter().all(|step| step.change.is_none());
        session.change(|change| {
            if origin == Origin::Panel || !is_same {
                return change.offer(plan);
            }
            let news = plan.unmet.iter().filter(|part| !earlier.unmet.contains(part));
            let news = news.chain(plan.assumptions.iter().filter(|note| !earlier.assumptions.contains(note)));
            let waiting = format!(
                "Version {} is still waiting, and nothing runs until you approve or discard it.",
                earlier.version
            );
            change.next.record.activity = Activity::Idle;
            change.say(Entry::Reply { text: news.cloned().chain([waiting]).collect::<Vec<_>>().join(" ") })
        })
    }

    async fn build(&self, session: &Arc<Session>, plan: &Plan, authority: Authority) -> Result<(), ServiceError> {
        let inspector = self.inspector(session).await;
        let writer = RunWriter::new(session, authority, &plan.request);
        let ending = Master { planner: &*self.planner, inspector: &inspector }.execute(plan, &writer, &**session).await;
        let built = inspector.under(&session.snapshot().record.work.dashboard.model).await;
        session.change(|change| {
            let work = &mut change.next.record.work;
            work.mark_checked(ending.checked, built.catalog());
            work.focus = focus_of(plan)
                .or_else(|| work.focus.take().filter(|_| plan.steps.iter().all(|step| step.widgets().is_empty())));
            change.finish(ending.report)?;
            ending.amendment.map_or(Ok(()), |amendment| change.offer(amendment))
        })
    }
}

fn accepted(text: &str) -> Result<String, ServiceError> {
    if text.chars().count() > MAX_MESSAGE_LETTERS {
        let limit = number(MAX_MESSAGE_LETTERS as u64);
        return Err(ServiceError::Invalid(format!(
            "The message is over {limit} characters. Send it in shorter parts."
        )));
    }
    Ok(text.trim().to_owned())
}

fn begin(change: &mut Change, text: &str) -> Result<Snapshot, ServiceError> {
    change.require_idle()?;
    change.next.record.activity = Activity::Planning;
    if !text.is_empty() {
        change.say(Entry::Message { text: text.to_owned() })?;
    }
    Ok(change.next.clone())
}

/// However the work ends, the session hears of it and is free again.
pub(super) fn spawn(
    session: Arc<Session>,
    work: impl Future<Output = Result<(), ServiceError>> + Send + 'static,
) -> Job {
    Job(tokio::spawn(async move {
        match tokio::spawn(work).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => session.give_up(&error.to_string()),
            Err(_) => session.give_up("Chalkline met a fault of its own on this request; try other words."),
        }
    }))
}

fn situation(snapshot: &Snapshot) -> Situation {
    let work = &snapshot.record.work;
    let focus = work.focus.clone().filter(|id| work.dashboard.widget(id).is_some());
    Situation { dashboard: work.dashboard.clone(), focus, today: chrono::Local::now().date_naive() }
}

fn staleness(plan: &Plan, snapshot: &Snapshot) -> Vec<String> {
    preview(plan, &snapshot.record.work.dashboard, &snapshot.stock.datasets()).stale
}

fn declined(plan: Plan) -> Report {
    let summary = if plan.unmet.is_empty() { "Nothing needed to change." } else { "Nothing was changed." }.to_owned();
    Report {
        outcome: Outcome::Declined,
        summary,
        assumptions: plan.assumptions,
        unmet: plan.unmet,
        unresolved: Vec::new(),
    }
}
