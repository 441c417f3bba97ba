//! Dates in formulas. One outside the years 1 to 9999 is blank.

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use polars::prelude::{Column, DataType, Int32Chunked, Int64Chunked, IntoColumn, PolarsResult};

use super::as_type;
use super::number::{floats, wholes};
use crate::values::{self, MICROS_PER_DAY};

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

/// By whole days, keeping any time of day.
pub fn shift(cells: &Column, by: &Column, sign: i64) -> PolarsResult<Column> {
    let (moments, by) = (wholes(&as_type(cells, &values::MOMENT)?)?, wholes(by)?);
    let shifted = moments.iter().zip(by.iter()).map(|(moment, days)| {
        let shifted = moment?.checked_add(days?.checked_mul(sign * MICROS_PER_DAY)?)?;
        HELD.contains(&shifted.div_euclid(MICROS_PER_DAY)).then_some(shifted)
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
