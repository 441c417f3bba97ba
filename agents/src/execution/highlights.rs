//! The closing words of a run: how it went, and a few findings from widgets whose numbers and meaning passed.

use chalkline_spec::{Dimension, Fact, Kind, Mark, Review, Reviewer, Verdict, Widget};

use crate::Viewing;
use crate::plans::IF_APPROVED;
use crate::review::Case;
use crate::viewing::facts;

const FINDINGS: usize = 3;

pub(crate) fn summary(case: &Case<'_>, review: &Review) -> String {
    let is_whole = case.plan.unmet.iter().all(|line| line.ends_with(IF_APPROVED));
    if review.failures().next().is_some() {
        let rest = if is_whole { "" } else { ", apart from what is listed as not done" };
        return format!("Built{rest}, and no new check failed. Review offers any repair for what failed before:");
    }
    match (is_whole, reservation(review)) {
        (true, None) => "Done, and every check passed.".to_owned(),
        (true, Some(reservation)) => format!("Built. {reservation}"),
        (false, _) => "Built, apart from what is listed as not done. No check failed.".to_owned(),
    }
}

/// Why a review with no failure is still no clean pass.
pub(crate) fn reservation(review: &Review) -> Option<&'static str> {
    let has = |mark: Mark| review.findings.iter().any(|finding| finding.mark() == mark);
    if has(Mark::PartlyChecked) {
        Some("No check failed, but not everything could be checked.")
    } else if has(Mark::Checking) {
        Some("No check has failed. The rest of the rows are being recomputed, and each mark will follow.")
    } else {
        has(Mark::KeptAsChosen).then_some("No check failed, apart from what you chose to keep.")
    }
}

/// One headline figure, one breakdown and one trend where there are such, and then the next ones.
pub(crate) async fn findings(case: &Case<'_>, review: &Review) -> Vec<Fact> {
    let family = |widget: &Widget| match widget.query.dimensions.first() {
        None => 0,
        Some(Dimension::Period { .. }) => 2,
        Some(_) if matches!(widget.kind, Kind::Line | Kind::Area) => 2,
        Some(Dimension::Column { .. } | Dimension::Part { .. }) => 1,
        Some(Dimension::Bins { .. }) => 3,
    };
    let is_sound = |widget: &Widget| {
        let mut doubts = review.about(&widget.id).filter(|finding| finding.verdict != Verdict::Pass);
        !doubts.any(|finding| matches!(finding.reviewer, Reviewer::Numbers | Reviewer::Meaning))
    };
    let is_built =
        |widget: &&Widget| case.plan.position_of(&widget.id).is_some() && widget.kind != Kind::Text && is_sound(widget);
    let built: Vec<&Widget> = case.built.widgets.iter().filter(is_built).collect();
    let mut order: Vec<(usize, &Widget)> = built.iter().copied().enumerate().collect();
    order.sort_by_key(|(place, widget)| {
        let earlier = built[..*place].iter().filter(|other| family(other) == family(widget)).count();
        (family(widget) == 3, earlier, (family(widget) == 0) == (earlier > 0), family(widget))
    });
    let mut found = Vec::new();
    let viewing = Viewing::at_first(case.built, case.inspector);
    for (_, stored) in order {
        let mut seen = viewing.widget(stored);
        let is_narrowed = seen.query.filters.len() > stored.query.filters.len();
        let dates = seen.style.labels.iter().flat_map(|labels| &labels.dates).filter(|_| is_narrowed);
        seen.title = dates.fold(seen.title.clone(), |title, dates| format!("{title} ({dates})"));
        let widget = &seen;
        if found.len() < FINDINGS
            && let Ok(table) = case.inspector.query(&facts::whole_query(widget)).await
            && facts::finding(widget, &table).is_some()
        {
            found.extend(facts::fact(widget, &table, case.inspector));
        }
    }
    found
}
