//! Finishes the checks that a round left for later, because their rows were too many to wait for.

use chalkline_spec::{Dashboard, Finding, Plan, Review, Reviewer, Verdict, WidgetId};

use super::{Case, Doubts, Stated, filters, findings, numbers};
use crate::Inspector;

/// The first pending check that can be finished. `as_reviewed` are the widgets that have not changed since.
pub fn next_pending<'a>(review: &'a Review, as_reviewed: &[WidgetId]) -> Option<&'a Finding> {
    let is_current = |finding: &Finding| finding.widget.as_ref().is_none_or(|id| as_reviewed.contains(id));
    review.findings.iter().find(|finding| finding.is_pending && is_current(finding))
}

/// The review with the outcome of one of its pending checks in that finding's place.
pub async fn finish_check(review: &Review, pending: &Finding, built: &Dashboard, inspector: &Inspector) -> Review {
    let mut standards = inspector.standards().clone();
    standards.defers_long_checks = false;
    let inspector = &inspector.clone().held_to(standards);
    let case = Case { plan: &Plan::default(), approved: built, built, inspector, stated: &Stated::default() };
    let mut review = review.clone();
    let Some(widget) = pending.widget.as_ref().and_then(|id| built.widget(id)) else {
        review.findings.retain(|finding| finding.reviewer != pending.reviewer);
        review.findings.extend(findings(&filters::Filters, &case).await);
        return review;
    };
    let mut doubts = Doubts { reviewer: Reviewer::Numbers, findings: Vec::new() };
    numbers::recompute_all_rows(widget, &case, &mut doubts).await;
    review.findings.retain(|finding| finding != pending);
    let own = review.findings.iter().filter(|finding| finding.reviewer == Reviewer::Numbers);
    if own.chain(&doubts.findings).all(|finding| finding.verdict == Verdict::Pass) {
        doubts.record(Verdict::Pass, None, None, numbers::all_clear(built));
    }
    let step = |finding: &Finding| finding.widget.as_ref().and(pending.step.clone());
    review.findings.extend(doubts.findings.into_iter().map(|finding| Finding { step: step(&finding), ..finding }));
    review
}
