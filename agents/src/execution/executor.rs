//! Runs an approved plan, then reviews and repairs until every check passes or the loop must stop.

use chalkline_spec::{
    Dashboard, Entry, Finding, Mark, Operation, Outcome, Plan, ROUND_LIMIT, Report, Review, Widget, wording,
};

use crate::drafts::adapting;
use crate::execution::highlights;
use crate::execution::replanning::{Amendment, Replanning};
use crate::plans::IF_APPROVED;
use crate::review::{self, AUDIT, Case};
use crate::{Conversation, Master, PortError, Stated, WriteError, Writer, dry_run, routines};

/// How a run ended.
#[derive(Clone, Debug)]
pub struct Ending {
    pub report: Report,
    /// The widgets that passed every check, as they were when checked.
    pub checked: Vec<Widget>,
    /// The last round, and every widget as that round saw it. A run that was stopped has none.
    pub review: Option<(Review, Vec<Widget>)>,
    /// A repair that would change meaning, for the person to answer.
    pub amendment: Option<Plan>,
}

impl From<PortError> for WriteError {
    fn from(error: PortError) -> Self {
        Self::Refused(error.0)
    }
}

impl Master<'_> {
    /// Runs exactly this plan, but for its routines. The caller has checked that a person authorised it.
    pub async fn execute(&self, plan: &Plan, writer: &dyn Writer, conversation: &dyn Conversation) -> Ending {
        let steps = plan.steps.iter().map(|step| step.title.clone()).collect();
        let plan = &routines::building_part(plan);
        self.run(plan, steps, writer, conversation).await.unwrap_or_else(|error| {
            let cause = match error {
                WriteError::PlanReadOnly => "Stopped, because Plan mode was switched on.".to_owned(),
                WriteError::Stopped => error.to_string(),
                WriteError::Refused(why) => format!("Stopped. {why}"),
            };
            let summary = format!("{cause} The finished steps are kept, unchecked; Undo removes them.");
            let report = report(plan, Outcome::Stopped, summary, Vec::new());
            Ending { report, checked: Vec::new(), review: None, amendment: None }
        })
    }

    /// Has a dashboard reviewed again after its data changed. Nothing is repaired, so nothing is written.
    pub async fn review_again(&self, built: &Dashboard, conversation: &dyn Conversation) -> Result<Ending, PortError> {
        let case = Case {
            plan: &Plan::default(),
            approved: built,
            built,
            inspector: self.inspector,
            stated: &Stated::default(),
        };
        let review = review::round(1, &case).await;
        conversation.say(Entry::Review(review.clone())).await?;
        let mut ending = self.conclude(&review, &case, None).await?;
        if ending.report.outcome == Outcome::Unresolved {
            let checks = wording::counted(ending.report.unresolved.len(), "check");
            ending.report.summary = format!("On the new data, {checks} failed. Undo brings back the earlier data.");
        }
        Ok(ending)
    }

    /// Reviews a dashboard as it is, however it was made, and writes nothing. Every repair waits in the amendment.
    ///
    /// `stated` are the facts about the data that the person already knows.
    pub async fn audit(
        &self,
        built: &Dashboard,
        stated: &Stated,
        offers_repairs: bool,
        conversation: &dyn Conversation,
    ) -> Result<Ending, PortError> {
        let plan = Plan { request: AUDIT.to_owned(), amendment: true, ..Plan::default() };
        let case = Case { plan: &plan, approved: built, built, inspector: self.inspector, stated };
        let review = review::round(1, &case).await;
        conversation.say(Entry::Review(review.clone())).await?;
        let amendment = if offers_repairs { self.replan(&review, &case, false).await?.amendment } else { None };
        let mut ending = self.conclude(&review, &case, amendment).await?;
        let failed = wording::counted(ending.report.unresolved.len(), "check");
        ending.report.summary = match (ending.report.outcome == Outcome::Unresolved, &ending.amendment) {
            (true, Some(_)) => format!("{failed} failed. Nothing is changed until you approve the repairs."),
            (true, None) => format!("{failed} failed. Nothing was changed."),
            (false, _) => highlights::reservation(&review).unwrap_or("Every check passed.").to_owned(),
        };
        ending.report.assumptions = review.remarks().collect();
        Ok(ending)
    }

    async fn run(
        &self,
        plan: &Plan,
        steps: Vec<String>,
        writer: &dyn Writer,
        conversation: &dyn Conversation,
    ) -> Result<Ending, WriteError> {
        // Fixed here, so that no repair can pass a check by changing what it is held against.
        let approved = dry_run(&writer.dashboard().await?, plan.operations())
            .map_err(|error| WriteError::Refused(error.to_string()))?;
        conversation.say(Entry::PassStarted { steps }).await?;
        for (step, done) in plan.steps.iter().zip(1..) {
            let operations: Vec<Operation> = step.operations().cloned().collect();
            writer.commit(&operations, Entry::StepDone { done }).await?;
        }

        let mut seen: Vec<Finding> = Vec::new();
        let mut round = 1;
        loop {
            let built = writer.dashboard().await?;
            let inspector = &self.inspector.under(&built.model).await;
            let case = Case { plan, approved: &approved, built: &built, inspector, stated: &Stated::default() };
            let mut review = review::round(round, &case).await;
            review.findings.extend(self.planner.judge(plan, &built, inspector).await);
            conversation.say(Entry::Review(review.clone())).await?;
            let is_stuck = round == ROUND_LIMIT
                || review.failures().any(|finding| seen.contains(finding) && !case.inherits(finding));
            let Replanning { automatic, amendment } = self.replan(&review, &case, true).await?;
            if is_stuck || automatic.is_empty() {
                return Ok(self.conclude(&review, &case, amendment).await?);
            }
            for (operations, entry) in automatic {
                writer.commit(&operations, entry).await?;
            }
            seen.extend(review.failures().cloned());
            round += 1;
        }
    }

    async fn conclude(
        &self,
        review: &Review,
        case: &Case<'_>,
        amendment: Option<Amendment>,
    ) -> Result<Ending, PortError> {
        let is_clear = |widget: &&Widget| review.mark(&widget.id) == Mark::Checked;
        let checked: Vec<Widget> = case.built.widgets.iter().filter(is_clear).cloned().collect();
        let unresolved: Vec<String> = review.failures().map(|finding| finding.message.clone()).collect();
        let amendment = match amendment {
            Some(amendment) => Some(self.amendment_plan(amendment, review, case).await?),
            None => None,
        };
        let (outcome, summary) = if review.failures().all(|finding| case.inherits(finding)) {
            (Outcome::Done, highlights::summary(case, review))
        } else {
            let next = match amendment {
                Some(_) => "The repair would change what a chart means, so it waits for your approval.",
                None => "Say what to change, or undo.",
            };
            let (checks, rounds) =
                (wording::counted(unresolved.len(), "check"), wording::counted(review.round, "round"));
            (Outcome::Unresolved, format!("Built, with {checks} unresolved after {rounds}. {next}"))
        };
        let facts = if outcome == Outcome::Done { highlights::findings(case, review).await } else { Vec::new() };
        let mut report = Report { facts, ..report(case.plan, outcome, summary, unresolved) };
        report.assumptions.extend(review.remarks().filter(|remark| !case.plan.assumptions.contains(remark)));
        Ok(Ending { report, checked, review: Some((review.clone(), case.built.widgets.clone())), amendment })
    }
}

fn report(plan: &Plan, outcome: Outcome, summary: String, unresolved: Vec<String>) -> Report {
    // To approve a repair is to choose what it gives up, so that is no longer something left undone.
    let given_up = |line: &String| line.strip_suffix(IF_APPROVED).filter(|_| plan.amendment).map(str::to_owned);
    let chosen = plan.unmet.iter().filter_map(given_up).map(|line| line + ", by the repair that you approved.");
    let settled = plan.assumptions.iter().map(|line| line.replace(adapting::UNTICKING, ""));
    Report {
        outcome,
        summary,
        facts: Vec::new(),
        assumptions: settled.chain(chosen).collect(),
        unmet: plan.unmet.iter().filter(|line| given_up(line).is_none()).cloned().collect(),
        unresolved,
        read_as: plan.read_as.clone(),
        offers: plan.offers.clone(),
    }
}
