use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Alternative, Query, ReadAs};

/// A sentence about the data, with the query that its numbers come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub sentence: String,
    /// The query in words, with its dataset.
    pub method: String,
    pub query: Query,
    /// The result as text: its headings, then its first rows.
    pub table: Vec<Vec<String>>,
    /// How many rows `table` leaves out.
    pub more_rows: u64,
}

/// The reply to a question. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// As a request, it adds the answer to the dashboard. It starts with any questions that this one follows on from.
    pub question: String,
    pub facts: Vec<Fact>,
    /// Whether the independent evaluator gave the same numbers, from all the rows.
    pub is_checked: bool,
    pub assumptions: Vec<String>,
    pub unmet: Vec<String>,
    /// How the question was understood.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_as: Vec<ReadAs>,
    /// Up to three ways forward from what was not followed in the question, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Alternative>,
    /// The phrases that were guesses and bear on the numbers, with those of the questions that it follows on from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<String>,
}
