//! How often each key comes in a column. A key is a whole number that stands for a value.
//!
//! Few keys, or keys that lie close together, are counted as they come. Many are dealt into piles, so that each pile
//! can be counted by itself in the processor's cache, and wait on the disk until then.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use polars::prelude::PlHashMap;

const MOST_COUNTED: usize = 1 << 14;
const PILES: usize = 256;
const KEY_BYTES: usize = size_of::<i64>();

/// A file that several columns share.
#[derive(Clone)]
pub struct Spill {
    file: Arc<Mutex<File>>,
    /// How many keys each column holds before it writes them.
    most_held: usize,
}

impl Spill {
    pub fn new(file: File, most_held: usize) -> Self {
        Self { file: Arc::new(Mutex::new(file)), most_held }
    }
}

#[derive(Default)]
pub struct Keys {
    /// With repeats.
    pub total: u64,
    /// The counts of the keys from `first_near` on.
    near: Vec<u32>,
    first_near: i64,
    different_near: usize,
    counted: PlHashMap<i64, u64>,
    /// None, until there are too many to count.
    piles: Vec<Vec<[u8; KEY_BYTES]>>,
    spill: Option<Spill>,
    /// For each time that the piles were written, where each starts and last where they end.
    written: Vec<Vec<u64>>,
}

fn pile(key: i64) -> usize {
    ((key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PILES.ilog2())) as usize
}

impl Keys {
    pub fn new(spill: Option<Spill>) -> Self {
        Self { spill, ..Self::default() }
    }

    pub fn are_few(&self) -> bool {
        self.piles.is_empty() && self.different_near <= MOST_COUNTED
    }

    /// Makes room for twice the span of the first keys, if that takes no more than their piles may.
    fn expect(&mut self, keys: &[i64]) -> Option<()> {
        let (least, greatest) = (*keys.iter().min()?, *keys.iter().max()?);
        let room = self.spill.as_ref().map_or(keys.len(), |spill| spill.most_held) * 2;
        let span = usize::try_from(greatest.abs_diff(least)).ok().filter(|span| *span < room)?;
        let length = room.min(2 * span + 2);
        (self.near, self.first_near) = (vec![0; length], least.wrapping_sub(((length - span) / 2) as i64));
        Some(())
    }

    /// Without `counts`, each comes once.
    pub fn add(&mut self, keys: &[i64], counts: Option<&[u64]>) -> io::Result<()> {
        if self.total == 0 {
            self.expect(keys);
        }
        self.total += counts.map_or(keys.len() as u64, |counts| counts.iter().sum());
        for (at, &key) in keys.iter().enumerate() {
            let (count, place) = (counts.map_or(1, |counts| counts[at]), key.wrapping_sub(self.first_near) as u64);
            if place < self.near.len() as u64 {
                self.different_near += usize::from(self.near[place as usize] == 0);
                self.near[place as usize] += count as u32;
            } else if let Some(pile) = self.piles.get_mut(pile(key)) {
                (0..count).for_each(|_| pile.push(key.to_ne_bytes()));
            } else {
                *self.counted.entry(key).or_insert(0) += count;
                if self.counted.len() > MOST_COUNTED {
                    self.piles = vec![Vec::new(); PILES];
                }
            }
        }
        let held: usize = self.piles.iter().map(Vec::len).sum();
        let Some(spill) = self.spill.as_ref().filter(|spill| held > spill.most_held) else { return Ok(()) };
        let mut file = spill.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut starts = vec![file.seek(SeekFrom::End(0))?];
        file.write_all(self.piles.concat().as_flattened())?;
        for pile in &mut self.piles {
            starts.push(starts[starts.len() - 1] + (pile.len() * KEY_BYTES) as u64);
            pile.clear();
        }
        self.written.push(starts);
        Ok(())
    }

    /// Visits each different key once, in no order, with how often it comes.
    pub fn visit(mut self, mut visit: impl FnMut(i64, u64)) -> io::Result<()> {
        let near = (0..).map(|place| self.first_near.wrapping_add(place)).zip(self.near);
        near.filter(|(_, count)| *count > 0).for_each(|(key, count)| visit(key, count.into()));
        if self.piles.is_empty() {
            self.counted.into_iter().for_each(|(key, count)| visit(key, count));
            return Ok(());
        }
        let mut first_counts = vec![Vec::new(); PILES];
        self.counted.drain().for_each(|(key, count)| first_counts[pile(key)].push((key, count)));
        for (number, (mut keys, first_counts)) in self.piles.into_iter().zip(first_counts).enumerate() {
            for (starts, spill) in self.written.iter().zip(self.spill.iter().cycle()) {
                let held = keys.len();
                keys.resize(held + (starts[number + 1] - starts[number]) as usize / KEY_BYTES, [0; KEY_BYTES]);
                let mut file = spill.file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(starts[number]))?;
                file.read_exact(keys[held..].as_flattened_mut())?;
            }
            self.counted.extend(first_counts);
            keys.into_iter().for_each(|key| *self.counted.entry(i64::from_ne_bytes(key)).or_insert(0) += 1);
            self.counted.drain().for_each(|(key, count)| visit(key, count));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn counted_held_and_spilt_keys_add_up() {
        let parts =
            [vec![7, -2, 7], Vec::from_iter((0..40_000).rev()), vec![7, 39_999], Vec::from_iter(35_000..41_000)];
        let mut expected = BTreeMap::new();
        parts.iter().flatten().for_each(|key| *expected.entry(*key).or_insert(0) += 1);
        assert_eq!((expected[&7], expected[&39_999], expected[&-2]), (4, 3, 1));
        expected.extend([(7, 4 + 2 * 3), (-5, 10), (39_999, 3 + 10)]);

        for most_held in [None, Some(1000), Some(10_000)] {
            let mut keys = Keys::new(most_held.map(|most| Spill::new(tempfile::tempfile().unwrap(), most)));
            keys.add(&[7, -5], Some(&[3, 10])).unwrap();
            parts.iter().for_each(|part| keys.add(part, None).unwrap());
            keys.add(&[7, 39_999], Some(&[3, 10])).unwrap();
            assert_eq!((keys.total, keys.written.is_empty()), (46_031, most_held.is_none()));
            let mut found = BTreeMap::new();
            keys.visit(|key, count| assert_eq!(found.insert(key, count), None)).unwrap();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn keys_at_either_end_of_the_scale_are_counted() {
        let [low, high] = [i64::MIN, i64::MAX];
        for first in [[low, low + 1], [high, high - 1], [low, high]] {
            let (mut keys, mut found) = (Keys::new(None), BTreeMap::new());
            keys.add(&first, None).unwrap();
            keys.add(&[low, low + 1, high - 1, high], Some(&[10; 4])).unwrap();
            keys.visit(|key, count| assert_eq!(found.insert(key, count), None)).unwrap();
            let expected = [low, low + 1, high - 1, high].map(|key| (key, 10 + u64::from(first.contains(&key))));
            assert_eq!(found, BTreeMap::from(expected));
        }
    }
}
