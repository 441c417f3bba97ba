//! Finds the periods that look small only because the data, or a filter, stops inside them.

use std::collections::HashSet;
use std::ops::Bound;

use chalkline_spec::{Calendar, Clause, Column, DataType, Dimension, Grain, Profile, Query, Test, Value};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};
use polars::prelude::{self as pl, PolarsResult};

use crate::{profile, values};

/// When the rows of a dataset fall.
pub struct Dates {
    first: NaiveDate,
    last: NaiveDate,
    distinct: u64,
    cadence: Option<Grain>,
    pub data_type: DataType,
}

impl Dates {
    pub fn of(column: &Column) -> Option<Self> {
        Self::profiled(&column.profile, column.data_type)
    }

    pub fn among(dates: &pl::Column) -> PolarsResult<Option<Self>> {
        Ok(Self::profiled(&profile::profile(&dates.unique()?)?, values::data_type(dates)))
    }

    pub fn profiled(profile: &Profile, data_type: DataType) -> Option<Self> {
        let (first, last) = (profile.min.as_date()?, profile.max.as_date()?);
        Some(Self { first, last, distinct: profile.distinct, cadence: profile.cadence, data_type })
    }

    /// The date of the row that stands for `day`, where each row stands for a month or a week.
    pub fn stamp(&self, day: NaiveDate, grain: Grain, calendar: Calendar) -> NaiveDate {
        match self.cadence {
            Some(cadence) if cadence >= Grain::Month && grain >= Grain::Month => {
                if self.first.day() == 1 {
                    Grain::Month.start(day)
                } else {
                    Grain::Month.end(day)
                }
            }
            Some(Grain::Week) if grain == Grain::Week => {
                let mut week = calendar.start(grain, day).iter_days();
                week.find(|date| date.weekday() == self.first.weekday()).unwrap_or(day)
            }
            Some(_) | None => day,
        }
    }

    /// The first and last days that the data speaks for. A period that lacks only a usual gap is covered whole.
    pub fn covered(&self, grain: Grain, calendar: Calendar) -> (NaiveDate, NaiveDate) {
        if let Some(cadence) = self.cadence.filter(|cadence| *cadence >= Grain::Month) {
            return (calendar.start(cadence, self.first), calendar.end(cadence, self.last));
        }
        let (start, end) = (calendar.start(grain, self.first), calendar.end(grain, self.last));
        let lacks = |edge: NaiveDate, from: NaiveDate, days: i64| {
            // Many times in a day hide that the days themselves have gaps, as a working week does.
            let is_weekend = self.data_type == DataType::DateTime
                && from.iter_days().take(days as usize).all(|day| day.weekday().number_from_monday() > 5);
            let length = (calendar.end(grain, edge) - calendar.start(grain, edge)).num_days() + 1;
            days as f64 > self.usual_gap(length as f64) && !is_weekend
        };
        let starts_late = lacks(self.first, start, (self.first - start).num_days());
        let stops_early = self.last.succ_opt().is_some_and(|next| lacks(self.last, next, (end - self.last).num_days()));
        (if starts_late { self.first } else { start }, if stops_early { self.last } else { end })
    }

    /// Data with every day may lack none. Sparser data may lack three gaps, within half the period.
    fn usual_gap(&self, period_days: f64) -> f64 {
        if self.cadence == Some(Grain::Week) {
            return 6.0;
        }
        let gap = ((self.last - self.first).num_days() as f64 / self.distinct.saturating_sub(1).max(1) as f64).max(1.0);
        (10.0 * (gap - 1.0)).min(3.0 * gap).min(gap.max(period_days / 2.0)).ceil()
    }
}

/// In the order of `rows`. `datasets` holds the dates of each dataset that the query is worked out on.
pub fn periods<'a>(query: &Query, datasets: impl Iterator<Item = &'a Dates>, rows: &[Vec<Value>]) -> Vec<Value> {
    let Some(&Dimension::Period { ref column, grain, calendar }) = query.dimensions.first() else { return Vec::new() };
    // A row that stands for a whole period or more is either in or out.
    let finer = datasets.filter(|dates| dates.cadence.is_none_or(|cadence| cadence < grain));
    let spans: Vec<_> = finer.map(|dates| dates.covered(grain, calendar)).collect();
    let triangle = Query { limit: None, ..query.clone() }.cohorts().filter(|cohorts| cohorts.is_triangle);
    let column = triangle.as_ref().map_or(column, |cohorts| &cohorts.date);
    let filters = || query.clauses().filter(|clause| clause.field.column() == column && !spans.is_empty());
    let mut seen = HashSet::new();
    // A triangle's cell is of the period in which its cohort came back.
    let period = |row: &Vec<Value>| {
        let since = row.get(1).and_then(Value::as_f64).filter(|_| triangle.is_some()).unwrap_or_default();
        (0..since as u32).try_fold(row.first()?.as_date()?, |start, _| calendar.next(grain, start))
    };
    let starts = rows.iter().filter_map(period).filter(|start| seen.insert(*start));
    let is_partial = |&start: &NaiveDate| {
        let end = calendar.end(grain, start);
        filters().any(|clause| cuts(clause, start, end))
            || spans.iter().any(|&(first, last)| (start < first && first <= end) || (start <= last && last < end))
    };
    starts.filter(is_partial).map(Value::Date).collect()
}

fn cuts(Clause { field, test }: &Clause, start: NaiveDate, end: NaiveDate) -> bool {
    let (grain, calendar) = match *field {
        Dimension::Column { .. } => (Grain::Day, Calendar::default()),
        Dimension::Period { grain, calendar, .. } => (grain, calendar),
        Dimension::Part { .. } | Dimension::Bins { .. } => return false,
    };
    match test {
        Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_) => false,
        Test::Range { from, to } => {
            whole_days_passed(from, to, grain, calendar).is_some_and(|(first, last)| start < first || end > last)
        }
        Test::OneOf(keys) | Test::NoneOf(keys) => {
            let listed: HashSet<NaiveDate> = keys.iter().filter_map(Value::as_date).collect();
            let is_listed = |day| listed.contains(&calendar.start(grain, day));
            start.iter_days().take_while(|day| *day <= end).any(|day| is_listed(day) != is_listed(start))
        }
    }
}

/// The first and last days that pass a range in full.
fn whole_days_passed(
    from: &Bound<Value>,
    to: &Bound<Value>,
    grain: Grain,
    calendar: Calendar,
) -> Option<(NaiveDate, NaiveDate)> {
    let opens_period = |value: &Value| {
        !matches!(value, Value::DateTime(moment) if moment.time() != NaiveTime::MIN)
            && value.as_date().is_some_and(|date| calendar.start(grain, date) == date)
    };
    let first = match from {
        Bound::Unbounded => NaiveDate::MIN,
        Bound::Included(value) if opens_period(value) => value.as_date()?,
        Bound::Included(value) | Bound::Excluded(value) => calendar.next(grain, value.as_date()?)?,
    };
    let last = match to {
        Bound::Unbounded => NaiveDate::MAX,
        Bound::Included(Value::DateTime(moment)) | Bound::Excluded(Value::DateTime(moment)) => {
            moment.checked_add_signed(TimeDelta::seconds(1))?.date().pred_opt()?
        }
        Bound::Excluded(value) if opens_period(value) => value.as_date()?.pred_opt()?,
        Bound::Included(value) | Bound::Excluded(value) => calendar.end(grain, value.as_date()?),
    };
    Some((first, last))
}
