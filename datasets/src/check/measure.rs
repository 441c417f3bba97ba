//! Refuses calculations that mean nothing, and transforms that would mislead.

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Calculation, Catalog, Clause, Column, DataType, Dataset, Dimension, Grain, Measure, Pick, Query, Role,
    RowValue, Test, Transform, Value,
};
use chrono::{NaiveTime, Timelike};

use super::{apart, field, find, finest_grain};
use crate::QueryError;

/// Each is one more branch of an expression.
const MOST_FACTORS: usize = 64;

/// A measure, with the dataset that a part of it is worked out on and what the query asks of that dataset.
#[derive(Clone, Copy)]
struct Place<'a> {
    catalog: &'a Catalog,
    query: &'a Query,
    measure: &'a Measure,
    dataset: &'a Dataset,
    asked: &'a Query,
}

pub fn measure(catalog: &Catalog, dataset: &Dataset, query: &Query, measure: &Measure) -> Result<(), QueryError> {
    let place = Place { catalog, query, measure, dataset, asked: query };
    place.calculation(&measure.calculation, measure.transform.is_some())?;
    place.transform()
}

impl Place<'_> {
    fn refuse(self, reason: impl Into<String>) -> Result<(), QueryError> {
        Err(QueryError::Unsound { measure: self.measure.name.clone(), reason: reason.into() })
    }

    fn calculation(self, checked: &Calculation, must_be_number: bool) -> Result<(), QueryError> {
        match checked {
            Calculation::Number { value } if value.is_finite() => Ok(()),
            Calculation::Number { .. } => self.refuse("it holds a number that is too large. Use a smaller one"),
            Calculation::Rows { only } => field::clauses(self.dataset, only),
            Calculation::Formula { left, right, .. } => {
                self.calculation(left, true)?;
                self.calculation(right, true)
            }
            Calculation::Aggregate { function, of, only } => {
                self.aggregate(*function, of, must_be_number)?;
                field::clauses(self.dataset, only)
            }
            Calculation::Last { of, by, only } => {
                let order = find(self.dataset, by)?;
                if !order.data_type.is_date() && !order.data_type.is_number() {
                    let holds = field::contents(order.data_type);
                    return self.refuse(format!("“{by}” holds {holds}, which has no latest. Use dates or numbers"));
                }
                self.aggregate(Aggregate::Sum, of, true)?;
                field::clauses(self.dataset, only)
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let other = apart::dataset_named(self.catalog, dataset)?;
                let asked = apart::asked_of(self.catalog, self.query, other)?;
                field::all(other, &asked)?;
                apart::same_detail(super::dataset(self.catalog, &self.query.dataset)?, self.query, other, &asked)?;
                let there = Place { dataset: other, asked: &asked, ..self };
                there.calculation(calculation, must_be_number)?;
                there.transform()
            }
        }
    }

    fn aggregate(self, function: Aggregate, of: &RowValue, must_be_number: bool) -> Result<(), QueryError> {
        if matches!(function, Aggregate::Percentile(101..)) {
            return self.refuse("there is no such percentile. Choose one from 0 to 100");
        }
        if let RowValue::Once { keys, pick, .. } = of {
            keys.iter().try_for_each(|key| find(self.dataset, key).map(drop))?;
            if self.dataset.live && *pick != Pick::Lowest {
                return self.refuse("a table in a database has no first or last row. Pick the lowest value");
            }
        }
        self.within_a_row(of.in_each_row())?;
        let is_bare = matches!(of, RowValue::Column(_))
            || matches!(of, RowValue::EveryRow(of) if matches!(**of, RowValue::Column(_)));
        let is_column = matches!(of.in_each_row(), RowValue::Column(_));
        for name in of.columns() {
            let column = find(self.dataset, name)?;
            match function {
                Aggregate::Sum => addable(column, is_column)?,
                Aggregate::Mean | Aggregate::Median | Aggregate::Percentile(_) => field::numbers(column, "averaged")?,
                Aggregate::Min | Aggregate::Max if is_bare && !must_be_number => {}
                Aggregate::Count | Aggregate::DistinctCount if is_bare => {}
                Aggregate::Min | Aggregate::Max | Aggregate::Count | Aggregate::DistinctCount => {
                    field::numbers(column, "used in arithmetic")?;
                }
            }
        }
        if self.measure.transform == Some(Transform::RunningTotal)
            && let Some(key) = self.asked.dimensions.first()
            && !self.dataset.counts_once(of, key.column())
        {
            return self.refuse(format!(
                "a looked-up row can fall under several values of “{}”, and would be added again for each. \
                 Group by a column of its own dataset",
                key.column()
            ));
        }
        Ok(())
    }

    fn within_a_row(self, value: &RowValue) -> Result<(), QueryError> {
        match value {
            RowValue::Column(_) | RowValue::Number(_) | RowValue::OrZero(_) => Ok(()),
            RowValue::Formula { left, right, .. } => self.within_a_row(left).and_then(|()| self.within_a_row(right)),
            RowValue::Converted { by, .. } if find(self.dataset, by)?.data_type != DataType::Text => {
                self.refuse(format!("“{by}” does not hold text, so it names no unit. Choose a text column"))
            }
            RowValue::Converted { factors, .. }
                if factors.len() > MOST_FACTORS || !factors.values().all(|it| it.is_finite()) =>
            {
                self.refuse(format!(
                    "its factors are too many or too large. Give at most {MOST_FACTORS} ordinary numbers"
                ))
            }
            RowValue::Converted { .. } => Ok(()),
            RowValue::Once { .. } | RowValue::EveryRow(_) => {
                self.refuse("only a whole value can be counted once, or in every row. Put that around the whole value")
            }
        }
    }

    fn transform(self) -> Result<(), QueryError> {
        let is_folded = self.query.folds.iter().any(|fold| fold.dimension == 0);
        match (self.measure.transform, self.asked.dimensions.split_first()) {
            (None | Some(Transform::ShareOfTotal), _) => Ok(()),
            (Some(Transform::RunningTotal | Transform::Change { .. }), _) if is_folded => {
                self.refuse("Other has no place in the order of the first grouping. Leave that grouping unfolded")
            }
            (Some(Transform::RunningTotal), None) => {
                self.refuse("a running total needs an order. Group by a period, or by another column")
            }
            (Some(Transform::RunningTotal), Some(_)) if self.measure.calculation.is_additive() => Ok(()),
            (Some(Transform::RunningTotal), Some(_)) => {
                self.refuse("its values do not add up, so they have no running total. Use a sum or a count")
            }
            (Some(Transform::Change { .. }), Some((Dimension::Period { column, grain, .. }, others))) => {
                self.change(column, *grain, others)
            }
            (Some(Transform::Change { .. }), _) => {
                self.refuse("a change needs periods. Group first by the day, week, month, quarter or year of a date")
            }
        }
    }

    fn change(self, dates: &str, grain: Grain, others: &[Dimension]) -> Result<(), QueryError> {
        let recurs = |key: &Dimension| {
            matches!(key, Dimension::Part { .. }) && (finest_grain(key) == Grain::Day || grain == Grain::Year)
        };
        if others.iter().any(|key| key.column() == dates && !(recurs(key) && grain > Grain::Day)) {
            return self.refuse(format!("the earlier period has other values of “{dates}”. Group by it only once"));
        }
        let has_times = find(self.dataset, dates)?.data_type == DataType::DateTime;
        if has_times && self.asked.filters.iter().any(|clause| clause.field.column() == dates && cuts_a_day(clause)) {
            return self.refuse(format!("a filter on “{dates}” cuts a day in two. Filter it by whole days"));
        }
        Ok(())
    }
}

