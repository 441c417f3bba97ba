//! Chooses periods and bins that suit a column's span.

use std::ops::Bound;

use chalkline_spec::{Clause, Column, DataType, Dimension, Grain, Test, Value};

use super::columns;

pub const USUAL_BINS: f64 = 14.0;

/// The finest grain that gives a readable line over the days that the filters leave.
pub fn over_time(column: &Column, filters: &[Clause]) -> Dimension {
    let Some([mut first, mut last]) = columns::days(column) else { return Dimension::of(&column.name) };
    for clause in filters.iter().filter(|clause| clause.field.column() == column.name) {
        let day = |bound: &Bound<_>| match bound {
            Bound::Included(key) | Bound::Excluded(key) => Value::as_date(key),
            Bound::Unbounded => None,
        };
        let (from, to) = match (&clause.test, &clause.field) {
            (Test::Range { from, to }, _) => (day(from), day(to)),
            (Test::OneOf(keys), Dimension::Period { grain, .. }) => {
                let starts = || keys.iter().filter_map(|key| key.as_date());
                (starts().min(), starts().max().map(|start| grain.end(start)))
            }
            (Test::OneOf(_) | Test::NoneOf(_) | Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_), _) => {
                (None, None)
            }
        };
        (first, last) = (from.map_or(first, |from| from.max(first)), to.map_or(last, |to| to.min(last)));
    }
    let grain = match (last - first).num_days() {
        ..=62 => Grain::Day,
        63..=200 => Grain::Week,
        201..=1900 => Grain::Month,
        1901..=4400 => Grain::Quarter,
        _ => Grain::Year,
    };
    Dimension::period(&column.name, grain.max(column.profile.cadence.unwrap_or(Grain::Day)))
}

/// About `count` bins, of a round width.
pub fn bins(column: &Column, count: f64) -> Dimension {
    let span = column.profile.max.as_f64().zip(column.profile.min.as_f64()).map_or(0.0, |(max, min)| max - min);
    let rough = if span > 0.0 && span.is_finite() { span / count } else { 1.0 };
    let exponent = rough.log10().floor();
    let round = [1, 2, 5, 10].into_iter().filter_map(|step| format!("{step}e{exponent}").parse::<f64>().ok());
    let width = round.min_by(|a, b| (a / rough).ln().abs().total_cmp(&(b / rough).ln().abs())).unwrap_or(1.0);
    let is_whole = column.data_type == DataType::Integer;
    Dimension::Bins { column: column.name.clone(), width: if is_whole { width.max(1.0) } else { width } }
}
