//! Runs an approved plan, then reviews and repairs until every check passes or the loop must stop.

use chalkline_spec::{
    Dashboard, Entry, Finding, Operation, Outcome, Plan, Report, Review, Step, Verdict, Widget, wording,
};

use crate::review::{self, Case};
use crate::{
    Conversation, Failure, Master, PortError, Repair, WriteError, Writer, difference, dry_run, highlights, latitude,
};

pub const ROUND_LIMIT: u32 = 3;

/// How a run ended.
#[derive(Clone, Debug)]
pub struct Ending {
    pub report: Report,
    /// The widgets that passed every check, as they were when checked.
    pub checked: Vec<Widget>,
    /// A repair that would change meaning, for the person to answer.
    pub amendment: Option<Plan>,
}

/// What the master makes of one round's failures.
struct Replanning {
    /// Repairs that run by themselves, each with the entry that explains it.
    automatic: Vec<(Vec<Operation>, Entry)>,
    amendment: Option<Repair>,
}

impl From<PortError> for WriteError {
    fn from(error: PortError) -> Self {
        Self::Refused(error.0)
    }
}

impl Master<'_> {
    /// Runs exactly this plan. The caller has checked that a person authorised it.
    pub async fn execute(&self, plan: &Plan, writer: &dyn Writer, conversation: &dyn Conversation) -> Ending {
        self.run(plan, writer, conversation).await.unwrap_or_else(|error| {
            let cause = match error {
                WriteError::PlanReadOnly => "Stopped, because Plan mode was switched on.".to_owned(),
                WriteError::Refused(why) => format!("Stopped. {why}"),
            };
            let summary = format!("{cause} The finished steps are kept, unchecked; Undo removes them.");
            Ending { report: report(plan, Outcome::Stopped, summary, Vec::new()), checked: Vec::new(), amendment: None }
        })
    }

    /// Has a dashboard reviewed again after its data changed. Nothing is repaired, so nothing is written.
    pub async fn review_again(&self, built: &Dashboard, conversation: &dyn Conversation) -> Result<Ending, PortError> {
        let case = Case { plan: &Plan::default(), approved: built, built, inspector: self.inspector };
        let review = review::round(1, &case).await;
        conversation.say(Entry::Review(review.clone())).await?;
        let mut ending = self.conclude(&review, &case, None).await?;
        if ending.report.outcome == Outcome::Unresolved {
            let checks = wording::counted(ending.report.unresolved.len(), "check");
            ending.report.summary = format!("On the new data, {checks} failed. Undo brings back the earlier data.");
        }
        Ok(ending)
    }

    async fn run(
        &self,
        plan: &Plan,
        writer: &dyn Writer,
        conversation: &dyn Conversation,
    ) -> Result<Ending, WriteError> {
        // Fixed here, so that no repair can pass a check by changing what it is held against.
        let approved = dry_run(&writer.dashboard().await?, plan.steps.iter().flat_map(Step::operations))
            .map_err(|error| WriteError::Refused(error.to_string()))?;
        conversation
            .say(Entry::PassStarted { steps: plan.steps.iter().map(|step| step.title.clone()).collect() })
            .await?;
        for (step, done) in plan.steps.iter().zip(1..) {
            let operations: Vec<Operation> = step.operations().cloned().collect();
            writer.commit(&operations, Entry::StepDone { done }).await?;
        }

        let mut seen: Vec<Finding> = Vec::new();
        let mut round = 1;
        loop {
            let built = writer.dashboard().await?;
            let inspector = &self.inspector.under(&built.model).await;
            let case = Case { plan, approved: &approved, built: &built, inspector };
            let review = review::round(round, &case).await;
            conversation.say(Entry::Review(review.clone())).await?;
            let is_stuck = round == ROUND_LIMIT || review.failures().any(|finding| seen.contains(finding));
            let Replanning { automatic, amendment } = self.replan(&review, &case).await?;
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

    async fn replan(&self, review: &Review, case: &Case<'_>) -> Result<Replanning, PortError> {
        let mut replanning = Replanning { automatic: Vec::new(), amendment: None };
        let mut mended = case.built.clone();
        let mut amended: Option<Dashboard> = None;
        let mut reasons = Vec::new();
        for finding in review.failures().filter(|finding| latitude::is_within_plan(finding, case.plan)) {
            let failure = Failure { finding, built: &mended, approved: case.approved };
            let Some(repair) = self.planner.repair(failure, case.inspector).await? else { continue };
            let operations = difference::operations(&mended, &repair.dashboard);
            if !latitude::runs_by_itself(&operations, failure, &repair.dashboard) {
                if let Ok(next) = dry_run(amended.as_ref().unwrap_or(case.built), &operations) {
                    amended = Some(next);
                    reasons.push(repair.explanation);
                }
            } else if !operations.is_empty() {
                let step = finding.widget.as_ref().and_then(|widget| case.plan.position_of(widget));
                replanning.automatic.push((operations, Entry::Replanned { step, explanation: repair.explanation }));
                mended = repair.dashboard;
            }
        }
        replanning.amendment = amended.map(|dashboard| Repair { dashboard, explanation: reasons.join(" ") });
        Ok(replanning)
    }

    async fn conclude(&self, review: &Review, case: &Case<'_>, amendment: Option<Repair>) -> Result<Ending, PortError> {
        let is_clear = |widget: &&Widget| {
            let doubts = review.findings.iter().filter(|finding| finding.verdict != Verdict::Pass);
            !doubts.into_iter().any(|finding| finding.widget.as_ref() == Some(&widget.id))
        };
        let checked: Vec<Widget> = case.built.widgets.iter().filter(is_clear).cloned().collect();
        let unresolved: Vec<String> = review.failures().map(|finding| finding.message.clone()).collect();
        let amendment = match amendment {
            Some(repair) => Some(self.amend(case.plan, repair, case.built).await?),
            None => None,
        };
        let (outcome, summary) = if unresolved.is_empty() {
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
        let facts = if outcome == Outcome::Done { highlights::findings(case, &checked).await } else { Vec::new() };
        Ok(Ending { report: Report { facts, ..report(case.plan, outcome, summary, unresolved) }, checked, amendment })
    }
}

fn report(plan: &Plan, outcome: Outcome, summary: String, unresolved: Vec<String>) -> Report {
    Report {
        outcome,
        summary,
        facts: Vec::new(),
        assumptions: plan.assumptions.clone(),
        unmet: plan.unmet.clone(),
        unresolved,
    }
}
