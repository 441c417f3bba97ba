//! Finds the periods that look small only because the data, or a filter, stops inside them.

use std::collections::HashSet;
use std::ops::Bound;

use chalkline_spec::{Clause, Column, DataType, Dataset, Dimension, Grain, Query, Test, Value};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};

/// In the order of `rows`.
pub fn periods(dataset: &Dataset, query: &Query, rows: &[Vec<Value>]) -> Vec<Value> {
    let Some(Dimension::Period { column: name, grain, .. }) = query.dimensions.first() else { return Vec::new() };
    let Some(column) = dataset.column(name) else { return Vec::new() };
    // A row that stands for a whole period or more is either in or out.
    if column.profile.cadence.is_some_and(|cadence| cadence >= *grain) {
        return Vec::new();
    }
    let filters: Vec<_> =
        query.filters.iter().filter(|clause| clause.field.column() == name).filter_map(whole_days_passed).collect();
    let mut seen = HashSet::new();
    let starts = rows.iter().filter_map(|row| row.first()?.as_date()).filter(|start| seen.insert(*start));
    let is_partial = |start: &NaiveDate| {
        let end = grain.end(*start);
        filters.iter().any(|(first, last)| start < first || end > *last) || data_stops_within(column, *start, end)
    };
    starts.filter(is_partial).map(Value::Date).collect()
}

/// The first and last days that pass a range in full.
fn whole_days_passed(clause: &Clause) -> Option<(NaiveDate, NaiveDate)> {
    let Test::Range { from, to } = &clause.test else { return None };
    let grain = match clause.field {
        Dimension::Column { .. } => Grain::Day,
        Dimension::Period { grain, .. } => grain,
        Dimension::Part { .. } | Dimension::Bins { .. } => return None,
    };
    let opens_period = |value: &Value| {
        !matches!(value, Value::DateTime(moment) if moment.time() != NaiveTime::MIN)
            && value.as_date().is_some_and(|date| grain.start(date) == date)
    };
    let first = match from {
        Bound::Unbounded => NaiveDate::MIN,
        Bound::Included(value) if opens_period(value) => value.as_date()?,
        Bound::Included(value) | Bound::Excluded(value) => grain.next(value.as_date()?)?,
    };
    let last = match to {
        Bound::Unbounded => NaiveDate::MAX,
        Bound::Included(Value::DateTime(moment)) | Bound::Excluded(Value::DateTime(moment)) => {
            moment.checked_add_signed(TimeDelta::seconds(1))?.date().pred_opt()?
        }
        Bound::Excluded(value) if opens_period(value) => value.as_date()?.pred_opt()?,
        Bound::Included(value) | Bound::Excluded(value) => grain.end(value.as_date()?),
    };
    Some((first, last))
}

fn data_stops_within(column: &Column, start: NaiveDate, end: NaiveDate) -> bool {
    let profile = &column.profile;
    let (Some(first), Some(last)) = (profile.min.as_date(), profile.max.as_date()) else { return false };
    let tolerance = match profile.cadence {
        Some(cadence @ (Grain::Month | Grain::Quarter | Grain::Year)) => {
            return cadence.start(first) > start || cadence.end(last) < end;
        }
        Some(Grain::Week) => 6.0,
        Some(Grain::Day) | None => {
            let gap = ((last - first).num_days() as f64 / profile.distinct.saturating_sub(1).max(1) as f64).max(1.0);
            let length = (end - start).num_days() as f64 + 1.0;
            // Data with every day may lack none. Sparser data may lack three gaps, within half the period.
            (10.0 * (gap - 1.0)).min(3.0 * gap).min(gap.max(length / 2.0)).ceil()
        }
    };
    let lacks = |from: NaiveDate, days: i64| {
        // Many times in a day hide that the days themselves have gaps, as a working week does.
        let is_weekend = column.data_type == DataType::DateTime
            && from.iter_days().take(days.max(0) as usize).all(|day| day.weekday().number_from_monday() > 5);
        days as f64 > tolerance && !is_weekend
    };
    lacks(start, (first - start).num_days()) || last.succ_opt().is_some_and(|next| lacks(next, (end - last).num_days()))
}
