//! Which language model plans, and what it may see. Its key is no part of this, so that it never reaches a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ends the report of a request on which the model failed.
pub const BUILT_IN_OFFER: &str = "The built-in planner can take this request instead.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSettings {
    pub provider: Provider,
    /// Empty for the provider's own.
    pub url: String,
    /// For Plan mode.
    pub model: String,
    /// For Act mode and for repairs. Empty for the same as `model`.
    pub acting_model: String,
    /// Empty for no model reviewer.
    pub reviewing_model: String,
    pub reasoning: Reasoning,
    pub sharing: Sharing,
    /// Asks for one answer that fits a schema, in place of tool calls.
    pub constrained: bool,
    /// A request that the built-in planner reads with a clear margin is not sent to the model.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub built_in_first: bool,
    /// How long the provider may stay silent.
    pub timeout_seconds: u32,
}

impl Default for LlmSettings {
    fn default() -> Self {
        Self {
            provider: Provider::Ollama,
            url: String::new(),
            model: String::new(),
            acting_model: String::new(),
            reviewing_model: String::new(),
            reasoning: Reasoning::Usual,
            sharing: Sharing::Names,
            constrained: false,
            built_in_first: false,
            timeout_seconds: 120,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Anthropic,
    /// Or any endpoint that speaks its Chat Completions or Responses protocol.
    OpenAi,
    Gemini,
    Ollama,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reasoning {
    /// Whatever the model does when it is not told.
    Usual,
    Low,
    Medium,
    High,
}

/// Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    /// The names, types and roles of columns.
    Names,
    /// Counts, ranges of numbers and dates, and totals that name no category.
    Statistics,
    /// Values from the cells.
    Samples,
}

impl Provider {
    pub const ALL: [Self; 4] = [Self::Anthropic, Self::OpenAi, Self::Gemini, Self::Ollama];

    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "Anthropic",
            Self::OpenAi => "OpenAI",
            Self::Gemini => "Gemini",
            Self::Ollama => "Ollama",
        }
    }
}
