//! Decides which keys a cube is split by, and which filters are applied once and for all as it is built.

use std::collections::HashSet;

use super::columns::Columns;
use super::need::{Field, Filter, Need, Tally};
use crate::{QueryError, Shortcuts};

/// Cells times tallies. Each takes 32 bytes on every core while the cube is built.
const MOST_PARTIALS: usize = 2_000_000;
/// Queries share a cube up to this size, where reading all of it for each is still quick.
const MOST_SHARED_CELLS: usize = 65_536;
/// A cube is worth its room only if it is well below its table, though a tiny one always is.
const ROWS_PER_CELL: usize = 4;
const TINY_CELLS: usize = 4096;

#[derive(Clone)]
pub struct Design {
    pub table: String,
    pub height: usize,
    pub axes: Vec<Axis>,
    pub fixed: Vec<Filter>,
    /// The first counts the rows.
    pub tallies: Vec<Tally>,
}

#[derive(Clone)]
pub struct Axis {
    pub field: Field,
    keys: usize,
}

impl Design {
    /// A filter becomes an axis while there is room, so that the cube serves whatever it picks next.
    pub fn of(need: &Need, columns: &Columns) -> Result<Option<Self>, QueryError> {
        let (table, height) = (need.table.clone(), need.height);
        let mut design = Self { table, height, axes: Vec::new(), fixed: Vec::new(), tallies: vec![Tally::ROWS] };
        need.summaries.iter().for_each(|summary| design.add_tally(&summary.tally));
        for field in &need.keys {
            let Some(axis) = axis(field, columns)? else { return Ok(None) };
            design.add_axis(&axis);
        }
        if !design.fits() {
            return Ok(None);
        }
        let filters = need.filters.iter().map(|filter| Ok((filter, axis(&filter.field, columns)?)));
        let mut filters = filters.collect::<Result<Vec<_>, QueryError>>()?;
        filters.sort_by_key(|(filter, axis)| (!filter.passes_all(), axis.as_ref().map(|axis| axis.keys)));
        for (filter, axis) in filters {
            let wider = axis.map(|axis| {
                let mut wider = design.clone();
                wider.add_axis(&axis);
                wider
            });
            // One that is not kept gains from an axis only by being shared.
            let is_kept = columns.shared.shortcuts == Shortcuts::PreAggregates;
            match wider.filter(|wider| wider.fits() && (is_kept || wider.cells() <= MOST_SHARED_CELLS)) {
                Some(wider) => design = wider,
                None if filter.passes_all() => return Ok(None),
                None => design.fixed.push(filter.clone()),
            }
        }
        Ok(Some(design))
    }

    /// Grows to serve the other's queries too, if it can and stay small. Says whether it did.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let mut both = self.clone();
        other.axes.iter().for_each(|axis| both.add_axis(axis));
        other.tallies.iter().for_each(|tally| both.add_tally(tally));
        let is_small = both.cells() <= MOST_SHARED_CELLS.max(self.cells().min(other.cells()));
        let can = self.table == other.table && self.fixed == other.fixed && is_small && both.fits();
        if can {
            *self = both;
        }
        can
    }

    pub fn serves(&self, need: &Need) -> bool {
        let is_given = |field: &Field| self.axes.iter().any(|axis| axis.field.gives(field));
        self.table == need.table
            && need.keys.iter().all(is_given)
            && self.fixed.iter().all(|filter| need.filters.contains(filter))
            && need.filters.iter().all(|filter| is_given(&filter.field) || self.fixed.contains(filter))
            && need.summaries.iter().all(|summary| self.tallies.contains(&summary.tally))
    }

    fn add_axis(&mut self, new: &Axis) {
        if !self.axes.iter().any(|axis| axis.field.gives(&new.field)) {
            self.axes.retain(|axis| !new.field.gives(&axis.field));
            self.axes.push(new.clone());
        }
    }

    fn add_tally(&mut self, tally: &Tally) {
        if !self.tallies.contains(tally) {
            self.tallies.push(tally.clone());
        }
    }

    fn cells(&self) -> usize {
        self.axes.iter().fold(1, |cells: usize, axis| cells.saturating_mul(axis.keys))
    }

    fn fits(&self) -> bool {
        self.cells() <= (self.height / ROWS_PER_CELL).max(TINY_CELLS).min(MOST_PARTIALS / self.tallies.len())
    }
}

fn axis(field: &Field, columns: &Columns) -> Result<Option<Axis>, QueryError> {
    let base = field.base();
    Ok(columns.coded(&base)?.map(|coded| {
        let keys: HashSet<_> = coded.values.iter().map(|key| field.key_from(&base, key)).collect();
        Axis { field: field.clone(), keys: keys.len() }
    }))
}
