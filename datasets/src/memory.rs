//! The memory budget. Work says what it is about to need, and the cache gives way to it.
//!
//! A failed allocation ends the process, so whatever grows with the data asks here first.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use chalkline_spec::{Column, DataType, Value};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use thiserror::Error;

use crate::cache::Cache;

const MOST_CACHED: u64 = 3 << 30;
/// How long work waits for other work to give its memory back.
const PATIENCE: Duration = Duration::from_secs(30);
/// A text value's view into its buffer. Text up to the second length lies in the view itself.
const VIEW_BYTES: u64 = 16;
const INLINE_BYTES: u64 = 12;

/// Why work was not begun.
#[derive(Debug, Error)]
pub enum OverBudget {
    #[error("{work} needs at least {} of memory, and the budget is {}", size(*needed), size(*budget))]
    TooLarge { work: &'static str, needed: u64, budget: u64 },
    #[error("{work} needs more memory than other work has left of the budget of {}", size(*budget))]
    Taken { work: &'static str, budget: u64 },
}

impl OverBudget {
    /// `lesser` says how to need less.
    pub fn remedy(&self, lesser: &str) -> String {
        let first = if matches!(self, Self::Taken { .. }) { "Try again when that has ended" } else { lesser };
        format!("{first}, or start Chalkline with a larger --memory.")
    }
}

fn size(bytes: u64) -> String {
    if bytes < 1_000_000_000 {
        format!("{} MB", bytes.div_ceil(1_000_000))
    } else {
        format!("{:.1} GB", bytes as f64 / 1e9)
    }
}

/// Half of what the machine, the container or `ulimit` allows. The rest is for the program itself, the system's file
/// cache, and estimates that fall short.
pub fn default_budget() -> u64 {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    #[cfg(unix)]
    let process = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().ok());
    #[cfg(not(unix))]
    let process = [None];
    let limits = [Some(system.total_memory()), container].into_iter().chain(process).flatten();
    limits.filter(|limit| *limit > 0).min().map_or(u64::MAX, |limit| limit / 2)
}

/// About what one of a column's cells takes once it is loaded.
pub fn cell_bytes(column: &Column) -> u64 {
    if column.data_type != DataType::Text {
        return size_of::<i64>() as u64;
    }
    let length = |value: &Value| if let Value::Text(text) = value { text.len() as u64 } else { 0 };
    let common = &column.profile.common;
    let usual = common.iter().map(|common| length(&common.value)).sum::<u64>() / common.len().max(1) as u64;
    VIEW_BYTES + if usual > INLINE_BYTES { usual } else { 0 }
}

pub fn row_bytes(columns: &[Column]) -> u64 {
    columns.iter().map(cell_bytes).sum()
}

struct Budget {
    bytes: u64,
    held: Mutex<u64>,
    freed: Condvar,
    cache: Arc<Cache>,
}

impl Budget {
    fn leave_to_cache(&self, held: u64) {
        self.cache.fit((self.bytes - held).min(MOST_CACHED) as usize);
    }
}

/// What one piece of work holds of the budget. It is given back when the last clone is dropped.
#[derive(Clone)]
pub struct Memory(Arc<Share>);

struct Share {
    budget: Arc<Budget>,
    held: AtomicU64,
    /// The work that this is a part of.
    outer: Option<Memory>,
}

impl Memory {
    pub fn new(bytes: u64, cache: Arc<Cache>) -> Self {
        let budget = Budget { bytes, held: Mutex::new(0), freed: Condvar::new(), cache };
        budget.leave_to_cache(0);
        Self(Arc::new(Share { budget: Arc::new(budget), held: AtomicU64::new(0), outer: None }))
    }

    pub fn budget(&self) -> u64 {
        self.0.budget.bytes
    }

    /// For a part of this work that ends before it does.
    pub fn part(&self) -> Self {
        Self(Arc::new(Share { budget: self.0.budget.clone(), held: AtomicU64::new(0), outer: Some(self.clone()) }))
    }

    /// A part that holds so much.
    pub fn claim(&self, bytes: u64, work: &'static str) -> Result<Self, OverBudget> {
        let part = self.part();
        part.hold(bytes, work).map(|()| part)
    }

    /// Takes so much more until the work ends. It blocks while other work is in the way.
    pub fn hold(&self, bytes: u64, work: &'static str) -> Result<(), OverBudget> {
        let budget = &self.0.budget;
        let shares = std::iter::successors(Some(self), |memory| memory.0.outer.as_ref());
        let needed = shares.fold(bytes, |all, memory| all.saturating_add(memory.0.held.load(Ordering::Relaxed)));
        if needed > budget.bytes {
            return Err(OverBudget::TooLarge { work, needed, budget: budget.bytes });
        }
        let held = budget.held.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = budget.freed.wait_timeout_while(held, PATIENCE, |held| budget.bytes - *held < bytes);
        let (mut held, waiting) = waited.unwrap_or_else(PoisonError::into_inner);
        if waiting.timed_out() {
            return Err(OverBudget::Taken { work, budget: budget.bytes });
        }
        *held += bytes;
        self.0.held.fetch_add(bytes, Ordering::Relaxed);
        budget.leave_to_cache(*held);
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        if let own @ 1.. = *self.held.get_mut() {
            let mut held = self.budget.held.lock().unwrap_or_else(PoisonError::into_inner);
            *held -= own;
            self.budget.leave_to_cache(*held);
            self.budget.freed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn work_is_refused_past_the_budget_and_waits_for_what_others_hold() {
        let memory = Memory::new(100, Arc::default());
        let first = memory.claim(70, "one").unwrap();
        assert!(matches!(first.claim(31, "more"), Err(OverBudget::TooLarge { needed: 101, .. })));

        let second = thread::scope(|threads| {
            let second = threads.spawn(|| memory.claim(60, "two").map(|_| *memory.0.budget.held.lock().unwrap()));
            drop(first);
            second.join().unwrap()
        });
        assert_eq!(second.unwrap(), 60);
        assert!(memory.claim(100, "all").is_ok());
    }

    #[test]
    fn the_cache_gives_way() {
        let cache = Arc::<Cache>::default();
        let memory = Memory::new(100, cache.clone());
        cache.keep("numbers".to_owned(), Arc::new(Arc::new(vec![0.0; 5])));
        let is_kept = || cache.smallest::<Arc<Vec<f64>>>("numbers", |_| true).is_some();

        let _some = memory.claim(60, "some").unwrap();
        assert!(is_kept());
        let _more = memory.claim(1, "more").unwrap();
        assert!(!is_kept());
    }
}