fn cuts_a_day(Clause { field, test }: &Clause) -> bool {
    let time = |value: &Value| if let Value::DateTime(moment) = value { Some(moment.time()) } else { None };
    let opens = |value: &Value| time(value) == Some(NaiveTime::MIN);
    let closes = |value: &Value| time(value).is_some_and(|time| time.num_seconds_from_midnight() == 86_399);
    matches!(field, Dimension::Column { .. })
        && match test {
            Test::OneOf(keys) | Test::NoneOf(keys) => !keys.iter().all(Value::is_null),
            Test::Range { from, to } => {
                matches!(from, Bound::Excluded(_))
                    || matches!(from, Bound::Included(value) if !opens(value))
                    || matches!(to, Bound::Excluded(value) if !opens(value))
                    || matches!(to, Bound::Included(value) if !closes(value))
            }
        }
}

/// Years can be added up only within a formula, such as the difference of two.
fn addable(column: &Column, is_bare: bool) -> Result<(), QueryError> {
    field::numbers(column, "added up")?;
    let holds = match column.role {
        Role::Identifier => "identifiers",
        Role::Time if is_bare => "years",
        Role::Time | Role::Measure | Role::Dimension => return Ok(()),
    };
    Err(QueryError::NotAdditive { column: column.name.clone(), holds })
}
