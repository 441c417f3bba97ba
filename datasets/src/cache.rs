//! Keeps what was recently read or worked out in memory. A version's rows never change, so nothing here goes stale.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chalkline_spec::Dataset;
use polars::prelude::Column;

use crate::QueryError;
use crate::store::Store;

/// What a text value's view into its buffer takes, which polars leaves out of its estimate.
const VIEW_BYTES: usize = 16;
/// Entries are searched one by one.
const MOST_ENTRIES: usize = 1000;

pub trait Weighed: Any + Send + Sync {
    fn bytes(&self) -> usize;
}

impl Weighed for Column {
    fn bytes(&self) -> usize {
        self.as_materialized_series().estimated_size()
            + if self.dtype().is_string() { self.len() * VIEW_BYTES } else { 0 }
    }
}

impl<T: Weighed> Weighed for Option<Arc<T>> {
    fn bytes(&self) -> usize {
        self.as_deref().map_or(0, T::bytes)
    }
}

/// It keeps nothing until it is given room.
#[derive(Default)]
pub struct Cache {
    room_bytes: AtomicUsize,
    /// Most recently used first.
    entries: Mutex<VecDeque<Entry>>,
}

struct Entry {
    key: String,
    bytes: usize,
    held: Arc<dyn Any + Send + Sync>,
}

impl Cache {
    /// Gives it this much room, and drops what has been unused for longest until the rest fits.
    pub fn fit(&self, bytes: usize) {
        if self.room_bytes.swap(bytes, Ordering::Relaxed) > bytes {
            self.trim(&mut self.entries());
        }
    }

    fn trim(&self, entries: &mut VecDeque<Entry>) {
        let mut room = self.room_bytes.load(Ordering::Relaxed);
        entries.retain(|entry| room.checked_sub(entry.bytes).inspect(|left| room = *left).is_some());
    }

    pub fn column(&self, store: &Store, dataset: &Dataset, position: usize) -> Result<Column, QueryError> {
        self.kept(format!("{}/{position}", dataset.version), || store.column(dataset, position))
    }

    /// `key` must name every version that the thing is made from.
    pub fn kept<T: Weighed + Clone>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T, QueryError>,
    ) -> Result<T, QueryError> {
        if let Some(known) = self.smallest::<T>(&key, |_| true) {
            return Ok(T::clone(&known));
        }
        let made = make()?;
        self.entries().retain(|entry| entry.key != key);
        self.keep(key, Arc::new(made.clone()));
        Ok(made)
    }

    /// Several things can be kept under one key.
    pub fn keep<T: Weighed>(&self, key: String, held: Arc<T>) {
        let mut entries = self.entries();
        entries.push_front(Entry { key, bytes: held.bytes(), held });
        entries.truncate(MOST_ENTRIES);
        self.trim(&mut entries);
    }

    pub fn smallest<T: Weighed>(&self, key: &str, suits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let mut entries = self.entries();
        let suiting = entries.iter().enumerate();
        let suiting = suiting.filter(|(_, entry)| entry.key == key && entry.held.downcast_ref().is_some_and(&suits));
        let (place, _) = suiting.min_by_key(|(_, entry)| entry.bytes)?;
        let entry = entries.remove(place)?;
        let held = entry.held.clone();
        entries.push_front(entry);
        held.downcast().ok()
    }

    pub fn clear(&self) {
        self.entries().clear();
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
