//! Conditions such as "last week", which move on when the data does.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Calendar, Clause, Condition, Dataset, Dimension, Query, Span, Test, Timeline, Value};

/// A clause of a query, and the span that it stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rolling {
    pub clause: Clause,
    pub span: Span,
}

impl Rolling {
    fn moved(&self, dataset: &Dataset, today: NaiveDate) -> Option<Clause> {
        let Dimension::Period { column, calendar, .. } = &self.clause.field else { return None };
        let profile = &dataset.column(column)?.profile;
        let (first, now) = (profile.min.as_date()?, profile.max.as_date()?.min(today));
        let is_one_period = matches!(self.clause.test, Test::OneOf(_));
        let calendar = if is_one_period { *calendar } else { Calendar::default() };
        let [from, to] = self.span.days(Timeline { first, now, calendar, is_sparse: false })?;
        let field = self.clause.field.clone();
        Some(if is_one_period {
            Clause::one_of(field, vec![Value::Date(from)])
        } else {
            Clause::between(field, Some(Value::Date(from)), Some(Value::Date(to.min(now))))
        })
    }
}

impl Query {
    /// Counts each relative period back from the data's end again. Gives each clause that moved, as it was and as it is.
    pub fn roll(&mut self, dataset: &Dataset, today: NaiveDate) -> Vec<[Clause; 2]> {
        let moves = self.rolling.iter_mut().filter_map(|rolling| {
            let new = rolling.moved(dataset, today).filter(|new| *new != rolling.clause)?;
            Some([std::mem::replace(&mut rolling.clause, new.clone()), new])
        });
        let moves: Vec<[Clause; 2]> = moves.collect();
        // All at once, since this month's old clause may be last month's new one.
        let mut replace = |conditions: &mut Vec<Condition>| {
            for clause in conditions.iter_mut().flat_map(Condition::leaves_mut).filter_map(Condition::clause_mut) {
                if let Some([_, new]) = moves.iter().find(|[old, _]| old == clause) {
                    clause.clone_from(new);
                }
            }
        };
        replace(&mut self.filters);
        self.every_measure_mut().for_each(|measure| measure.calculation.change_conditions(&mut replace));
        moves
    }
}
