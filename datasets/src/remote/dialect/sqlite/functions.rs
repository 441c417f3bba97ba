//! The functions that our SQL needs and SQLite lacks. None takes the place of one of its own.

use chrono::{DateTime, Datelike, Months, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use regex::Regex;
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use super::cell::{Cell, has_four_digits};
use super::column;
use crate::remote::failure::OTHER_KIND_SIGN;

type Function = fn(&Context) -> Result<Value>;

/// With their number of arguments. Each gives a blank if one of those is.
const FUNCTIONS: [(&str, i32, Function); 19] = [
    ("chalkline_whole", 1, |call| read(call, whole)),
    ("chalkline_float", 1, |call| read(call, float)),
    ("chalkline_truth", 1, truth),
    ("chalkline_day", 1, |call| read(call, day)),
    ("chalkline_moment", 1, |call| read(call, |cell| cell.moment().map(written))),
    ("chalkline_text", 1, text),
    ("chalkline_fitted", 1, |call| fitted(call.get_raw(0)).map(Value::Integer)),
    ("chalkline_upper", 1, |call| rewritten(call, str::to_uppercase)),
    ("chalkline_lower", 1, |call| rewritten(call, str::to_lowercase)),
    ("chalkline_single_spaces", 1, |call| rewritten(call, |text| Vec::from_iter(text.split_whitespace()).join(" "))),
    ("chalkline_seconds", 1, |call| Ok((moment(call)?.and_utc().timestamp_micros() as f64 / 1e6).into())),
    ("chalkline_since_1970", 1, since_1970),
    ("chalkline_moved", 3, moved),
    ("chalkline_failure", 2, |call| Err(failure(&call.get::<String>(0)?))),
    ("reverse", 1, |call| rewritten(call, |text| text.chars().rev().collect())),
    ("regexp", 2, matches),
    ("greatest", -1, |call| extreme(call, f64::max)),
    ("least", -1, |call| extreme(call, f64::min)),
    ("power", 2, |call| Ok(call.get::<f64>(0)?.powf(call.get(1)?).into())),
];

type Curve = fn(f64) -> f64;

/// Most builds of SQLite have these, so views use them.
const CURVES: [(&str, Curve); 7] = [
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("ceiling", f64::ceil),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log10", f64::log10),
];

pub fn register(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, arguments, function) in FUNCTIONS {
        connection.create_scalar_function(name, arguments, flags, move |call| {
            if (0..call.len()).any(|at| call.get_raw(at) == ValueRef::Null) { Ok(Value::Null) } else { function(call) }
        })?;
    }
    for (name, curve) in CURVES {
        let keeps_whole = matches!(name, "floor" | "ceil" | "ceiling");
        connection.create_scalar_function(name, 1, flags, move |call| {
            Ok(match Cell::of(call.get_raw(0)) {
                Cell::Whole(number) if keeps_whole => Value::Integer(number),
                Cell::Whole(number) => curve(number as f64).into(),
                Cell::Fraction(number) => curve(number).into(),
                _ => Value::Null,
            })
        })?;
    }
    connection.create_aggregate_function("chalkline_kinds", 1, flags, Kinds)?;
    connection.create_aggregate_function("chalkline_sum", 1, flags, ExactSum)
}

fn failure(message: &str) -> Error {
    Error::UserFunctionError(message.into())
}

/// A stored value of another kind than its column's fails the query.
fn read(call: &Context, as_wanted: fn(Cell) -> Option<Value>) -> Result<Value> {
    match Cell::of(call.get_raw(0)) {
        Cell::Blank | Cell::Missing => Ok(Value::Null),
        cell => as_wanted(cell).ok_or_else(|| failure(OTHER_KIND_SIGN)),
    }
}

fn whole(cell: Cell) -> Option<Value> {
    match cell {
        Cell::Whole(number) => Some(number.into()),
        Cell::Fraction(number) if number.fract() == 0.0 => fitted(ValueRef::Real(number)).ok().map(Value::Integer),
        _ => None,
    }
}

fn float(cell: Cell) -> Option<Value> {
    match cell {
        Cell::Whole(number) => (number as f64 as i128 == i128::from(number)).then_some(Value::Real(number as f64)),
        Cell::Fraction(number) => Some(number.into()),
        _ => None,
    }
}

fn day(cell: Cell) -> Option<Value> {
    cell.moment().filter(|moment| moment.time() == NaiveTime::MIN).map(|moment| moment.date().to_string().into())
}

