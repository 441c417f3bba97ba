//! Messages and revisions: the path from a person's words to a plan.

use std::sync::Arc;

use chalkline_agents::{BuiltInPlanner, Intent, Master, Sender, Situation, about_plan, names_outside_data};
use chalkline_spec::api::{Activity, TextRequest};
use chalkline_spec::wording::number;
use chalkline_spec::{Answers, BlockKind, DashboardId, Entry, Mode, Outcome, Plan, PlanHash, Report, Status, WidgetId};

use super::jobs::{Job, spawn};
use super::running::is_barren;
use super::talking::check_answers;
use super::{Service, synonyms};
use crate::session::{Basis, Change, Session, Snapshot};
use crate::turn::Effect;
use crate::{ServiceError, blocks};

const MAX_MESSAGE_LETTERS: usize = 4_000;

/// What comes of feedback that changes no step.
#[derive(Clone, Copy, PartialEq)]
enum IfSame {
    NewVersion,
    KeepWaiting,
}

impl Service {
    /// Answers a question, or plans a request and in Act mode runs it. While a plan is pending nothing runs: a request
    /// is feedback on it.
    pub fn send(&self, id: &DashboardId, message: impl Into<TextRequest>) -> Result<Job, ServiceError> {
        let TextRequest { text, widget, builds, built_in, mode, mends, teaches, zone, viewpoint } = message.into();
        let sender = self.sender(zone, viewpoint);
        let (typed, teaches) = (accepted(&text)?, teaches.map(synonyms::accepted).transpose()?);
        if typed.is_empty() || Intent::of(&typed) == Intent::Question("") {
            return Err(ServiceError::Invalid("The message is empty. Say what you would like to see.".to_owned()));
        }
        let session = self.session(id)?;
        let to_plan = Intent::to_plan(&typed);
        if to_plan == Some("") {
            session.change(|change| {
                change.set_mode(Mode::Plan).and_then(|()| change.say(Entry::Message { text: typed }))
            })?;
            return Ok(spawn(session, async { Ok(()) }));
        }
        let (text, builds) = (to_plan.unwrap_or(&typed).to_owned(), builds || to_plan.is_some());
        let (last, start) = session.change(|change| {
            if change.next.stock.sources.is_empty()
                && change.next.pending.is_none()
                && !names_outside_data(&text, &chalkline_datasets::file_endings())
            {
                return Err(ServiceError::Invalid(
                    "There is no data yet. Add a file or the sample, then ask.".to_owned(),
                ));
            }
            if to_plan.is_some() {
                change.set_mode(Mode::Plan)?;
            }
            change.require_idle()?;
            mends.map_or(Ok(()), |message| self.check_mendable(&change.next, message, mode))?;
            let last = change.next.record.turn.clone();
            change.next.record.sender = sender;
            let mut start = self.begin(change, &typed)?;
            change.next.record.turn.selected = if mends.is_some() { last.selected.clone() } else { widget.clone() };
            // Authority comes from the mode at the start, and the sender gave none if they saw Plan.
            start.record.mode = mode.filter(|seen| *seen == Mode::Plan).unwrap_or(start.record.mode);
            Ok((last, start))
        })?;
        let service = match (built_in, mends) {
            (true, _) => self.clone().with_planner(Arc::new(BuiltInPlanner)),
            (false, Some(_)) => self.clone().with_planner(self.planner_for(&session, true)),
            (false, None) => self.clone(),
        };
        Ok(spawn(session.clone(), async move {
            if mends.is_some() {
                return service.mend(&session, last, &text, teaches, &start).await;
            }
            if let Some(told) = start.pending.as_ref().and_then(|plan| about_plan(plan, &text)) {
                return tell(&session, told);
            }
            let answered = last.answered(start.revisions);
            let start = service.learn(&session, teaches, &start).await?;
            let may_follow_on = answered.is_some() && widget.is_none() && !builds;
            match if may_follow_on { Intent::after_an_answer(&text) } else { Intent::of(&text) } {
                Intent::Undo if matches!(last.effect, Effect::Scheduled) && start.pending.is_none() => {
                    tell(&session, "Undo does not reach deliveries and alerts. Say “stop the email” or “stop the alert”, or open Schedule.".to_owned())
                }
                Intent::Undo => service.take_back(&session, &start).await,
                Intent::Question(question) if !builds => service.answer(&session, question, answered, &start).await,
                Intent::Question(question) => service.request(&session, question, &start, None).await,
                Intent::Request => service.request(&session, &text, &start, widget).await,
            }
        }))
    }

