//! The sentences about how a figure went over time.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{Dimension, ENOUGH_ROWS, Measure, NumberFormat, Value};

use super::{Summary, counts_things, moved, noun, plain, strong};
use crate::digits;
use crate::headline::rounded;

/// On each side of a shift.
const LEAST_PERIODS: usize = 3;
/// In standard errors. It is more than for one test, since every place is tried, and more again for few periods.
const LEAST_DISTANCE: f64 = 3.5;
const LEAST_SHIFT: f64 = 0.1;
/// A series that stays this near its average is steady.
const STEADY: f64 = 0.15;

type Periods<'a> = Vec<(&'a Value, f64)>;

fn mean(periods: &[(&Value, f64)]) -> f64 {
    periods.iter().map(|(_, value)| value).sum::<f64>() / periods.len() as f64
}

fn label(dimension: &Dimension, key: &Value) -> String {
    dimension.label(key).replace("Week of", "the week of")
}

/// The first period of a new level, where the periods before and after differ by far more than among themselves.
fn turning_point(periods: &[(&Value, f64)]) -> Option<usize> {
    let distance = |at: usize| {
        let sides = [&periods[..at], &periods[at..]];
        let squares = |side: &[(&Value, f64)]| side.iter().map(|it| (it.1 - mean(side)).powi(2)).sum::<f64>();
        let variance = (squares(sides[0]) + squares(sides[1])) / (periods.len() - 2) as f64;
        let step = (mean(sides[1]) - mean(sides[0])).abs();
        let error = (variance * (1.0 / at as f64 + 1.0 / sides[1].len() as f64)).sqrt();
        (step > LEAST_SHIFT * mean(sides[0]).abs()).then_some((at, step / error))
    };
    let places = LEAST_PERIODS..=periods.len().checked_sub(LEAST_PERIODS)?;
    let (at, distance) = places.filter_map(distance).max_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance >= LEAST_DISTANCE + 9.0 / (periods.len() - 2) as f64).then_some(at)
}

impl<'a> Summary<'a> {
    fn whole_periods(&self, name: &str, by: usize) -> Option<(&'a Measure, &'a Dimension, Periods<'a>)> {
        let (place, measure) = self.measure(name)?;
        let mut periods = Self::groups(self.table, by, place)?;
        periods.retain(|(key, _)| !self.table.also[by].partial.contains(key));
        Some((measure, self.grouping(by)?, periods))
    }

    pub(super) fn shift(&self, name: &str, by: usize) -> Option<String> {
        let (measure, dimension, periods) = self.whole_periods(name, by)?;
        let (before, after) = periods.split_at(turning_point(&periods)?);
        let (what, has_risen) = (capitalised(&noun(measure)), mean(after) > mean(before));
        // One that came at the same point of the period before is a season.
        let earlier = self.table.compared.as_ref().and_then(|it| Self::groups(&it.earlier, by, self.measure(name)?.0));
        if let Some((early, late)) = earlier.as_ref().and_then(|it| it.split_at_checked(before.len()))
            && (mean(late) - mean(early)) / (mean(after) - mean(before)) > 0.5
        {
            return None;
        }
        let way = if has_risen { "rose" } else { "fell" };
        if measure.calculation.is_additive() {
            let written = |mean: f64| strong(&rounded(measure, if mean.abs() < 100.0 { mean } else { mean.round() }));
            let ([from, to], since) = ([before, after].map(mean).map(written), label(dimension, after[0].0));
            return Some(format!(
                "{what} {way} from an average of {from} a {} to {to} from {since} on.",
                dimension.noun()
            ));
        }
        // An average of the periods' own rates would be no rate of anything.
        let (first, last) = (periods[0], periods[periods.len() - 1]);
        let [from, to] =
            [first, last].map(|it| format!("{} in {}", strong(&rounded(measure, it.1)), label(dimension, it.0)));
        let is_suspect = measure.format == NumberFormat::Percent && first.1 < 0.7 && (0.97..=1.0).contains(&last.1);
        let sentence = match is_suspect {
            true => format!(
                "The later rows may be incomplete, which would inflate the overall {}: it goes from {from} to {to}.",
                noun(measure)
            ),
            false => format!("{what} {way} over the period, from {from} to {to}."),
        };
        ((last.1 > first.1) == has_risen).then_some(sentence)
    }

