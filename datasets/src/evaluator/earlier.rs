//! Finds, day by day, the rows that each period is compared with.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Calendar, Condition, DataType, DatePart, Dimension, Grain, Lag, Value};
use chrono::{Datelike, NaiveDate, TimeDelta};

use super::side::{Side, Sides};
use super::tally::{Groups, Tally};
use super::{Folded, stretch};
use crate::QueryError;
use crate::partial::Dates;

/// A side's filters, parted into those that pick the days to show and those that narrow any day's rows.
pub struct Days<'a> {
    pub on_rows: Vec<Condition>,
    pub is_shown: Box<dyn Fn(&NaiveDate) -> bool + 'a>,
    /// This and `last` are the days that the data covers.
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl<'a> Days<'a> {
    pub fn of(side: &'a Side, dates: &'a Dates, (column, grain, calendar): (&str, Grain, Calendar)) -> Self {
        let picks_days = |condition: &Condition| match condition.clause().map(|clause| &clause.field) {
            Some(Dimension::Part { part: DatePart::Hour, .. }) => false,
            Some(Dimension::Part { part: DatePart::Weekday, .. }) if grain != Grain::Day => false,
            _ => condition.is_on(column),
        };
        let (on_days, on_rows): (Vec<Condition>, Vec<Condition>) =
            side.asked.filters.iter().cloned().partition(picks_days);
        let has_times = side.dataset.column(column).is_some_and(|found| found.data_type == DataType::DateTime);
        let (first, last) = dates.covered(grain, calendar);
        let is_shown = move |day: &NaiveDate| {
            let stamp = dates.stamp(*day, grain, calendar);
            let cell = if has_times { Value::DateTime(stamp.into()) } else { Value::Date(stamp) };
            let mut clauses = on_days.iter().filter_map(Condition::clause);
            (first..=last).contains(day) && clauses.all(|clause| stretch::passes(clause, &cell))
        };
        Self { on_rows, is_shown: Box::new(is_shown), first, last }
    }
}

#[derive(Default)]
pub struct Compared {
    /// The periods whose earlier days the data covers.
    periods: BTreeSet<NaiveDate>,
    /// By the keys of the later group.
    groups: Groups,
    /// Whether another column of time narrows the rows, so that finding none proves nothing.
    may_hide_rows: bool,
}

impl Compared {
    /// For the side at a position.
    pub fn new(
        (sides, at): (&Sides, usize),
        periods: &BTreeSet<NaiveDate>,
        lag: Lag,
        folded: &Folded,
    ) -> Result<Self, QueryError> {
        let (side, mut compared) = (&sides.all[at], Self::default());
        let first_key = side.asked.dimensions.first();
        let (Some(dates), Some(&Dimension::Period { ref column, grain, calendar })) = (&side.dates, first_key) else {
            return Ok(compared);
        };
        let Days { on_rows, is_shown, first, last } = Days::of(side, dates, (column, grain, calendar));

        let mut later_period = BTreeMap::new();
        for &start in periods {
            let days = start.iter_days().take_while(|day| calendar.start(grain, *day) == start);
            let shown: BTreeSet<NaiveDate> = days.filter(&is_shown).collect();
            let earlier: Vec<NaiveDate> = shown.iter().flat_map(|day| twins(*day, &shown, grain, lag)).collect();
            if !earlier.is_empty() && earlier.iter().all(|day| (first..=last).contains(day)) {
                compared.periods.insert(start);
                later_period.extend(earlier.into_iter().map(|day| (day, start)));
            }
        }
        sides.gather(at, &on_rows, &mut compared.groups, |stretch, row, keys| {
            let start = stretch.cell(column, row).as_date().and_then(|day| later_period.get(&day));
            super::fold(folded, keys);
            start.map(|start| keys[0] = Value::Date(*start)).is_some()
        })?;
        compared.may_hide_rows = side.may_hide_rows();
        Ok(compared)
    }

    /// The later groups that have earlier rows.
    pub fn groups(&self) -> impl Iterator<Item = &Vec<Value>> {
        self.groups.keys()
    }

    /// Nothing where it cannot be known which rows the earlier group had.
    pub fn tallies(&self, keys: &[Value]) -> Option<&[Tally]> {
        keys[0].as_date().filter(|start| self.periods.contains(start))?;
        self.groups.get(keys).map(Vec::as_slice).or((!self.may_hide_rows).then_some(&[]))
    }
}

/// The earlier days that stand for `day`: usually one, none for a date that the earlier month lacks, and the rest of
/// a longer month for the last day of a month that is shown whole or that the shown days run on from.
fn twins(day: NaiveDate, shown: &BTreeSet<NaiveDate>, grain: Grain, lag: Lag) -> Vec<NaiveDate> {
    let (days_back, months_back) = match (lag, grain) {
        (Lag::PreviousPeriod, Grain::Day) => (1, 0),
        (Lag::PreviousPeriod, Grain::Week) => (7, 0),
        (Lag::PreviousPeriod, Grain::Month) => (0, 1),
        (Lag::PreviousPeriod, Grain::Quarter) => (0, 3),
        (Lag::PreviousYear, Grain::Week) => (52 * 7, 0),
        (Lag::PreviousPeriod, Grain::Year)
        | (Lag::PreviousYear, Grain::Day | Grain::Month | Grain::Quarter | Grain::Year) => (0, 12),
    };
    if days_back > 0 {
        return day.checked_sub_signed(TimeDelta::days(days_back)).into_iter().collect();
    }
    let month = day.year() * 12 + day.month0() as i32 - months_back;
    let is_whole = || (1..=day.day()).filter_map(|date| day.with_day(date)).all(|date| shown.contains(&date));
    let closes_month = day.succ_opt().is_some_and(|next| next.day() == 1 && (shown.contains(&next) || is_whole()));
    let dates = day.day()..=if closes_month { 31 } else { day.day() };
    dates
        .filter_map(|date| NaiveDate::from_ymd_opt(month.div_euclid(12), month.rem_euclid(12) as u32 + 1, date))
        .collect()
}
