//! Turns the groups that another query keeps into a filter.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Catalog, Clause, Condition, Dimension, Query, Value};

use crate::QueryError;
use crate::engine::Shared;

/// Each is a pass over the rows, or a part of one statement.
const MOST_BRANCHES: usize = 2_000;

/// The same rows, with no `among`.
pub fn narrowed(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<Query, QueryError> {
    let mut narrowed = Query { among: Vec::new(), ..query.clone() };
    for (position, among) in query.among.iter().enumerate() {
        let kept = super::answer(shared, catalog, &among.query(query, position))?;
        narrowed.filters.push(one_of(&among.dimensions, &kept.rows)?);
    }
    Ok(narrowed)
}

/// One list of the keys of the most varied dimension, for each combination of the others.
fn one_of(dimensions: &[Dimension], rows: &[Vec<Value>]) -> Result<Condition, QueryError> {
    let variety = |at: &usize| rows.iter().map(|row| &row[*at]).collect::<BTreeSet<_>>().len();
    let listed = (0..dimensions.len()).max_by_key(variety).unwrap_or_default();
    let clause = |at: usize, keys| Condition::from(Clause::one_of(dimensions[at].clone(), keys));
    let mut lists: BTreeMap<Vec<(usize, &Value)>, Vec<Value>> = BTreeMap::new();
    for row in rows {
        let others = row[..dimensions.len()].iter().enumerate().filter(|(at, _)| *at != listed);
        lists.entry(others.collect()).or_default().push(row[listed].clone());
    }
    if lists.len() > MOST_BRANCHES {
        return Err(QueryError::Unkept("too many combinations are kept to total their rows. Keep fewer".to_owned()));
    }
    if dimensions.len() == 1 || lists.is_empty() {
        return Ok(clause(listed, lists.into_values().flatten().collect()));
    }
    let branch = |(others, keys): (Vec<(usize, &Value)>, Vec<Value>)| {
        let others = others.into_iter().map(|(at, key)| clause(at, vec![key.clone()]));
        Condition::All(others.chain([clause(listed, keys)]).collect())
    };
    Ok(Condition::Any(lists.into_iter().map(branch).collect()))
}
