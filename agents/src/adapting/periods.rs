//! A period that the data covers only in part would pull an average down, and win any contest for the lowest.

use chalkline_spec::wording::listed;
use chalkline_spec::{Aggregate, Calculation, Clause, Dimension, Query, Sort, Test, Widget};

use crate::Inspector;
use crate::builtin::usual_title;

pub(super) async fn leave_out_short_ones(widget: &mut Widget, inspector: &Inspector) -> Option<String> {
    let query = &widget.query;
    let (dataset, first) =
        (inspector.dataset(&query.dataset).ok()?, query.measures.first().filter(|it| it.transform.is_none())?);
    let is_on = |time: &str| query.dimensions.iter().any(|by| by.column() == time);
    let is_lowest = query.top.map_or(query.sort == Sort::Smallest, |top| top.lowest);
    let seeks_lowest = |time: &str| is_lowest && first.calculation.is_additive() && is_on(time);
    let (field, short) = match (
        dataset.meaning.short_periods.as_ref().map(|known| &known.fact),
        query.dimensions.first(),
    ) {
        (Some(short), _) => {
            let is_mean = matches!(&first.calculation, Calculation::Aggregate { function: Aggregate::Mean | Aggregate::Median | Aggregate::Min, of, .. }
                if of.column().and_then(|name| dataset.column(name)).is_some_and(|column| column.adds_up()));
            let cadence = dataset.column(&short.time)?.profile.cadence?;
            let starts =
                short.dates.iter().filter_map(|date| Some(chalkline_spec::Value::Date(cadence.start(date.as_date()?))));
            let is_narrowed = query.filters.iter().any(|condition| condition.picks_by(&short.time));
            let applies = (seeks_lowest(&short.time) || is_mean && !is_on(&short.time)) && !is_narrowed;
            applies.then(|| (Dimension::period(&short.time, cadence), starts.collect::<Vec<_>>()))?
        }
        (None, Some(by @ Dimension::Period { column, .. })) if seeks_lowest(column) => {
            let table = inspector.query(&Query { limit: None, top: None, ..query.clone() }).await.ok()?;
            (table.rows.len() > table.partial.len() + 1).then(|| (by.clone(), table.partial))?
        }
        (None, _) => return None,
    };
    let names = listed(short.iter().map(|start| field.label(start)), "and");
    let has_usual_title = widget.title == usual_title(dataset, widget);
    widget
        .query
        .filters
        .push(Clause { field, test: Test::NoneOf(Some(short).filter(|short| !short.is_empty())?) }.into());
    if has_usual_title {
        widget.title = usual_title(dataset, widget);
    }
    Some(format!("The data covers only a part of {names}, which is left out so that like is set against like."))
}
