//! Adds rows up into more groups than a cube would keep, such as one for each of a million customers.
//!
//! Each row's group is numbered once, and kept with the columns. A group's keys and figures become values only when
//! they are asked for, so that a chart of the first ten does not pay for the rest.

use std::hint::black_box;
use std::sync::Arc;

use chalkline_spec::{Aggregate, DataType, Value};
use polars::prelude::{Column, IdxSize, col};

use super::build::{self, Pass};
use super::coded::numbered;
use super::columns::{self, Columns, Numbering};
use super::need::{Need, Tally};
use super::partial::Partial;
use crate::cache::Weighed;
use crate::engine::Shared;
use crate::query::lower;
use crate::query::scan::{Condition, Grouping, Scan};
use crate::{QueryError, Shortcuts, fetching, values};

const GROUPING: &str = "Grouping these rows";
/// For each row: its number, and room for an entry in a hash table if its keys are new.
const PAIRING_BYTES: u64 = 40;

pub struct Many {
    axes: Vec<Axis>,
    /// The first row of each numbered group, where several keys make it.
    firsts: Option<Arc<Numbering>>,
    totals: Arc<Totals>,
    /// For each summary: its function, and the type of its values.
    summaries: Vec<(Aggregate, DataType)>,
}

struct Totals {
    /// One for each summary.
    tallies: Vec<Tally>,
    /// For each of those, a cell for each numbered group.
    cells: Vec<Vec<Partial>>,
    /// The numbers of the groups that have rows.
    filled: Vec<u32>,
}

impl Weighed for Totals {
    fn bytes(&self) -> usize {
        self.cells.iter().map(|cells| size_of_val(cells.as_slice())).sum::<usize>()
            + size_of_val(self.filled.as_slice())
    }
}

struct Axis {
    numbering: Arc<Numbering>,
    /// The key with each number.
    keys: Column,
    /// The number that stands for Other, and how many keys it has.
    other: Option<(u32, u64)>,
}

impl Many {
    /// Nothing, where a cube could not merge the summaries.
    pub fn of<'a>(
        shared: &'a Shared,
        scan: &'a Scan<'a>,
        filters: &[&Condition],
        groupings: &[Grouping],
    ) -> Result<Option<Self>, QueryError> {
        let mut columns = Columns::new(shared);
        let Some(need) = Need::of(scan, filters, &mut columns).filter(|_| !groupings.is_empty()) else {
            return Ok(None);
        };
        let axes = groupings.iter().map(|by| Axis::of(&columns, &need, by)).collect::<Result<Vec<_>, _>>()?;
        let paired = || {
            let _room = shared.store.memory.claim(need.height as u64 * PAIRING_BYTES, GROUPING)?;
            let pair = |all: Arc<Numbering>, axis: &Axis| {
                Arc::new(
                    numbered(all.numbers.iter().zip(&axis.numbering.numbers), 0..=usize::MAX, |_| 0)
                        .unwrap_or_default(),
                )
            };
            Ok(axes[1..].iter().fold(axes[0].numbering.clone(), pair))
        };
        let fields = Vec::from_iter(groupings.iter().map(|by| (&need.keys[by.key].column, need.keys[by.key].step)));
        let firsts = match &axes[..] {
            [_] => None,
            _ if axes.iter().any(|axis| axis.other.is_some()) => Some(paired()?),
            _ => Some(shared.cache.kept(format!("{} numbered by {fields:?}", need.table), paired)?),
        };
        let numbering = firsts.clone().unwrap_or_else(|| axes[0].numbering.clone());
        let tallies: Vec<Tally> = need.summaries.iter().map(|summary| summary.tally.clone()).collect();
        // A chart's first groups, its checks and its export all start from the same totals of every row.
        let is_whole = need.filters.is_empty() && axes.iter().all(|axis| axis.other.is_none());
        let name = (is_whole && shared.shortcuts == Shortcuts::PreAggregates)
            .then(|| format!("{} added up by {fields:?}", need.table));
        let kept = name.as_ref().and_then(|name| shared.cache.smallest(name, |it: &Totals| it.tallies == tallies));
        let totals = match kept {
            Some(totals) => totals,
            None => {
                let totals = Arc::new(Totals::of(tallies, numbering, &need, &columns)?);
                name.into_iter().for_each(|name| shared.cache.keep(name, totals.clone()));
                totals
            }
        };
        let summaries = need.summaries.iter().map(|summary| (summary.function, summary.data_type)).collect();
        Ok(Some(Self { axes, firsts, totals, summaries }))
    }

    pub fn len(&self) -> usize {
        self.totals.filled.len()
    }

    /// Reads alone are fetched from memory side by side, so groups that lie far apart are then quick to make rows of.
    pub fn fetch(&self, groups: impl Iterator<Item = usize>) {
        let numbers: Vec<usize> = groups.map(|group| self.totals.filled[group] as usize).collect();
        for cells in &self.totals.cells {
            black_box(numbers.iter().fold(0, |all, number| all ^ cells[*number].count.to_bits()));
        }
        let only_key = self.axes[0].keys.try_str().filter(|_| self.firsts.is_none());
        for texts in only_key.into_iter().flat_map(|texts| texts.downcast_iter()) {
            // Other has no key.
            let keyed = numbers.iter().filter(|number| **number < texts.len());
            let texts: Vec<&str> = keyed.filter_map(|number| texts.get(*number)).collect();
            black_box(texts.iter().fold(0, |all, text| all ^ fetching::first_byte(text)));
        }
    }

    pub fn key(&self, group: usize, place: usize) -> Value {
        let (Axis { numbering, keys, other }, group) = (&self.axes[place], self.totals.filled[group]);
        let number = self.firsts.as_ref().map_or(group, |all| numbering.numbers[all.firsts[group as usize] as usize]);
        match other {
            Some((other, folded)) if *other == number => Value::Other(*folded),
            Some(_) | None => keys.get(number as usize).map_or(Value::Null, values::value),
        }
    }

    pub fn summaries(&self, group: usize) -> impl Iterator<Item = Value> {
        let group = self.totals.filled[group] as usize;
        let each = self.totals.cells.iter().zip(&self.summaries);
        each.map(move |(cells, (function, data_type))| cells[group].value(*function, *data_type))
    }
}

