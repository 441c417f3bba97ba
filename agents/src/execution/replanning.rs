//! Sorts the repairs for one round's failures into those that run by themselves and those that wait for approval.

use chalkline_spec::{Dashboard, Entry, Fault, Finding, Operation, Plan, Review, Reviewer};

use crate::plans::{IF_APPROVED, difference};
use crate::repair::{remedy, scope};
use crate::review::Case;
use crate::{Failure, Master, PortError, Repair, dry_run};

pub(crate) struct Replanning {
    /// Each with the entry that explains it.
    pub automatic: Vec<(Vec<Operation>, Entry)>,
    pub amendment: Option<Amendment>,
}

pub(crate) struct Amendment {
    repair: Repair,
    /// The titles of widgets in which it overrules what a person chose.
    overruled: Vec<String>,
}

impl Master<'_> {
    /// Unless `may_write`, every repair waits.
    pub(crate) async fn replan(
        &self,
        review: &Review,
        case: &Case<'_>,
        may_write: bool,
    ) -> Result<Replanning, PortError> {
        let mut failures: Vec<&Finding> =
            review.failures().filter(|finding| is_worth_repair(finding, review, case)).collect();
        // A widget is first put back and given its room, which may be all that it needs.
        failures.sort_by_key(|finding| (finding.reviewer != Reviewer::Request, finding.reviewer != Reviewer::Layout));
        let (mut automatic, mut waiting) = (Vec::new(), Vec::new());
        let mut mended = case.built.clone();
        for finding in failures {
            let failure = Failure { finding, built: &mended, approved: case.approved };
            let Some(repair) = self.planner.repair(failure, case.inspector).await? else { continue };
            let operations = difference::operations(&mended, &repair.dashboard);
            let is_free = scope::runs_by_itself(&operations, failure, &repair.dashboard)
                && !scope::overrules_a_look(finding, case);
            if !is_free {
                waiting.push(finding);
            } else if !operations.is_empty() {
                let both = |id| Some(Box::new([mended.widget(id)?.clone(), repair.dashboard.widget(id)?.clone()]));
                let (step, fault, widget) =
                    (finding.step.clone(), finding.fault.clone(), finding.widget.as_ref().and_then(both));
                automatic.push((operations, Entry::Replanned { step, explanation: repair.explanation, fault, widget }));
                mended = repair.dashboard;
            }
        }
        let mut start = Repair { dashboard: case.built.clone(), explanation: String::new() };
        if !may_write {
            let told = automatic.drain(..).filter_map(|(_, entry)| {
                if let Entry::Replanned { explanation, .. } = entry { Some(explanation) } else { None }
            });
            start = Repair { dashboard: mended, explanation: told.collect::<Vec<_>>().join(" ") };
        }
        // Repairs that overrule the person come last and by themselves, so that turning them down loses no other.
        let amendment = match self.bundle(start.clone(), &waiting, case, false).await? {
            None => self.bundle(start, &waiting, case, true).await?,
            agreeable => agreeable,
        };
        Ok(Replanning { automatic, amendment })
    }

    async fn bundle(
        &self,
        mut all: Repair,
        findings: &[&Finding],
        case: &Case<'_>,
        overrules: bool,
    ) -> Result<Option<Amendment>, PortError> {
        let mut overruled = Vec::new();
        for finding in findings {
            let failure = Failure { finding, built: &all.dashboard, approved: case.approved };
            let Some(repair) = self.planner.repair(failure, case.inspector).await? else { continue };
            let can_run = dry_run(case.built, &difference::operations(case.built, &repair.dashboard)).is_ok();
            if can_run && scope::contradicts_the_person(finding, case, &repair.dashboard) == overrules {
                overruled.extend(title_of(finding, case.built).filter(|_| overrules));
                let explanation = format!("{} {}", all.explanation, repair.explanation).trim().to_owned();
                all = Repair { explanation, ..repair };
            }
        }
        Ok((all.dashboard != *case.built).then_some(Amendment { repair: all, overruled }))
    }

    pub(crate) async fn amendment_plan(
        &self,
        amendment: Amendment,
        review: &Review,
        case: &Case<'_>,
    ) -> Result<Plan, PortError> {
        let mut plan = self.amend(case.plan, amendment.repair, case.built).await?;
        if plan.unmet.is_empty() {
            let warning = |title| format!("“{title}” is not shown as asked{IF_APPROVED}");
            plan.unmet = amendment.overruled.into_iter().map(warning).collect();
        }
        plan.assumptions.extend(review.remarks());
        Ok(plan)
    }
}

/// A title that disagrees with a meaningless number may be the half that is right.
fn is_worth_repair(finding: &Finding, review: &Review, case: &Case<'_>) -> bool {
    let doubts_number =
        |other: &Finding| other.widget == finding.widget && other.fault.as_ref().is_some_and(remedy::swaps_the_number);
    scope::is_within_plan(finding, case)
        && !(finding.fault == Some(Fault::WrongTitle) && review.failures().any(doubts_number))
}

fn title_of(finding: &Finding, built: &Dashboard) -> Option<String> {
    Some(built.widget(finding.widget.as_ref()?)?.title.clone())
}
