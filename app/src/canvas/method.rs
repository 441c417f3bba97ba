//! How a widget's numbers were worked out, in words.

use chalkline_spec::api::SourceRowsResponse;
use chalkline_spec::{Clause, Dimension, Measure, Query, Widget, wording};
use leptos::prelude::*;

use crate::state::Session;

type Fact = (&'static str, Vec<String>);

pub fn conditions(rows: &SourceRowsResponse) -> String {
    if rows.conditions.is_empty() { "No filters".to_owned() } else { rows.conditions.join("; ") }
}

/// How its figures count their rows, where a formula does not say it all.
pub fn in_words(widget: &Widget, session: Session) -> Vec<String> {
    let query = &widget.query;
    let dataset = session.dataset(&query.dataset).map(|dataset| dataset.extended(&query.columns).into_owned());
    let repeat = |measure: &Measure| format!("{} is the {}.", measure.name, measure.describe_in(&query.dimensions));
    let mut sentences = query.explain_figures(dataset.as_ref());
    sentences.retain(|it| query.measures.iter().all(|measure| *it != repeat(measure)));
    sentences
}

/// Without `rows`, which the audience is never sent, it gives only what the widget itself says.
pub fn method(
    widget: &Widget,
    note: Option<String>,
    rows: Option<SourceRowsResponse>,
    session: Session,
) -> impl IntoView + use<> {
    let query = &widget.query;
    let dataset = session.dataset(&query.dataset).map(|dataset| dataset.extended(&query.columns).into_owned());
    let told = |measure: &Measure| measure.describe_in(&query.dimensions);
    let formulas = query.measures.iter().map(|measure| format!("{} = {}", measure.name, told(measure)));
    let comparison = widget.comparison.iter().map(|it| {
        let [recent, earlier] =
            [it.recent, it.earlier].map(|[first, last]| Clause::days("", Some(first), Some(last)).describe_test());
        format!(
            "The change sets {} from {recent} against {earlier}. It is left out while other dates are picked, and where either has under 20 rows.",
            it.column
        )
    });
    let groups = wording::listed(query.dimensions.iter().map(Dimension::describe), "and");
    let mut facts: Vec<Fact> = vec![
        ("Formula", formulas.chain(comparison).collect()),
        ("In words", in_words(widget, session)),
        ("Grouped by", Vec::from_iter((!groups.is_empty()).then_some(groups))),
        ("Shown", query.explain_groups().into_iter().chain(note).collect()),
    ];
    match rows {
        Some(rows) => facts.extend(origin(query, &rows, session)),
        None => facts.push(("Its own filters", query.filters.iter().map(|it| it.explain(dataset.as_ref())).collect())),
    }
    let fact = |(name, lines): Fact| {
        (!lines.is_empty()).then(
            || view! { <dt>{name}</dt><dd>{lines.into_iter().map(|line| view! { <p>{line}</p> }).collect_view()}</dd> },
        )
    };
    view! { <dl class="method">{facts.into_iter().map(fact).collect_view()}</dl> }
}

fn origin(query: &Query, rows: &SourceRowsResponse, session: Session) -> [Fact; 3] {
    let dataset = &rows.page.dataset;
    let read = query.fields().into_iter().filter_map(|name| dataset.look_up(name));
    let mut looked_up: Vec<String> = read
        .map(|related| format!("{} is looked up in {}", related.source, session.name_of(&related.dataset)))
        .collect();
    looked_up.sort();
    let state = session.state.read_untracked();
    let files = state.sources.iter().find(|source| source.dataset == dataset.id).map(|source| source.files.join(", "));
    let sheet = dataset.sheet.as_ref().map(|sheet| format!(", sheet {sheet}")).unwrap_or_default();
    let source =
        files.map_or_else(|| format!("{}, derived from {}", dataset.name, dataset.file), |files| files + &sheet);
    let blanks = query.fields().into_iter().filter(|name| dataset.look_up(name).is_none()).filter_map(|name| {
        let blanks = dataset.column(name)?.profile.nulls;
        (blanks > 0).then(|| format!("{name} is blank in {} of the whole dataset", wording::counted(blanks, "row")))
    });
    let count = format!("{} of {}", wording::number(rows.matching), wording::counted(dataset.rows, "row"));
    [
        ("Filters", vec![conditions(rows)]),
        ("Rows", [count].into_iter().chain(blanks).collect()),
        ("Source", [vec![source], looked_up].concat()),
    ]
}
