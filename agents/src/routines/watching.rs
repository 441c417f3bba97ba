//! Holds a headline figure against an alert.

use chalkline_charts::{compared_figures, headline};
use chalkline_spec::{
    Against, Alert, Comparison, Dashboard, Dimension, ENOUGH_ROWS, Grain, Measure, Period, Query, Side, Span, Timeline,
    Trigger, Widget,
};

use crate::builtin::main_time;
use crate::{Inspector, Viewing};

/// A figure this near to the limit, for its size, is on it. Sums of fractions miss by more than nothing.
const ROUNDING: f64 = 1e-9;

pub struct Observation {
    pub is_raised: bool,
    /// "Refund rate is 6.2% (Jan–Aug 2024)."
    pub sentence: String,
}

/// For an alert on a figure. An error says why nobody can tell, and the remedy.
pub async fn observe(alert: &Alert, dashboard: &Dashboard, inspector: &Inspector) -> Result<Observation, String> {
    let stored = alert.trigger.widget().and_then(|id| dashboard.widget(id)).filter(|widget| widget.is_headline());
    let mut stored = stored.ok_or("Its headline figure is not on the dashboard. Choose another.")?.clone();
    if let Trigger::Change { grain: Some(grain), .. } = alert.trigger {
        stored.comparison = Some(of_whole_periods(&stored, grain, dashboard, inspector).await?);
    }
    let viewing = Viewing::new(dashboard, &alert.viewpoint, inspector);
    let widget = viewing.widget(&stored);
    let table = viewing.tables(std::slice::from_ref(&widget), &[]).await.remove(0).map_err(|error| error.0)?;
    let (shown, title) = (headline(&widget, &table), &widget.title);
    let dates =
        widget.style.labels.as_ref().and_then(|labels| labels.dates.as_ref()).map(|dates| format!(" ({dates})"));
    let is_beyond = |figure: f64, limit: f64, side: Side, or_equal: bool| match side {
        _ if (figure - limit).abs() <= ROUNDING * limit.abs() => or_equal,
        Side::Above => figure > limit,
        Side::Below => figure < limit,
    };
    if let Trigger::Change { side, by, .. } = alert.trigger {
        let unknown = || {
            format!("“{title}” has no two periods of {ENOUGH_ROWS} rows or more to compare. Choose a longer period.")
        };
        let ((recent, earlier, _), change) = compared_figures(&widget, &table).zip(shown.change).ok_or_else(unknown)?;
        let moved = (recent - earlier) / if widget.is_percentage() { 1.0 } else { earlier.abs() };
        let towards = side.map_or(moved.abs(), |side| if side == Side::Above { moved } else { -moved });
        let before = widget.query.measures[0].format.full(earlier);
        let sentence = format!("{title} is {}, against {before}: {} {}.", shown.full, change.text, change.label);
        return Ok(Observation { is_raised: is_beyond(towards, by, Side::Above, false), sentence });
    }
    let figure = table.rows.first().and_then(|row| row.first()?.as_f64());
    let figure =
        figure.ok_or_else(|| format!("“{title}” is blank, since no row counts towards it. Check the data."))?;
    let is_raised = matches!(alert.trigger, Trigger::Threshold { side, value, or_equal, .. } if is_beyond(figure, value, side, or_equal));
    Ok(Observation { is_raised, sentence: format!("{title} is {}{}.", shown.full, dates.unwrap_or_default()) })
}

async fn of_whole_periods(
    widget: &Widget,
    grain: Grain,
    dashboard: &Dashboard,
    inspector: &Inspector,
) -> Result<Comparison, String> {
    let dataset = inspector.dataset(&widget.query.dataset).map_err(|error| error.0)?;
    let of_period = dashboard
        .period_filter()
        .and_then(|it| inspector.catalog().shared_column(&it.dataset, &it.column, &dataset.id));
    let named = widget.comparison.as_ref().map(|own| &*own.column).or(of_period);
    let time = named.and_then(|name| dataset.column(name)).or_else(|| main_time(dataset));
    // Charts and summaries take a period for whole if only a quiet last day or two are missing, and so must this.
    let by =
        time.map(|time| Dimension::Period { column: time.name.clone(), grain, calendar: dashboard.model.calendar() });
    let periods =
        inspector.query(&Query::new(dataset.id.clone(), by.into_iter().collect(), vec![Measure::row_count()])).await;
    let periods = periods.map_err(|error| error.0)?;
    let last = periods.rows.iter().filter_map(|row| row.first()).filter(|key| !key.is_null()).max();
    let has_ended = |start| dashboard.model.calendar().end(grain, start) < inspector.today();
    let is_whole = last.is_some_and(|key| !periods.partial.contains(key) && key.as_date().is_some_and(has_ended));
    let span = if is_whole { Span::Latest { grain } } else { Span::Whole { count: 1, grain } };
    let period = Period { span, against: Against::Previous };
    let comparison = time.and_then(|time| {
        Comparison::of(&time.name, Timeline::of(time, inspector.today(), dashboard.model.calendar())?, period)
    });
    comparison.ok_or_else(|| {
        format!("“{}” has no two whole {}s of dates. Choose a shorter period.", dataset.name, grain.noun())
    })
}
