//! What one row says: its keys, its values, and whether it passes a clause.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeBounds;
use std::rc::Rc;

use chalkline_spec::{
    Calculation, Catalog, Clause, Condition, DataType, Dataset, DatePart, Dimension, Operator, Relationship, RowValue,
    Test, Value,
};
use chrono::{Datelike, Timelike};
use polars::prelude::{Column, IdxSize};

use super::follow::{Leads, follow};
use super::{side, tally, within_row};
use crate::partial::Dates;
use crate::store::Store;
use crate::{QueryError, check, values};

pub struct Rows<'a> {
    store: &'a Store,
    pub catalog: &'a Catalog,
    pub dataset: &'a Dataset,
    height: usize,
    /// Each column as it is stored and, if it is looked up, which of its cells each row has.
    columns: BTreeMap<String, (Column, Option<Rc<Leads>>)>,
    /// For each path that is in use, and each start of one.
    leads: HashMap<&'a [Relationship], Rc<Leads>>,
    /// The cells of the query's own columns.
    worked: BTreeMap<String, Vec<Value>>,
    /// What needs other rows is worked out for every row beforehand.
    figures: Vec<(RowValue, Vec<Value>)>,
    matches: Vec<(Condition, BTreeSet<usize>)>,
}

impl<'a> Rows<'a> {
    pub fn new(store: &'a Store, catalog: &'a Catalog, dataset: &'a Dataset, height: usize) -> Self {
        let (columns, leads, worked, figures, matches) = Default::default();
        Self { store, catalog, dataset, height, columns, leads, worked, figures, matches }
    }

    /// Reads all that a calculation on these rows needs.
    pub fn read_for(&mut self, calculation: &Calculation) -> Result<(), QueryError> {
        for part in calculation.all() {
            match part {
                Calculation::Last { by, .. } => self.read(by)?,
                Calculation::Across { each, .. } => each.iter().try_for_each(|by| self.read(by.column()))?,
                _ => {}
            }
            part.row_value().map_or(Ok(()), |of| self.read_value(of))?;
        }
        calculation.conditions().into_iter().try_for_each(|condition| self.read_condition(condition))
    }

    pub fn read_condition(&mut self, condition: &Condition) -> Result<(), QueryError> {
        for leaf in condition.leaves() {
            match leaf {
                Condition::Compare { left, right, .. } => {
                    [left, right].iter().try_for_each(|it| self.read_value(it))?
                }
                Condition::HasRows { dataset, filters } => {
                    let from = &check::dataset_named(self.catalog, dataset)?.id;
                    let reached = side::reached(self.store, self.catalog, (from, filters), self.dataset)?;
                    self.matches.push((leaf.clone(), reached));
                }
                _ => leaf.columns().into_iter().try_for_each(|name| self.read(name))?,
            }
        }
        Ok(())
    }

    fn read_value(&mut self, value: &RowValue) -> Result<(), QueryError> {
        value.all_columns().into_iter().try_for_each(|name| self.read(name))?;
        value.operands().into_iter().try_for_each(|operand| self.read_value(operand))?;
        if let RowValue::Cases { cases, .. } = value {
            cases.iter().try_for_each(|case| self.read_condition(&case.when))?;
        } else if let RowValue::Per { each, of } = value {
            self.read_for(of)?;
            let keys: Vec<Dimension> = each.iter().map(Dimension::of).collect();
            let mut cells = vec![Value::Null; self.height];
            for members in tally::split(self, &keys, 0..self.height) {
                let figure = tally::summarise(self, of, &members);
                members.into_iter().for_each(|row| cells[row] = figure.clone());
            }
            self.figures.push((value.clone(), cells));
        }
        Ok(())
    }

    pub fn read(&mut self, name: &str) -> Result<(), QueryError> {
        if self.columns.contains_key(name) || self.worked.contains_key(name) {
            return Ok(());
        }
        if let Some(worked) = self.dataset.worked(name) {
            self.read_value(&worked.value)?;
            self.worked.insert(name.to_owned(), (0..self.height).map(|row| self.value(&worked.value, row)).collect());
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
        let paths = self.paths(of);
        let mut starts = (1..=paths.first()?.len()).rev().map(|length| &paths[0][..length]);
        let shared = starts.find(|start| paths.iter().all(|path| path.starts_with(start)))?;
        self.leads.get(shared).map(Rc::as_ref)
    }

    /// Where each thing that a value reads is found. What depends on other rows belongs to the row itself.
    fn paths(&self, of: &RowValue) -> Vec<&'a [Relationship]> {
        let of_column =
            |name: &str| self.dataset.worked(name).map_or(vec![self.path(name)], |it| self.paths(&it.value));
        let own = match of {
            RowValue::Per { .. } => return vec![&[]],
            RowValue::Cases { cases, .. } => {
                let of_test = |leaf: &Condition| match leaf {
                    Condition::Compare { left, right, .. } => [self.paths(left), self.paths(right)].concat(),
                    Condition::Clause(clause) => of_column(clause.field.column()),
                    _ => vec![&[][..]],
                };
                cases.iter().flat_map(|case| case.when.leaves()).flat_map(of_test).collect()
            }
            _ if of.operands().is_empty() => of.all_columns().into_iter().flat_map(of_column).collect(),
            _ => Vec::new(),
        };
        own.into_iter().chain(of.operands().into_iter().flat_map(|operand| self.paths(operand))).collect()
    }

