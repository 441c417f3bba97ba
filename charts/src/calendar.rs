//! Places dates along an axis, and finds the ticks that fall on the calendar's own boundaries.

use chalkline_spec::{Calendar, Grain, Value};
use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime};

use crate::scale::Tick;

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;
const WEEK: i64 = 7 * DAY;
const CLOCK_STEPS: [i64; 15] =
    [1, 5, 15, 60, 300, 900, 1_800, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, WEEK, 2 * WEEK];
const MONTH_STEPS: [i64; 14] = [1, 3, 6, 12, 24, 60, 120, 240, 600, 1_200, 2_400, 6_000, 12_000, 60_000];
/// 5 January 1970 was a Monday, so steps counted from a day of that week fall on midnights and that weekday.
const FIRST_MONDAY: i64 = 4 * DAY;
const MOST_TICKS: i64 = 40;

pub(crate) fn moment(key: &Value) -> Option<NaiveDateTime> {
    if let Value::DateTime(moment) = key { Some(*moment) } else { Some(key.as_date()?.and_time(NaiveTime::MIN)) }
}

fn seconds(moment: NaiveDateTime) -> i64 {
    moment.and_utc().timestamp()
}

fn months(moment: NaiveDateTime) -> i64 {
    i64::from(moment.year()) * 12 + i64::from(moment.month0())
}

/// Counted in periods, so that neighbouring periods lie 1 apart, or in days where there is no grain.
pub(crate) fn position(moment: NaiveDateTime, grain: Option<Grain>) -> f64 {
    let days = moment.and_utc().timestamp_millis() as f64 / (DAY * 1_000) as f64;
    match grain {
        None | Some(Grain::Day) => days,
        Some(Grain::Week) => days / 7.0,
        Some(Grain::Month) => months(moment) as f64,
        Some(Grain::Quarter) => months(moment) as f64 / 3.0,
        Some(Grain::Year) => months(moment) as f64 / 12.0,
    }
}

/// Ways to label the time from `first` to `last`, fullest first. None is finer than the grain.
/// A label gives its year, or its date, on a second line wherever that changes.
pub(crate) fn tick_choices(
    first: NaiveDateTime,
    last: NaiveDateTime,
    grain: Option<Grain>,
    calendar: Calendar,
) -> Vec<Vec<Tick>> {
    let (least_seconds, least_months) = match grain {
        None => (1, 1),
        Some(Grain::Day) => (DAY, 1),
        Some(Grain::Week) => (WEEK, 1),
        Some(Grain::Month) => (i64::MAX, 1),
        Some(Grain::Quarter) => (i64::MAX, 3),
        Some(Grain::Year) => (i64::MAX, 12),
    };
    let origin = FIRST_MONDAY + DAY * i64::from(calendar.week_start.num_days_from_monday());
    // Months and days keep their civil years, whatever the fiscal year.
    let named_periods = grain.filter(|grain| *grain >= Grain::Quarter);
    let first_month = named_periods.map_or(0, |_| i64::from(calendar.year_start.number_from_month()) - 1);
    let by_clock = |step: i64| {
        let moments = multiples(seconds(first) - origin, seconds(last) - origin, step)
            .filter_map(|second| Some(DateTime::from_timestamp(second + origin, 0)?.naive_utc()));
        let (near, far) = match step {
            ..60 => ("%H:%M:%S", "%-d %b %Y"),
            60..DAY => ("%H:%M", "%-d %b %Y"),
            _ => ("%-d %b", "%Y"),
        };
        ticks(moments.filter(|moment| *moment >= first), grain, |moment| written(moment, near, far))
    };
    // A fiscal year is named for the year it ends in, and it is the names that should be round.
    let to_name = (12 - first_month) % 12;
    let by_month = |step: i64| {
        let moments = multiples(months(first) + to_name, months(last) + to_name, step).filter_map(|month| {
            let month = month - to_name;
            let date = NaiveDate::from_ymd_opt(month.div_euclid(12) as i32, month.rem_euclid(12) as u32 + 1, 1)?;
            Some(date.and_time(NaiveTime::MIN))
        });
        let words = |moment: NaiveDateTime| {
            let named = |grain| calendar.label(grain, moment.date());
            match (named_periods, step) {
                (None, 12..) => written(moment, "%Y", ""),
                (None, _) => written(moment, "%b", "%Y"),
                (Some(_), 12..) => (named(Grain::Year), String::new()),
                (Some(_), _) => (named(Grain::Quarter).chars().take(2).collect(), named(Grain::Year)),
            }
        };
        ticks(moments.filter(|moment| *moment >= first), grain, words)
    };
    let clock = CLOCK_STEPS.into_iter().filter(|step| *step >= least_seconds).map(by_clock);
    clock.chain(MONTH_STEPS.into_iter().filter(|step| step % least_months == 0).map(by_month)).collect()
}

fn written(moment: NaiveDateTime, near: &str, far: &str) -> (String, String) {
    (moment.format(near).to_string(), moment.format(far).to_string())
}

/// `words` gives a moment's label, and the context that goes beneath it.
fn ticks(
    moments: impl Iterator<Item = NaiveDateTime>,
    grain: Option<Grain>,
    words: impl Fn(NaiveDateTime) -> (String, String),
) -> Vec<Tick> {
    let mut told = String::new();
    let tick = |moment: NaiveDateTime| {
        let (mut label, context) = words(moment);
        if context != told {
            label = format!("{label}\n{context}");
            told = context;
        }
        (position(moment, grain), label)
    };
    moments.map(tick).collect()
}

/// The multiples of `step` from `first` to `last`, or none if there would be too many to label.
fn multiples(first: i64, last: i64, step: i64) -> impl Iterator<Item = i64> {
    let (from, to) = (-(-first).div_euclid(step), last.div_euclid(step));
    (from..=to).take_while(move |_| to - from <= MOST_TICKS).map(move |count| count * step)
}
