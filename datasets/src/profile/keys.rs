//! How often each key comes in a column. A key is a whole number that stands for a value.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::iter;

use polars::prelude::PlHashMap;

use super::COMMON_VALUES;

/// Up to this many different keys in a part, counting them is quicker than sorting them.
const MOST_COUNTED: usize = 4096;

/// The keys of some of the rows.
pub enum Part {
    Counted(PlHashMap<i64, u64>),
    Listed(Vec<i64>),
}

impl Part {
    pub fn of(keys: Vec<i64>) -> Self {
        let mut counts = PlHashMap::default();
        for &key in &keys {
            *counts.entry(key).or_default() += 1;
            if counts.len() > MOST_COUNTED {
                return Self::Listed(keys);
            }
        }
        Self::Counted(counts)
    }
}

pub struct Gathering {
    counted: BTreeMap<i64, u64>,
    listed: Vec<i64>,
}

impl Gathering {
    pub fn for_rows(rows: usize) -> Self {
        Self { counted: BTreeMap::new(), listed: Vec::with_capacity(rows) }
    }

    pub fn add(&mut self, part: Part) {
        match part {
            Part::Counted(counts) => {
                counts.into_iter().for_each(|(key, count)| *self.counted.entry(key).or_default() += count)
            }
            Part::Listed(keys) => self.listed.extend_from_slice(&keys),
        }
    }

    pub fn finish(self) -> Keys {
        let Self { mut counted, mut listed } = self;
        let total = counted.values().sum::<u64>() + listed.len() as u64;
        if !listed.is_empty() {
            let repeated = |(key, count): (i64, u64)| iter::repeat_n(key, count as usize);
            listed.extend(std::mem::take(&mut counted).into_iter().flat_map(repeated));
            listed.sort_unstable();
        }
        Keys { total, counted, sorted: listed }
    }
}

pub struct Keys {
    /// With repeats.
    pub total: u64,
    /// Either this or `sorted` is empty.
    counted: BTreeMap<i64, u64>,
    sorted: Vec<i64>,
}

impl Keys {
    /// Each different key in order, and how often it comes.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = (i64, u64)> {
        let sorted = self.sorted.chunk_by(i64::eq).map(|run| (run[0], run.len() as u64));
        self.counted.iter().map(|(key, count)| (*key, *count)).chain(sorted)
    }

    /// The least and the greatest.
    pub fn ends(&self) -> Option<(i64, i64)> {
        Some((self.runs().next()?.0, self.runs().next_back()?.0))
    }

    /// Most frequent first, and ties in the order of their keys.
    pub fn commonest(&self) -> Vec<(i64, u64)> {
        let mut leaders = BinaryHeap::new();
        for (key, count) in self.runs() {
            if leaders.len() < COMMON_VALUES {
                leaders.push((Reverse(count), key));
            } else if let Some(mut last) = leaders.peek_mut().filter(|last| (Reverse(count), key) < **last) {
                *last = (Reverse(count), key);
            }
        }
        leaders.into_sorted_vec().into_iter().map(|(Reverse(count), key)| (key, count)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(parts: &[&[i64]]) -> Keys {
        let mut gathering = Gathering::for_rows(0);
        parts.iter().for_each(|part| gathering.add(Part::of(part.to_vec())));
        gathering.finish()
    }

    #[test]
    fn counted_and_listed_parts_add_up() {
        let (few, more, many) = ([7, -2, 7], [7, 9000], Vec::from_iter((0..5000).rev()));

        let keys = gathered(&[&few, &more]);
        assert_eq!((keys.total, Vec::from_iter(keys.runs())), (5, vec![(-2, 1), (7, 3), (9000, 1)]));

        let keys = gathered(&[&few, &many, &more]);
        assert_eq!((keys.total, keys.runs().count(), keys.ends()), (5005, 5002, Some((-2, 9000))));
        assert_eq!(keys.commonest()[..3], [(7, 4), (-2, 1), (0, 1)]);

        assert_eq!(gathered(&[&[]]).ends(), None);
    }
}
