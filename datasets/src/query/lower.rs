//! `Scan` → polars, for everything that is worked out within a row.
//!
//! Columns go by position, because polars reads some names, such as `*`, as patterns.

mod working;

use std::ops::Bound;

use chalkline_spec::{Calendar, DataType, DatePart, Grain, Operator, Test, Value};
use chrono::{Month, Weekday};
use polars::prelude::{self as pl, Column, DataFrame, Expr, LazyFrame, NULL, PolarsResult, col, lit, when};

pub use self::working::{compared, time_between, working};
use super::scan::{Condition, Key, Operand, Scan, Step};
use crate::values::{days, series};

const ROW: &str = "row";

type Comparison = fn(Expr, Expr) -> Expr;

pub fn key_name(index: usize) -> String {
    format!("key{index}")
}

pub fn operand_name(index: usize) -> String {
    format!("operand{index}")
}

pub fn partner_name(operand: &str) -> String {
    format!("{operand} partner")
}

pub fn input_name(index: usize) -> String {
    format!("input{index}")
}

pub fn frame(height: usize, stored: Vec<(usize, Column)>) -> PolarsResult<DataFrame> {
    let row = Column::new_scalar(ROW.into(), true.into(), height);
    let stored = stored.into_iter().map(|(position, column)| column.with_name(input_name(position).into()));
    DataFrame::new(height, stored.chain([row]).collect())
}

/// The rows that pass the filters, with each key and each summary's operand as a column.
pub fn rows<'a>(
    frame: LazyFrame,
    scan: &Scan,
    filters: impl IntoIterator<Item = &'a Condition>,
) -> PolarsResult<LazyFrame> {
    let mut columns: Vec<Expr> =
        scan.keys.iter().enumerate().map(|(index, of)| key(of).alias(key_name(index))).collect();
    for (index, summary) in scan.summaries.iter().enumerate() {
        let value = operand(&summary.of);
        let value = match all_pass(&summary.only)? {
            Some(passes) => only_where(passes, value),
            None => value,
        };
        let value = match summary.at_latest {
            Some(order) => only_where(col(input_name(order)).is_not_null(), value),
            None => value,
        };
        let name = operand_name(index);
        match summary.with.as_ref().map(operand) {
            Some(partner) => columns.extend([
                only_where(partner.clone().is_not_null(), value.clone()).alias(&name),
                only_where(value.is_not_null(), partner).alias(partner_name(&name)),
            ]),
            None => columns.push(value.alias(name)),
        }
    }
    let filtered = all_pass(filters)?.into_iter().fold(frame, LazyFrame::filter);
    Ok(filtered.with_columns(columns))
}

pub fn only_where(condition: Expr, value: Expr) -> Expr {
    when(condition).then(value).otherwise(lit(NULL))
}

pub fn key(key: &Key) -> Expr {
    let column = col(input_name(key.input));
    match key.step {
        Step::Itself => column,
        Step::Period(grain, calendar) => period_start(column.dt().date(), grain, calendar),
        Step::Part(DatePart::Weekday) => column.dt().weekday().cast(pl::DataType::Int64),
        Step::Part(DatePart::MonthOfYear) => column.dt().month().cast(pl::DataType::Int64),
        Step::Part(DatePart::Hour) => column.dt().hour().cast(pl::DataType::Int64),
        Step::Bins(width) => {
            // 0.3 ÷ 0.1 falls just short of 3, so the quotient is raised by more than its rounding error.
            let widths = column.cast(pl::DataType::Float64) / float(width);
            (widths.clone() + widths.abs() * float(1e-15)).floor().cast(pl::DataType::Int64)
        }
    }
}

fn period_start(date: Expr, grain: Grain, calendar: Calendar) -> Expr {
    let whole = |number: Expr| number.cast(pl::DataType::Int32);
    let number = |number: u32| lit(pl::Scalar::from(number as i32));
    let (every, months) = match grain {
        Grain::Day => return date,
        Grain::Week if calendar.week_start == Weekday::Mon => return date.dt().truncate(lit("1w")),
        Grain::Week => {
            let weekday = whole(date.clone().dt().weekday());
            let days_in = (weekday + number(7 - calendar.week_start.number_from_monday())) % number(7);
            return (whole(date) - days_in).cast(pl::DataType::Date);
        }
        Grain::Month => ("1mo", 1),
        Grain::Quarter => ("3mo", 3),
        Grain::Year => ("1y", 12),
    };
    if grain == Grain::Month || calendar.year_start == Month::January {
        return date.dt().truncate(lit(every));
    }
    let month = whole(date.clone().dt().month());
    let months_in = (month.clone() + number(12 - calendar.year_start.number_from_month())) % number(months);
    let first_month = month - months_in;
    let years_back = whole(first_month.clone().lt(number(1)));
    let year = whole(date.dt().year()) - years_back.clone();
    pl::datetime(pl::DatetimeArgs::new(year, first_month + years_back * number(12), number(1))).dt().date()
}

