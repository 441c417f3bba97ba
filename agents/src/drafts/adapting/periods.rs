//! A period that the data covers only in part would pull an average down, and win any contest for the lowest.

use chalkline_spec::wording::listed;
use chalkline_spec::{Aggregate, Calculation, Clause, Dashboard, Dimension, Measure, Query, Sort, Test, Widget};

use crate::builtin::usual_title;
use crate::{Inspector, Viewing};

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

/// Says that a new widget follows the period that the dashboard already had. One that would be empty there does not.
pub(super) async fn hold_to_the_period(
    dashboard: &mut Dashboard,
    start: &Dashboard,
    inspector: &Inspector,
) -> Vec<String> {
    let viewing = Viewing::at_first(dashboard, inspector);
    let Some(period) =
        viewing.dating.as_ref().and_then(|it| it.recent.as_ref()).filter(|_| start.period_filter().is_some())
    else {
        return Vec::new();
    };
    let mut said = Vec::new();
    for widget in
        dashboard.widgets.iter_mut().filter(|widget| start.widget(&widget.id).is_none() && widget.has_numbers())
    {
        let seen = viewing.widget(widget);
        if seen.query.filters.len() == widget.query.filters.len() {
            continue;
        }
        let rows = inspector.query(&seen.query.asking(Vec::new(), vec![Measure::row_count()])).await;
        widget.query.all_dates = rows.is_ok_and(|rows| rows.figure() == Some(0.0));
        said.push(if widget.query.all_dates {
            format!(
                "“{}” has no rows in the dashboard's period, {}, so it covers all dates.",
                widget.title, period.label
            )
        } else {
            format!(
                "“{}” follows the dashboard's period, {}. Add “for all dates” to have it cover them all.",
                widget.title, period.label
            )
        });
    }
    said
}
