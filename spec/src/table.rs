use chrono::NaiveDate;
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
    /// The places of the rows that only fill a gap between periods, and stand for no row of the data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filled: Vec<usize>,
    /// The result of each of the query's further groupings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Table>,
    /// In the result of a widget that has a comparison.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compared: Option<Box<Compared>>,
    /// In the result of a widget that asks for one: the forecast, or why there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Result<Forecast, String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Compared {
    /// The same query's result for the earlier days.
    pub earlier: Table,
    /// For each measure: whether either stretch has too few rows for a change to mean anything.
    pub too_few: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    /// From the period after the last whole one.
    pub points: Vec<ForecastPoint>,
    /// The share of outcomes that should fall between `low` and `high`.
    pub level: f64,
    /// In forecasts of the latest periods, made without them: the sum of the misses over the sum of the outcomes.
    pub error: f64,
    /// How many periods that tried.
    pub tested: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ForecastPoint {
    pub start: NaiveDate,
    pub value: f64,
    pub low: f64,
    pub high: f64,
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
