//! What one row says: its keys, its values, and whether it passes a condition.

use std::borrow::Cow;
use std::ops::{Bound, Range};

use chalkline_spec::{Clause, Condition, DataType, DatePart, Dimension, Operator, RowValue, Test, Value};
use chrono::{Datelike, Timelike};
use polars::prelude::{Column, PolarsResult};

use super::follow::Leads;
use super::rows::{LastHop, Rows, Source};
use super::within_row;
use crate::values;

/// Some rows that follow each other, numbered from 0.
pub struct Stretch<'r, 'a> {
    rows: &'r Rows<'a>,
    /// The number of its first row in the dataset.
    pub start: usize,
    /// For each column. Those of one that is looked up stay at the end of its path.
    cells: Vec<Vec<Value>>,
    /// For each path.
    pub leads: Vec<Leads>,
}

impl<'r, 'a> Stretch<'r, 'a> {
    pub fn of(rows: &'r Rows<'a>) -> Self {
        Self { rows, start: 0, cells: vec![Vec::new(); rows.columns.len()], leads: Vec::new() }
    }

    /// `stored` has the cells of each of the dataset's own columns, from the row numbered `first`.
    pub fn load(&mut self, first: usize, stored: &[Option<Column>], within: Range<usize>) -> PolarsResult<()> {
        self.start = first + within.start;
        for (cells, stored) in self.cells.iter_mut().zip(stored) {
            if let Some(stored) = stored {
                cells.resize(within.len(), Value::Null);
                values::overwrite_all(cells, &stored.slice(within.start as i64, within.len()))?;
            }
        }
        self.leads.clear();
        for (_, hop) in &self.rows.paths {
            self.leads.push(match hop {
                LastHop::First(key, targets) => targets.leads(&Vec::from_iter(key.iter().map(|at| &*self.cells[*at]))),
                LastHop::Later(start, onward) => {
                    self.leads[*start].iter().map(|lead| *onward.get((*lead)? as usize)?).collect()
                }
            });
        }
        for (place, (_, source)) in self.rows.columns.iter().enumerate() {
            if let Source::Worked(value) = source {
                self.cells[place] = (0..within.len()).map(|row| self.value(value, row).into_owned()).collect();
            }
        }
        Ok(())
    }

    #[inline]
    pub fn cell(&self, column: &str, row: usize) -> &Value {
        let cell = |place: usize| match &self.rows.columns[place].1 {
            Source::LookedUp(path, cells) => cells.get(self.leads[*path][row]? as usize),
            Source::Own(_) | Source::Fetched(_) | Source::Worked(_) => self.cells[place].get(row),
        };
        self.rows.place(column).and_then(cell).unwrap_or(&Value::Null)
    }

    /// Puts the row's keys in `keys`, and reuses what text is there.
    #[inline]
    pub fn write_keys(&self, dimensions: &[Dimension], row: usize, keys: &mut Vec<Value>) {
        keys.resize(dimensions.len(), Value::Null);
        for (slot, dimension) in keys.iter_mut().zip(dimensions) {
            values::overwrite(slot, &key(dimension, self.cell(dimension.column(), row)));
        }
    }

