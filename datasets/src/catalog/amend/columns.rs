//! Loads only the columns that a definition reads, and stores only those that it makes.

use chalkline_spec::{Column, Dataset};
use polars::prelude::DataFrame;
use serde::Serialize;

use crate::draft::{Draft, Fault};
use crate::engine::Shared;
use crate::memory::{self, Memory};
use crate::store::made_name;
use crate::stored::Home;

/// A formula's parts, its result, and the counting of that for its profile.
const WORKING_BYTES: u64 = 48;

/// Where each of a draft's columns is stored. A table in a database has none.
pub struct Homes<'a> {
    shared: &'a Shared,
    all: Vec<Home>,
    rows: u64,
}

impl<'a> Homes<'a> {
    pub fn of(shared: &'a Shared, dataset: &Dataset) -> Self {
        Self { shared, all: if dataset.live { Vec::new() } else { shared.store.homes(dataset) }, rows: dataset.rows }
    }

    /// Does some work while the draft has the cells of these columns.
    pub fn with_cells<T>(
        &self,
        draft: &mut Draft,
        positions: &[usize],
        work: impl FnOnce(&mut Draft) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if draft.remote.is_some() {
            return work(draft);
        }
        let _room = self.room(draft, positions)?;
        for &position in positions {
            draft.cells[position] = self.shared.store.column_at(&self.all[position], &draft.dataset)?;
        }
        let outcome = work(draft);
        positions.iter().for_each(|&position| draft.cells[position] = draft.cells[position].clear());
        outcome
    }

    fn room(&self, draft: &Draft, positions: &[usize]) -> Result<Memory, Fault> {
        let row: u64 = positions.iter().map(|&position| memory::cell_bytes(&draft.dataset.columns[position])).sum();
        Ok(self.shared.store.memory.claim(draft.dataset.rows * (row * 2 + WORKING_BYTES), "Working it out")?)
    }

    /// Names the cells that some change makes of these columns. Roles and formats have no say in them.
    pub fn name(&self, positions: &[usize], change: &impl Serialize) -> Result<String, Fault> {
        Ok(made_name(&(
            "column",
            self.rows,
            Vec::from_iter(positions.iter().map(|&position| self.all.get(position))),
            change,
        ))?)
    }

    /// Stores a column under that name, and lets go of its cells.
    pub fn store(&self, draft: &mut Draft, position: usize, name: &str) -> Result<(), Fault> {
        if draft.remote.is_none() {
            let cells = draft.cells[position].rechunk().with_name("cells".into());
            draft.cells[position] = cells.clear();
            self.shared.store.write_once(name, DataFrame::new(draft.height(), vec![cells])?)?;
        }
        Ok(())
    }

    pub fn set(&mut self, draft: &Draft, position: usize, name: String) {
        if draft.remote.is_none() {
            let home = Home { version: name, position: 0 };
            if position < self.all.len() { self.all[position] = home } else { self.all.push(home) }
        }
    }

    /// A calculated column that was stored before, and its note.
    pub fn recall(&self, draft: &Draft, described: &str, cells: &str) -> Option<(Column, String)> {
        self.shared.store.recall(described).filter(|_| draft.remote.is_none() && self.shared.store.holds(cells))
    }

    pub fn remember(&self, draft: &Draft, name: &str, note: &str) {
        if draft.remote.is_none() {
            // Without this only time is lost.
            let _ = self.shared.store.remember(name, &(draft.dataset.columns.last(), note));
        }
    }

    /// Stores the draft's version, whose columns are those at these positions.
    pub fn finish(self, mut draft: Draft, order: &[usize]) -> Result<Dataset, Fault> {
        if draft.remote.is_some() {
            return draft.store(self.shared);
        }
        let homes: Vec<Home> = order.iter().map(|&position| self.all[position].clone()).collect();
        self.shared.store.write_homes(&draft.dataset.version, &homes)?;
        Ok(draft.dataset)
    }
}
