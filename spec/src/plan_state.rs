//! What has become of a plan version. The version itself never changes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Outcome, PlanHash, Reviewer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Standing")]
pub struct PlanState {
    pub hash: PlanHash,
    pub name: String,
    pub version: u32,
    pub status: Status,
    /// Present once it was approved, even if that approval was later cleared.
    pub run: Option<Run>,
    /// As they are now while it waits, and as they were once it is answered.
    pub reviewers_off: Vec<Reviewer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It waits, and cannot run as it is.
    Drafting,
    /// It waits for an answer.
    Reviewing,
    Approved,
    /// Revised, abandoned, or edited after approval.
    Archived,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    /// How many top-level steps are committed.
    pub done: u32,
    /// Absent while it runs.
    pub outcome: Option<Outcome>,
}

/// Why a plan cannot run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    pub kind: BlockKind,
    pub reason: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Stale,
    Empty,
    /// The only kind that a person can accept.
    Unbound,
    Denied,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Drafting => "drafting",
            Self::Reviewing => "reviewing",
            Self::Approved => "approved",
            Self::Archived => "archived",
        }
    }
}

impl PlanState {
    /// Of the top-level step at `index`: `pending`, `in_progress`, `completed` or `cancelled`.
    pub fn progress(&self, index: usize) -> &'static str {
        match &self.run {
            Some(run) if index < run.done as usize => "completed",
            Some(Run { done, outcome: None }) if index == *done as usize => "in_progress",
            Some(Run { outcome: Some(_), .. }) => "cancelled",
            None if self.status == Status::Archived => "cancelled",
            Some(_) | None => "pending",
        }
    }
}
