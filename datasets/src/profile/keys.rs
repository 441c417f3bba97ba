//! How often each key comes in a column. A key is a whole number that stands for a value.
//!
//! Few keys, or keys that lie close together, are counted as they come. The others are dealt into piles.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use polars::prelude::PlHashMap;

use super::near::{Near, Scale};
use super::piles::Piles;

const MOST_COUNTED: usize = 1 << 14;

/// The file and the memory that several columns share.
#[derive(Clone)]
pub struct Spill {
    file: Arc<Mutex<File>>,
    /// How many keys each column holds before it writes them.
    most_held: usize,
    /// Room for so many more counts, for the first columns that need it.
    spare_counts: Arc<AtomicUsize>,
}

impl Spill {
    pub fn new(file: File, most_held: usize, spare_bytes: u64) -> Self {
        let spare_counts = Arc::new(AtomicUsize::new(spare_bytes as usize));
        Self { file: Arc::new(Mutex::new(file)), most_held, spare_counts }
    }

    fn lends(&self, counts: usize) -> bool {
        self.spare_counts.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(counts)).is_ok()
    }
}

#[derive(Default)]
pub struct Keys {
    /// With repeats.
    pub total: u64,
    scale: Scale,
    near: Near,
    counted: PlHashMap<i64, u64>,
    /// None, until there are too many to count.
    piles: Option<Piles>,
    spill: Option<Spill>,
}

impl Keys {
    pub fn new(scale: Scale, spill: Option<Spill>) -> Self {
        Self { scale, spill, ..Self::default() }
    }

    pub fn are_few(&self) -> bool {
        self.piles.is_none() && self.near.different <= MOST_COUNTED
    }

    /// Makes room for twice the span of the first keys, if that takes no more than their piles may, or is spare.
    fn expect(&mut self, keys: &[i64]) -> Option<()> {
        let steps = keys.iter().map(|key| self.scale.step(*key));
        let (least, greatest) = (steps.clone().min()??, steps.max()??);
        let span = usize::try_from(greatest.abs_diff(least)).ok()?;
        let wanted = span.checked_add(1)?.checked_mul(2)?;
        let room = self.spill.as_ref().map_or(keys.len(), |spill| spill.most_held) * size_of::<i64>();
        let is_lent = || keys.len() > MOST_COUNTED && self.spill.as_ref().is_some_and(|spill| spill.lends(wanted));
        let length = if span < room { room.min(wanted) } else { is_lent().then_some(wanted)? };
        self.near = Near::new(self.scale, least.wrapping_sub(((length - span) / 2) as i64), length);
        Some(())
    }

