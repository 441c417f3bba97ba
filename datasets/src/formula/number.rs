//! Arithmetic as a spreadsheet does it. Whatever is not a finite number is blank.

use chalkline_spec::Operator;
use polars::prelude::{Column, DataType, Float64Chunked, Int64Chunked, IntoColumn, PolarsResult};

use super::as_type;

/// How far apart, for their size, rounding alone can put two equal numbers.
pub const NOISE: f64 = 4.0 * f64::EPSILON;
/// Up to here a float holds every whole number.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

pub fn floats(cells: &Column) -> PolarsResult<Float64Chunked> {
    as_type(cells, &DataType::Float64)?.f64().cloned()
}

/// Fractions are cut off.
pub fn wholes(cells: &Column) -> PolarsResult<Int64Chunked> {
    as_type(cells, &DataType::Int64)?.i64().cloned()
}

fn on_floats(left: &Column, right: &Column, work: impl Fn(f64, f64) -> f64) -> PolarsResult<Column> {
    let (left, right) = (floats(left)?, floats(right)?);
    let results = left.iter().zip(right.iter()).map(|(a, b)| Some(work(a?, b?) + 0.0).filter(|one| one.is_finite()));
    Ok(results.collect::<Float64Chunked>().into_column())
}

/// Whole numbers stay whole, unless `whole` fails in some row, as on overflow: then the column is of floats.
fn on_numbers(
    left: &Column,
    right: &Column,
    whole: impl Fn(i64, i64) -> Option<i64>,
    float: impl Fn(f64, f64) -> f64,
) -> PolarsResult<Column> {
    if !left.dtype().is_float() && !right.dtype().is_float() {
        let (left, right) = (wholes(left)?, wholes(right)?);
        let mut fits = true;
        let results = left.iter().zip(right.iter()).map(|(a, b)| {
            let result = whole(a?, b?);
            fits &= result.is_some();
            result
        });
        let results: Int64Chunked = results.collect();
        if fits {
            return Ok(results.into_column());
        }
    }
    on_floats(left, right, float)
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= NOISE * a.abs().max(b.abs())
}

/// 0.1 + 0.2 − 0.3 is zero, or dividing by it would give a huge number and not a blank.
fn difference(a: f64, b: f64) -> f64 {
    if is_same(a, b) { 0.0 } else { a - b }
}

pub fn arithmetic(operator: Operator, left: &Column, right: &Column) -> PolarsResult<Column> {
    match operator {
        Operator::Add => on_numbers(left, right, i64::checked_add, |a, b| difference(a, -b)),
        Operator::Subtract => on_numbers(left, right, i64::checked_sub, difference),
        Operator::Multiply => on_numbers(left, right, i64::checked_mul, |a, b| a * b),
        Operator::Divide => on_floats(left, right, |a, b| a / b),
    }
}

/// −1, 0 or 1 as the left is less, the same but for rounding, or greater.
pub fn order(left: &Column, right: &Column) -> PolarsResult<Column> {
    on_floats(left, right, |a, b| if is_same(a, b) { 0.0 } else { (a - b).signum() })?.cast(&DataType::Int64)
}

pub fn scaled(cells: &Column, factor: f64) -> PolarsResult<Column> {
    let is_whole = factor.fract() == 0.0 && factor.abs() <= MAX_EXACT;
    // 1.1 × 1000 is 1100 to the person who typed it.
    let tidy = |number: f64| if is_same(number, number.round()) { number.round() } else { number };
    on_numbers(cells, cells, |a, _| a.checked_mul(factor as i64).filter(|_| is_whole), |a, _| tidy(a * factor))
}

pub fn absolute(cells: &Column) -> PolarsResult<Column> {
    on_numbers(cells, cells, |a, _| a.checked_abs(), |a, _| a.abs())
}

pub fn round(cells: &Column, decimals: &Column) -> PolarsResult<Column> {
    let rounded = |number: f64, decimals: f64| {
        let unit = 10_f64.powi(decimals.abs().min(300.0) as i32);
        let shifted = if decimals < 0.0 { number / unit } else { number * unit };
        if shifted.abs() >= 1e14 {
            return if decimals == 0.0 { number.round() } else { number };
        }
        // 1.005 is held as a little less, and must still go up.
        let whole = (shifted * (1.0 + NOISE)).round();
        if decimals < 0.0 { whole * unit } else { whole / unit }
    };
    let results = on_numbers(cells, decimals, |a, decimals| (decimals >= 0).then_some(a), rounded)?;
    if floats(decimals)?.iter().flatten().all(|decimals| decimals < 1.0) {
        whole_if_exact(results)
    } else {
        Ok(results)
    }
}

fn floored(number: f64) -> f64 {
    if is_same(number, number.round()) { number.round() } else { number.floor() }
}

pub fn floor(cells: &Column) -> PolarsResult<Column> {
    whole_if_exact(on_numbers(cells, cells, |a, _| Some(a), |a, _| floored(a))?)
}

pub fn remainder(left: &Column, right: &Column) -> PolarsResult<Column> {
    let whole =
        |a: i64, b: i64| a.checked_rem(b).map(|rest| if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest });
    on_numbers(left, right, whole, |a, b| difference(a, b * floored(a / b)))
}

pub fn power(base: &Column, exponent: &Column) -> PolarsResult<Column> {
    on_numbers(base, exponent, |a, b| a.checked_pow(b.try_into().ok()?), f64::powf)
}

pub fn spelt(cells: &Column) -> PolarsResult<Column> {
    let texts = as_type(cells, &DataType::String)?;
    let numbers = texts.str()?.iter().map(|text| text?.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    whole_if_exact(numbers.collect::<Float64Chunked>().into_column())
}

fn whole_if_exact(cells: Column) -> PolarsResult<Column> {
    let is_exact = |number: f64| number.fract() == 0.0 && number.abs() <= MAX_EXACT;
    if floats(&cells)?.iter().flatten().all(is_exact) { cells.cast(&DataType::Int64) } else { Ok(cells) }
}
