//! The closing words of a run. Each number in them is a cell of a result that the reviewers passed.

use chalkline_spec::{Dimension, Kind, Review, Selection, Sort, Table, Value, Verdict, Widget};

use crate::review::Case;

const FIGURES_QUOTED: usize = 1;
const LEADERS_QUOTED: usize = 2;

pub(crate) async fn summary(case: &Case<'_>, review: &Review, checked: &[Widget]) -> String {
    let is_complete = review.findings.iter().all(|finding| finding.verdict == Verdict::Pass);
    let opening = match (case.plan.unmet.is_empty(), is_complete) {
        (true, true) => "Done, and every check passed.",
        (true, false) => "Built. No check failed, but not everything could be checked.",
        (false, _) => "Built, apart from what is listed as not done. No check failed.",
    };
    let (mut figures, mut leaders) = (Vec::new(), Vec::new());
    for widget in checked.iter().filter(|widget| case.plan.position_of(&widget.id).is_some()) {
        let (sentences, most, sentence): (_, _, fn(&Widget, &Table) -> Option<String>) = match widget.kind {
            Kind::Kpi => (&mut figures, FIGURES_QUOTED, figure),
            Kind::Bar | Kind::Pie => (&mut leaders, LEADERS_QUOTED, leader),
            Kind::Line
            | Kind::Area
            | Kind::Histogram
            | Kind::Scatter
            | Kind::Heatmap
            | Kind::Combo
            | Kind::Box
            | Kind::Funnel
            | Kind::Waterfall
            | Kind::Treemap
            | Kind::Pivot
            | Kind::Table => continue,
        };
        if sentences.len() < most
            && let Ok(table) = case.inspector.query(&widget.drawn_query(&Selection::default())).await
        {
            sentences.extend(sentence(widget, &table));
        }
    }
    [vec![opening.to_owned()], figures, leaders].concat().join(" ")
}

fn figure(widget: &Widget, table: &Table) -> Option<String> {
    Some(format!("{}: {}.", widget.title, widget.query.measures.first()?.format.full(table.figure()?)))
}

/// Said only where the first row is truly ahead of every other.
fn leader(widget: &Widget, table: &Table) -> Option<String> {
    let ([by @ Dimension::Column { .. }], Sort::Largest) = (widget.query.dimensions.as_slice(), widget.query.sort)
    else {
        return None;
    };
    let ([key, top, ..], [_, second, ..]) = (table.rows.first()?.as_slice(), table.rows.get(1)?.as_slice()) else {
        return None;
    };
    let amount = widget.query.measures.first()?.format.full(top.as_f64()?);
    (*key != Value::Null && top != second)
        .then(|| format!("In “{}”, {} is highest at {amount}.", widget.title, by.label(key)))
}
