//! Summarises the days that each period is compared with.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chalkline_spec::{Calendar, DataType, DatePart, Grain, Lag, Test, Value};
use chrono::{Datelike, Days, Months, NaiveDate};
use polars::prelude::{IntoLazy, PolarsResult};

use super::lower;
use super::scan::{Condition, Grouping, Key, Scan, Step};
use super::summary::{self, Summariser};
use crate::partial::Dates;
use crate::{QueryError, values};

/// A first and a last day.
type Stretch = (NaiveDate, NaiveDate);

/// One scan's earlier summaries.
pub struct Earlier {
    /// For each period that can be compared, the start of its earlier one.
    starts: BTreeMap<NaiveDate, NaiveDate>,
    groups: HashMap<Vec<Value>, Vec<Value>>,
    /// The summaries of a group that has no earlier rows.
    absent: Vec<Value>,
}

impl Earlier {
    pub fn summaries(&self, keys: &[Value]) -> Vec<Value> {
        let Some(start) = keys[0].as_date().and_then(|start| self.starts.get(&start)) else {
            return vec![Value::Null; self.absent.len()];
        };
        let found = self.groups.get(&[&[Value::Date(*start)], &keys[1..]].concat());
        found.unwrap_or(&self.absent).clone()
    }

    /// The keys that each earlier group would have in the period that is compared with it.
    pub fn carried_forward(&self) -> impl Iterator<Item = Vec<Value>> {
        let mut later: HashMap<NaiveDate, Vec<NaiveDate>> = HashMap::new();
        self.starts.iter().for_each(|(start, before)| later.entry(*before).or_default().push(*start));
        self.groups.keys().flat_map(move |keys| {
            let starts = keys[0].as_date().and_then(|before| later.get(&before)).cloned().unwrap_or_default();
            starts.into_iter().map(|start| [&[Value::Date(start)], &keys[1..]].concat())
        })
    }
}

pub fn earlier(
    summariser: Summariser,
    (scan, dates): (&Scan, Option<&Dates>),
    periods: &BTreeSet<NaiveDate>,
    groupings: &[Grouping],
    lag: Lag,
) -> Result<Earlier, QueryError> {
    let mut earlier = Earlier { starts: BTreeMap::new(), groups: HashMap::new(), absent: absent(scan) };
    let (Some(dates), Step::Period(grain, calendar)) = (dates, scan.keys[0].step) else { return Ok(earlier) };
    let input = scan.keys[0].input;
    let (moved, kept): (Vec<&Condition>, Vec<&Condition>) = scan.filters.iter().partition(|it| picks_days(scan, it));
    let covered = dates.covered(grain, calendar);
    let days_of = |start: NaiveDate| days((start.max(covered.0), calendar.end(grain, start).min(covered.1)));
    let stamps = periods.iter().flat_map(|start| days_of(*start)).map(|day| dates.stamp(day, grain, calendar));
    let failing = failing_days(stamps, dates, input, &moved)?;

    let (mut cut_days, mut wanted_days) = (BTreeSet::new(), BTreeSet::new());
    for &start in periods {
        let shown: Vec<NaiveDate> =
            days_of(start).filter(|day| !failing.contains(&dates.stamp(*day, grain, calendar))).collect();
        let runs = shown.chunk_by(|a, b| a.succ_opt() == Some(*b)).map(|run| (run[0], run[run.len() - 1]));
        let stretches: Vec<Stretch> = runs.filter_map(|run| moved_back(run, grain, lag)).collect();
        let (Some(&(first, _)), Some(&(_, last))) = (stretches.first(), stretches.last()) else { continue };
        if first < covered.0 || last > covered.1 {
            continue;
        }
        let before = calendar.start(grain, first);
        earlier.starts.insert(start, before);
        if stretches != [whole(before, grain, calendar)] {
            cut_days.extend(days(whole(before, grain, calendar)));
            wanted_days.extend(stretches.into_iter().flat_map(days));
        }
    }
    let unwanted = Condition {
        key: Key { step: Step::DAY, ..scan.keys[0] },
        test: Test::NoneOf(cut_days.difference(&wanted_days).copied().map(Value::Date).collect()),
    };
    let filters: Vec<&Condition> = kept.into_iter().chain((!cut_days.is_empty()).then_some(&unwanted)).collect();
    Ok(Earlier { groups: summariser.lines(scan, &filters, groupings)?.into_iter().collect(), ..earlier })
}

/// Whether a filter decides which days of the first key's periods are shown. Mondays are compared with Mondays, and
/// mornings with mornings, wherever in the period they fall.
pub fn picks_days(scan: &Scan, filter: &Condition) -> bool {
    let is_daily = matches!(scan.keys[0].step, Step::Period(Grain::Day, _));
    filter.key.input == scan.keys[0].input
        && filter.key.step != Step::Part(DatePart::Hour)
        && (is_daily || filter.key.step != Step::Part(DatePart::Weekday))
}

/// A filter on another column of time, such as a year, may hide the earlier rows. Their count is then not zero.
fn absent(scan: &Scan) -> Vec<Value> {
    let nothing = summary::of_no_rows(scan);
    if scan.may_hide_earlier { vec![Value::Null; nothing.len()] } else { nothing }
}

pub fn days((first, last): Stretch) -> impl Iterator<Item = NaiveDate> {
    first.iter_days().take_while(move |day| *day <= last)
}

fn whole(start: NaiveDate, grain: Grain, calendar: Calendar) -> Stretch {
    (start, calendar.end(grain, start))
}

pub fn failing_days(
    days: impl Iterator<Item = NaiveDate>,
    dates: &Dates,
    input: usize,
    filters: &[&Condition],
) -> PolarsResult<HashSet<NaiveDate>> {
    let Some(passes) = lower::all_pass(filters.iter().copied())? else { return Ok(HashSet::new()) };
    let (name, days) = (lower::input_name(input), days.map(Value::Date).collect::<Vec<_>>());
    let column = values::series(DataType::Date, &days)?.cast(&values::stored_type(dates.data_type))?;
    let failing = lower::frame(days.len(), vec![(input, column.into())])?.lazy().filter(passes.not()).collect()?;
    Ok(values::all(failing.column(&name)?).iter().filter_map(Value::as_date).collect())
}

/// The same dates of the earlier period, as far as it has them. Whole months stay whole.
fn moved_back((first, last): Stretch, grain: Grain, lag: Lag) -> Option<Stretch> {
    let by_days = |days| first.checked_sub_days(Days::new(days)).zip(last.checked_sub_days(Days::new(days)));
    let months = Months::new(match (grain, lag) {
        (Grain::Day, Lag::PreviousPeriod) => return by_days(1),
        (Grain::Week, Lag::PreviousPeriod) => return by_days(7),
        (Grain::Week, Lag::PreviousYear) => return by_days(364),
        (Grain::Month, Lag::PreviousPeriod) => 1,
        (Grain::Quarter, Lag::PreviousPeriod) => 3,
        (Grain::Year, Lag::PreviousPeriod)
        | (Grain::Day | Grain::Month | Grain::Quarter | Grain::Year, Lag::PreviousYear) => 12,
    });
    let (from, to) = (first.checked_sub_months(months)?, last.checked_sub_months(months)?);
    let ends_whole_month = last == Grain::Month.end(last) && first <= Grain::Month.start(last);
    let from = if from.day() == first.day() { from } else { from.succ_opt()? };
    let to = if ends_whole_month { Grain::Month.end(to) } else { to };
    (from <= to).then_some((from, to))
}
