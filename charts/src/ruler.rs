//! An axis of a scatter plot, which may hold numbers, dates or names.

use std::collections::BTreeSet;
use std::ops::Range;

use chalkline_spec::{Calendar, Grain, NumberFormat, Value};

use crate::calendar;
use crate::chart::drawable;
use crate::key_axis::YEARS;
use crate::scale::{Step, Tick, is_span};

/// The part of its span that is left free at each end, so that no point sits on the frame.
const MARGIN: f64 = 0.04;

pub(crate) struct Ruler<'a> {
    pub range: Range<f64>,
    /// Ways to label it, fullest first.
    pub tick_choices: Vec<Vec<Tick>>,
    /// In order, where the values are neither all numbers nor all dates.
    pub names: Vec<&'a Value>,
}

impl<'a> Ruler<'a> {
    /// `name` writes a value that is placed by its name. With `is_named`, all are.
    pub fn new(values: &[&'a Value], format: &NumberFormat, is_named: bool, name: impl Fn(&Value) -> String) -> Self {
        let numbers: Option<Vec<f64>> = values.iter().map(|value| drawable(value)).collect();
        let moments: Option<Vec<_>> = values.iter().map(|value| calendar::moment(value)).collect();
        if let Some(numbers) = numbers.filter(|_| !is_named) {
            return Self::of_numbers(&numbers, format);
        }
        if let Some((moments, first, last)) =
            moments.as_ref().and_then(|all| Some((all, *all.iter().min()?, *all.iter().max()?)))
        {
            let are_days = moments.iter().all(|moment| moment.time() == chrono::NaiveTime::MIN);
            let [start, end] = [first, last].map(|moment| calendar::position(moment, None));
            let mut tick_choices =
                calendar::tick_choices(first, last, are_days.then_some(Grain::Day), Calendar::default());
            tick_choices.retain(|ticks| ticks.len() > 1);
            tick_choices.extend(values.iter().min().map(|value| vec![(start, value.to_string())]));
            let spare = if end > start { (end - start) * MARGIN } else { 1.0 };
            return Self { range: start - spare..end + spare, tick_choices, names: Vec::new() };
        }
        let names: Vec<&Value> = values.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let ticks = names.iter().enumerate().map(|(index, value)| (index as f64, name(value))).collect();
        Self { range: -0.5..names.len() as f64 - 0.5, tick_choices: vec![ticks], names }
    }

    fn of_numbers(numbers: &[f64], format: &NumberFormat) -> Self {
        let low = numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let high = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let is_whole = *format != NumberFormat::Percent && numbers.iter().all(|number| number.fract() == 0.0);
        let are_years = is_whole && *format == NumberFormat::Plain && low >= 1_800.0 && YEARS.contains(&high);
        let spare = match () {
            () if is_span(low, high) => (high - low) * MARGIN,
            () if is_span(0.0, high.abs()) && !are_years => high.abs() / 2.0,
            () => 1.0,
        };
        // Values that come near zero are shown from it.
        let start = if low > 0.0 && low < high * 0.2 { 0.0 } else { low - spare };
        let range = start.min(low - spare / 4.0)..high + spare;
        let steps = Step::ladder(range.end - range.start, 12.0).filter(|step| step.is_whole() || !is_whole);
        let ticks = |step: Step| {
            let ticks = step.within(&range, format).into_iter();
            ticks.map(|(at, text)| (at, if are_years { text.replace(',', "") } else { text })).collect::<Vec<_>>()
        };
        let tick_choices = steps.map(ticks).filter(|ticks| !ticks.is_empty()).collect();
        Self { range, tick_choices, names: Vec::new() }
    }

    pub fn place(&self, value: &Value) -> f64 {
        let named = self.names.binary_search(&value).ok().map(|index| index as f64);
        let dated = || calendar::moment(value).map(|moment| calendar::position(moment, None));
        named.or_else(|| drawable(value)).or_else(dated).unwrap_or_default()
    }
}