    /// Of looked-up dates, only those that a row leads to.
    pub fn dates(&self, name: &str) -> Result<Option<Dates>, QueryError> {
        if let Some((cells, worked)) = self.worked.get(name).zip(self.dataset.worked(name)) {
            if let RowValue::Per { of, .. } = &worked.value
                && let Calculation::Aggregate { of, .. } = &**of
                && let Some(source) = of.column()
                && check::find(self.dataset, source)?.data_type.is_date()
            {
                return self.dates(source);
            }
            return Ok(Dates::among(&values::series(worked.column.data_type, cells)?.into())?);
        }
        let Some((column, Some(leads))) = self.columns.get(name) else {
            let (position, column) = (check::position(self.dataset, name)?, check::find(self.dataset, name)?);
            let remote = self.store.remote(self.dataset)?;
            return remote.map_or_else(|| Ok(Dates::of(column)), |remote| remote.dates(position, column.data_type));
        };
        let in_use: BTreeSet<IdxSize> = leads.iter().flatten().map(|&row| row as IdxSize).collect();
        Ok(Dates::among(&column.take_slice(&Vec::from_iter(in_use))?)?)
    }

    pub fn cell(&self, column: &str, row: usize) -> Value {
        if let Some(cells) = self.worked.get(column) {
            return cells[row].clone();
        }
        let cell = self
            .columns
            .get(column)
            .and_then(|(column, leads)| column.get(leads.as_ref().map_or(Some(row), |leads| leads[row])?).ok());
        cell.map_or(Value::Null, values::value)
    }

    pub fn key(&self, dimension: &Dimension, row: usize) -> Value {
        key(dimension, self.cell(dimension.column(), row))
    }

    pub fn passes(&self, conditions: &[Condition], row: usize) -> bool {
        conditions.iter().all(|condition| self.holds(condition, row))
    }

    fn holds(&self, condition: &Condition, row: usize) -> bool {
        match condition {
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part, row)),
            Condition::All(parts) => self.passes(parts, row),
            Condition::Not(inner) => !self.holds(inner, row),
            Condition::Compare { left, is, right } => {
                within_row::order(&self.value(left, row), &self.value(right, row)).is_some_and(|order| is.holds(order))
            }
            Condition::HasRows { .. } => {
                self.matches.iter().any(|(known, rows)| known == condition && rows.contains(&row))
            }
            Condition::Clause(clause) => passes(clause, self.cell(clause.field.column(), row)),
        }
    }

    pub fn value(&self, of: &RowValue, row: usize) -> Value {
        match of {
            RowValue::Column(column) => self.cell(column, row),
            RowValue::Number(number) => values::float(*number),
            RowValue::Text(text) => text.as_str().into(),
            RowValue::Date(date) => Value::Date(*date),
            // A checked query has its date.
            RowValue::Today(_) => Value::Null,
            RowValue::Between { from, to, unit } => {
                within_row::between(&self.value(from, row), &self.value(to, row), *unit)
            }
            RowValue::Start { of, grain, calendar } => within_row::start(&self.value(of, row), *grain, *calendar),
            RowValue::Per { .. } => {
                self.figures.iter().find(|(known, _)| known == of).map_or(Value::Null, |(_, cells)| cells[row].clone())
            }
            RowValue::Cases { cases, otherwise } => {
                let taken = cases.iter().find(|case| self.holds(&case.when, row)).map(|case| &case.then);
                match taken.or(otherwise.as_deref()).map_or(Value::Null, |result| self.value(result, row)) {
                    Value::Date(day) if self.dataset.type_of(of) == DataType::DateTime => Value::DateTime(day.into()),
                    cell => cell,
                }
            }
            RowValue::OrZero(column) => Value::Float(self.cell(column, row).as_f64().unwrap_or_default()),
            RowValue::Converted { column, by, factors, .. } => {
                let factor = if let Value::Text(label) = self.cell(by, row) { factors.get(&label) } else { None };
                arithmetic(
                    Operator::Multiply,
                    &self.cell(column, row),
                    &factor.copied().map_or(Value::Null, Value::Float),
                )
            }
            RowValue::Once { of, .. } | RowValue::EveryRow(of) | RowValue::Pair(of, _) => self.value(of, row),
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
            DatePart::Hour => Value::Int(if let Value::DateTime(moment) = cell { moment.hour().into() } else { 0 }),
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
    let has = |part: &str, finds: fn(&str, &str) -> bool| matches!(&key, Value::Text(text) if finds(&text.to_lowercase(), &part.to_lowercase()));
    match test {
        Test::Contains(part) => has(part, |text, part| text.contains(part)),
        Test::StartsWith(part) => has(part, |text, part| text.starts_with(part)),
        Test::EndsWith(part) => has(part, |text, part| text.ends_with(part)),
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