impl Totals {
    fn of(tallies: Vec<Tally>, numbering: Arc<Numbering>, need: &Need, columns: &Columns) -> Result<Self, QueryError> {
        let bytes = (tallies.len() + 1) * numbering.firsts.len() * size_of::<Partial>();
        columns.shared.store.memory.hold(bytes as u64, GROUPING)?;
        let mut layout = build::keeping(&need.filters, columns)?;
        layout.number(numbering);
        let mut cells = Pass::of(layout, [&Tally::ROWS].into_iter().chain(&tallies), columns)?.over(0..need.height);
        let filled = (0..).zip(cells.remove(0)).filter(|(_, rows)| rows.count > 0.0).map(|(group, _)| group).collect();
        Ok(Self { tallies, cells, filled })
    }
}

impl Axis {
    fn of(columns: &Columns, need: &Need, grouping: &Grouping) -> Result<Self, QueryError> {
        let field = &need.keys[grouping.key];
        let (numbering, keys) = columns.numbered(field, need.height)?;
        let Some((kept, folded)) = &grouping.fold else { return Ok(Self { numbering, keys, other: None }) };
        let stays = lower::is_one_of(col(lower::input_name(0)), field.data_type, kept)?;
        let stays = columns::worked_out(keys.clone(), stays)?;
        let staying = (0..).zip(stays.bool()?.iter()).filter(|(_, stays)| *stays == Some(true));
        let staying: Vec<IdxSize> = staying.map(|(number, _)| number).collect();
        let other = staying.len() as u32;
        let mut anew = vec![other; keys.len()];
        staying.iter().zip(0..).for_each(|(old, new)| anew[*old as usize] = new);
        columns.shared.store.memory.hold(size_of_val(numbering.numbers.as_slice()) as u64, GROUPING)?;
        let numbers = numbering.numbers.iter().map(|old| anew[*old as usize]).collect();
        // Only their count is wanted of one key's first rows.
        let numbering = Arc::new(Numbering { numbers, firsts: vec![0; staying.len() + 1] });
        Ok(Self { numbering, keys: keys.take_slice(&staying)?, other: Some((other, *folded)) })
    }
}