    #[inline]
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
                let has_rows = |rows: &Vec<bool>| rows.get(self.start + row) == Some(&true);
                self.rows.matches.iter().any(|(known, rows)| known == condition && has_rows(rows))
            }
            Condition::Clause(clause) => passes(clause, self.cell(clause.field.column(), row)),
        }
    }

    pub fn value(&self, of: &RowValue, row: usize) -> Cow<'_, Value> {
        Cow::Owned(match of {
            RowValue::Column(column) => return Cow::Borrowed(self.cell(column, row)),
            RowValue::Once { of, .. } | RowValue::EveryRow(of) | RowValue::Pair(of, _) => return self.value(of, row),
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
                let figure = self.rows.figures.iter().find(|(known, _)| known == of).and_then(|(_, figures)| {
                    let mut keys = Vec::new();
                    self.write_keys(&figures.keys, row, &mut keys);
                    figures.by_keys.get(&keys)
                });
                return Cow::Borrowed(figure.unwrap_or(&Value::Null));
            }
            RowValue::Cases { cases, otherwise } => {
                let taken = cases.iter().find(|case| self.holds(&case.when, row)).map(|case| &case.then);
                match taken.or(otherwise.as_deref()).map_or(Value::Null, |result| self.value(result, row).into_owned())
                {
                    Value::Date(day) if self.rows.dataset.type_of(of) == DataType::DateTime => {
                        Value::DateTime(day.into())
                    }
                    cell => cell,
                }
            }
            RowValue::OrZero(column) => Value::Float(self.cell(column, row).as_f64().unwrap_or_default()),
            RowValue::Converted { column, by, factors, .. } => {
                let factor = if let Value::Text(label) = self.cell(by, row) { factors.get(label) } else { None };
                arithmetic(
                    Operator::Multiply,
                    self.cell(column, row),
                    &factor.copied().map_or(Value::Null, Value::Float),
                )
            }
            RowValue::Formula { operator, left, right } => {
                arithmetic(*operator, &self.value(left, row), &self.value(right, row))
            }
        })
    }
}

#[inline]
fn key<'v>(dimension: &Dimension, cell: &'v Value) -> Cow<'v, Value> {
    let key = match dimension {
        Dimension::Column { .. } => return Cow::Borrowed(cell),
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
    Cow::Owned(key.unwrap_or(Value::Null))
}

pub fn passes(Clause { field, test }: &Clause, cell: &Value) -> bool {
    let key = &*key(field, cell);
    // A bin's edge may have been worked out by the caller, with its own rounding error.
    let against = |given: &Value| match (field, given.as_f64()) {
        (Dimension::Bins { .. }, Some(edge)) => key.cmp(&Value::Float(as_written(edge))),
        (Dimension::Bins { .. } | Dimension::Column { .. } | Dimension::Period { .. } | Dimension::Part { .. }, _) => {
            key.cmp(given)
        }
    };
    let is_within = |end: &Bound<Value>, inward| match end {
        Bound::Included(end) => against(end).is_eq() || against(end) == inward,
        Bound::Excluded(end) => against(end) == inward,
        Bound::Unbounded => true,
    };
    let has = |part: &str, finds: fn(&str, &str) -> bool| matches!(key, Value::Text(text) if finds(&text.to_lowercase(), &part.to_lowercase()));
    match test {
        Test::Contains(part) => has(part, |text, part| text.contains(part)),
        Test::StartsWith(part) => has(part, |text, part| text.starts_with(part)),
        Test::EndsWith(part) => has(part, |text, part| text.ends_with(part)),
        Test::OneOf(keys) => keys.iter().any(|listed| against(listed).is_eq()),
        Test::NoneOf(keys) => keys.iter().all(|listed| against(listed).is_ne()),
        Test::Range { from, to } => {
            !key.is_null() && is_within(from, std::cmp::Ordering::Greater) && is_within(to, std::cmp::Ordering::Less)
        }
    }
}

/// The highest multiple of `width` that is not above `number`, both taken as the decimals that people wrote.
pub fn bin(number: f64, width: f64) -> Value {
    let nearest = (number / width).round();
    let edge = as_written(nearest * width);
    let is_reached = edge <= number || (edge - number <= edge.abs() * 1e-13 && edge <= as_written(number));
    values::float(if is_reached { edge } else { as_written((nearest - 1.0) * width) })
}

fn as_written(number: f64) -> f64 {
    let is_short = number.abs() < 1e9 && (number * 64.0).fract() == 0.0;
    if is_short { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

#[inline]
pub fn arithmetic(operator: Operator, left: &Value, right: &Value) -> Value {
    let result = left.as_f64().zip(right.as_f64()).and_then(|(left, right)| match operator {
        Operator::Add => Some(left + right),
        Operator::Subtract => Some(left - right),
        Operator::Multiply => Some(left * right),
        Operator::Divide => (right != 0.0).then(|| left / right),
    });
    result.map_or(Value::Null, values::float)
}