    /// Makes a new pending version, or answers a question, and runs nothing. An approved plan loses its approval to
    /// that version, unless it is abandoned.
    pub fn revise(
        &self,
        id: &DashboardId,
        hash: &PlanHash,
        feedback: impl Into<TextRequest>,
    ) -> Result<Job, ServiceError> {
        let TextRequest { text, widget, mends, teaches, zone, viewpoint, .. } = feedback.into();
        let sender = self.sender(zone, viewpoint);
        if mends.is_some() || teaches.is_some() {
            return Err(ServiceError::Invalid("Only a message can mend or teach. Send this as one.".to_owned()));
        }
        let feedback = accepted(&text)?;
        let session = self.session(id)?;
        if session.snapshot().record.ledger.get(hash).is_some_and(|plan_state| plan_state.status == Status::Approved) {
            return self.reopen(session, hash.clone(), feedback, widget, sender);
        }
        let (plan, start) = session.change(|change| {
            let plan = change.pending(hash)?;
            let is_stale = blocks::of(&plan, &change.next).iter().any(|block| block.kind == BlockKind::Stale);
            if feedback.is_empty() && !is_stale {
                return Err(ServiceError::Invalid("The feedback is empty. Say what should change.".to_owned()));
            }
            change.next.record.sender = sender;
            Ok((plan, self.begin(change, &feedback)?))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            if let Some(told) = about_plan(&plan, &feedback) {
                return tell(&session, told);
            }
            match Intent::of(&feedback) {
                Intent::Undo => service.take_back(&session, &start).await,
                Intent::Question(question) => service.answer(&session, question, None, &start).await,
                Intent::Request => {
                    let if_same = if feedback.ends_with('?') { IfSame::KeepWaiting } else { IfSame::NewVersion };
                    service.replan(&session, &plan, &feedback, &start, widget, if_same).await
                }
            }
        }))
    }

    /// How the built-in planner reads a request for a new widget.
    pub async fn explain(
        &self,
        id: &DashboardId,
        request: &str,
    ) -> Result<Vec<chalkline_agents::Explanation>, ServiceError> {
        let session = self.session(id)?;
        let Situation { dashboard, today, .. } = situation(&session.snapshot(), None);
        Ok(chalkline_agents::explain(&accepted(request)?, &dashboard, &self.inspector(&session).await, today).await?)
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
            Ok((plan, self.begin(change, "")?))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let plan = master.choose(&plan, answers, &situation(&start, None)).await?;
            session.change(|change| change.offer(plan))
        }))
    }

    pub(super) fn begin(&self, change: &mut Change, text: &str) -> Result<Snapshot, ServiceError> {
        change.require_idle()?;
        self.sponsor(change, !text.is_empty());
        (change.next.record.activity, change.next.record.unfinished) = (Activity::Planning, None);
        if !text.is_empty() {
            change.say(Entry::Message { text: text.to_owned() })?;
        }
        Ok(change.next.clone())
    }

    /// Counts the caller as asking for the next plan, or for the waiting one if they have a say in it.
    pub(super) fn sponsor(&self, change: &mut Change, has_a_say: bool) {
        let (record, is_new) = (&mut change.next.record, change.next.pending.is_none());
        if is_new {
            (record.sponsors, record.basis) = Default::default();
        }
        let asked_by = &mut record.sponsors.asked_by;
        let name = self.identity().name.clone().filter(|name| (is_new || has_a_say) && !asked_by.contains(name));
        asked_by.extend(name);
    }

    fn reopen(
        &self,
        session: Arc<Session>,
        hash: PlanHash,
        feedback: String,
        widget: Option<WidgetId>,
        sender: Sender,
    ) -> Result<Job, ServiceError> {
        let (approved, _) = session.plan(&hash)?;
        let start = session.change(|change| {
            change.next.record.sender = sender;
            change.require_no_plan().and_then(|()| self.begin(change, &feedback))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let plan = master.reopen(&approved, &feedback, &situation(&start, widget)).await?;
            session.change(|change| {
                if is_barren(&plan) {
                    return change.finish(declined(plan));
                }
                change.next.record.ledger.set_approval(&hash, false);
                change.next.record.turn.effect = Effect::Planned { revised: Some(hash.clone()) };
                change.next.record.basis = Some(Basis { plan: hash, version: None });
                change.offer(plan)
            })
        }))
    }

    /// Feedback on the plan that waits, or else a new request.
    pub(super) async fn request(
        &self,
        session: &Arc<Session>,
        request: &str,
        start: &Snapshot,
        selected: Option<WidgetId>,
    ) -> Result<(), ServiceError> {
        if let Some(plan) = &start.pending {
            return self.replan(session, plan, request, start, selected, IfSame::KeepWaiting).await;
        }
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let plan = Master { planner: &*self.planner(session), inspector: &inspector }
            .plan(request, &situation(start, selected))
            .await?;
        self.carry_out(session, plan, start).await
    }

    async fn replan(
        &self,
        session: &Arc<Session>,
        earlier: &Plan,
        feedback: &str,
        start: &Snapshot,
        selected: Option<WidgetId>,
        if_same: IfSame,
    ) -> Result<(), ServiceError> {
        let inspector = self.inspector_at(session, start, &start.record.work.dashboard.model).await;
        let master = Master { planner: &*self.planner(session), inspector: &inspector };
        let plan = master.revise(earlier, feedback, &situation(start, selected)).await?;
        let is_same = plan.dropped.is_empty()
            && plan.leaves().iter().all(|step| step.change.is_none())
            && (&plan.slots, &plan.deferred) == (&earlier.slots, &earlier.deferred);
        session.change(|change| {
            if if_same == IfSame::KeepWaiting && is_same {
                return keep_waiting(change, earlier, plan);
            }
            change.next.record.turn.effect = Effect::Planned { revised: start.record.pending.clone() };
            change.offer(plan)
        })
    }
}

