//! Round ticks for an axis of numbers.

use std::ops::Range;

use chalkline_spec::NumberFormat;

use crate::digits::{dressed, grouped};

const UNITS: [(i32, &str); 4] = [(12, "T"), (9, "B"), (6, "M"), (3, "K")];
/// How far, in steps, values may reach past the last tick.
const OVERSHOOT: f64 = 0.3;

/// A labelled place on an axis, in data coordinates.
pub(crate) type Tick = (f64, String);

/// The distance between ticks. It is kept as digits and a power of ten, so that a label is exactly its tick.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    digits: i64,
    exponent: i32,
}

impl Step {
    /// The round steps that cut a span into at most `most` parts, finest first.
    pub fn ladder(span: f64, most: f64) -> impl Iterator<Item = Self> + Clone {
        let least = span / most;
        let first = least.log10().floor().clamp(-305.0, 305.0) as i32;
        let rungs = |exponent| {
            [(1, exponent), (2, exponent), (25, exponent - 1), (5, exponent)]
                .map(|(digits, exponent)| Self { digits, exponent })
        };
        (first..first + 4).flat_map(rungs).filter(move |step| step.size() >= least * 0.999_999)
    }

    pub fn size(self) -> f64 {
        self.times(1, 0)
    }

    pub fn is_whole(self) -> bool {
        self.exponent >= 0
    }

    /// `count` steps, with the decimal point moved `shift` places to the right.
    fn times(self, count: i64, shift: i32) -> f64 {
        format!("{}e{}", count.saturating_mul(self.digits), self.exponent + shift).parse().unwrap_or_default()
    }

    /// The counts of the last tick at or below `low`, and of the first at or above `high`.
    fn around(self, low: f64, high: f64) -> [i64; 2] {
        [(low / self.size() + 1e-9).floor() as i64, (high / self.size() - 1e-9).ceil() as i64]
    }

    /// The ticks that lie in a range.
    pub fn within(self, range: &Range<f64>, format: &NumberFormat) -> Vec<Tick> {
        let [last, first] = self.around(range.end + self.size() * 1e-6, range.start - self.size() * 1e-6);
        self.ticks([first, last], format)
    }

    fn ticks(self, [first, last]: [i64; 2], format: &NumberFormat) -> Vec<Tick> {
        let is_percent = *format == NumberFormat::Percent;
        let percent = if is_percent { 2 } else { 0 };
        let largest = self.times(first.saturating_abs().max(last.saturating_abs()), percent);
        // One unit serves the whole axis, and only where it leaves at most two decimals.
        let suits = |(power, _): &(i32, &str)| {
            !is_percent && largest >= 10_f64.powi(*power).max(1e4) && self.exponent >= power - 2
        };
        let (power, unit) = UNITS.into_iter().find(suits).unwrap_or((0, ""));
        let label = |count: i64| {
            let size = self.times(count, percent - power).abs();
            let digits = if count == 0 {
                "0".to_owned()
            } else if (1e-5..1e15).contains(&largest) {
                grouped(&size.to_string()) + unit
            } else {
                format!("{:e}", self.times(count, percent).abs())
            };
            dressed(&digits, count < 0, format)
        };
        (first..=last).map(|count| (self.times(count, 0), label(count))).collect()
    }
}

/// Whether two numbers are far enough apart to be the ends of an axis.
pub(crate) fn is_span(low: f64, high: f64) -> bool {
    high - low > (low.abs().max(high.abs()) * 1e-11).max(1e-290)
}

/// An axis of values.
pub(crate) struct Scale {
    pub range: Range<f64>,
    pub ticks: Vec<Tick>,
}

impl Scale {
    /// From first place to `last`.
    pub fn of_ranks(last: f64, parts: f32) -> Self {
        let Self { range, ticks } = Self::covering(0.0..last.max(2.0), parts, true, &NumberFormat::Plain);
        let (end, nearest) = (range.end, 1.0 + range.end / f64::from(parts.clamp(2.0, 8.0)) / 2.0);
        let later = ticks.into_iter().filter(|(place, _)| *place > nearest);
        let ticks = [(1.0, "1".to_owned())].into_iter().chain(later).map(|(place, text)| (place, format!("#{text}")));
        Self { range: 1.0..end, ticks: ticks.collect() }
    }

    /// Covers `values` in about `parts` steps or fewer. Whole values get whole ticks.
    pub fn covering(values: Range<f64>, parts: f32, is_whole: bool, format: &NumberFormat) -> Self {
        let (low, high) = match (values.start.min(0.0), values.end.max(0.0)) {
            _ if is_span(values.start, values.end) => (values.start, values.end),
            (low, high) if is_span(low, high) => (low, high),
            _ => (0.0, 1.0),
        };
        // Values on both sides of zero need two parts.
        let parts = parts.clamp(2.0, 8.0) as i64;
        let is_whole = is_whole && *format != NumberFormat::Percent;
        let step = Step::ladder(high - low, parts as f64).find(|step| {
            let [first, last] = step.around(low, high);
            last - first <= parts && (step.is_whole() || !is_whole)
        });
        let step = step.unwrap_or(Step { digits: 1, exponent: (high - low).log10().ceil() as i32 });
        let [mut first, mut last] = step.around(low, high);
        let mut range = step.times(first, 0)..step.times(last, 0);
        // Values that only just pass a tick are not given a whole step of empty room.
        let slack = step.size() * (1.0 - OVERSHOOT);
        if high > 0.0 && range.end - high > slack && last - first > 2 {
            (last, range.end) = (last - 1, high);
        }
        if low < 0.0 && low - range.start > slack && last - first > 1 {
            (first, range.start) = (first + 1, low);
        }
        Self { range, ticks: step.ticks([first, last], format) }
    }
}
