//! The bodies of the JSON API under `/api/v1`.

mod commands;
mod state;
mod viewing;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::commands::*;
pub use self::state::*;
pub use self::viewing::*;

/// The body of every refusal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ErrorResponse {
    /// Stable, for programs: `plan_readonly`, `plan_stale`, `unreadable_file`.
    pub code: String,
    /// The cause and the remedy, for people.
    pub message: String,
}
