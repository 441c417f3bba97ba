//! Counts keys that lie close together, in a byte each, so that even millions of them stay in the processor's cache.

use polars::prelude::PlHashMap;

use super::flipped;

/// How keys are laid side by side.
#[derive(Clone, Copy, Default)]
pub enum Scale {
    #[default]
    Whole,
    /// The keys are those of floats. Most of these are money, and only whole hundredths have a place.
    Hundredths,
}

impl Scale {
    #[inline]
    pub fn step(self, key: i64) -> Option<i64> {
        let Self::Hundredths = self else { return Some(key) };
        let number = f64::from_bits(flipped(key) as u64);
        Some((number * 100.0 + 0.5_f64.copysign(number)) as i64).filter(|step| self.key(*step) == key)
    }

    #[inline]
    fn key(self, step: i64) -> i64 {
        if let Self::Hundredths = self { flipped((step as f64 / 100.0).to_bits() as i64) } else { step }
    }
}

#[derive(Default)]
pub struct Near {
    scale: Scale,
    first_step: i64,
    counts: Vec<u8>,
    /// By place, what a byte could not hold. The byte keeps at least 1.
    carried: PlHashMap<usize, u64>,
    pub different: usize,
}

impl Near {
    pub fn new(scale: Scale, first_step: i64, length: usize) -> Self {
        Self { scale, first_step, counts: vec![0; length], ..Self::default() }
    }

    /// Says whether the key has a place here.
    #[inline]
    pub fn add(&mut self, key: i64, count: u64) -> bool {
        let place = self.scale.step(key).and_then(|step| usize::try_from(step.wrapping_sub(self.first_step)).ok());
        let Some((place, slot)) = place.and_then(|place| Some((place, self.counts.get_mut(place)?))) else {
            return false;
        };
        let sum = u64::from(*slot) + count;
        self.different += usize::from(sum == count && count > 0);
        *slot = u8::try_from(sum).unwrap_or(1);
        if sum > u8::MAX.into() {
            self.carry(place, sum - 1);
        }
        true
    }

    #[inline(never)]
    fn carry(&mut self, place: usize, count: u64) {
        *self.carried.entry(place).or_insert(0) += count;
    }

    pub fn visit(mut self, mut visit: impl FnMut(i64, u64)) {
        let key = |place: usize| self.scale.key(self.first_step.wrapping_add(place as i64));
        for (&place, carried) in &self.carried {
            visit(key(place), carried + u64::from(std::mem::take(&mut self.counts[place])));
        }
        let filled = self.counts.iter().enumerate().filter(|(_, count)| **count > 0);
        filled.for_each(|(place, count)| visit(key(place), (*count).into()));
    }
}
