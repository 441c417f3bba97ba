//! What one row says: its keys, its values, and whether it passes a clause.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use chalkline_spec::{Clause, Dataset, DatePart, Dimension, Operator, Query, RowValue, Test, Value};
use chrono::Datelike;
use polars::prelude::Column;

use crate::store::Store;
use crate::{QueryError, check, values};

pub struct Rows<'a> {
    columns: BTreeMap<&'a str, Column>,
}

impl<'a> Rows<'a> {
    pub fn read(store: &Store, dataset: &Dataset, query: &'a Query) -> Result<Self, QueryError> {
        let mut columns = BTreeMap::new();
        for name in query.fields().into_iter().chain(query.filters.iter().map(|clause| clause.field.column())) {
            if !columns.contains_key(name) {
                columns.insert(name, store.column(dataset, check::find(dataset, name)?.0)?);
            }
        }
        Ok(Self { columns })
    }

    fn cell(&self, column: &str, row: usize) -> Value {
        self.columns.get(column).and_then(|column| column.get(row).ok()).map_or(Value::Null, values::value)
    }

    pub fn key(&self, dimension: &Dimension, row: usize) -> Value {
        let cell = self.cell(dimension.column(), row);
        let key = match dimension {
            Dimension::Column { .. } => return cell,
            Dimension::Period { grain, .. } => cell.as_date().map(|date| Value::Date(grain.start(date))),
            Dimension::Part { part, .. } => cell.as_date().map(|date| match part {
                DatePart::Weekday => Value::Int(date.weekday().number_from_monday().into()),
                DatePart::MonthOfYear => Value::Int(date.month().into()),
            }),
            Dimension::Bins { width, .. } => cell.as_f64().map(|number| bin(number, *width)),
        };
        key.unwrap_or(Value::Null)
    }

    pub fn passes(&self, clauses: &[Clause], row: usize) -> bool {
        clauses.iter().all(|Clause { field, test }| {
            let key = self.key(field, row);
            // A bin's edge may have been worked out by the caller, with its own rounding error.
            let as_key = |given: &Value| match (field, given.as_f64()) {
                (Dimension::Bins { .. }, Some(edge)) => Value::Float(as_written(edge)),
                (
                    Dimension::Bins { .. }
                    | Dimension::Column { .. }
                    | Dimension::Period { .. }
                    | Dimension::Part { .. },
                    _,
                ) => given.clone(),
            };
            match test {
                Test::OneOf(keys) => keys.iter().any(|listed| as_key(listed) == key),
                Test::NoneOf(keys) => keys.iter().all(|listed| as_key(listed) != key),
                Test::Range { from, to } => {
                    !key.is_null() && (from.as_ref().map(as_key), to.as_ref().map(as_key)).contains(&key)
                }
            }
        })
    }

    pub fn value(&self, of: &RowValue, row: usize) -> Value {
        match of {
            RowValue::Column(column) => self.cell(column, row),
            RowValue::Number(number) => values::float(*number),
            RowValue::Formula { operator, left, right } => {
                arithmetic(*operator, &self.value(left, row), &self.value(right, row))
            }
        }
    }
}

/// The highest multiple of `width` that is not above `number`, both taken as the decimals that people wrote.
pub fn bin(number: f64, width: f64) -> Value {
    let nearest = (number / width).round();
    let edge = as_written(nearest * width);
    values::float(if edge <= as_written(number) { edge } else { as_written((nearest - 1.0) * width) })
}

fn as_written(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

pub fn arithmetic(operator: Operator, left: &Value, right: &Value) -> Value {
    let result = left.as_f64().zip(right.as_f64()).and_then(|(left, right)| match operator {
        Operator::Add => Some(left + right),
        Operator::Subtract => Some(left - right),
        Operator::Multiply => Some(left * right),
        Operator::Divide => (right != 0.0).then(|| left / right),
    });
    result.map_or(Value::Null, values::float)
}
