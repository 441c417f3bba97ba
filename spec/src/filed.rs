use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the file showed that its rows do not. Columns go by the names that they were read under.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AsFiled {
    /// The grand totals in a row that was left out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub totals: BTreeMap<String, StatedTotal>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unread: BTreeMap<String, UnreadCells>,
    /// Columns that were kept as text, although most of their cells hold figures.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub figures_as_text: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StatedTotal {
    pub total: f64,
    /// How far from it the sum of the rows may be, because the file's figures are rounded.
    pub rounding: f64,
}

/// Cells that were not understood, and so are blank. Marks for no value, such as "n/a", are understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnreadCells {
    pub count: u64,
    /// The first few that differ.
    pub examples: Vec<String>,
}

impl AsFiled {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl UnreadCells {
    const EXAMPLES: usize = 3;

    pub fn add(&mut self, count: u64, examples: impl IntoIterator<Item = String>) {
        self.count += count;
        for example in examples {
            if self.examples.len() < Self::EXAMPLES && !self.examples.contains(&example) {
                self.examples.push(example);
            }
        }
    }
}