fn truth(call: &Context) -> Result<Value> {
    match call.get_raw(0) {
        ValueRef::Text(initial @ (b"t" | b"f")) => Ok((initial == b"t").into()),
        _ => read(call, |cell| match cell {
            Cell::Truth(flag) => Some(flag.into()),
            Cell::Whole(number @ (0 | 1)) => Some(number.into()),
            _ => None,
        }),
    }
}

fn text(call: &Context) -> Result<Value> {
    match call.get_raw(0) {
        ValueRef::Null | ValueRef::Text(b"") | ValueRef::Blob(b"") => Ok(Value::Null),
        ValueRef::Integer(number) => Ok(number.to_string().into()),
        ValueRef::Real(number) => Ok(number.to_string().into()),
        other => other.as_str().map(|text| text.to_owned().into()).map_err(|_| failure(OTHER_KIND_SIGN)),
    }
}

/// SQLite goes over to floats where whole numbers overflow, and its own cast gives the nearest that fits.
fn fitted(value: ValueRef) -> Result<i64> {
    match value {
        ValueRef::Integer(number) => Ok(number),
        ValueRef::Real(number) if number.abs() < i64::MAX as f64 => Ok(number.round() as i64),
        _ => Err(failure("a whole number is out of range")),
    }
}

fn rewritten(call: &Context, change: fn(&str) -> String) -> Result<Value> {
    Ok(change(call.get_raw(0).as_str()?).into())
}

fn matches(call: &Context) -> Result<Value> {
    let pattern = call.get_or_create_aux(0, |text| Regex::new(text.as_str().unwrap_or_default()))?;
    Ok(pattern.is_match(call.get_raw(1).as_str()?).into())
}

fn extreme(call: &Context, pick: fn(f64, f64) -> f64) -> Result<Value> {
    let numbers = (0..call.len()).map(|at| call.get(at)).collect::<Result<Vec<f64>>>()?;
    let picked = numbers.iter().copied().reduce(pick).and_then(|best| numbers.iter().position(|it| *it == best));
    picked.map_or(Ok(Value::Null), |at| call.get(at))
}

fn moment(call: &Context) -> Result<NaiveDateTime> {
    Cell::of(call.get_raw(0)).moment().ok_or_else(|| failure("a date is out of range"))
}

fn written(moment: NaiveDateTime) -> Value {
    let (year, month, day, micros) = (moment.year(), moment.month(), moment.day(), moment.nanosecond() / 1000);
    let (hour, minute, second) = (moment.hour(), moment.minute(), moment.second());
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{micros:06}").into()
}

/// To the millisecond, which is as fine as a Julian day in a float is.
fn since_1970(call: &Context) -> Result<Value> {
    let moment = DateTime::from_timestamp_millis((call.get::<f64>(0)? / 1e3).round() as i64);
    Ok(moment.map_or(Value::Null, |moment| written(moment.naive_utc())))
}

fn moved(call: &Context) -> Result<Value> {
    let (from, count) = (moment(call)?, fitted(call.get_raw(1))?);
    let months = u32::try_from(count.unsigned_abs()).ok().map(Months::new);
    let to = match call.get_raw(2).as_str()? {
        "month" if count < 0 => months.and_then(|months| from.checked_sub_months(months)),
        "month" => months.and_then(|months| from.checked_add_months(months)),
        "day" => TimeDelta::try_days(count).and_then(|days| from.checked_add_signed(days)),
        _ => TimeDelta::try_milliseconds(count).and_then(|millis| from.checked_add_signed(millis)),
    };
    Ok(to.filter(has_four_digits).map_or(Value::Null, written))
}

struct Kinds;

impl Aggregate<u64, i64> for Kinds {
    fn init(&self, _: &mut Context) -> Result<u64> {
        Ok(0)
    }

    fn step(&self, call: &mut Context, all: &mut u64) -> Result<()> {
        *all |= column::kinds(call.get_raw(0));
        Ok(())
    }

    fn finalize(&self, _: &mut Context, all: Option<u64>) -> Result<i64> {
        Ok(all.unwrap_or_default() as i64)
    }
}

/// SQLite's own fails past 64 bits, even on the way to a total that fits.
struct ExactSum;

impl Aggregate<Option<i128>, Value> for ExactSum {
    fn init(&self, _: &mut Context) -> Result<Option<i128>> {
        Ok(None)
    }

    fn step(&self, call: &mut Context, sum: &mut Option<i128>) -> Result<()> {
        if call.get_raw(0) != ValueRef::Null {
            *sum = Some(sum.unwrap_or_default() + i128::from(fitted(call.get_raw(0))?));
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, sum: Option<Option<i128>>) -> Result<Value> {
        Ok(sum.flatten().map_or(Value::Null, |sum| i64::try_from(sum).map_or(Value::Real(sum as f64), Value::Integer)))
    }
}
