//! Decides which rows a summary takes, as they go by.

use std::cmp::Ordering;

use chalkline_spec::{Aggregate, Calculation, Condition, Cutoff, Dimension, Operator, Pick, RowValue, Value};
use polars::prelude::PlIndexMap;

use super::rows::Rows;
use super::running::{RESIDUE, Running};
use super::stretch::{Stretch, arithmetic};
use super::within_row;
use crate::values;

/// A group's entry in a hash table, apart from its keys and its tallies.
const ENTRY_BYTES: usize = 128;

/// Tallies by the keys of their groups. A group has one for each leaf, or none before it has a row.
pub type Groups = PlIndexMap<Vec<Value>, Vec<Tally>>;

/// A part of a calculation that summarises rows.
pub struct Leaf {
    pub calculation: Calculation,
    function: Aggregate,
    only: Vec<Condition>,
    way: Way,
}

enum Way {
    Rows,
    Values(Box<Taking>),
    Across(Box<Finer>, Vec<Cutoff>),
}

struct Taking {
    of: RowValue,
    /// A row counts only if it has this too.
    second: Option<RowValue>,
    /// Only the rows with the highest value in this column count.
    latest_by: Option<String>,
    once_for: Option<Owner>,
}

/// What gives one value, however many rows it has.
enum Owner {
    /// The row at the end of the path at this place. Its first value is taken.
    LookedUp(usize),
    /// Each has its own latest rows.
    Keyed(Vec<Dimension>, Pick),
}

/// What one group has seen for one leaf.
pub struct Tally {
    /// Whether any row passed the leaf's conditions.
    pub has_rows: bool,
    seen: Seen,
}

impl Tally {
    /// For [`crate::fetching`], since it lies across two lines of the cache.
    pub fn both_ends(&self) -> u8 {
        u8::from(self.has_rows) ^ u8::from(matches!(self.seen, Seen::Values(_)))
    }
}

enum Seen {
    Values(Running),
    Chosen(Box<Chosen>),
    Finer(Box<Groups>),
}

/// For a leaf under which a later row can displace an earlier one.
struct Chosen {
    latest: Value,
    unowned: Running,
    /// For each owner: when, its value and its second.
    owned: PlIndexMap<Vec<Value>, [Value; 3]>,
}

pub fn entry_bytes(keys: &[Value], tallies: usize) -> usize {
    ENTRY_BYTES + keys.iter().map(values::bytes).sum::<usize>() + tallies * size_of::<Tally>()
}

impl Leaf {
    /// Nothing, unless it summarises these rows itself.
    pub fn of(rows: &Rows, calculation: &Calculation) -> Option<Self> {
        let taking = |function: Aggregate, of: &RowValue, latest_by: Option<&String>| {
            let second = if let RowValue::Pair(_, second) = of.in_each_row() { Some(*second.clone()) } else { None };
            let once_for = match of {
                RowValue::Once { keys, pick, .. } => {
                    let pick = if function.takes_pair() { Pick::First } else { *pick };
                    Some(Owner::Keyed(keys.iter().map(Dimension::of).collect(), pick))
                }
                RowValue::EveryRow(_) => None,
                _ => rows.owners(of).map(Owner::LookedUp),
            };
            let second = second.filter(|_| function.takes_pair());
            Way::Values(Taking { of: of.clone(), second, latest_by: latest_by.cloned(), once_for }.into())
        };
        let (function, only, way) = match calculation {
            Calculation::Rows { only } => (Aggregate::Count, only, Way::Rows),
            Calculation::Aggregate { function, of, only } => {
                let once = rows.dataset.once_for_its_keys(of).filter(|_| function.minds_repeats());
                (*function, only, taking(*function, once.as_ref().unwrap_or(of), None))
            }
            Calculation::Last { of, by, only } => (Aggregate::Sum, only, taking(Aggregate::Sum, of, Some(by))),
            Calculation::Across { function, each, of, keep, only } => {
                (*function, only, Way::Across(Finer::of(rows, each, of).into(), keep.clone()))
            }
            Calculation::Number { .. }
            | Calculation::Formula { .. }
            | Calculation::Elsewhere { .. }
            | Calculation::Overall { .. }
            | Calculation::If { .. } => return None,
        };
        Some(Self { calculation: calculation.clone(), function, only: only.clone(), way })
    }

    /// Of no rows.
    pub fn tally(&self) -> Tally {
        let running = Running::of(self.function);
        let seen = match &self.way {
            Way::Values(taking) if taking.latest_by.is_some() || taking.once_for.is_some() => {
                Seen::Chosen(Chosen { latest: Value::Null, unowned: running, owned: Default::default() }.into())
            }
            Way::Rows | Way::Values(_) => Seen::Values(running),
            Way::Across(..) => Seen::Finer(Box::default()),
        };
        Tally { has_rows: false, seen }
    }

    /// Gives the bytes that the tally has grown by.
    #[inline]
    pub fn add(&self, tally: &mut Tally, stretch: &Stretch, row: usize) -> usize {
        if !stretch.passes(&self.only, row) {
            return 0;
        }
        tally.has_rows = true;
        match (&self.way, &mut tally.seen) {
            (Way::Rows, Seen::Values(running)) => running.add(&Value::Int(1), &Value::Null),
            (Way::Across(finer, _), Seen::Finer(groups)) => finer.add(groups, stretch, row),
            (Way::Values(taking), seen) => {
                let value = &*stretch.value(&taking.of, row);
                let second = taking.second.as_ref().map(|second| stretch.value(second, row));
                if value.is_null() || second.as_ref().is_some_and(|second| second.is_null()) {
                    return 0;
                }
                let second = second.as_deref().unwrap_or(&Value::Null);
                match seen {
                    Seen::Values(running) => running.add(value, second),
                    Seen::Chosen(chosen) => chosen.add((self.function, taking), [value, second], stretch, row),
                    Seen::Finer(_) => 0,
                }
            }
            (Way::Rows | Way::Across(..), _) => 0,
        }
    }

