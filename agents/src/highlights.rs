//! The closing words of a run: how it went, and a few findings from widgets that the reviewers passed.

use chalkline_spec::{Dimension, Fact, Kind, Review, Verdict, Widget};

use crate::facts;
use crate::review::Case;

const FINDINGS: usize = 3;

pub(crate) fn summary(case: &Case<'_>, review: &Review) -> String {
    let is_complete = review.findings.iter().all(|finding| finding.verdict == Verdict::Pass);
    let words = match (case.plan.unmet.is_empty(), is_complete) {
        (true, true) => "Done, and every check passed.",
        (true, false) => "Built. No check failed, but not everything could be checked.",
        (false, _) => "Built, apart from what is listed as not done. No check failed.",
    };
    words.to_owned()
}

/// One headline figure, one breakdown and one trend where there are such, and then the next ones.
pub(crate) async fn findings(case: &Case<'_>, checked: &[Widget]) -> Vec<Fact> {
    let family = |widget: &Widget| match widget.query.dimensions.first() {
        None => 0,
        Some(Dimension::Period { .. }) => 2,
        Some(_) if matches!(widget.kind, Kind::Line | Kind::Area) => 2,
        Some(Dimension::Column { .. } | Dimension::Part { .. }) => 1,
        Some(Dimension::Bins { .. }) => 3,
    };
    let built: Vec<&Widget> = checked.iter().filter(|widget| case.plan.position_of(&widget.id).is_some()).collect();
    let mut order: Vec<(usize, &Widget)> = built.iter().copied().enumerate().collect();
    order.sort_by_key(|(place, widget)| {
        let earlier = built[..*place].iter().filter(|other| family(other) == family(widget)).count();
        (family(widget) == 3, earlier, (family(widget) == 0) == (earlier > 0), family(widget))
    });
    let mut found = Vec::new();
    for (_, widget) in order {
        if found.len() < FINDINGS
            && let Ok(table) = case.inspector.query(&facts::whole_query(widget)).await
            && facts::finding(widget, &table).is_some()
        {
            found.extend(facts::fact(widget, &table, case.inspector));
        }
    }
    found
}
