//! The bodies of the JSON API under `/api/v1`.

mod commands;
mod routines;
mod state;
mod viewing;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::commands::*;
pub use self::routines::*;
pub use self::state::*;
pub use self::viewing::*;

/// The body of every refusal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ErrorResponse {
    /// Stable, for programs: `plan_readonly`, `plan_stale`, `unreadable_file`.
    pub code: String,
    /// The cause and the remedy, for people.
    pub message: String,
    /// With `repeated_rows`: how many of them have changed, so that there is a newer row to keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_rows: Option<u64>,
}

impl ErrorResponse {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), changed_rows: None }
    }
}
