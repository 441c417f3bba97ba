//! A forecast on a line, drawn so that it cannot pass for what has happened.

use std::ops::Range;

use chalkline_spec::{Dimension, Forecast, ForecastPoint, Grain, NumberFormat, Table, Value, Widget};

use crate::chart::Chart;
use crate::frame::Frame;
use crate::shape::{Align, Bounds, Label, Paint};
use crate::{Colour, Hit, LegendItem, Scene, TooltipLine};

const COLOUR: Colour = Colour::Series(1);

fn made(table: &Table) -> Option<&Forecast> {
    table.forecast.as_ref()?.as_ref().ok()
}

/// The result with a blank row for each period to come, so that the axis has room for them.
pub(crate) fn with_periods_ahead(table: &Table) -> Option<Table> {
    let starts = made(table)?.points.iter().map(|point| Value::Date(point.start));
    let ahead = starts.filter(|start| table.rows.iter().all(|row| row.first() != Some(start)));
    let rows: Vec<_> = table.rows.iter().cloned().chain(ahead.map(|start| vec![start, Value::Null])).collect();
    Some(Table { groups: rows.len() as u64, rows, ..table.clone() })
}

pub(crate) fn widened(table: &Table, values: Range<f64>) -> Range<f64> {
    let points = made(table).into_iter().flat_map(|forecast| &forecast.points);
    points.fold(values, |all, point| all.start.min(point.low)..all.end.max(point.high))
}

/// Also tells each period's hit what is expected of it. The chart's hits must be there already.
pub(crate) fn draw(chart: &Chart, frame: &Frame, scene: &mut Scene) {
    let Some(forecast) = made(chart.table) else { return };
    let place = |point: &ForecastPoint| chart.groups.iter().position(|group| *group.key == Value::Date(point.start));
    let points: Vec<(usize, &ForecastPoint)> = forecast.points.iter().filter_map(|it| Some((place(it)?, it))).collect();
    let Some(before) = points.first().and_then(|(first, _)| first.checked_sub(1)) else { return };
    let x = |index: usize| frame.keys.positions[index];
    let last_fact = chart.groups[before].cells.first().and_then(|cell| Some((x(before), cell.number?)));
    let through = |value: fn(&ForecastPoint) -> f64| {
        last_fact.into_iter().chain(points.iter().map(|(index, point)| (x(*index), value(point)))).collect::<Vec<_>>()
    };
    let band = through(|point| point.high).into_iter().chain(through(|point| point.low).into_iter().rev()).collect();
    let ahead = Bounds { left: frame.plane.at((x(before), frame.values.start)).0, ..frame.plot };
    scene.shapes.push(Bounds { right: ahead.left + 1.0, ..ahead }.painted(Paint::fill(Colour::Axis)));
    scene.shapes.extend(frame.plane.polygon(band, Paint::fill(COLOUR).faded(0.16)));
    scene
        .shapes
        .extend(frame.plane.line(through(|it| it.value), Paint { is_dotted: true, ..Paint::stroke(COLOUR, 2.5) }));
    scene.offer([Label::new("Forecast", (ahead.left + 6.0, ahead.top + 7.0), Align::Start)]);

    let format = &chart.series[0].measure.format;
    for (index, point) in points {
        let Some(hit) = scene.hits.get_mut(index) else { continue };
        if chart.groups[index].cells.iter().all(|cell| cell.number.is_none()) {
            let anchor = frame.plane.at((x(index), point.value));
            *hit = Hit { key: None, keys: Vec::new(), lines: Vec::new(), anchor, title: hit.title.clone() };
        }
        let [value, low, high] = [point.value, point.low, point.high].map(|number| format.compact(number));
        hit.lines.push(TooltipLine { label: "Forecast".to_owned(), value, colour: Some(COLOUR) });
        hit.lines.push(TooltipLine { label: range_name(forecast), value: format!("{low} to {high}"), colour: None });
    }
}

fn range_name(forecast: &Forecast) -> String {
    format!("{} range", NumberFormat::Percent.exact(forecast.level))
}

pub(crate) fn legend(widget: &Widget, table: &Table) -> Vec<LegendItem> {
    let Some((forecast, measure)) = made(table).zip(widget.query.measures.first()) else { return Vec::new() };
    let named =
        [(measure.name.clone(), Colour::Series(0)), (format!("Forecast, with its {}", range_name(forecast)), COLOUR)];
    named.map(|(label, colour)| LegendItem { label, colour }).to_vec()
}

pub(crate) fn note(widget: &Widget, table: &Table) -> Option<String> {
    Some(match table.forecast.as_ref()? {
        Ok(Forecast { error, tested, .. }) => {
            let periods = chalkline_spec::wording::counted(*tested, &widget.query.dimensions.first()?.noun());
            let is_weekly = matches!(widget.query.dimensions[0], Dimension::Period { grain: Grain::Week, .. });
            let is_short = is_weekly && table.rows.len().saturating_sub(table.partial.len()) < 104;
            let caution = if is_short { ". Under two years of history, it knows no seasons" } else { "" };
            format!(
                "Tried on the last {periods}, the forecast was off by {}{caution}",
                NumberFormat::Percent.full(*error)
            )
        }
        Err(why) => format!("No forecast: {why}"),
    })
}
