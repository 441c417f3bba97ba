//! How a message was understood, and the other ways in which it could be.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DatasetId;

/// The reading of one thing that a message asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReadAs {
    pub phrases: Vec<Phrase>,
}

/// One part of a reading, such as "by Sales agent".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Phrase {
    pub text: String,
    /// Whether the words left it open, and another choice would change the numbers.
    pub is_guess: bool,
    /// What else could stand here, the likeliest first.
    pub alternatives: Vec<Alternative>,
}

/// Another way to read a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alternative {
    /// Short enough for a button.
    pub label: String,
    /// Sent in place of the whole message, it builds this with no further question.
    pub ask: String,
    /// What choosing it says about the person's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teaches: Option<Synonym>,
}

/// A person's own words for a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Synonym {
    pub words: String,
    /// The dataset that stores the column.
    pub dataset: DatasetId,
    pub column: String,
}