pub fn float(number: f64) -> Expr {
    lit(pl::Scalar::from(number))
}

pub fn finite(number: Expr) -> Expr {
    only_where(number.clone().is_finite(), number)
}

fn operand(of: &Operand) -> Expr {
    match of {
        Operand::Row => col(ROW),
        Operand::Column(position) => col(input_name(*position)),
        Operand::WideColumn(position) => col(input_name(*position)).cast(pl::DataType::Int128),
        Operand::OrZero(position) => col(input_name(*position)).cast(pl::DataType::Float64).fill_null(float(0.0)),
        Operand::Factor(position, factors) => {
            let text = col(input_name(*position));
            let none = only_where(col(ROW).not(), float(0.0));
            factors.iter().fold(none, |rest, (label, factor)| {
                when(text.clone().eq(lit(label.as_str()))).then(float(*factor)).otherwise(rest)
            })
        }
        // Tied to a column, or polars would treat it as one value and not one for each row.
        Operand::Number(number) => finite(col(ROW).cast(pl::DataType::Float64) * float(*number)),
        Operand::Constant(Value::Date(date)) => only_where(col(ROW), lit(pl::Scalar::new_date(days(*date)))),
        Operand::Constant(text) => only_where(col(ROW), lit(text.to_string())),
        Operand::Formula(operator, left, right) => {
            let [left, right] = [left, right].map(|side| operand(side).cast(pl::DataType::Float64));
            finite(match operator {
                Operator::Add => left + right,
                Operator::Subtract => left - right,
                Operator::Multiply => left * right,
                Operator::Divide => left / right,
            })
        }
    }
}

pub fn all_pass<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> PolarsResult<Option<Expr>> {
    let tests: Vec<Expr> = conditions.into_iter().map(passes).collect::<PolarsResult<_>>()?;
    Ok(tests.into_iter().reduce(Expr::and))
}

pub fn passes(Condition { key: of, test }: &Condition) -> PolarsResult<Expr> {
    let (lowered, sought) = (|| key(of).str().to_lowercase().str(), |text: &str| lit(text.to_lowercase()));
    match test {
        Test::Contains(text) => Ok(key(of).is_not_null().and(lowered().contains_literal(sought(text)))),
        Test::StartsWith(text) => Ok(key(of).is_not_null().and(lowered().starts_with(sought(text)))),
        Test::EndsWith(text) => Ok(key(of).is_not_null().and(lowered().ends_with(sought(text)))),
        Test::OneOf(keys) => is_one_of(key(of), of.data_type, keys),
        Test::NoneOf(keys) => Ok(is_one_of(key(of), of.data_type, keys)?.not()),
        Test::Range { from, to } => {
            let mut passes = key(of).is_not_null();
            let comparisons: [[Comparison; 2]; 2] = [[Expr::gt_eq, Expr::gt], [Expr::lt_eq, Expr::lt]];
            for (bound, [closed, open]) in [from, to].into_iter().zip(comparisons) {
                let (compare, end) = match bound {
                    Bound::Included(end) => (closed, end),
                    Bound::Excluded(end) => (open, end),
                    Bound::Unbounded => continue,
                };
                let data_type = if matches!(end, Value::Float(_)) { DataType::Float } else { of.data_type };
                let end = series(data_type, std::slice::from_ref(end))?;
                passes = passes.and(compare(key(of).cast(end.dtype().clone()), lit(end.first())));
            }
            Ok(passes)
        }
    }
}

/// Never blank, so it can be negated.
pub fn is_one_of(key: Expr, data_type: DataType, keys: &[Value]) -> PolarsResult<Expr> {
    let listed = lit(series(data_type, keys)?.drop_nulls()).implode(false);
    let is_listed = key.clone().is_in(listed, false);
    // Not `fill_null`, which lets blanks through a negated filter.
    Ok(if keys.iter().any(Value::is_null) { is_listed.or(key.is_null()) } else { is_listed.and(key.is_not_null()) })
}
