//! Messages, revisions and approvals: the path from a person's words to a reviewed dashboard.

use std::sync::Arc;

use chalkline_agents::{Intent, Master, Situation, focus_of, preview};
use chalkline_spec::api::{Activity, TextRequest};
use chalkline_spec::wording::number;
use chalkline_spec::{Answers, DashboardId, Entry, Mode, Outcome, Plan, PlanHash, Report, WidgetId};
use tokio::task::JoinHandle;

use super::Service;
use super::talking::check_answers;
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
    /// Answers a question, or plans a request and in Act mode runs it. While a plan is pending nothing runs: a request
    /// is feedback on it.
    pub fn send(&self, id: &DashboardId, message: impl Into<TextRequest>) -> Result<Job, ServiceError> {
        let TextRequest { text, widget, builds } = message.into();
        let text = accepted(&text)?;
        if text.is_empty() || Intent::of(&text) == Intent::Question("") {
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
            let (request, widget) = match Intent::of(&text) {
                Intent::Undo => return service.take_back(&session, &start).await,
                Intent::Question(question) if !builds => return service.answer(&session, question, &start).await,
                Intent::Question(question) => (question, None),
                Intent::Request => (&*text, widget),
            };
            match &start.pending {
                Some(plan) => service.replan(&session, plan, request, &start, widget, Origin::MessageBox).await,
                None => service.take_up(&session, request, &start, widget).await,
            }
        }))
    }

    /// Always makes a new pending version, and runs nothing.
    pub fn revise(
        &self,
        id: &DashboardId,
        hash: &PlanHash,
        feedback: impl Into<TextRequest>,
    ) -> Result<Job, ServiceError> {
        let TextRequest { text, widget, .. } = feedback.into();
        let feedback = accepted(&text)?;
        let session = self.session(id)?;
        let (plan, start) = session.change(|change| {
            let plan = change.pending(hash)?;
            if feedback.is_empty() && staleness(&plan, &change.next).is_empty() {
                return Err(ServiceError::Invalid("The feedback is empty. Say what should change.".to_owned()));
            }
            Ok((plan, begin(change, &feedback)?))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            match Intent::of(&feedback) {
                Intent::Undo => service.take_back(&session, &start).await,
                Intent::Request | Intent::Question(_) => {
                    service.replan(&session, &plan, &feedback, &start, widget, Origin::Panel).await
                }
            }
        }))
    }

    /// Changes some of the pending plan's assumptions. Like feedback, it makes a new version and runs nothing.
    pub fn choose(&self, id: &DashboardId, hash: &PlanHash, answers: Answers) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (plan, start) = session.change(|change| {
            let plan = change.pending(hash)?;
            check_answers(&answers, &plan.choices)?;
            for choice in &plan.choices {
                if let Some(option) = answers.get(&choice.subject) {
                    change.say(Entry::Chose { question: choice.question.clone(), option: option.clone() })?;
                }
            }
            change.next.record.answers.extend(answers.clone());
            Ok((plan, begin(change, "")?))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner, inspector: &inspector };
            let plan = master.choose(&plan, answers, &situation(&start, None)).await?;
            session.change(|change| change.offer(plan))
        }))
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

    async fn take_up(
        &self,
        session: &Arc<Session>,
        request: &str,
        start: &Snapshot,
        selected: Option<WidgetId>,
    ) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let plan = Master { planner: &*self.planner, inspector: &inspector }
            .plan(request, &situation(start, selected))
            .await?;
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
        selected: Option<WidgetId>,
        origin: Origin,
    ) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let master = Master { planner: &*self.planner, inspector: &inspector };
        let plan = master.revise(earlier, feedback, &situation(start, selected)).await?;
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

pub(super) fn situation(snapshot: &Snapshot, selected: Option<WidgetId>) -> Situation {
    let work = &snapshot.record.work;
    let focus = work.focus.clone().filter(|id| work.dashboard.widget(id).is_some());
    Situation {
        dashboard: work.dashboard.clone(),
        focus,
        selected,
        answers: snapshot.record.answers.clone(),
        today: chrono::Local::now().date_naive(),
    }
}

fn staleness(plan: &Plan, snapshot: &Snapshot) -> Vec<String> {
    preview(plan, &snapshot.record.work.dashboard, &snapshot.stock.datasets()).stale
}

fn declined(plan: Plan) -> Report {
    let summary = if plan.unmet.is_empty() { "Nothing needed to change." } else { "Nothing was changed." }.to_owned();
    Report {
        outcome: Outcome::Declined,
        summary,
        facts: Vec::new(),
        assumptions: plan.assumptions,
        unmet: plan.unmet,
        unresolved: Vec::new(),
    }
}