    /// Without `counts`, each comes once.
    pub fn add(&mut self, keys: &[i64], counts: Option<&[u64]>) -> io::Result<()> {
        if self.total == 0 {
            self.expect(keys);
        }
        self.total += counts.map_or(keys.len() as u64, |counts| counts.iter().sum());
        match counts {
            Some(counts) => keys.iter().zip(counts).for_each(|(key, count)| self.count(*key, *count)),
            // The lines of an order, or the rows of a day, come together.
            None => keys.chunk_by(i64::eq).for_each(|run| self.count(run[0], run.len() as u64)),
        }
        match (&mut self.piles, &self.spill) {
            (Some(piles), Some(spill)) if piles.held() > spill.most_held => piles.write(&spill.file),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn count(&mut self, key: i64, count: u64) {
        if !self.near.add(key, count) {
            match &mut self.piles {
                Some(piles) => piles.add(key, count),
                None => self.count_apart(key, count),
            }
        }
    }

    fn count_apart(&mut self, key: i64, count: u64) {
        *self.counted.entry(key).or_insert(0) += count;
        if self.counted.len() > MOST_COUNTED {
            let piles = self.piles.insert(Piles::new());
            std::mem::take(&mut self.counted).into_iter().for_each(|(key, count)| piles.add(key, count));
        }
    }

    /// Visits each different key once, in no order, with how often it comes.
    pub fn visit(self, mut visit: impl FnMut(i64, u64)) -> io::Result<()> {
        self.near.visit(&mut visit);
        self.counted.into_iter().for_each(|(key, count)| visit(key, count));
        self.piles.map_or(Ok(()), |piles| piles.visit(self.spill.as_ref().map(|spill| &*spill.file), visit))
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
            let file = tempfile::tempfile().unwrap();
            let mut keys =
                Keys::new(Scale::Whole, most_held.map(|most| Spill::new(file.try_clone().unwrap(), most, 0)));
            keys.add(&[7, -5], Some(&[3, 10])).unwrap();
            parts.iter().for_each(|part| keys.add(part, None).unwrap());
            keys.add(&[7, 39_999], Some(&[3, 10])).unwrap();
            assert_eq!((keys.total, file.metadata().unwrap().len() == 0), (46_031, most_held.is_none()));
            let mut found = BTreeMap::new();
            keys.visit(|key, count| assert_eq!(found.insert(key, count), None)).unwrap();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn spare_memory_keeps_only_the_first_wide_column_off_the_disk() {
        let (file, thirds) = (tempfile::tempfile().unwrap(), Vec::from_iter((0..30_000).map(|key| key * 3)));
        let spill = Spill::new(file.try_clone().unwrap(), 1000, 1 << 18);
        for is_written in [false, true] {
            let (mut keys, mut found) = (Keys::new(Scale::Whole, Some(spill.clone())), BTreeMap::new());
            keys.add(&thirds, None).unwrap();
            keys.add(&[3, 3, 4, 3, 900_000], None).unwrap();
            assert_eq!(file.metadata().unwrap().len() > 0, is_written);
            keys.visit(|key, count| assert_eq!(found.insert(key, count), None)).unwrap();
            assert_eq!((found.len(), found[&3], found[&4], found[&6], found[&900_000]), (30_002, 4, 1, 1, 1));
        }
    }

    #[test]
    fn amounts_are_told_apart_whether_or_not_they_are_whole_hundredths() {
        let key = |number: f64| crate::profile::flipped(number.to_bits() as i64);
        let mut keys = Keys::new(Scale::Hundredths, None);
        keys.add(&[-0.07, 0.0, 0.29, 0.29, 0.1].map(key), None).unwrap();
        assert_eq!(keys.near.different, 4);
        keys.add(&[0.29, 0.285, 0.1 + 0.2, 0.3, 1e300, -0.07].map(key), Some(&[1000, 1, 2, 3, 4, 254])).unwrap();
        (0..600).for_each(|_| keys.add(&[key(0.1)], None).unwrap());
        let mut found = BTreeMap::new();
        keys.visit(|key, count| assert_eq!(found.insert(key, count), None)).unwrap();
        let expected =
            [(-0.07, 255), (0.0, 1), (0.1, 601), (0.285, 1), (0.29, 1002), (0.3, 3), (0.1 + 0.2, 2), (1e300, 4)];
        assert_eq!(found, BTreeMap::from(expected.map(|(number, count)| (key(number), count))));
    }

    #[test]
    fn keys_at_either_end_of_the_scale_are_counted() {
        let [low, high] = [i64::MIN, i64::MAX];
        for first in [[low, low + 1], [high, high - 1], [low, high]] {
            let (mut keys, mut found) = (Keys::new(Scale::Whole, None), BTreeMap::new());
            keys.add(&first, None).unwrap();
            keys.add(&[low, low + 1, high - 1, high], Some(&[10; 4])).unwrap();
            keys.visit(|key, count| assert_eq!(found.insert(key, count), None)).unwrap();
            let expected = [low, low + 1, high - 1, high].map(|key| (key, 10 + u64::from(first.contains(&key))));
            assert_eq!(found, BTreeMap::from(expected));
        }
    }
}
