//! `ResolvedQuery` → polars, for everything that is worked out within a row.
//!
//! Columns go by position, because polars reads some names, such as `*`, as patterns.

use std::ops::Bound;

use chalkline_spec::{DataType, DatePart, Grain, Operator, Test, Value};
use polars::prelude::{
    self as pl, Column, DataFrame, Expr, LazyFrame, NULL, NamedFrom, PolarsResult, Series, col, lit, when,
};

use super::resolve::{Condition, Key, Operand, ResolvedQuery, Step};
use crate::values;

const ROW: &str = "row";

type Comparison = fn(Expr, Expr) -> Expr;

/// One of the query's keys, as it is grouped by.
pub struct Grouping {
    pub key: usize,
    /// The keys that stay, and how many go into Other.
    pub fold: Option<(Vec<Value>, u64)>,
}

impl Grouping {
    pub fn whole(key: usize) -> Self {
        Self { key, fold: None }
    }
}

pub fn key_name(index: usize) -> String {
    format!("key{index}")
}

pub fn operand_name(index: usize) -> String {
    format!("operand{index}")
}

fn stored_name(position: usize) -> String {
    format!("column{position}")
}

pub fn frame(height: usize, stored: Vec<(usize, Column)>) -> PolarsResult<DataFrame> {
    let row = Column::new_scalar(ROW.into(), true.into(), height);
    let stored = stored.into_iter().map(|(position, column)| column.with_name(stored_name(position).into()));
    DataFrame::new(height, stored.chain([row]).collect())
}

/// The rows that pass the filters, with each key and each summary's operand as a column.
pub fn rows(frame: LazyFrame, resolved: &ResolvedQuery) -> PolarsResult<LazyFrame> {
    let mut columns: Vec<Expr> =
        resolved.keys.iter().enumerate().map(|(index, of)| key(of).alias(key_name(index))).collect();
    for (index, summary) in resolved.summaries.iter().enumerate() {
        let value = operand(&summary.of);
        let value = match all_pass(&summary.only)? {
            Some(passes) => only_where(passes, value),
            None => value,
        };
        columns.push(value.alias(operand_name(index)));
    }
    let filtered = all_pass(&resolved.filters)?.into_iter().fold(frame, LazyFrame::filter);
    Ok(filtered.with_columns(columns))
}

pub fn only_where(condition: Expr, value: Expr) -> Expr {
    when(condition).then(value).otherwise(lit(NULL))
}

fn key(key: &Key) -> Expr {
    let column = col(stored_name(key.column));
    match key.step {
        Step::Itself => column,
        Step::Period(grain) => {
            let every = match grain {
                Grain::Day => return column.dt().date(),
                Grain::Week => "1w",
                Grain::Month => "1mo",
                Grain::Quarter => "3mo",
                Grain::Year => "1y",
            };
            column.dt().date().dt().truncate(lit(every))
        }
        Step::Part(DatePart::Weekday) => column.dt().weekday().cast(pl::DataType::Int64),
        Step::Part(DatePart::MonthOfYear) => column.dt().month().cast(pl::DataType::Int64),
        Step::Bins(width) => {
            // 0.3 ÷ 0.1 falls just short of 3, so the quotient is raised by more than its rounding error.
            let widths = column.cast(pl::DataType::Float64) / float(width);
            (widths.clone() + widths.abs() * float(1e-15)).floor().cast(pl::DataType::Int64)
        }
    }
}

fn float(number: f64) -> Expr {
    lit(pl::Scalar::from(number))
}

fn operand(of: &Operand) -> Expr {
    let finite = |number: Expr| only_where(number.clone().is_finite(), number);
    match of {
        Operand::Row => col(ROW),
        Operand::Column(position) => col(stored_name(*position)),
        Operand::WideColumn(position) => col(stored_name(*position)).cast(pl::DataType::Int128),
        // Tied to a column, or polars would treat it as one value and not one for each row.
        Operand::Number(number) => finite(col(ROW).cast(pl::DataType::Float64) * float(*number)),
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

fn all_pass(conditions: &[Condition]) -> PolarsResult<Option<Expr>> {
    let tests: Vec<Expr> = conditions.iter().map(passes).collect::<PolarsResult<_>>()?;
    Ok(tests.into_iter().reduce(Expr::and))
}

fn passes(Condition { key: of, test }: &Condition) -> PolarsResult<Expr> {
    match test {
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

/// A value that the type cannot hold, such as 2.5 among whole numbers, becomes a blank.
fn series(data_type: DataType, keys: &[Value]) -> PolarsResult<Series> {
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
        DataType::Date => of(keys, |key| key.as_date().map(values::days)).cast(&pl::DataType::Date),
        DataType::DateTime => of(keys, micros).cast(&values::MOMENT),
    }
}
