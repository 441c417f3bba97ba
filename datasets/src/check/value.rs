//! Refuses values within a row whose parts do not fit together.

use chalkline_spec::{Catalog, DataType, Dataset, Grain, Query, QueryColumn, Role, RowValue};

use super::{condition, field, find, measure};
use crate::QueryError;

/// Each is one more branch of an expression.
const MOST_BRANCHES: usize = 64;
const MOST_COLUMNS: usize = 32;

/// Where a value stands: on which rows, and under what name it is refused.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub catalog: &'a Catalog,
    pub dataset: &'a Dataset,
    pub name: &'a str,
}

/// `dataset` has been extended by as many of the query's columns as could be added.
pub fn own_columns(catalog: &Catalog, dataset: &Dataset, query: &Query) -> Result<(), QueryError> {
    for (position, QueryColumn { name, value }) in query.columns.iter().enumerate() {
        let scope = Scope { catalog, dataset, name };
        if position >= MOST_COLUMNS {
            return scope.refuse(format!("a query can work out {MOST_COLUMNS} columns. Remove some"));
        } else if position < dataset.worked.len() {
            scope.value(value)?;
        } else if name.trim().is_empty() || dataset.column(name).is_some() {
            return scope.refuse("its name is empty, or is that of another column. Give it one of its own");
        } else if let Some(later) = value.all_columns().into_iter().find(|read| dataset.column(read).is_none()) {
            return match query.works_out(later) {
                true => scope.refuse(format!("it uses “{later}”, which does not come before it. Put that first")),
                false => find(dataset, later).map(drop),
            };
        } else {
            return scope.refuse("with the columns that it uses, it is too long. Make a calculated column of a part");
        }
    }
    Ok(())
}

impl Scope<'_> {
    pub fn refuse<T>(self, reason: impl Into<String>) -> Result<T, QueryError> {
        Err(QueryError::Unsound { measure: self.name.to_owned(), reason: reason.into() })
    }

    /// Its type, if it is sound.
    pub fn value(self, value: &RowValue) -> Result<DataType, QueryError> {
        match value {
            RowValue::Column(name) => drop(find(self.dataset, name)?),
            RowValue::Text(text) if text.is_empty() => {
                return self.refuse("empty text is blank. Give some, or leave it out");
            }
            RowValue::Number(_) | RowValue::Text(_) | RowValue::Date(_) | RowValue::Today(_) => {}
            RowValue::OrZero(name) => field::numbers(find(self.dataset, name)?, "used in arithmetic")?,
            RowValue::Formula { left, right, .. } => {
                [left, right].into_iter().try_for_each(|side| self.number(side, "used in arithmetic"))?;
            }
            RowValue::Converted { column, by, factors, .. } => {
                field::numbers(find(self.dataset, column)?, "used in arithmetic")?;
                if find(self.dataset, by)?.data_type != DataType::Text {
                    return self
                        .refuse(format!("“{by}” does not hold text, so it names no unit. Choose a text column"));
                }
                if factors.len() > MOST_BRANCHES || !factors.values().all(|it| it.is_finite()) {
                    return self.refuse(format!(
                        "its factors are too many or too large. Give at most {MOST_BRANCHES} ordinary numbers"
                    ));
                }
            }
            RowValue::Between { from, to, .. } => [from, to].into_iter().try_for_each(|end| self.date(end))?,
            RowValue::Start { of, grain: Grain::Year, .. } if self.holds_years(of) => {}
            RowValue::Start { of, .. } => self.date(of)?,
            RowValue::Per { each, of } => {
                each.iter().try_for_each(|key| find(self.dataset, key).map(drop))?;
                measure::inner(self, of, false)?;
            }
            RowValue::Cases { cases, .. } => {
                if !(1..=MOST_BRANCHES).contains(&cases.len()) {
                    return self.refuse(format!("it has {} cases. Give it from 1 to {MOST_BRANCHES}", cases.len()));
                }
                cases.iter().try_for_each(|case| condition::one(self, &case.when))?;
                let types = value.operands().into_iter().map(|it| self.value(it)).collect::<Result<Vec<_>, _>>()?;
                if let Some(odd) = types.iter().find(|other| !types[0].is_like(**other)) {
                    let [first, odd] = [types[0], *odd].map(field::contents);
                    return self.refuse(format!("its cases give both {first} and {odd}. Make them all one kind"));
                }
            }
            RowValue::Pair(..) => {
                return self.refuse("a pair of values is only for a correlation or a weighted mean. Use one value");
            }
            RowValue::Once { .. } | RowValue::EveryRow(_) => {
                return self.refuse(
                    "only a whole value can be counted once, or in every row. Put that around the whole value",
                );
            }
        }
        Ok(self.dataset.type_of(value))
    }

    /// `action` completes "so it cannot be".
    pub fn number(self, value: &RowValue, action: &'static str) -> Result<(), QueryError> {
        match self.value(value)? {
            DataType::Integer | DataType::Float => Ok(()),
            other => Err(QueryError::NotNumbers { column: value.describe(), holds: field::contents(other), action }),
        }
    }

    fn date(self, value: &RowValue) -> Result<(), QueryError> {
        match self.value(value)? {
            DataType::Date | DataType::DateTime => Ok(()),
            other => {
                let (name, holds) = (value.describe(), field::contents(other));
                self.refuse(format!("“{name}” holds {holds}, where dates are needed. Choose a date column"))
            }
        }
    }

    fn holds_years(self, value: &RowValue) -> bool {
        let RowValue::Column(name) = value else { return false };
        self.dataset.column(name).is_some_and(|it| it.data_type == DataType::Integer && it.role == Role::Time)
    }
}
