//! Gets each scan's groups by the quickest way that takes it, and matches them up.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use chalkline_spec::{Aggregate, Operator, Value};
use polars::prelude::PlIndexMap;

use super::cube::{self, Cube, Many};
use super::figure::{CANCELLED, combine};
use super::scan::{Condition, Grouping, Owner, Scan};
use super::{plain, sql};
use crate::QueryError;
use crate::engine::Shared;

/// For each scan, a value for each of its summaries.
pub type Summaries = Vec<Vec<Value>>;
/// By their keys. They are visited in the order in which they were made, which is how they lie in memory.
pub type Groups = PlIndexMap<Vec<Value>, Summaries>;
/// One scan's groups, each with its keys and its summaries.
pub type Lines = Vec<(Vec<Value>, Vec<Value>)>;

/// Beyond its cells, a row of a result is sorted and then written out.
const ROW_BYTES: u64 = 150;
const CELL_BYTES: u64 = 100;

/// One scan's groups, numbered from 0.
pub enum Summarised {
    Lines(Lines),
    Many(Many),
}

impl Summarised {
    pub fn len(&self) -> usize {
        match self {
            Self::Lines(lines) => lines.len(),
            Self::Many(many) => many.len(),
        }
    }

    pub fn key(&self, group: usize, place: usize) -> Value {
        match self {
            Self::Lines(lines) => lines[group].0[place].clone(),
            Self::Many(many) => many.key(group, place),
        }
    }

    /// For a key that is not asked for again.
    pub fn take_key(&mut self, group: usize, place: usize) -> Value {
        match self {
            Self::Lines(lines) => std::mem::replace(&mut lines[group].0[place], Value::Null),
            Self::Many(many) => many.key(group, place),
        }
    }

