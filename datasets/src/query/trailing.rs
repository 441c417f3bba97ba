//! Moving figures and totals to date: each period's own figure, with those of the periods before it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::iter::successors;

use chalkline_spec::{Calendar, DatePart, Grain, Operator, Transform, Value};
use chrono::{Datelike, NaiveDate};

use super::earlier::{days, failing_days, picks_days};
use super::figure::{self, RunningSum, combine};
use super::resolve::ResolvedMeasure;
use super::scan::{Condition, Grouping, Scan, Step};
use super::summary::{Groups, Summariser};
use crate::QueryError;
use crate::partial::Dates;

/// The places of the scans that a measure reads.
pub fn read_by(measure: &ResolvedMeasure) -> BTreeSet<usize> {
    let mut read: BTreeSet<usize> = measure.term.scans().into_iter().collect();
    read.extend(read.is_empty().then_some(0));
    read
}

/// The groups of every period, past the filters that pick days. Rows in a scan that is not `read` make no group.
pub fn history(
    summariser: Summariser,
    scans: &[Scan],
    groupings: &[Grouping],
    read: &BTreeSet<usize>,
) -> Result<Groups, QueryError> {
    let applies = |scan: &Scan, filter: &Condition| !picks_days(scan, filter) || picks_weekdays(filter);
    summariser.groups_where(scans, read.iter().copied(), groupings, applies)
}

fn picks_weekdays(filter: &Condition) -> bool {
    filter.key.step == Step::Part(DatePart::Weekday)
}

/// The earlier periods that one period's figure takes in.
struct Window {
    first: NaiveDate,
    count: usize,
}

pub struct Trailing<'h> {
    windows: HashMap<NaiveDate, Window>,
    /// By the other keys.
    series: HashMap<&'h [Value], BTreeMap<NaiveDate, Value>>,
    counts_absence: bool,
    /// Whether a period with no rows leaves the whole figure unknown.
    needs_every_period: bool,
    is_mean: bool,
}

impl<'h> Trailing<'h> {
    /// `dates` has those of each scan.
    pub fn of(
        measure: &ResolvedMeasure,
        (scans, dates): (&[Scan], &[Option<Dates>]),
        periods: &BTreeSet<NaiveDate>,
        history: &'h Groups,
    ) -> Result<Self, QueryError> {
        let mut series: HashMap<&[Value], BTreeMap<NaiveDate, Value>> = HashMap::new();
        for (keys, summaries) in history {
            let figures = series.entry(&keys[1..]).or_default();
            figures.extend(keys[0].as_date().map(|start| (start, figure::alone(&measure.term, summaries))));
        }
        let mut windows: Option<HashMap<NaiveDate, Window>> = None;
        for at in read_by(measure) {
            let mut own = self::windows(&scans[at], dates[at].as_ref(), periods, measure.transform)?;
            for (start, other) in windows.iter().flatten() {
                if let Some(window) = own.get_mut(start).filter(|window| window.count > other.count) {
                    *window = Window { ..*other };
                }
            }
            own.retain(|start, _| windows.as_ref().is_none_or(|all| all.contains_key(start)));
            windows = Some(own);
        }
        let is_moving = matches!(measure.transform, Some(Transform::Moving { .. }));
        Ok(Self {
            windows: windows.unwrap_or_default(),
            series,
            counts_absence: measure.counts_absence,
            needs_every_period: is_moving && scans[0].may_hide_earlier,
            is_mean: matches!(measure.transform, Some(Transform::Moving { summed: false, .. })),
        })
    }

    pub fn figure(&self, keys: &[Value], own: Value) -> Value {
        let Some((start, window)) = keys[0].as_date().and_then(|start| self.windows.get_key_value(&start)) else {
            return Value::Null;
        };
        let earlier = self.series.get(&keys[1..]).into_iter().flat_map(|figures| figures.range(window.first..*start));
        let (mut sum, mut total, mut found, mut count) = (RunningSum::default(), Value::Null, 0, 0);
        for figure in earlier.map(|(_, figure)| figure).chain([&own]) {
            (total, found, count) = (sum.add(figure), found + 1, count + usize::from(!figure.is_null()));
        }
        let absent = (window.count + 1).saturating_sub(found);
        if absent > 0 && self.needs_every_period {
            return Value::Null;
        }
        if absent > 0 && self.counts_absence {
            (total, count) = (sum.add(&Value::Int(0)), count + absent);
        }
        if self.is_mean { combine(Operator::Divide, &total, &Value::Int(count as i64)) } else { total }
    }
}

/// Only for the periods that the scan's data covers and its filters show.
fn windows(
    scan: &Scan,
    dates: Option<&Dates>,
    periods: &BTreeSet<NaiveDate>,
    transform: Option<Transform>,
) -> Result<HashMap<NaiveDate, Window>, QueryError> {
    let (Some(dates), Step::Period(grain, calendar)) = (dates, scan.keys[0].step) else { return Ok(HashMap::new()) };
    let (covered, input) = (dates.covered(grain, calendar), scan.keys[0].input);
    let stamps = |start: NaiveDate| {
        days((start.max(covered.0), calendar.end(grain, start).min(covered.1)))
            .map(|day| dates.stamp(day, grain, calendar))
    };
    let picking: Vec<&Condition> = scan.filters.iter().filter(|filter| picks_days(scan, filter)).collect();
    let hidden = failing_days(periods.iter().flat_map(|start| stamps(*start)), dates, input, &picking)?;
    let on_weekdays: Vec<&Condition> = picking.into_iter().filter(|filter| picks_weekdays(filter)).collect();
    let skipped = failing_days(covered.0.iter_days().take(7), dates, input, &on_weekdays)?;
    let skipped: HashSet<_> = skipped.iter().map(NaiveDate::weekday).collect();

    let window = |start: NaiveDate| {
        let before = earlier_periods(start, grain, calendar);
        let earlier: Vec<NaiveDate> = match transform? {
            Transform::Moving { periods, from_start, .. } => {
                let all: Vec<NaiveDate> = before.take(usize::from(periods) - 1).collect();
                let is_whole = all.last().is_some_and(|first| *first >= covered.0);
                (is_whole || from_start).then_some(all)?
            }
            Transform::ToDate { grain: outer } => before.take_while(|it| *it >= calendar.start(outer, start)).collect(),
            _ => return None,
        };
        let in_data = earlier.into_iter().take_while(|period| calendar.end(grain, *period) >= covered.0);
        let counted: Vec<NaiveDate> = in_data.filter(|day| !skipped.contains(&day.weekday())).collect();
        Some((start, Window { first: counted.last().copied().unwrap_or(start), count: counted.len() }))
    };
    let shown = periods.iter().copied().filter(|start| stamps(*start).any(|day| !hidden.contains(&day)));
    Ok(shown.filter_map(window).collect())
}

/// The latest first.
fn earlier_periods(start: NaiveDate, grain: Grain, calendar: Calendar) -> impl Iterator<Item = NaiveDate> {
    successors(Some(start), move |period| Some(calendar.start(grain, period.pred_opt()?))).skip(1)
}
