//! Refuses groupings and filters that do not suit their columns.

use std::ops::Bound;

use chalkline_spec::{Catalog, Clause, Column, DataType, Dataset, DatePart, Dimension, Query, Test, Value};

use super::{condition, find};
use crate::QueryError;

/// Past this many bins from zero, floats no longer tell one edge from the next.
const MAX_BIN: f64 = 1e12;

pub fn all(catalog: &Catalog, dataset: &Dataset, query: &Query) -> Result<(), QueryError> {
    dimensions(dataset, &query.dimensions)?;
    query.among.iter().try_for_each(|among| dimensions(dataset, &among.dimensions))?;
    condition::filters(catalog, dataset, &query.filters)
}

pub fn dimensions(dataset: &Dataset, keys: &[Dimension]) -> Result<(), QueryError> {
    keys.iter().try_for_each(|key| dimension(dataset, key).map(drop))
}

pub fn contents(data_type: DataType) -> &'static str {
    match data_type {
        DataType::Integer | DataType::Float => "numbers",
        DataType::Text => "text",
        DataType::Boolean => "true or false",
        DataType::Date => "dates",
        DataType::DateTime => "dates with times",
    }
}

pub fn numbers(column: &Column, action: &'static str) -> Result<(), QueryError> {
    if column.data_type.is_number() {
        return Ok(());
    }
    Err(QueryError::NotNumbers { column: column.name.clone(), holds: contents(column.data_type), action })
}

fn dimension<'a>(dataset: &'a Dataset, key: &Dimension) -> Result<&'a Column, QueryError> {
    let column = find(dataset, key.column())?;
    let dates = |unit| {
        let refusal = || QueryError::NotDates { column: column.name.clone(), holds: contents(column.data_type), unit };
        column.data_type.is_date().then_some(column).ok_or_else(refusal)
    };
    match key {
        Dimension::Column { .. } => Ok(column),
        Dimension::Period { grain, .. } => dates(grain.noun()),
        Dimension::Part { part: DatePart::Hour, .. } if column.data_type == DataType::Date => {
            Err(QueryError::NoTimes { column: column.name.clone() })
        }
        Dimension::Part { part, .. } => dates(part.noun()),
        Dimension::Bins { width, .. } => {
            numbers(column, "put in bins")?;
            let mut ends = [&column.profile.min, &column.profile.max].into_iter().filter_map(Value::as_f64);
            let suits = width.is_normal() && *width > 0.0 && ends.all(|end| (end / width).abs() < MAX_BIN);
            suits.then_some(column).ok_or_else(|| QueryError::BinWidth { column: column.name.clone(), width: *width })
        }
    }
}

pub fn clause(dataset: &Dataset, Clause { field, test }: &Clause) -> Result<(), QueryError> {
    let column = dimension(dataset, field)?;
    let (given, must_be_key): (Vec<&Value>, bool) = match test {
        Test::OneOf(keys) | Test::NoneOf(keys) => (keys.iter().filter(|key| !key.is_null()).collect(), true),
        Test::Range { from, to } => ([from, to].into_iter().filter_map(bound_value).collect(), false),
        Test::Contains(text) | Test::StartsWith(text) | Test::EndsWith(text) => {
            let (name, holds) = (column.name.clone(), contents(column.data_type));
            return match column.data_type {
                DataType::Text if text.is_empty() => Err(QueryError::NothingSought { column: name }),
                DataType::Text => Ok(()),
                _ => Err(QueryError::NotText { column: name, holds }),
            };
        }
    };
    let Some(value) = given.into_iter().find(|value| !fits(field, column.data_type, value, must_be_key)) else {
        return Ok(());
    };
    let expected = match field {
        Dimension::Column { .. } => contents(column.data_type).to_owned(),
        Dimension::Period { grain, .. } => format!("the date on which a {} starts", grain.noun()),
        Dimension::Part { part: DatePart::Hour, .. } => "a whole hour from 0 to 23".to_owned(),
        Dimension::Part { part, .. } => format!("the number of a {}, counted from 1", part.noun()),
        Dimension::Bins { width, .. } => format!("a multiple of {width}"),
    };
    Err(QueryError::WrongValue { column: column.name.clone(), value: value.to_string(), expected })
}

fn bound_value(bound: &Bound<Value>) -> Option<&Value> {
    match bound {
        Bound::Included(value) | Bound::Excluded(value) => Some(value),
        Bound::Unbounded => None,
    }
}

/// A range may end between two keys, but a listed value must be one that a row could have.
fn fits(field: &Dimension, data_type: DataType, value: &Value, must_be_key: bool) -> bool {
    let number = value.as_f64().filter(|number| number.is_finite());
    match field {
        Dimension::Column { .. } => match data_type {
            DataType::Integer | DataType::Float => number.is_some(),
            DataType::Text => matches!(value, Value::Text(_)),
            DataType::Boolean => matches!(value, Value::Bool(_)),
            DataType::Date => matches!(value, Value::Date(_)),
            DataType::DateTime => matches!(value, Value::DateTime(_)),
        },
        Dimension::Period { grain, calendar, .. } => {
            matches!(value, Value::Date(date) if !must_be_key || calendar.start(*grain, *date) == *date)
        }
        Dimension::Part { part, .. } => number.is_some_and(|key| key.fract() == 0.0 && part.name(key as i64).is_some()),
        Dimension::Bins { width, .. } => {
            number.is_some_and(|edge| !must_be_key || (edge / width - (edge / width).round()).abs() < 1e-3)
        }
    }
}
