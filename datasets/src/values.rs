//! Carries cells between polars and `spec`. Stored columns have one polars type for each [`DataType`].

use chalkline_spec::{DataType, Value};
use chrono::{DateTime, NaiveDate};
use polars::prelude::{self as pl, AnyValue, Column, NamedFrom, PolarsResult, Series, TimeUnit};

pub const MOMENT: pl::DataType = pl::DataType::Datetime(TimeUnit::Microseconds, None);
pub const MICROS_PER_DAY: i64 = 86_400_000_000;
/// Floats hold every whole number up to here.
pub const EXACT: f64 = 9e15;
const EPOCH: NaiveDate = DateTime::UNIX_EPOCH.naive_utc().date();

pub fn data_type(column: &Column) -> DataType {
    match column.dtype() {
        pl::DataType::Int64 => DataType::Integer,
        pl::DataType::Float64 => DataType::Float,
        pl::DataType::Boolean => DataType::Boolean,
        pl::DataType::Date => DataType::Date,
        pl::DataType::Datetime(..) => DataType::DateTime,
        _ => DataType::Text,
    }
}

pub fn stored_type(kind: DataType) -> pl::DataType {
    match kind {
        DataType::Integer => pl::DataType::Int64,
        DataType::Float => pl::DataType::Float64,
        DataType::Text => pl::DataType::String,
        DataType::Boolean => pl::DataType::Boolean,
        DataType::Date => pl::DataType::Date,
        DataType::DateTime => MOMENT,
    }
}

pub fn value(cell: AnyValue) -> Value {
    match cell {
        AnyValue::Boolean(flag) => Value::Bool(flag),
        AnyValue::String(text) => text.into(),
        AnyValue::StringOwned(text) => text.as_str().into(),
        AnyValue::Float64(number) => float(number),
        AnyValue::Date(days) => date(days),
        AnyValue::Datetime(micros, ..) | AnyValue::DatetimeOwned(micros, ..) => {
            DateTime::from_timestamp_micros(micros).map_or(Value::Null, |moment| Value::DateTime(moment.naive_utc()))
        }
        whole => whole.extract::<i128>().map_or(Value::Null, integer),
    }
}

pub fn all(column: &Column) -> Vec<Value> {
    column.as_materialized_series().rechunk().iter().map(value).collect()
}

/// Reuses the room of any text that is there.
#[inline]
pub fn overwrite(slot: &mut Value, value: &Value) {
    match (slot, value) {
        (Value::Text(room), Value::Text(text)) => room.clone_from(text),
        (slot, value) => *slot = value.clone(),
    }
}

/// Like [`all`], into room that is there. Any that is left over is blank.
pub fn overwrite_all(slots: &mut [Value], column: &Column) -> PolarsResult<()> {
    fn fill<T>(slots: &mut [Value], cells: impl Iterator<Item = Option<T>>, make: impl Fn(T) -> Value) {
        slots.iter_mut().zip(cells).for_each(|(slot, cell)| *slot = cell.map_or(Value::Null, &make));
    }
    let (slots, rest) = slots.split_at_mut(column.len().min(slots.len()));
    rest.fill(Value::Null);
    match column.dtype() {
        pl::DataType::Int64 => fill(slots, column.i64()?.iter(), Value::Int),
        pl::DataType::Float64 => fill(slots, column.f64()?.iter(), float),
        pl::DataType::Date => fill(slots, column.date()?.physical().iter(), date),
        pl::DataType::String => {
            for (slot, cell) in slots.iter_mut().zip(column.str()?.iter()) {
                match (slot, cell) {
                    (Value::Text(room), Some(text)) => text.clone_into(room),
                    (slot, cell) => *slot = cell.map_or(Value::Null, Value::from),
                }
            }
        }
        _ => fill(slots, column.as_materialized_series().rechunk().iter().map(Some), value),
    }
    Ok(())
}

/// With its text, if it has any.
pub fn bytes(value: &Value) -> usize {
    size_of::<Value>() + if let Value::Text(text) = value { text.len() + size_of::<usize>() * 2 } else { 0 }
}

pub fn date(days: i32) -> Value {
    NaiveDate::from_epoch_days(days).map_or(Value::Null, Value::Date)
}

/// Blank unless finite.
#[inline]
pub fn float(number: f64) -> Value {
    if number.is_finite() { Value::Float(number + 0.0) } else { Value::Null }
}

/// The nearest float where 64 bits cannot hold it.
pub fn integer(number: i128) -> Value {
    i64::try_from(number).map_or(Value::Float(number as f64), Value::Int)
}

pub fn days(date: NaiveDate) -> i32 {
    (date - EPOCH).num_days() as i32
}

/// Date-times that all fall on midnight are dates.
pub fn dates_or_moments(micros: pl::Int64Chunked) -> PolarsResult<Column> {
    use pl::IntoColumn;
    let are_dates = micros.iter().flatten().all(|moment| moment % MICROS_PER_DAY == 0);
    let moments = micros.into_column().cast(&MOMENT)?;
    if are_dates { moments.cast(&pl::DataType::Date) } else { Ok(moments) }
}

/// A value that the type cannot hold, such as 2.5 among whole numbers, becomes a blank.
pub fn series(data_type: DataType, keys: &[Value]) -> PolarsResult<Series> {
    fn of<'a, T>(keys: &'a [Value], cell: impl Fn(&'a Value) -> Option<T>) -> Series
    where
        Series: NamedFrom<Vec<Option<T>>, [Option<T>]>,
    {
        Series::new("keys".into(), keys.iter().map(cell).collect::<Vec<_>>())
    }
    let whole = |key: &Value| {
        if let Value::Int(number) = key {
            return Some(*number);
        }
        key.as_f64().filter(|number| *number as i64 as f64 == *number).map(|number| number as i64)
    };
    let micros = |key: &Value| if let Value::DateTime(at) = key { Some(at.and_utc().timestamp_micros()) } else { None };
    match data_type {
        DataType::Integer => Ok(of(keys, whole)),
        DataType::Float => Ok(of(keys, Value::as_f64)),
        DataType::Text => Ok(of(keys, |key| if let Value::Text(text) = key { Some(text.as_str()) } else { None })),
        DataType::Boolean => Ok(of(keys, |key| if let Value::Bool(flag) = key { Some(*flag) } else { None })),
        DataType::Date => of(keys, |key| key.as_date().map(days)).cast(&pl::DataType::Date),
        DataType::DateTime => of(keys, micros).cast(&MOMENT),
    }
}