fn tell(session: &Session, text: String) -> Result<(), ServiceError> {
    session.change(|change| {
        change.next.record.activity = Activity::Idle;
        change.say(Entry::reply(text))
    })
}

/// Says what came of words that would have made `plan`, and leaves `earlier` waiting.
pub(super) fn keep_waiting(change: &mut Change, earlier: &Plan, plan: Plan) -> Result<(), ServiceError> {
    let news = plan.unmet.iter().filter(|part| !earlier.unmet.contains(part));
    let news = news.chain(plan.assumptions.iter().filter(|note| !earlier.assumptions.contains(note)));
    let waiting =
        format!("Version {} is still waiting, and nothing runs until you approve or abandon it.", earlier.version);
    change.next.record.activity = Activity::Idle;
    let text = news.cloned().chain([waiting]).collect::<Vec<_>>().join(" ");
    change.say(Entry::Reply { text, read_as: plan.read_as, offers: plan.offers })
}

pub(super) fn accepted(text: &str) -> Result<String, ServiceError> {
    if text.chars().count() > MAX_MESSAGE_LETTERS {
        let limit = number(MAX_MESSAGE_LETTERS as u64);
        return Err(ServiceError::Invalid(format!(
            "The message is over {limit} characters. Send it in shorter parts."
        )));
    }
    Ok(text.trim().to_owned())
}

pub(super) fn situation(snapshot: &Snapshot, selected: Option<WidgetId>) -> Situation {
    let work = &snapshot.record.work;
    let focus = work.focus.clone().filter(|id| work.dashboard.widget(id).is_some());
    Situation {
        dashboard: work.dashboard.clone(),
        focus,
        selected,
        answers: snapshot.record.answers.clone(),
        bindings: Default::default(),
        routines: snapshot.record.duties.all.iter().map(|duty| (duty.id.clone(), duty.routine.clone())).collect(),
        sender: snapshot.record.sender.clone(),
        today: chrono::Local::now().date_naive(),
    }
}

pub(super) fn declined(plan: Plan) -> Report {
    let summary = if plan.unmet.is_empty() { "Nothing needed to change." } else { "Nothing was changed." }.to_owned();
    let Plan { assumptions, unmet, read_as, offers, .. } = plan;
    Report { assumptions, unmet, read_as, offers, ..Report::plain(Outcome::Declined, summary) }
}
