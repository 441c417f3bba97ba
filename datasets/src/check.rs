//! Refuses a query that has no sound answer. The engine and the evaluator see only queries that passed.

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, Dataset, Dimension, Query, Role, RowValue, Sort, Test, Value,
};

use crate::QueryError;

/// Past this many bins from zero, floats no longer tell one edge from the next.
const MAX_BIN: f64 = 1e12;

pub fn dataset<'a>(
    catalog: &'a chalkline_spec::Catalog,
    id: &chalkline_spec::DatasetId,
) -> Result<&'a Dataset, QueryError> {
    catalog.dataset(id).ok_or_else(|| QueryError::UnknownDataset { dataset: id.to_string() })
}

pub fn check(catalog: &chalkline_spec::Catalog, query: &Query) -> Result<(), QueryError> {
    let query = &catalog.current_query(query);
    let dataset = dataset(catalog, &query.dataset)?;
    let ranks = matches!(query.sort, Sort::Largest | Sort::Smallest) || !query.folds.is_empty();
    if query.measures.is_empty() && (ranks || query.dimensions.is_empty()) {
        return Err(QueryError::NoMeasure);
    }
    for (index, fold) in query.folds.iter().enumerate() {
        let is_repeat = query.folds[..index].iter().any(|earlier| earlier.dimension == fold.dimension);
        if is_repeat || fold.dimension >= query.dimensions.len() {
            return Err(QueryError::FoldPosition { position: fold.dimension });
        }
    }
    for key in &query.dimensions {
        dimension(dataset, key)?;
    }
    clauses(dataset, &query.filters)?;
    query
        .measures
        .iter()
        .try_for_each(|measure| calculation(dataset, &measure.calculation, measure.transform.is_some()))
}

/// A column with its position in the dataset.
pub fn find<'a>(dataset: &'a Dataset, name: &str) -> Result<(usize, &'a Column), QueryError> {
    dataset.columns.iter().enumerate().find(|(_, column)| column.name == name).ok_or_else(|| {
        let likeness = |column: &Column| strsim::jaro_winkler(&column.name.to_lowercase(), &name.to_lowercase());
        let nearest = dataset.columns.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        QueryError::UnknownColumn {
            dataset: dataset.name.clone(),
            column: name.to_owned(),
            nearest: nearest.map(|column| column.name.clone()).unwrap_or_default(),
        }
    })
}

/// Where one of a dataset's own columns is stored.
pub fn position(dataset: &Dataset, name: &str) -> Result<usize, QueryError> {
    find(dataset, Column::find(dataset.columns.iter(), name).map_or(name, |column| &column.name)).map(|found| found.0)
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

fn numbers(column: &Column, action: &'static str) -> Result<(), QueryError> {
    if column.data_type.is_number() {
        return Ok(());
    }
    Err(QueryError::NotNumbers { column: column.name.clone(), holds: contents(column.data_type), action })
}

fn dimension<'a>(dataset: &'a Dataset, key: &Dimension) -> Result<&'a Column, QueryError> {
    let (_, column) = find(dataset, key.column())?;
    let dates = |unit| {
        let refusal = || QueryError::NotDates { column: column.name.clone(), holds: contents(column.data_type), unit };
        column.data_type.is_date().then_some(column).ok_or_else(refusal)
    };
    match key {
        Dimension::Column { .. } => Ok(column),
        Dimension::Period { grain, .. } => dates(grain.noun()),
        Dimension::Part { part, .. } => dates(part.noun()),
        Dimension::Bins { width, .. } => {
            numbers(column, "put in bins")?;
            let mut ends = [&column.profile.min, &column.profile.max].into_iter().filter_map(Value::as_f64);
            let suits = width.is_normal() && *width > 0.0 && ends.all(|end| (end / width).abs() < MAX_BIN);
            suits.then_some(column).ok_or_else(|| QueryError::BinWidth { column: column.name.clone(), width: *width })
        }
    }
}

fn clauses(dataset: &Dataset, clauses: &[Clause]) -> Result<(), QueryError> {
    for Clause { field, test } in clauses {
        let column = dimension(dataset, field)?;
        let (given, must_be_key): (Vec<&Value>, bool) = match test {
            Test::OneOf(keys) | Test::NoneOf(keys) => (keys.iter().filter(|key| !key.is_null()).collect(), true),
            Test::Range { from, to } => ([from, to].into_iter().filter_map(bound_value).collect(), false),
        };
        if let Some(value) = given.into_iter().find(|value| !fits(field, column.data_type, value, must_be_key)) {
            let expected = match field {
                Dimension::Column { .. } => contents(column.data_type).to_owned(),
                Dimension::Period { grain, .. } => format!("the date on which a {} starts", grain.noun()),
                Dimension::Part { part, .. } => format!("the number of a {}, counted from 1", part.noun()),
                Dimension::Bins { width, .. } => format!("a multiple of {width}"),
            };
            return Err(QueryError::WrongValue { column: column.name.clone(), value: value.to_string(), expected });
        }
    }
    Ok(())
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
        Dimension::Period { grain, .. } => {
            matches!(value, Value::Date(date) if !must_be_key || grain.start(*date) == *date)
        }
        Dimension::Part { part, .. } => number.is_some_and(|key| key.fract() == 0.0 && part.name(key as i64).is_some()),
        Dimension::Bins { width, .. } => {
            number.is_some_and(|edge| !must_be_key || (edge / width - (edge / width).round()).abs() < 1e-3)
        }
    }
}

fn calculation(dataset: &Dataset, checked: &Calculation, must_be_number: bool) -> Result<(), QueryError> {
    match checked {
        Calculation::Last { .. } | Calculation::Number { .. } | Calculation::Elsewhere { .. } => {
            Err(QueryError::Failed("not supported".into()))
        }
        Calculation::Rows { only } => clauses(dataset, only),
        Calculation::Formula { left, right, .. } => {
            calculation(dataset, left, true)?;
            calculation(dataset, right, true)
        }
        Calculation::Aggregate { function, of, only } => {
            let is_bare = matches!(of, RowValue::Column(_));
            for name in of.columns() {
                let (_, column) = find(dataset, name)?;
                match function {
                    Aggregate::Sum => addable(column, is_bare)?,
                    Aggregate::Mean | Aggregate::Median | Aggregate::Percentile(_) => numbers(column, "averaged")?,
                    Aggregate::Min | Aggregate::Max if is_bare && !must_be_number => {}
                    Aggregate::Count | Aggregate::DistinctCount if is_bare => {}
                    Aggregate::Min | Aggregate::Max | Aggregate::Count | Aggregate::DistinctCount => {
                        numbers(column, "used in arithmetic")?;
                    }
                }
            }
            clauses(dataset, only)
        }
    }
}

/// Years can be added up only within a formula, such as the difference of two.
fn addable(column: &Column, is_bare: bool) -> Result<(), QueryError> {
    numbers(column, "added up")?;
    let holds = match column.role {
        Role::Identifier => "identifiers",
        Role::Time if is_bare => "years",
        Role::Time | Role::Measure | Role::Dimension => return Ok(()),
    };
    Err(QueryError::NotAdditive { column: column.name.clone(), holds })
}