    pub(super) fn coverage(&self, name: &str, by: usize) -> Option<String> {
        let ((place, _), dimension) = (self.measure(name)?, self.grouping(by)?);
        let rows = &self.table.also.get(by).filter(|groups| !groups.is_cut_short())?.rows;
        let has_figure = |row: &&Vec<Value>| row.get(2 + place).and_then(digits::number).is_some_and(|it| it != 0.0);
        let filled = || rows.iter().filter(has_figure).filter(|row| !row[0].is_null() && !row[1].is_null());
        let mut periods: Vec<&Value> = filled().map(|row| &row[0]).collect();
        periods.sort();
        periods.dedup();
        let gaps = filled().flat_map(|row| {
            let own = || filled().filter(|other| other[1] == row[1]).map(|other| &other[0]);
            let ends = [(own().max(), "after"), (own().min(), "before")].into_iter();
            let outside = |end: &Value, side| {
                periods.iter().filter(|it| if side == "after" { **it > end } else { **it < end }).count()
            };
            ends.filter_map(|(end, side)| Some((outside(end?, side), &row[1], side, end?))).collect::<Vec<_>>()
        });
        let (_, member, side, end) = gaps.max_by_key(|gap| gap.0).filter(|gap| gap.0 >= LEAST_PERIODS)?;
        let (member, end) = (strong(&member.to_string()), plain(&label(dimension, end)));
        Some(format!("{member} has no rows {side} {end}, so earlier and later totals are not like for like."))
    }

    pub(super) fn latest(&self, name: &str, by: usize, rows: Option<&str>) -> Option<String> {
        let (measure, dimension, periods) = self.whole_periods(name, by)?;
        let Dimension::Period { grain, calendar, .. } = dimension else { return None };
        let [.., (before, earlier), (last, value)] = periods[..] else { return None };
        let (peak, highest) = periods.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (period, what, usual) = (grain.noun(), noun(measure), mean(&periods));
        let is_steady = periods.iter().all(|it| (it.1 - usual).abs() < STEADY * usual);
        if is_steady
            && periods.len() > LEAST_PERIODS
            && measure.format != NumberFormat::Percent
            && turning_point(&periods).is_none()
        {
            let lowest = periods.iter().map(|it| it.1).fold(highest, f64::min);
            let [from, to] = [lowest, highest].map(|end| strong(&rounded(measure, end)));
            let range = if from == to { from } else { format!("between {from} and {to}") };
            return Some(format!("{} held steady, at {range} a {period}.", capitalised(&what)));
        }
        let amount = strong(&rounded(measure, value));
        let had = if counts_things(measure) { format!("{amount} {what}") } else { format!("{what} of {amount}") };
        let mut sentence = format!("The last whole {period}, {}, had {had}", label(dimension, last));
        let few = self.with_few_rows(by, rows.map(|rows| (rows, ENOUGH_ROWS)));
        let is_comparable = !few.contains(&before)
            && !few.contains(&last)
            && calendar.next(*grain, before.as_date()?) == last.as_date();
        // From a very low start, a percentage says more of the start than of the rise.
        let change = match earlier > 0.0 && value > 2.0 * earlier {
            true => Some(format!(", against {} the {period} before", rounded(measure, earlier))),
            false => moved(measure, value, earlier).map(|change| format!(", {change} on the {period} before")),
        };
        sentence.extend(change.filter(|_| is_comparable));
        Some(match () {
            () if periods.len() < 4 => sentence + ".",
            () if peak == last => sentence + ", and was the highest in the period.",
            () => format!(
                "{sentence}; the period’s highest was {}, in {}.",
                rounded(measure, highest),
                label(dimension, peak)
            ),
        })
    }
}
