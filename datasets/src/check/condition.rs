//! Refuses conditions that no row could be held against.

use chalkline_spec::{Catalog, Condition, DataType, Dataset, Relation};

use super::value::Scope;
use super::{dataset_named, field};
use crate::QueryError;

/// Each is a pass over the rows, or a part of one statement.
const MOST_TESTS: usize = 500;

/// The filters of a query on this dataset.
pub fn filters(catalog: &Catalog, dataset: &Dataset, conditions: &[Condition]) -> Result<(), QueryError> {
    all(Scope { catalog, dataset, name: "The filter" }, conditions)
}

pub fn all(scope: Scope, conditions: &[Condition]) -> Result<(), QueryError> {
    conditions.iter().try_for_each(|condition| one(scope, condition))
}

pub fn one(scope: Scope, condition: &Condition) -> Result<(), QueryError> {
    match condition {
        Condition::Clause(clause) => field::clause(scope.dataset, clause),
        Condition::Any(parts) | Condition::All(parts) if parts.is_empty() => {
            scope.refuse("an “any” or an “all” holds no condition. Add one, or remove it")
        }
        Condition::Any(_) | Condition::All(_) if condition.leaves().len() > MOST_TESTS => {
            scope.refuse(format!("it has over {MOST_TESTS} tests. List the values of one column in one test"))
        }
        Condition::Any(parts) | Condition::All(parts) => all(scope, parts),
        Condition::Not(inner) => one(scope, inner),
        Condition::Compare { left, is, right } => {
            let types = [scope.value(left)?, scope.value(right)?];
            let ([first, second], [left, right]) = (types.map(field::contents), [left, right].map(|it| it.describe()));
            if !types[0].is_like(types[1]) {
                scope.refuse(format!("“{left}” holds {first} and “{right}” holds {second}. Compare two of one kind"))
            } else if types[0] == DataType::Boolean && !matches!(is, Relation::Equal | Relation::NotEqual) {
                scope.refuse(format!("“{left}” holds {first}, which has no order. Ask whether the two are equal"))
            } else {
                Ok(())
            }
        }
        Condition::HasRows { dataset, filters } => {
            let other = dataset_named(scope.catalog, dataset)?;
            if other.path_to(&scope.dataset.id).is_none() {
                return Err(QueryError::Unrelated { from: other.name.clone(), to: scope.dataset.name.clone() });
            }
            all(Scope { dataset: other, ..scope }, filters)
        }
    }
}

/// With each outermost `all` replaced by its parts, so that a filter on dates is seen as one wherever it was written.
pub fn flattened(conditions: Vec<Condition>) -> Vec<Condition> {
    let parts = |condition| match condition {
        Condition::All(parts) if !parts.is_empty() => flattened(parts),
        Condition::Any(parts) if parts.len() == 1 => flattened(parts),
        other => vec![other],
    };
    conditions.into_iter().flat_map(parts).collect()
}
