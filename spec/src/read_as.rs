//! How a message was understood, and the other ways in which it could be.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DatasetId, WidgetId};

/// The reading of one thing that a message asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReadAs {
    pub phrases: Vec<Phrase>,
}

impl ReadAs {
    /// "Sum of Amount · by Sales agent (a guess)".
    pub fn line(&self) -> String {
        let marked = |phrase: &Phrase| format!("{}{}", phrase.text, if phrase.is_guess { " (a guess)" } else { "" });
        self.phrases.iter().map(marked).collect::<Vec<_>>().join(" · ")
    }

    pub fn guesses(&self) -> impl Iterator<Item = &str> {
        self.phrases.iter().filter(|phrase| phrase.is_guess).map(|phrase| phrase.text.as_str())
    }
}

/// A phrase that was a guess, and the widget whose numbers rest on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Guess {
    pub widget: WidgetId,
    pub text: String,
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
