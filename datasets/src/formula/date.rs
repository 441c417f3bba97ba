//! Dates in formulas. One outside the years 1 to 9999 is blank.

use std::ops::RangeInclusive;

use chalkline_spec::TimeUnit;
use chrono::NaiveDate;
use polars::prelude::{
    ChunkApply, Column, DataFrame, DataType, Float64Chunked, Int32Chunked, Int64Chunked, IntoColumn, IntoLazy,
    PolarsResult, col,
};

use super::as_type;
use super::number::{floats, wholes};
use crate::query;
use crate::values::{self, MICROS_PER_DAY};

pub const MILLIS_PER_DAY: f64 = 86_400_000.0;
/// In days from 1970.
const HELD: RangeInclusive<i64> = -719_162..=2_932_896;

fn days(cells: &Column) -> PolarsResult<Int64Chunked> {
    wholes(&as_type(cells, &DataType::Date)?.cast(&DataType::Int32)?)
}

pub fn part(cells: &Column, of: fn(NaiveDate) -> i64) -> PolarsResult<Column> {
    let days = days(cells)?;
    let parts = days.iter().map(|day| NaiveDate::from_epoch_days(day?.try_into().ok()?).map(of));
    Ok(parts.collect::<Int64Chunked>().into_column())
}

pub fn days_between(later: &Column, earlier: &Column) -> PolarsResult<Column> {
    Ok((days(later)? - days(earlier)?).into_column())
}

/// In days, with the time of day as a fraction.
pub fn time_between(later: &Column, earlier: &Column) -> PolarsResult<Column> {
    let (later, earlier) = (micros(later)?, micros(earlier)?);
    let gaps = later.iter().zip(earlier.iter()).map(|(later, earlier)| later?.checked_sub(earlier?));
    Ok(gaps.map(|gap| Some(gap? as f64 / MICROS_PER_DAY as f64)).collect::<Float64Chunked>().into_column())
}

pub fn hour(cells: &Column) -> PolarsResult<Column> {
    Ok(micros(cells)?.apply_values(|moment| moment.rem_euclid(MICROS_PER_DAY) / (MICROS_PER_DAY / 24)).into_column())
}

/// As a query's own column would have it.
pub fn between(from: &Column, to: &Column, unit: TimeUnit) -> PolarsResult<Column> {
    let ends =
        [("from", from), ("to", to)].map(|(name, cells)| Ok(as_type(cells, &values::MOMENT)?.with_name(name.into())));
    let frame = DataFrame::new(from.len(), ends.into_iter().collect::<PolarsResult<_>>()?)?;
    let gaps = frame.lazy().select([query::time_between([col("from"), col("to")], unit).alias("gap")]).collect()?;
    gaps.column("gap").cloned()
}

fn micros(cells: &Column) -> PolarsResult<Int64Chunked> {
    wholes(&as_type(cells, &values::MOMENT)?)
}

/// By whole days, keeping any time of day.
pub fn shift(cells: &Column, by: &Column, sign: i64) -> PolarsResult<Column> {
    moved(cells, wholes(by)?.iter().map(|days| days?.checked_mul(sign * MICROS_PER_DAY)))
}

/// By days and their fractions, to the nearest millisecond.
pub fn shift_exactly(cells: &Column, by: &Column, sign: i64) -> PolarsResult<Column> {
    moved(cells, floats(by)?.iter().map(|days| ((days? * MILLIS_PER_DAY).round() as i64).checked_mul(sign * 1000)))
}

fn moved(cells: &Column, by_micros: impl Iterator<Item = Option<i64>>) -> PolarsResult<Column> {
    let moments = micros(cells)?;
    let shifted = moments.iter().zip(by_micros).map(|(moment, by)| {
        moment?.checked_add(by?).filter(|shifted| HELD.contains(&shifted.div_euclid(MICROS_PER_DAY)))
    });
    shifted.collect::<Int64Chunked>().into_column().cast(&values::MOMENT)?.cast(cells.dtype())
}

/// Blank where there is no such date.
pub fn from_parts(year: &Column, month: &Column, day: &Column) -> PolarsResult<Column> {
    let (years, months, days) = (floats(year)?, floats(month)?, floats(day)?);
    let whole = |part: Option<f64>| part.filter(|part| part.fract() == 0.0 && (1.0..=9999.0).contains(part));
    let dates = years.iter().zip(months.iter()).zip(days.iter()).map(|((year, month), day)| {
        NaiveDate::from_ymd_opt(whole(year)? as i32, whole(month)? as u32, whole(day)? as u32).map(values::days)
    });
    dates.collect::<Int32Chunked>().into_column().cast(&DataType::Date)
}
