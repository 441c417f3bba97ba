//! Finds the keys that miss a look-up only by their spelling.

use std::collections::{BTreeMap, HashMap};

use chalkline_spec::DataType;

use crate::engine::Shared;
use crate::look_up::Hop;
use crate::reshaping::essence;
use crate::{QueryError, values};

/// Each unmatched key is compared with each key of the other side.
const MOST_UNMATCHED: usize = 50;
const MOST_KEYS: u64 = 20_000;
/// In a shorter word, or among digits, one letter makes another name.
const LEAST_LETTERS_FOR_A_SLIP: usize = 6;

pub fn keys(shared: &Shared, hop: Hop) -> Result<BTreeMap<String, String>, QueryError> {
    let are_texts =
        [hop.from, hop.to].iter().all(|end| end.described().data_type == DataType::Text && !end.dataset.live);
    if !are_texts || hop.to.dataset.rows > MOST_KEYS {
        return Ok(BTreeMap::new());
    }
    let unmatched =
        shared.cache.kept(format!("{} unmatched in {}", hop.from.cache_key(), hop.to.cache_key()), || {
            let missing = hop.from.load(shared)?.filter(&hop.rows(shared)?.is_null())?.drop_nulls();
            Ok(missing.unique_stable()?.head(Some(MOST_UNMATCHED)))
        })?;
    if unmatched.is_empty() {
        return Ok(BTreeMap::new());
    }
    let mut held: HashMap<String, Vec<String>> = HashMap::new();
    for key in values::all(&hop.to.load(shared)?.drop_nulls()).iter().map(ToString::to_string) {
        held.entry(essence(&key)).or_default().push(key);
    }
    let nearest = |key: String| {
        let plain = essence(&key);
        let is_slip = |other: &str| plain.len().abs_diff(other.len()) < 2 && strsim::osa_distance(&plain, other) == 1;
        let may_slip = plain.len() >= LEAST_LETTERS_FOR_A_SLIP && !plain.contains(char::is_numeric);
        let slips = || {
            held.iter().filter(|(other, _)| may_slip && is_slip(other)).flat_map(|(_, keys)| keys).cloned().collect()
        };
        let [only] = <[String; 1]>::try_from(held.get(&plain).cloned().unwrap_or_else(slips)).ok()?;
        Some((key, only))
    };
    Ok(values::all(&unmatched).iter().map(ToString::to_string).filter_map(nearest).collect())
}
