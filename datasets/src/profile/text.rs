//! Text is counted by 64-bit hashes, and read again for the values that lead.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use chalkline_spec::{Value, ValueCount};
use polars::prelude::{Column, DataType, PlFixedStateQuality, PlHashMap, PolarsResult, StringChunked};

use super::{COMMON_VALUES, Commonest};

/// Where more than this tie for the lead, comparing their texts is quicker than looking each up.
const MOST_SOUGHT: usize = 1 << 15;

fn hash(text: &str) -> i64 {
    PlFixedStateQuality::default().hash_one(text) as i64
}

/// Adds the hash of each text, and gives the least and the greatest.
pub fn hash_all<'a>(texts: &'a StringChunked, hashes: &mut Vec<i64>) -> Option<[&'a str; 2]> {
    // Most texts have been compared already, or differ from both ends in their first byte.
    let (mut compared, mut ends) = ([None; 256], None::<[&str; 2]>);
    texts.iter().flatten().for_each(|text| {
        let hash = hash(text);
        hashes.push(hash);
        if compared[usize::from(hash as u8)].replace(hash) != Some(hash) {
            let ([least, greatest], start) = (ends.get_or_insert([text; 2]), text.as_bytes().first());
            if start <= least.as_bytes().first() && text < *least {
                *least = text;
            } else if start >= greatest.as_bytes().first() && text > *greatest {
                *greatest = text;
            }
        }
    });
    ends
}

/// The hashes that could be among the commonest. Ties go by the text, which they do not tell.
#[derive(Default)]
pub struct Contenders {
    commonest: Commonest,
    /// Those that come more than once.
    repeated: Vec<(i64, u64)>,
    singles: usize,
}

impl Contenders {
    pub fn add(&mut self, hash: i64, count: u64) {
        self.commonest.add(hash, count);
        if count == 1 {
            self.singles += 1;
        } else if count >= self.commonest.least() {
            self.repeated.push((hash, count));
        }
    }

    /// `parts` are the column once more.
    pub fn common(self, parts: impl Iterator<Item = PolarsResult<Column>>) -> PolarsResult<Vec<ValueCount>> {
        let least = self.commonest.least();
        let takes_singles = least <= 1 && self.singles > 0;
        let greatest = self.commonest.0.iter().map(|(Reverse(count), _)| *count).max().unwrap_or_default();
        let repeated = self.repeated.into_iter().filter(|(_, count)| *count >= least);
        let mut counts: PlHashMap<i64, Option<u64>> = repeated.map(|(hash, count)| (hash, Some(count))).collect();
        let (mut unmet, mut leaders) = (counts.len(), BTreeSet::<(Reverse<u64>, String)>::new());
        let is_settled_by_text = greatest == least && (takes_singles || unmet > MOST_SOUGHT);
        for part in parts {
            let part = part?.cast(&DataType::String)?;
            for text in part.str()?.iter().flatten() {
                let leads = |count: u64| {
                    let beats = |(most, last): &(Reverse<u64>, String)| (Reverse(count), text) < (*most, last);
                    leaders.len() < COMMON_VALUES || leaders.last().is_some_and(beats)
                };
                if is_settled_by_text && !leads(least) {
                    continue;
                }
                let count = match counts.get_mut(&hash(text)) {
                    Some(count) => count.take().inspect(|_| unmet -= 1),
                    None => takes_singles.then_some(1),
                };
                let Some(count) = count else { continue };
                if leads(count) {
                    leaders.insert((Reverse(count), text.to_owned()));
                }
                if leaders.len() > COMMON_VALUES {
                    leaders.pop_last();
                }
                if unmet == 0 && !takes_singles {
                    break;
                }
            }
            if unmet == 0 && !takes_singles {
                break;
            }
        }
        Ok(leaders.into_iter().map(|(Reverse(count), text)| ValueCount { value: Value::Text(text), count }).collect())
    }
}
