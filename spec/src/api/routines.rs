//! How a dashboard's routines are going. Every time is in milliseconds since 1970.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DatasetId, Routine, RoutineId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoutineStatus {
    pub id: RoutineId,
    pub routine: Routine,
    pub description: String,
    /// The account whose access it acts under.
    pub owner: Option<String>,
    pub next_at: Option<i64>,
    /// Why it does not work at present, and the remedy.
    pub trouble: Option<String>,
    /// For an alert that is raised: what it found.
    pub raised: Option<String>,
}

/// How current a followed dataset is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Freshness {
    pub dataset: DatasetId,
    pub name: String,
    /// When its present rows came.
    pub read_at: i64,
    /// Why the last refresh failed, if it did.
    pub failure: Option<String>,
    /// Whether the source was only in doubt, and can be taken as it is.
    #[serde(default)]
    pub can_force: bool,
}

/// The query string of a refresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Refreshing {
    /// Takes a source that seems unfinished, or that lacks a column in use.
    pub force: bool,
}

/// One message to one recipient.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sending {
    pub id: i64,
    pub routine: RoutineId,
    pub subject: String,
    pub recipient: String,
    pub due_at: i64,
    /// When its status last changed.
    pub at: i64,
    pub status: SendingStatus,
    pub attempts: u32,
    /// Why it has that status, or what else there is to know.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SendingStatus {
    /// For its first attempt, or for the next.
    Waiting,
    Sending,
    Sent,
    /// Not sent, because a check fails or someone lacks access.
    Held,
    Failed,
    /// It may or may not have arrived, so it is not sent again by itself.
    InDoubt,
}

impl SendingStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "Waiting",
            Self::Sending => "Sending",
            Self::Sent => "Sent",
            Self::Held => "Held",
            Self::Failed => "Failed",
            Self::InDoubt => "In doubt",
        }
    }

    /// Whether it has ended, and is not known to have arrived.
    pub fn is_amiss(self) -> bool {
        matches!(self, Self::Held | Self::Failed | Self::InDoubt)
    }
}
