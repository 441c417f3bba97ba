//! The reviewers. Each looks at the built dashboard by itself, and can change nothing.

pub(crate) mod agreement;
mod filters;
mod numbers;
pub(crate) mod readability;
mod request;

use async_trait::async_trait;
use chalkline_spec::{Dashboard, Fault, Finding, Plan, Review, Reviewer, Verdict, WidgetId};
use futures::future::join_all;

use crate::Inspector;

/// Past this many rows the row loop is too slow to wait for, so only a slice is recomputed.
pub(crate) const MAX_RECOMPUTED_ROWS: u64 = 1_000_000;

/// What a round is held against.
pub(crate) struct Case<'a> {
    pub plan: &'a Plan,
    /// The result of the plan as it was approved. It is the same in every round.
    pub approved: &'a Dashboard,
    pub built: &'a Dashboard,
    pub inspector: &'a Inspector,
}

#[async_trait]
trait Check: Sync {
    fn reviewer(&self) -> Reviewer;

    /// Records each doubt, and returns what to say if there is none.
    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String;
}

struct Doubts {
    reviewer: Reviewer,
    findings: Vec<Finding>,
}

impl Doubts {
    fn fail(&mut self, widget: Option<&WidgetId>, fault: Fault, message: String) {
        self.record(Verdict::Fail, widget, Some(fault), message);
    }

    fn not_checked(&mut self, widget: Option<&WidgetId>, message: String) {
        self.record(Verdict::NotChecked, widget, None, message);
    }

    fn record(&mut self, verdict: Verdict, widget: Option<&WidgetId>, fault: Option<Fault>, message: String) {
        self.findings.push(Finding { reviewer: self.reviewer, verdict, widget: widget.cloned(), message, fault });
    }
}

pub(crate) async fn round(round: u32, case: &Case<'_>) -> Review {
    let checks: [&dyn Check; 4] = [&numbers::Numbers, &request::Request, &filters::Filters, &readability::Readability];
    let findings = join_all(checks.map(|check| findings(check, case))).await.concat();
    Review { round, findings }
}

async fn findings(check: &dyn Check, case: &Case<'_>) -> Vec<Finding> {
    let mut doubts = Doubts { reviewer: check.reviewer(), findings: Vec::new() };
    let all_clear = check.run(case, &mut doubts).await;
    if doubts.findings.is_empty() {
        doubts.record(Verdict::Pass, None, None, all_clear);
    }
    doubts.findings
}
