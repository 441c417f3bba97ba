//! The axis along the foot of a chart: where each group stands, and which labels have room.

use std::ops::Range;

use chalkline_spec::{Calendar, DatePart, Dimension, Grain, NumberFormat, Value};

use crate::calendar;
use crate::chart::{Chart, Spacing};
use crate::names::{NAME_GAP, across, all_across};
use crate::scale::{Step, Tick, is_span};
use crate::shape::{Bounds, Label};
use crate::text::{LABEL, LINE};

/// Numbers in this range are written as years are, with no separator.
pub(crate) const YEARS: Range<f64> = 1_000.0..2_500.0;

pub(crate) struct KeyAxis {
    /// Of each group's middle.
    pub positions: Vec<f64>,
    pub range: Range<f64>,
    /// The room that one group has, in the units of `range`.
    pub band: f64,
    has_bands: bool,
}

impl KeyAxis {
    /// Bars need `has_bands`: half a band to spare at each end.
    pub fn new(chart: &Chart, has_bands: bool) -> Self {
        let is_continuous = chart.spacing == Spacing::Continuous;
        let bin = if is_continuous { bin_width(chart) } else { None };
        let position = |(index, key): (usize, &Value)| match (calendar::moment(key), key.as_f64()) {
            (Some(moment), _) if is_continuous => calendar::position(moment, grain(chart)),
            (_, Some(number)) if is_continuous => number + bin.unwrap_or_default() / 2.0,
            _ => index as f64,
        };
        let positions: Vec<f64> = chart.groups.iter().map(|group| group.key).enumerate().map(position).collect();
        let first = positions.iter().copied().fold(f64::INFINITY, f64::min);
        let last = positions.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let band = bin.unwrap_or(1.0);
        let spare = if has_bands || !is_continuous { band / 2.0 } else { 0.0 };
        let spare = if is_span(first - spare, last + spare) { spare } else { first.abs().max(1.0) };
        Self { positions, range: first - spare..last + spare, band, has_bands }
    }

    /// Labels whose first line is at height zero, and how many groups they leave without a name that they need.
    pub fn labels(&self, chart: &Chart, plot: Bounds, scene_width: f32) -> (Vec<Label>, usize) {
        let x = |position: f64| {
            plot.left + plot.width() * ((position - self.range.start) / (self.range.end - self.range.start)) as f32
        };
        if chart.spacing != Spacing::Continuous {
            return names(chart, plot);
        }
        let place = |ticks: Vec<Tick>| -> Vec<Label> {
            let lines = ticks.iter().flat_map(|(at, text)| text.lines().enumerate().map(move |line| (x(*at), line)));
            lines.map(|(x, (row, text))| Label::centred(text, (x, row as f32 * LINE), scene_width)).collect()
        };
        let gap = if self.has_bands && bin_width(chart).is_none() { 8.0 } else { 16.0 };
        let fits = |labels: &Vec<Label>| {
            let row = |y: f32| labels.iter().filter(|label| label.at.1 == y).map(Label::bounds).collect::<Vec<_>>();
            let is_clear = |row: &Vec<Bounds>| row.windows(2).all(|pair| pair[0].right + gap <= pair[1].left);
            let rows = [0.0, LINE].map(row);
            rows[0].len() > 1 && rows.iter().all(is_clear)
        };
        let end = |index: usize| (self.positions[index], LABEL.shorten(&chart.groups[index].name, plot.width()));
        let choices = self.tick_choices(chart).into_iter().chain([vec![end(0), end(chart.groups.len() - 1)]]);
        (choices.map(place).find(fits).unwrap_or_else(|| place(vec![end(0)])), 0)
    }

    /// Fullest first.
    fn tick_choices(&self, chart: &Chart) -> Vec<Vec<Tick>> {
        let keys = || chart.groups.iter().map(|group| group.key);
        let moments = || keys().filter_map(calendar::moment);
        if let Some((first, last)) = moments().min().zip(moments().max()) {
            let are_days = moments().all(|moment| moment.time() == chrono::NaiveTime::MIN);
            let are_months = are_days && keys().filter_map(Value::as_date).all(|date| Grain::Month.start(date) == date);
            let own =
                if let Dimension::Period { calendar, .. } = chart.dimension { *calendar } else { Calendar::default() };
            let mut choices = calendar::tick_choices(first, last, grain(chart).or(are_days.then_some(Grain::Day)), own);
            // Monthly readings are not labelled by the week.
            choices.retain(|ticks| !are_months || grain(chart).is_some() || ticks.len() <= chart.groups.len());
            return choices;
        }
        if let Dimension::Part { part: part @ DatePart::Hour, .. } = chart.dimension {
            let tick = |hour: i64| Some((hour as f64, part.name(hour)?.to_owned()));
            let is_inside = |(at, _): &Tick| (self.range.start..=self.range.end).contains(at);
            let every = |hours: usize| (0..24).step_by(hours).filter_map(tick).filter(is_inside).collect();
            return [1, 2, 3, 4, 6, 12].map(every).to_vec();
        }
        let bin = bin_width(chart);
        if bin.is_none() && chart.groups.len() == 1 {
            return Vec::new();
        }
        let are_whole = bin.is_none() && keys().filter_map(Value::as_f64).all(|number| number.fract() == 0.0);
        let are_years = YEARS.contains(&self.range.start) && YEARS.contains(&self.range.end);
        let steps = Step::ladder(self.range.end - self.range.start, 24.0).filter(|step| step.is_whole() || !are_whole);
        let is_on_edges = |step: &Step| {
            bin.map(|width| step.size() / width).is_some_and(|bins| bins > 0.5 && (bins - bins.round()).abs() < 1e-6)
        };
        let ticks = |step: Step| {
            let ticks = step.within(&self.range, &NumberFormat::Plain).into_iter();
            ticks.map(|(at, text)| (at, if are_years { text.replace(',', "") } else { text })).collect()
        };
        steps.clone().filter(is_on_edges).chain(steps).map(ticks).collect()
    }
}

fn grain(chart: &Chart) -> Option<Grain> {
    if let Dimension::Period { grain, .. } = chart.dimension { Some(*grain) } else { None }
}

fn bin_width(chart: &Chart) -> Option<f64> {
    if let Dimension::Bins { width, .. } = chart.dimension { Some(*width) } else { None }
}

/// Names every group if it can, and otherwise every second, third and so on.
fn names(chart: &Chart, plot: Bounds) -> (Vec<Label>, usize) {
    let count = chart.groups.len();
    let band = plot.width() / count as f32;
    let is_abbreviated = matches!(chart.dimension, Dimension::Part { part, .. } if *part != DatePart::Hour)
        && LABEL.widest(chart.groups.iter().map(|group| &group.name)) > band - NAME_GAP;
    let names = chart.groups.iter().map(|group| {
        group.name.get(..3).filter(|_| is_abbreviated && group.key.as_f64().is_some()).unwrap_or(&group.name)
    });
    let names: Vec<&str> = names.collect();
    let names = match chart.spacing {
        Spacing::Unordered => all_across(&names, plot, plot.height() * 0.4),
        Spacing::Ordered | Spacing::Continuous => across(&names, plot),
    };
    (names.labels, if chart.spacing == Spacing::Unordered { count - names.named } else { 0 })
}
