//! Conditions as a person fills them in. One that is only begun narrows nothing.

use std::mem::take;

use crate::{Calculation, Clause, Column, Condition, Dataset, Dimension, Query, Role, RowValue, Test, Value};

impl Condition {
    /// How a column is tested until someone says otherwise. A list of values starts with nothing ticked.
    pub fn usual(column: &Column) -> Self {
        let (field, profile) = (Dimension::of(&column.name), &column.profile);
        Self::Clause(match profile.min.as_date() {
            Some(first) => Clause::days(&column.name, Some(first), profile.max.as_date()),
            None if column.data_type.is_date() => return Self::not_blank(&column.name),
            None if column.role == Role::Measure && column.data_type.is_number() => {
                Clause::between(field, Some(Value::Float(profile.min.as_f64().unwrap_or_default())), None)
            }
            None => Clause::one_of(field, Vec::new()),
        })
    }

    pub fn not_blank(column: &str) -> Self {
        Self::Clause(Clause { field: Dimension::of(column), test: Test::NoneOf(vec![Value::Null]) })
    }

    fn finished(self) -> Option<Self> {
        let group = |parts| Some(finished(parts)).filter(|parts| !parts.is_empty());
        match self {
            Self::Any(parts) => group(parts).map(Self::Any),
            Self::All(parts) => group(parts).map(Self::All),
            Self::Not(inner) => inner.finished().map(|inner| Self::Not(inner.into())),
            Self::HasRows { dataset, filters } => Some(Self::HasRows { dataset, filters: finished(filters) }),
            Self::Compare { .. } => Some(self),
            Self::Clause(Clause { ref test, .. }) => match test {
                Test::OneOf(keys) | Test::NoneOf(keys) => !keys.is_empty(),
                Test::Contains(text) | Test::StartsWith(text) | Test::EndsWith(text) => !text.is_empty(),
                Test::Range { .. } => true,
            }
            .then_some(self),
        }
    }
}

pub(super) fn finished(conditions: Vec<Condition>) -> Vec<Condition> {
    conditions.into_iter().filter_map(Condition::finished).collect()
}

impl Query {
    pub(super) fn drop_unfinished(&mut self) {
        self.filters = finished(take(&mut self.filters));
        self.every_measure_mut().for_each(|measure| measure.calculation.drop_unfinished());
        for column in &mut self.columns {
            match &mut column.value {
                RowValue::Per { of, .. } => of.drop_unfinished(),
                RowValue::Cases { cases, .. } => {
                    for case in cases {
                        // A case that is only begun labels no row.
                        let nothing = |column| Clause::one_of(Dimension::of(column), Vec::new()).into();
                        let when = case.when.clone().finished().or(case.when.columns().first().copied().map(nothing));
                        when.into_iter().for_each(|when| case.when = when);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Calculation {
    fn drop_unfinished(&mut self) {
        match self {
            Self::Number { .. } => {}
            Self::Rows { only } | Self::Aggregate { only, .. } | Self::Last { only, .. } => {
                *only = finished(take(only))
            }
            Self::Across { of, only, .. } => {
                *only = finished(take(only));
                of.drop_unfinished();
            }
            Self::Elsewhere { calculation: of, .. } | Self::Overall { of, .. } => of.drop_unfinished(),
            Self::Formula { .. } | Self::If { .. } => self.operands_mut().into_iter().for_each(Self::drop_unfinished),
        }
    }

    /// Undoes [`Self::only_where`]: itself without the conditions that all its parts end with, and those conditions.
    /// A column's usual summary keeps the ones that it comes with.
    pub fn split_conditions(&self, dataset: &Dataset) -> (Self, Vec<Condition>) {
        let mut lists = Vec::new();
        // Those on another dataset name its columns, so they are never shared.
        if self.other_datasets().is_empty() {
            self.clone().change_conditions(&mut |only| lists.push(only.clone()));
        }
        let first = lists.first().cloned().unwrap_or_default();
        let tails = (0..=first.len()).map(|start| &first[start..]);
        let mut splits = tails.filter(|tail| lists.iter().all(|list| list.ends_with(tail))).map(|tail| {
            let mut bare = self.clone();
            bare.change_conditions(&mut |only| only.truncate(only.len() - tail.len()));
            (bare, tail.to_vec())
        });
        let usual = splits.clone().find(|(bare, _)| bare.usual_of(dataset).is_some());
        usual.or_else(|| splits.next()).unwrap_or_else(|| (self.clone(), Vec::new()))
    }
}
