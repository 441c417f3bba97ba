//! One line for each choice that changes a widget's numbers, whichever planner made it.

use chalkline_spec::meaning::{Certainty, Known, Nature};
use chalkline_spec::wording::listed;
use chalkline_spec::{
    Aggregate, Aim, Calculation, Catalog, Column, Dataset, Kind, Measure, Model, Query, RowValue, Test, Transform,
    Widget,
};

use crate::builtin::is_wrapped;
use crate::queries::contents::Contents;
use crate::{cautions_on, doubts_on};

pub(crate) fn on(widget: &Widget, catalog: &Catalog, model: &Model) -> Vec<String> {
    let query = &widget.query;
    let Some(dataset) = catalog.dataset(&query.dataset) else { return Vec::new() };
    let dataset = &dataset.extended(&query.columns);
    // These only quote figures that stand elsewhere, or hold one against another that is explained by itself.
    let is_explained =
        widget.kind == Kind::Text || widget.style.goals.iter().any(|goal| matches!(goal.target, Aim::Measure(_)));
    let mut lines = if is_explained { Vec::new() } else { workings(query, dataset) };
    let measured = query.every_measure().filter(|measure| measure.named.is_none()).map(|measure| &measure.calculation);
    let per_key = Contents::of(query)
        .values
        .into_iter()
        .filter_map(|(at, value)| if let (None, RowValue::Per { of, .. }) = (at, value) { Some(&**of) } else { None });
    for calculation in measured.chain(per_key) {
        lines.extend(weighting(dataset, calculation).or_else(|| among_the_ended(dataset, calculation)));
        for part in calculation.parts() {
            lines.extend(counting(catalog, dataset, part));
            lines.extend(part.row_value().and_then(|of| units(dataset, query, of)));
        }
    }
    for column in query
        .clauses()
        .filter(|it| dataset.only_leaves_out_totals(it))
        .filter_map(|it| dataset.column(it.field.column()))
    {
        lines.extend(column.meaning.totals.as_ref().map(|totals| {
            let (verb, them) = if totals.fact.members.len() == 1 { ("totals", "it is") } else { ("total", "they are") };
            format!(
                "In {}, {} {verb} other rows, so {them} left out unless asked for by name.",
                column.name,
                totals.fact.named()
            )
        }));
    }
    lines.extend(doubts_on(widget, catalog, model).into_iter().map(|(_, doubt)| doubt.message.clone()));
    lines.extend(cautions_on(widget, catalog, model).into_iter().map(|caution| caution.message));
    lines
}

/// How its own columns, its measures of other grains, its windows and its choice of groups are worked out.
fn workings(query: &Query, dataset: &Dataset) -> Vec<String> {
    let has_choices = |measure: &Measure| {
        let is_window = matches!(measure.transform, Some(Transform::Moving { .. } | Transform::ToDate { .. }));
        is_window || is_wrapped(measure) || query.keeps_some() && measure.transform.is_some_and(Transform::is_share)
    };
    let told =
        Query { measures: query.measures.iter().filter(|it| has_choices(it)).cloned().collect(), ..query.clone() };
    let unsorted = Query { order: Vec::new(), ..query.clone() };
    [told.explain_figures(Some(dataset)), unsorted.explain_groups()].concat()
}

/// The evidence, where the values gave it.
fn because<T>(known: Option<&Known<T>>) -> String {
    known
        .filter(|known| known.certainty == Certainty::Shown)
        .map(|known| format!(" {}", known.evidence))
        .unwrap_or_default()
}

fn weighting(dataset: &Dataset, calculation: &Calculation) -> Option<String> {
    let is_ratio = |column: &&Column| matches!(column.meaning.nature(), Some(Nature::Ratio { .. }));
    let column = dataset.all_columns().filter(is_ratio).find(|column| dataset.usual_summary(column) == *calculation)?;
    Some(format!(
        "{} is worked out as the {}, so that large rows weigh more than small ones.",
        column.name,
        calculation.describe()
    ))
}

fn among_the_ended(dataset: &Dataset, calculation: &Calculation) -> Option<String> {
    let (Calculation::Formula { .. }, &[_, base]) = (calculation, &calculation.clauses()[..]) else { return None };
    let column = dataset.column(base.field.column()).filter(|column| column.profile.distinct > 2)?;
    let outcome = column.meaning.outcome.as_ref()?;
    (base.test == Test::OneOf(vec![outcome.yes.clone(), outcome.no.clone()]))
        .then(|| format!("The rate is among the rows where {}. The others have not ended.", base.describe()))
}

fn counting(catalog: &Catalog, dataset: &Dataset, part: &Calculation) -> Option<String> {
    let of = part.row_value()?;
    let column = dataset.column(of.column()?)?;
    let (name, why) = (&column.name, because(column.meaning.nature.as_ref()));
    Some(match (part, column.meaning.nature(), of) {
        (Calculation::Last { .. }, Some(Nature::RunningTotal { members, .. }), _) => {
            let each = if members.is_empty() { String::new() } else { format!(" of each {}", listed(members, "and")) };
            format!("{name} is a running total, so each figure takes the last value{each}.{why}")
        }
        (Calculation::Last { .. }, Some(Nature::Level { .. }), RowValue::Once { keys, .. }) => {
            format!(
                "{name} does not add up over time, so each figure takes the last value of each {}.{why}",
                listed(keys, "and")
            )
        }
        (Calculation::Last { by, .. }, Some(Nature::Level { .. }), _) => {
            format!("{name} does not add up over time, so each figure is its total at the last {by}.{why}")
        }
        (Calculation::Last { by, .. }, ..) => format!("Each figure is the total of {name} at the last {by}."),
        (_, Some(Nature::Parent { key }), RowValue::Once { .. }) => {
            format!("{name} is repeated on each row of its {key}, so it counts once for each {key}.")
        }
        (.., RowValue::EveryRow(_)) => {
            format!(
                "{name} counts once for each row of {} that looks it up.{}",
                dataset.name,
                because(column.meaning.every_row.as_ref())
            )
        }
        (Calculation::Aggregate { function: Aggregate::Sum | Aggregate::Mean, .. }, _, RowValue::Column(_)) => {
            let holder = &catalog.dataset(&dataset.look_up(name)?.dataset)?.name;
            format!("{name} counts once for each row of {holder}, however many rows of {} look it up.", dataset.name)
        }
        _ => return None,
    })
}

fn units(dataset: &Dataset, query: &Query, of: &RowValue) -> Option<String> {
    match of.in_each_row() {
        RowValue::Converted { column, by, factors, unit } if unit.is_empty() => {
            let outward = factors.iter().filter(|(_, sign)| **sign < 0.0).map(|(label, _)| format!("“{label}”"));
            Some(format!("{column} is taken away where {by} is {}.", listed(outward, "or")))
        }
        RowValue::Converted { column, by, unit, .. } => {
            Some(format!("{column} is converted to {unit} from the unit in {by}."))
        }
        RowValue::Column(name) => {
            let known = dataset.column(name)?.meaning.units.as_ref()?;
            let by = &known.settled()?.by;
            let is_shown = query.dimensions.iter().any(|key| key.column() == by);
            is_shown.then(|| format!("{name} is kept apart for each {by}. {}", known.evidence))
        }
        _ => None,
    }
}
