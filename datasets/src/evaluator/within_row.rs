//! Dates and comparisons of single values.

use std::cmp::Ordering;

use chalkline_spec::{Calendar, Grain, Length, TimeUnit, Value};
use chrono::{Datelike, NaiveDate, NaiveDateTime};

use crate::values;

/// Nothing, if either is blank. Floats that agree to about 12 digits are equal.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Null, _) | (_, Value::Null) => None,
        (Value::Date(_), _) | (_, Value::Date(_)) => Some(left.as_date().cmp(&right.as_date())),
        (Value::Float(_), _) | (_, Value::Float(_)) => {
            let (left, right) = left.as_f64().zip(right.as_f64())?;
            let are_level = (left - right).abs() <= left.abs().midpoint(right.abs()) * 1e-12;
            if are_level { Some(Ordering::Equal) } else { left.partial_cmp(&right) }
        }
        _ => Some(left.cmp(right)),
    }
}

pub fn between(from: &Value, to: &Value, unit: TimeUnit) -> Value {
    let moment = |end: &Value| -> Option<NaiveDateTime> {
        if let Value::DateTime(moment) = end { Some(*moment) } else { end.as_date().map(Into::into) }
    };
    let Some((from, to)) = moment(from).zip(moment(to)) else { return Value::Null };
    match unit.length() {
        Length::Seconds(length) => values::float((to - from).as_seconds_f64() / f64::from(length)),
        Length::Months(length) => {
            let (early, late) = (from.date().min(to.date()), from.date().max(to.date()));
            let begun = (late.year() - early.year()) * 12 + late.month() as i32 - early.month() as i32;
            let completed = i64::from(begun - i32::from(late.day() < early.day())) / i64::from(length);
            Value::Int(if to < from { -completed } else { completed })
        }
    }
}

pub fn start(of: &Value, grain: Grain, calendar: Calendar) -> Value {
    let start = match of {
        Value::Int(year @ 1..=9999) => NaiveDate::from_ymd_opt(*year as i32, 1, 1),
        _ => of.as_date().map(|date| calendar.start(grain, date)),
    };
    start.map_or(Value::Null, Value::Date)
}
