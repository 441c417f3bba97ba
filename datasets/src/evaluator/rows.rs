//! What one row says: its keys, its values, and whether it passes a clause.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeBounds;
use std::rc::Rc;

use chalkline_spec::{Catalog, Clause, Dataset, DatePart, Dimension, Operator, Relationship, RowValue, Test, Value};
use chrono::Datelike;
use polars::prelude::{Column, IdxSize};

use super::follow::{Leads, follow};
use crate::partial::Dates;
use crate::store::Store;
use crate::{QueryError, check, values};

pub struct Rows<'a> {
    store: &'a Store,
    pub catalog: &'a Catalog,
    dataset: &'a Dataset,
    height: usize,
    /// Each column as it is stored and, if it is looked up, which of its cells each row has.
    columns: BTreeMap<String, (Column, Option<Rc<Leads>>)>,
    /// For each path that is in use, and each start of one.
    leads: HashMap<&'a [Relationship], Rc<Leads>>,
}

impl<'a> Rows<'a> {
    pub fn new(store: &'a Store, catalog: &'a Catalog, dataset: &'a Dataset, height: usize) -> Self {
        Self { store, catalog, dataset, height, columns: BTreeMap::new(), leads: HashMap::new() }
    }

    pub fn read(&mut self, name: &str) -> Result<(), QueryError> {
        if self.columns.contains_key(name) {
            return Ok(());
        }
        let path = self.path(name);
        for start in (1..=path.len()).map(|length| &path[..length]) {
            if !self.leads.contains_key(start) {
                self.leads.insert(start, Rc::new(follow(self.store, self.catalog, start, self.height)?));
            }
        }
        let (id, source) = self.dataset.origin(name).unwrap_or((&self.dataset.id, name));
        let holder = check::dataset(self.catalog, id)?;
        let height = if path.is_empty() { self.height } else { holder.rows as usize };
        let column = self.store.head(holder, check::position(holder, source)?, height)?;
        self.columns.insert(name.to_owned(), (column, self.leads.get(path).cloned()));
        Ok(())
    }

    fn path(&self, column: &str) -> &'a [Relationship] {
        self.dataset.look_up(column).map_or(&[], |related| &related.path)
    }

    /// Which row of the last dataset on all the columns' paths each row leads to, unless that is their own.
    pub fn owners(&self, of: &RowValue) -> Option<&Leads> {
        let paths: Vec<_> = of.columns().into_iter().chain(of.guides()).map(|column| self.path(column)).collect();
        let mut starts = (1..=paths.first()?.len()).rev().map(|length| &paths[0][..length]);
        let shared = starts.find(|start| paths.iter().all(|path| path.starts_with(start)))?;
        self.leads.get(shared).map(Rc::as_ref)
    }

    /// Of looked-up dates, only those that a row leads to.
    pub fn dates(&self, name: &str) -> Result<Option<Dates>, QueryError> {
        let Some((column, Some(leads))) = self.columns.get(name) else {
            let (position, column) = (check::position(self.dataset, name)?, check::find(self.dataset, name)?);
            let remote = self.store.remote(self.dataset)?;
            return remote.map_or_else(|| Ok(Dates::of(column)), |remote| remote.dates(position, column.data_type));
        };
        let in_use: BTreeSet<IdxSize> = leads.iter().flatten().map(|&row| row as IdxSize).collect();
        Ok(Dates::among(&column.take_slice(&Vec::from_iter(in_use))?)?)
    }

    pub fn cell(&self, column: &str, row: usize) -> Value {
        let cell = self
            .columns
            .get(column)
            .and_then(|(column, leads)| column.get(leads.as_ref().map_or(Some(row), |leads| leads[row])?).ok());
        cell.map_or(Value::Null, values::value)
    }

    pub fn key(&self, dimension: &Dimension, row: usize) -> Value {
        key(dimension, self.cell(dimension.column(), row))
    }

    pub fn passes(&self, clauses: &[Clause], row: usize) -> bool {
        clauses.iter().all(|clause| passes(clause, self.cell(clause.field.column(), row)))
    }

    pub fn value(&self, of: &RowValue, row: usize) -> Value {
        match of {
            RowValue::Column(column) => self.cell(column, row),
            RowValue::Number(number) => values::float(*number),
            RowValue::OrZero(column) => Value::Float(self.cell(column, row).as_f64().unwrap_or_default()),
            RowValue::Converted { column, by, factors, .. } => {
                let factor = if let Value::Text(label) = self.cell(by, row) { factors.get(&label) } else { None };
                arithmetic(
                    Operator::Multiply,
                    &self.cell(column, row),
                    &factor.copied().map_or(Value::Null, Value::Float),
                )
            }
            RowValue::Once { of, .. } | RowValue::EveryRow(of) => self.value(of, row),
            RowValue::Formula { operator, left, right } => {
                arithmetic(*operator, &self.value(left, row), &self.value(right, row))
            }
        }
    }
}

fn key(dimension: &Dimension, cell: Value) -> Value {
    let key = match dimension {
        Dimension::Column { .. } => return cell,
        Dimension::Period { grain, calendar, .. } => {
            cell.as_date().map(|date| Value::Date(calendar.start(*grain, date)))
        }
        Dimension::Part { part, .. } => cell.as_date().map(|date| match part {
            DatePart::Weekday => Value::Int(date.weekday().number_from_monday().into()),
            DatePart::MonthOfYear => Value::Int(date.month().into()),
        }),
        Dimension::Bins { width, .. } => cell.as_f64().map(|number| bin(number, *width)),
    };
    key.unwrap_or(Value::Null)
}

pub fn passes(Clause { field, test }: &Clause, cell: Value) -> bool {
    let key = key(field, cell);
    // A bin's edge may have been worked out by the caller, with its own rounding error.
    let as_key = |given: &Value| match (field, given.as_f64()) {
        (Dimension::Bins { .. }, Some(edge)) => Value::Float(as_written(edge)),
        (Dimension::Bins { .. } | Dimension::Column { .. } | Dimension::Period { .. } | Dimension::Part { .. }, _) => {
            given.clone()
        }
    };
    match test {
        Test::OneOf(keys) => keys.iter().any(|listed| as_key(listed) == key),
        Test::NoneOf(keys) => keys.iter().all(|listed| as_key(listed) != key),
        Test::Range { from, to } => {
            !key.is_null() && (from.as_ref().map(as_key), to.as_ref().map(as_key)).contains(&key)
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