    pub fn figure(&self, tally: &Tally) -> Value {
        let mut running = Running::of(self.function);
        match (&tally.seen, &self.way) {
            (Seen::Values(running), _) => return running.figure(self.function),
            (Seen::Chosen(chosen), _) if chosen.owned.is_empty() => return chosen.unowned.figure(self.function),
            (Seen::Chosen(chosen), _) => {
                chosen.owned.values().for_each(|[_, value, second]| _ = running.add(value, second))
            }
            (Seen::Finer(groups), Way::Across(finer, keep)) => {
                let passes = |figure: &Value, Cutoff { is, than }: &Cutoff| {
                    within_row::order(figure, &Value::Float(*than)).is_some_and(|order| is.holds(order))
                };
                let figures = groups.values().map(|tallies| finer.figure(tallies));
                for figure in figures.filter(|it| !it.is_null() && keep.iter().all(|cutoff| passes(it, cutoff))) {
                    running.add(&figure, &Value::Null);
                }
            }
            (Seen::Finer(_), Way::Rows | Way::Values(_)) => {}
        }
        running.figure(self.function)
    }
}

impl Chosen {
    fn add(
        &mut self,
        (function, taking): (Aggregate, &Taking),
        cells: [&Value; 2],
        stretch: &Stretch,
        row: usize,
    ) -> usize {
        let when = taking.latest_by.as_ref().map_or(&Value::Int(0), |by| stretch.cell(by, row));
        if when.is_null() {
            return 0;
        }
        let (mut owner, mut pick) = (Vec::new(), Pick::First);
        if let Some(Owner::Keyed(keys, own)) = &taking.once_for {
            stretch.write_keys(keys, row, &mut owner);
            pick = *own;
        } else {
            if self.latest.is_null() || *when > self.latest {
                *self = Self { latest: when.clone(), unowned: Running::of(function), owned: Default::default() };
            } else if *when < self.latest {
                return 0;
            }
            let Some(Owner::LookedUp(path)) = taking.once_for else { return self.unowned.add(cells[0], cells[1]) };
            owner.push(stretch.leads[path][row].map_or(Value::Null, |lead| Value::Int(lead.into())));
        }
        let own = || [when, cells[0], cells[1]].map(Value::clone);
        let Some(kept) = self.owned.get_mut(&owner) else {
            let bytes = entry_bytes(&owner, 1);
            self.owned.insert(owner, own());
            return bytes;
        };
        let displaces = match (when.cmp(&kept[0]), pick) {
            (Ordering::Greater, _) | (Ordering::Equal, Pick::Last) => true,
            (Ordering::Equal, Pick::Lowest) => *cells[0] < kept[1],
            (Ordering::Less, _) | (Ordering::Equal, Pick::First) => false,
        };
        if displaces {
            *kept = own();
        }
        0
    }
}

/// A calculation for each set of rows that share some keys. Rows with a blank key are left out.
pub struct Finer {
    keys: Vec<Dimension>,
    of: Calculation,
    leaves: Vec<Leaf>,
}

impl Finer {
    pub fn of(rows: &Rows, keys: &[Dimension], of: &Calculation) -> Self {
        let (mut leaves, mut waiting) = (Vec::new(), vec![of]);
        while let Some(part) = waiting.pop() {
            match part {
                Calculation::Formula { left, right, .. } => waiting.extend([&**left, &**right]),
                _ => leaves.extend(Leaf::of(rows, part)),
            }
        }
        Self { keys: keys.to_vec(), of: of.clone(), leaves }
    }

    pub fn add(&self, groups: &mut Groups, stretch: &Stretch, row: usize) -> usize {
        let (mut keys, mut grown) = (Vec::new(), 0);
        stretch.write_keys(&self.keys, row, &mut keys);
        if keys.iter().any(Value::is_null) {
            return 0;
        }
        let tallies = groups.entry(keys).or_insert_with_key(|keys| {
            grown = entry_bytes(keys, self.leaves.len());
            self.leaves.iter().map(Leaf::tally).collect()
        });
        self.leaves.iter().zip(tallies).map(|(leaf, tally)| leaf.add(tally, stretch, row)).sum::<usize>() + grown
    }

    pub fn figure(&self, tallies: &[Tally]) -> Value {
        self.part(&self.of, tallies)
    }

    /// What needs other groups or other datasets is blank here.
    fn part(&self, of: &Calculation, tallies: &[Tally]) -> Value {
        match of {
            Calculation::Number { value } => values::float(*value),
            Calculation::Formula { operator, left, right } => {
                settled(*operator, &self.part(left, tallies), &self.part(right, tallies))
            }
            _ => {
                let own = self.leaves.iter().zip(tallies).find(|(leaf, _)| leaf.calculation == *of);
                own.map_or(Value::Null, |(leaf, tally)| leaf.figure(tally))
            }
        }
    }
}

/// Arithmetic on summaries, where a difference of mere rounding error is zero.
pub fn settled(operator: Operator, left: &Value, right: &Value) -> Value {
    let result = arithmetic(operator, left, right);
    let is_residue = matches!(operator, Operator::Add | Operator::Subtract)
        && result
            .as_f64()
            .zip(left.as_f64())
            .is_some_and(|(result, left)| result.abs() < 1.0 && result.abs() <= RESIDUE * left.abs());
    if is_residue { Value::Float(0.0) } else { result }
}
