//! Walks JSON one level at a time, leaving each value as it was written.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Objects nested deeper stay as JSON text.
const MAX_DEPTH: usize = 8;

/// An object's members in order, with any repeated names.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

pub fn members(value: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok()).flatten().map(|Members(all)| all)
}

pub fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok()).flatten()
}

/// Adds every value that is not an object, under its dotted name.
pub fn flatten<'a>(path: &str, value: &'a RawValue, depth: usize, leaves: &mut Vec<(String, &'a RawValue)>) {
    let Some(members) = members(value).filter(|_| depth < MAX_DEPTH) else {
        return leaves.push((path.to_owned(), value));
    };
    for (name, member) in members {
        flatten(&if depth == 0 { name } else { format!("{path}.{name}") }, member, depth + 1, leaves);
    }
}
