//! Keeps recently used columns in memory. A version's rows never change, so nothing here goes stale.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use chalkline_spec::Dataset;
use polars::prelude::Column;

use crate::QueryError;
use crate::store::Store;

/// What a text value's view into its buffer takes, which polars leaves out of its estimate.
const VIEW_BYTES: usize = 16;

pub struct Cache {
    budget_bytes: usize,
    /// Most recently used first.
    entries: Mutex<VecDeque<Entry>>,
}

struct Entry {
    key: String,
    bytes: usize,
    column: Column,
}

impl Cache {
    pub fn new(budget_bytes: usize) -> Self {
        Self { budget_bytes, entries: Mutex::default() }
    }

    pub fn column(&self, store: &Store, dataset: &Dataset, position: usize) -> Result<Column, QueryError> {
        self.kept(format!("{}/{position}", dataset.version), || store.column(dataset, position))
    }

    /// `key` must name every version that the column is made from.
    pub fn kept(&self, key: String, make: impl FnOnce() -> Result<Column, QueryError>) -> Result<Column, QueryError> {
        let cached = self.entries().iter().find(|entry| entry.key == key).map(|entry| entry.column.clone());
        let column = cached.map_or_else(make, Ok)?;
        let views = if column.dtype().is_string() { column.len() * VIEW_BYTES } else { 0 };
        let bytes = column.as_materialized_series().estimated_size() + views;

        let mut entries = self.entries();
        entries.retain(|entry| entry.key != key);
        entries.push_front(Entry { key, bytes, column: column.clone() });
        let mut room = self.budget_bytes;
        entries.retain(|entry| room.checked_sub(entry.bytes).inspect(|left| room = *left).is_some());
        Ok(column)
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
