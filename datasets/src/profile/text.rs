//! Text is counted by 64-bit hashes, and read again for the values that lead.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use chalkline_spec::{Profile, Value, ValueCount};
use polars::prelude::{DataType, PlFixedStateQuality, PlHashMap, PlHashSet, PolarsResult};

use super::keys::Keys;
use super::{COMMON_VALUES, Parts};
use crate::values;

fn hash(text: &str) -> i64 {
    PlFixedStateQuality::default().hash_one(text) as i64
}

pub fn profile(parts: &Parts) -> PolarsResult<Profile> {
    let (hashes, ends) = parts.keys(|part| {
        let part = part.cast(&DataType::String)?;
        let ends = [part.min_reduce()?, part.max_reduce()?].map(|end| values::value(end.into_value()));
        Ok((part.str()?.iter().flatten().map(hash).collect(), ends))
    })?;
    let ends = || ends.iter().flatten().filter(|end| !end.is_null()).cloned();
    let distinct = hashes.runs().count();
    Ok(Profile {
        nulls: parts.rows() as u64 - hashes.total,
        distinct: distinct as u64,
        min: ends().min().unwrap_or(Value::Null),
        max: ends().max().unwrap_or(Value::Null),
        sum: None,
        common: common(parts, &hashes, distinct)?,
        histogram: Vec::new(),
        cadence: None,
    })
}

/// Ties go by the text, which the hashes do not tell.
fn common(parts: &Parts, hashes: &Keys, distinct: usize) -> PolarsResult<Vec<ValueCount>> {
    let least = hashes.commonest().last().map_or(1, |(_, count)| *count);
    let counts: PlHashMap<i64, u64> = hashes.runs().filter(|(_, count)| *count >= least.max(2)).collect();
    let mut leaders: BTreeSet<(Reverse<u64>, String)> = BTreeSet::new();
    let (contenders, mut met) = (if least > 1 { counts.len() } else { distinct }, PlHashSet::default());
    for span in parts.spans {
        let part = (parts.read)(span)?.cast(&DataType::String)?;
        for text in part.str()?.iter().flatten() {
            let hash = hash(text);
            let count = counts.get(&hash).copied().unwrap_or(1);
            if count < least || (count > 1 && !met.insert(hash)) {
                continue;
            }
            let beats = |(most, last): &(Reverse<u64>, String)| (Reverse(count), text) < (*most, last);
            if leaders.len() < COMMON_VALUES || leaders.last().is_some_and(beats) {
                leaders.insert((Reverse(count), text.to_owned()));
            }
            if leaders.len() > COMMON_VALUES {
                leaders.pop_last();
            }
        }
        if met.len() == contenders {
            break;
        }
    }
    Ok(leaders.into_iter().map(|(Reverse(count), text)| ValueCount { value: Value::Text(text), count }).collect())
}
