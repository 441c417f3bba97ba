//! Keys too many to count as they come. They are dealt into piles, so that each can be counted by itself in the
//! processor's cache, and wait on the disk until then.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use polars::prelude::PlHashMap;

const PILE_BITS: u32 = 8;
const PILES: usize = 1 << PILE_BITS;
const MOST_IN_AN_ENTRY: u64 = 1 << PILE_BITS;
/// A larger pile is dealt again before it is counted.
const COUNTED_AT_ONCE: usize = 1 << 13;
/// A key is multiplied by the first, whose top bits then choose its pile. The second undoes that.
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
const UNMIX: u64 = 0xf1de_83e1_9937_733d;

/// The rest of a mixed key and below that, in the bits that its pile makes spare, one less than its count.
type Entry = [u8; size_of::<u64>()];

pub struct Piles {
    held: Vec<Vec<Entry>>,
    /// For each time that they were written, where each starts and last where they end.
    written: Vec<Vec<u64>>,
}

impl Piles {
    pub fn new() -> Self {
        Self { held: vec![Vec::new(); PILES], written: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, key: i64, mut count: u64) {
        let mixed = (key as u64).wrapping_mul(MIX);
        while count > 0 {
            let some = count.min(MOST_IN_AN_ENTRY);
            self.held[(mixed >> (u64::BITS - PILE_BITS)) as usize]
                .push((mixed << PILE_BITS | (some - 1)).to_ne_bytes());
            count -= some;
        }
    }

    pub fn held(&self) -> usize {
        self.held.iter().map(Vec::len).sum()
    }

    pub fn write(&mut self, file: &Mutex<File>) -> io::Result<()> {
        let (entries, mut file) = (self.held.concat(), file.lock().unwrap_or_else(PoisonError::into_inner));
        let mut starts = vec![file.seek(SeekFrom::End(0))?];
        file.write_all(entries.as_flattened())?;
        for pile in &mut self.held {
            starts.push(starts[starts.len() - 1] + size_of_val(pile.as_slice()) as u64);
            pile.clear();
        }
        self.written.push(starts);
        Ok(())
    }

    /// Visits each different key once. `file` is where any were written.
    pub fn visit(self, file: Option<&Mutex<File>>, mut visit: impl FnMut(i64, u64)) -> io::Result<()> {
        let (mut parts, mut counts) = (Vec::<Vec<u64>>::new(), PlHashMap::<u64, u64>::default());
        let mut piece: Vec<Entry> = Vec::new();
        for (pile, held) in self.held.into_iter().enumerate() {
            let length = |starts: &Vec<u64>| (starts[pile + 1] - starts[pile]) as usize / size_of::<Entry>();
            let entries = held.len() + self.written.iter().map(length).sum::<usize>();
            parts.resize(parts.len().max(entries.div_ceil(COUNTED_AT_ONCE)), Vec::new());
            deal(&held, &mut parts);
            for (starts, file) in self.written.iter().zip(file.into_iter().cycle()) {
                piece.resize(length(starts), Entry::default());
                read_at(file, starts[pile], piece.as_flattened_mut())?;
                deal(&piece, &mut parts);
            }
            for part in &mut parts {
                for entry in part.drain(..) {
                    *counts.entry(entry >> PILE_BITS).or_insert(0) += entry % MOST_IN_AN_ENTRY + 1;
                }
                let key = |rest: u64| ((pile as u64) << (u64::BITS - PILE_BITS) | rest).wrapping_mul(UNMIX) as i64;
                counts.drain().for_each(|(rest, count)| visit(key(rest), count));
            }
        }
        Ok(())
    }
}

fn read_at(file: &Mutex<File>, start: u64, room: &mut [u8]) -> io::Result<()> {
    let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(room)
}

/// By the top bits of the rest of the key.
fn deal(entries: &[Entry], parts: &mut [Vec<u64>]) {
    for entry in entries.iter().map(|entry| u64::from_ne_bytes(*entry)) {
        parts[(((entry >> 32) * parts.len() as u64) >> 32) as usize].push(entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn piles_that_are_dealt_again_keep_every_count() {
        let (mut piles, file) = (Piles::new(), Mutex::new(tempfile::tempfile().unwrap()));
        // All of these fall on one pile, so that it is a large one.
        let key = |number: u64| (number << 40).wrapping_mul(UNMIX) as i64;
        for turn in 0..3 {
            (0..20_000).for_each(|number| piles.add(key(number), number % 700 + turn));
            if turn < 2 {
                piles.write(&file).unwrap();
            }
        }
        let mut found = Vec::new();
        piles.visit(Some(&file), |key, count| found.push((key, count))).unwrap();
        let mut expected = Vec::from_iter((0..20_000).map(|number| (key(number), number % 700 * 3 + 3)));
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }
}