    pub fn write_summaries(&self, group: usize, summaries: &mut Vec<Value>) {
        summaries.clear();
        match self {
            Self::Lines(lines) => summaries.extend_from_slice(&lines[group].1),
            Self::Many(many) => summaries.extend(many.summaries(group)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Summariser<'a> {
    pub shared: &'a Shared,
    /// Built for the queries in hand.
    pub cubes: &'a [Arc<Cube>],
}

impl Summariser<'_> {
    /// With no grouping there is exactly one group.
    pub fn groups(self, scans: &[Scan], groupings: &[Grouping]) -> Result<Groups, QueryError> {
        self.groups_where(scans, 0..scans.len(), groupings, |_, _| true)
    }

    /// Under only some of each scan's filters.
    pub fn groups_where(
        self,
        scans: &[Scan],
        read: impl DoubleEndedIterator<Item = usize>,
        groupings: &[Grouping],
        applies: impl Fn(&Scan, &Condition) -> bool,
    ) -> Result<Groups, QueryError> {
        let nothing = of_nothing(scans);
        let mut groups = Groups::default();
        if groupings.is_empty() {
            groups.insert(Vec::new(), nothing.clone());
        }
        // The finer groups come last, and their pre-aggregate serves the others too.
        for at in read.rev() {
            let scan = &scans[at];
            let filters: Vec<&Condition> = scan.filters.iter().filter(|filter| applies(scan, filter)).collect();
            let lines = self.lines(scan, &filters, groupings)?;
            groups.reserve(lines.len().saturating_sub(groups.len()));
            for (keys, summaries) in lines {
                let others = |(scan, none): (usize, &Vec<Value>)| if scan == at { Vec::new() } else { none.clone() };
                groups.entry(keys).or_insert_with(|| nothing.iter().enumerate().map(others).collect())[at] = summaries;
            }
        }
        Ok(groups)
    }

    /// `filters` take the place of the scan's own.
    pub fn lines(self, scan: &Scan, filters: &[&Condition], groupings: &[Grouping]) -> Result<Lines, QueryError> {
        let working = self.shared.for_part();
        let groups = Summariser { shared: &working, ..self }.summarise(scan, filters, groupings)?;
        let width = groupings.len() + scan.summaries.len();
        let lines = match groups {
            Summarised::Lines(lines) => lines,
            Summarised::Many(many) => {
                Summariser { shared: &working, ..self }.hold_rows(many.len(), width)?;
                let keys = |group: usize| (0..groupings.len()).map(|place| many.key(group, place)).collect();
                (0..many.len()).map(|group| (keys(group), many.summaries(group).collect())).collect()
            }
        };
        drop(working);
        self.hold_rows(lines.len(), width).map(|()| lines)
    }

    pub fn hold_rows(self, rows: usize, width: usize) -> Result<(), QueryError> {
        hold_rows(self.shared, rows, width)
    }

    pub fn summarise(
        self,
        scan: &Scan,
        filters: &[&Condition],
        groupings: &[Grouping],
    ) -> Result<Summarised, QueryError> {
        if self.shared.is_abandoned() {
            return Err(QueryError::Abandoned);
        }
        let filters = &scan.all_filters(filters.iter().copied());
        let inner = scan.nest.iter().flat_map(|nest| nest.keys.clone()).map(Grouping::whole);
        let finest: Vec<Grouping> = groupings.iter().cloned().chain(inner).collect();
        if let Some(remote) = self.shared.store.remote(scan.dataset)? {
            return sql::lines(&self.shared.store, &remote, scan, filters, &finest).map(Summarised::Lines);
        }
        let lines = match (cube::lines(self.shared, self.cubes, scan, filters, &finest)?, &scan.nest) {
            (Some(lines), None) => Ok(lines),
            (Some(lines), Some(nest)) => Ok(plain::across_lines(nest, lines)?),
            (None, None) => match Many::of(self.shared, scan, filters, &finest)? {
                Some(many) => return Ok(Summarised::Many(many)),
                None => plain::lines(self.shared, scan, filters, &finest),
            },
            (None, Some(nest)) => match cube::nested::lines(self.shared, (scan, nest), filters, &finest)? {
                Some(lines) => Ok(lines),
                None => plain::across_rows(self.shared, (scan, nest), filters, &finest),
            },
        };
        lines.map(Summarised::Lines)
    }
}

/// For so many rows of a result, until the work in hand ends.
pub fn hold_rows(shared: &Shared, rows: usize, width: usize) -> Result<(), QueryError> {
    Ok(shared.store.memory.hold(rows as u64 * (ROW_BYTES + width as u64 * CELL_BYTES), "A result with so many rows")?)
}

/// Summaries that count each owner once are worked out apart. `lines` takes what tells the owners, and
/// the positions of the summaries wanted.
pub fn by_grain(
    scan: &Scan,
    has_keys: bool,
    lines: impl Fn(Option<&Owner>, &[usize]) -> Result<Lines, QueryError>,
) -> Result<Lines, QueryError> {
    let grains = grains(scan, has_keys);
    if let [(grain, wanted)] = grains.as_slice() {
        return lines(*grain, wanted);
    }
    let mut all: HashMap<Vec<Value>, Vec<Value>> = HashMap::new();
    for (grain, wanted) in grains {
        for (keys, values) in lines(grain, &wanted)? {
            let summaries = all.entry(keys).or_insert_with(|| of_no_rows(scan));
            wanted.iter().zip(values).for_each(|(&index, value)| summaries[index] = value);
        }
    }
    Ok(all.into_iter().collect())
}

/// Each way of counting rows, with the positions of the summaries that count so.
pub fn grains<'s>(scan: &'s Scan, has_keys: bool) -> Vec<(Option<&'s Owner>, Vec<usize>)> {
    let mut grains: BTreeMap<Option<&Owner>, Vec<usize>> = BTreeMap::new();
    for (index, summary) in scan.summaries.iter().enumerate() {
        grains.entry(summary.once_for.as_ref()).or_default().push(index);
    }
    // A scan with nothing to summarise still has its groups.
    if grains.is_empty() && has_keys {
        grains.insert(None, Vec::new());
    }
    grains.into_iter().collect()
}

pub fn of_nothing(scans: &[Scan]) -> Summaries {
    scans.iter().map(of_no_rows).collect()
}

pub fn of_no_rows(scan: &Scan) -> Vec<Value> {
    let nothing = |function: Aggregate| if function.is_count() { Value::Int(0) } else { Value::Null };
    match &scan.nest {
        Some(nest) => vec![nothing(nest.function)],
        None => scan.summaries.iter().map(|summary| nothing(summary.function)).collect(),
    }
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
