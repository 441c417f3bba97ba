use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// From a [`Choice`]'s subject to the option that the person wants.
pub type Answers = BTreeMap<String, String>;

/// Something that a request leaves open, and what the planner made of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// What is in doubt, such as a word of the request.
    pub subject: String,
    pub question: String,
    /// The recommended one first.
    pub options: Vec<String>,
    pub chosen: String,
    /// The sentence that states the choice among a plan's assumptions.
    pub assumption: String,
    /// Whether nothing favours one option, so that it is worth asking before planning.
    pub is_close: bool,
}

impl Choice {
    /// The option that takes none of the others.
    pub const NONE: &str = "None of these";
    /// So many options are shown at once. Any more are a menu.
    pub const IN_VIEW: usize = 6;
}
