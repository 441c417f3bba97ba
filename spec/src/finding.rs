use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{FilterId, WidgetId};

/// Everything the reviewers found after one pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    /// Counted from 1.
    pub round: u32,
    /// At least one from each reviewer.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub reviewer: Reviewer,
    pub verdict: Verdict,
    /// Absent when it is about the whole dashboard.
    pub widget: Option<WidgetId>,
    pub message: String,
    /// What went wrong, in a form that a repair can start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reviewer {
    Numbers,
    Request,
    Filters,
    Readability,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
    NotChecked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The engine's result is not the independent one, or there is none.
    WrongNumbers,
    /// The widget has nothing to show even with nothing selected.
    NoNumbers,
    /// A widget is missing, or means something other than what was approved.
    NotAsApproved,
    /// Something that was asked for is not there.
    NotBuilt,
    FilterMissing(FilterId),
    FilterBroken(FilterId),
    /// Too many slices, bars or labels for the space.
    Crowded,
    TooManySeries,
    /// A pie whose values are not parts of a whole.
    NotPartsOfAWhole,
}

impl Review {
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.verdict == Verdict::Fail)
    }
}

impl Reviewer {
    pub fn title(self) -> &'static str {
        match self {
            Self::Numbers => "Numbers",
            Self::Request => "Request",
            Self::Filters => "Filters",
            Self::Readability => "Readability",
        }
    }
}
