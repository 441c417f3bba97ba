//! Gets each scan's groups by the quickest way that takes it, and matches them up.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use chalkline_spec::{Aggregate, Operator, Value};

use super::cube::{self, Cube};
use super::figure::{CANCELLED, combine};
use super::scan::{Condition, Grouping, Owner, Scan};
use super::{plain, sql};
use crate::QueryError;
use crate::engine::Shared;

/// For each scan, a value for each of its summaries.
pub type Summaries = Vec<Vec<Value>>;
/// By their keys.
pub type Groups = HashMap<Vec<Value>, Summaries>;
/// One scan's groups, each with its keys and its summaries.
pub type Lines = Vec<(Vec<Value>, Vec<Value>)>;

#[derive(Clone, Copy)]
pub struct Summariser<'a> {
    pub shared: &'a Shared,
    /// Built for the queries in hand.
    pub cubes: &'a [Arc<Cube>],
}

impl Summariser<'_> {
    /// With no grouping there is exactly one group.
    pub fn groups(self, scans: &[Scan], groupings: &[Grouping]) -> Result<Groups, QueryError> {
        let nothing = of_nothing(scans);
        let mut groups = Groups::new();
        if groupings.is_empty() {
            groups.insert(Vec::new(), nothing.clone());
        }
        for (at, scan) in scans.iter().enumerate() {
            for (keys, summaries) in self.lines(scan, &Vec::from_iter(&scan.filters), groupings)? {
                groups.entry(keys).or_insert_with(|| nothing.clone())[at] = summaries;
            }
        }
        Ok(groups)
    }

    /// `filters` take the place of the scan's own.
    pub fn lines(self, scan: &Scan, filters: &[&Condition], groupings: &[Grouping]) -> Result<Lines, QueryError> {
        if self.shared.is_abandoned() {
            return Err(QueryError::Abandoned);
        }
        if let Some(remote) = self.shared.store.remote(scan.dataset)? {
            return sql::lines(&self.shared.store, &remote, scan, filters, groupings);
        }
        let quick = cube::lines(self.shared, self.cubes, scan, filters, groupings)?;
        quick.map_or_else(|| plain::lines(self.shared, scan, filters, groupings), Ok)
    }
}

/// Summaries that count each owner once are worked out apart. `lines` takes what tells the owners, and
/// the positions of the summaries wanted.
pub fn by_grain(
    scan: &Scan,
    has_keys: bool,
    lines: impl Fn(Option<&Owner>, &[usize]) -> Result<Lines, QueryError>,
) -> Result<Lines, QueryError> {
    let mut grains: BTreeSet<Option<&Owner>> = scan.summaries.iter().map(|summary| summary.once_for.as_ref()).collect();
    // A scan with nothing to summarise still has its groups.
    if grains.is_empty() && has_keys {
        grains.insert(None);
    }
    let mut all: HashMap<Vec<Value>, Vec<Value>> = HashMap::new();
    for grain in grains {
        let wanted: Vec<usize> =
            (0..scan.summaries.len()).filter(|&index| scan.summaries[index].once_for.as_ref() == grain).collect();
        for (keys, values) in lines(grain, &wanted)? {
            let summaries = all.entry(keys).or_insert_with(|| of_no_rows(scan));
            wanted.iter().zip(values).for_each(|(&index, value)| summaries[index] = value);
        }
    }
    Ok(all.into_iter().collect())
}

pub fn of_nothing(scans: &[Scan]) -> Summaries {
    scans.iter().map(of_no_rows).collect()
}

pub fn of_no_rows(scan: &Scan) -> Vec<Value> {
    let nothing = |function| match function {
        Aggregate::Count | Aggregate::DistinctCount => Value::Int(0),
        Aggregate::Sum
        | Aggregate::Mean
        | Aggregate::Median
        | Aggregate::Percentile(_)
        | Aggregate::Min
        | Aggregate::Max => Value::Null,
    };
    scan.summaries.iter().map(|summary| nothing(summary.function)).collect()
}

/// A sum or a mean of `count` values, whose sizes add up to `size`.
pub fn of_sum(function: Aggregate, sum: Value, count: &Value, size: &Value) -> Value {
    let is_cancelled = matches!((&sum, size), (Value::Float(sum), Value::Float(size)) if sum.abs() <= size * CANCELLED);
    let sum = if is_cancelled { Value::Float(0.0) } else { sum };
    if *count == Value::Int(0) {
        Value::Null
    } else if function == Aggregate::Mean {
        combine(Operator::Divide, &sum, count)
    } else {
        sum
    }
}
