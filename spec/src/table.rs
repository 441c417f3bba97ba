use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Value;

/// A query's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    /// In display order. Each holds one key for each of the query's dimensions, then one value for each measure.
    pub rows: Vec<Vec<Value>>,
    /// How many rows there were before the query's limit.
    pub groups: u64,
    /// Periods of the first dimension that the data, or a filter on its dates, covers only in part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial: Vec<Value>,
    /// The result of each of the query's further groupings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Table>,
}

impl Table {
    /// The first cell as a number: the answer to a query with one measure and no dimension.
    pub fn figure(&self) -> Option<f64> {
        self.rows.first()?.first()?.as_f64()
    }

    pub fn is_cut_short(&self) -> bool {
        self.groups > self.rows.len() as u64
    }
}
