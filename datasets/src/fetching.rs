//! Brings the entries that are about to be looked up in a vast hash table into the processor's cache.
//!
//! Each look-up waits for the memory several times over. Short loops that only read wait for many at once.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;

use indexmap::map::RawEntryApiV1;
use polars::prelude::PlIndexMap;

/// So many entries stay in the cache until they are used.
pub const KEYS_AT_ONCE: usize = 512;
const ENTRIES_IN_CACHE: usize = 1 << 13;

/// It changes nothing. `read` reads a little of whatever an entry points to.
pub fn fetch<'k, K: Hash + 'k, V>(
    table: &PlIndexMap<K, V>,
    keys: impl Iterator<Item = &'k K>,
    read: impl Fn(&K, &V) -> u8,
) {
    if table.len() > ENTRIES_IN_CACHE {
        let hashes: Vec<u64> = keys.map(|key| table.hasher().hash_one(key)).collect();
        let likely = hashes.iter().filter_map(|hash| table.raw_entry_v1().index_from_hash(*hash, |_| true));
        let entries = Vec::from_iter(likely).into_iter().filter_map(|place| table.get_index(place));
        black_box(entries.fold(0, |all, (key, value)| all ^ read(key, value)));
    }
}

pub fn first_byte(text: &str) -> u8 {
    text.bytes().next().unwrap_or_default()
}
