use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Alternative, Answer, DatasetId, Fact, Fault, Plan, PlanHash, ReadAs, Review, Widget};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Agents only look.
    #[default]
    Plan,
    Act,
}

/// A stored entry of a conversation. Numbers rise, so a tab that reconnects asks for what came after its last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub sequence: u64,
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    /// A person's request or feedback.
    Message {
        text: String,
    },
    DataAdded {
        dataset: DatasetId,
        /// "420 rows, 7 columns", as it was then.
        #[serde(default)]
        size: String,
    },
    /// A dataset's rows were replaced, added to or read again, or relationships were found.
    DataChanged {
        summary: String,
    },
    ModeChanged {
        mode: Mode,
    },
    /// What came before is set aside. Only the request and the plan are carried over.
    ConversationStarted,
    LookUp(LookUp),
    PlanReady {
        hash: PlanHash,
        plan: Box<Plan>,
    },
    PlanApproved {
        version: u32,
        /// The account that approved it, where there are accounts.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<String>,
    },
    PlanAbandoned {
        version: u32,
    },
    /// A pass begins, with the titles of its top-level steps.
    PassStarted {
        steps: Vec<String>,
    },
    /// One top-level step was committed: the `done`th of its pass.
    StepDone {
        done: u32,
    },
    Review(Review),
    /// The master re-planned one failing part. `step` is its position in the plan, such as "4.3".
    Replanned {
        step: Option<String>,
        explanation: String,
        #[serde(default)]
        fault: Option<Fault>,
        /// The failing widget before and after, where it is there both times.
        #[serde(default)]
        widget: Option<Box<[Widget; 2]>>,
    },
    Finished(Report),
    /// A person changed the dashboard by hand.
    Edited {
        summary: String,
    },
    Redone {
        summary: String,
    },
    Undone {
        summary: String,
    },
    /// A person settled something that a request left open.
    Chose {
        question: String,
        option: String,
    },
    Answer(Answer),
    /// The master's answer where there is nothing to plan or run.
    Reply {
        text: String,
        /// How the message was understood.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        read_as: Vec<ReadAs>,
        /// Up to three ways forward from what was not followed in the message, the best first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        offers: Vec<Alternative>,
    },
}

impl Entry {
    /// A reply with no reading and no offers.
    pub fn reply(text: String) -> Self {
        Self::Reply { text, read_as: Vec::new(), offers: Vec::new() }
    }

    /// How the message that led to it was understood, and the offers, if it is an entry that can tell.
    pub fn understanding(&self) -> Option<(&[ReadAs], &[Alternative])> {
        match self {
            Self::PlanReady { plan, .. } => Some((&plan.read_as, &plan.offers)),
            Self::Finished(Report { read_as, offers, .. })
            | Self::Answer(Answer { read_as, offers, .. })
            | Self::Reply { read_as, offers, .. } => Some((read_as, offers)),
            Self::Message { .. }
            | Self::DataAdded { .. }
            | Self::DataChanged { .. }
            | Self::ModeChanged { .. }
            | Self::ConversationStarted
            | Self::LookUp(_)
            | Self::PlanApproved { .. }
            | Self::PlanAbandoned { .. }
            | Self::PassStarted { .. }
            | Self::StepDone { .. }
            | Self::Review(_)
            | Self::Replanned { .. }
            | Self::Edited { .. }
            | Self::Redone { .. }
            | Self::Undone { .. }
            | Self::Chose { .. } => None,
        }
    }
}

/// One read-only look at the data or the dashboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LookUp {
    /// What was done: "Profiled 18 columns of orders".
    pub title: String,
    /// Why.
    pub reasoning: String,
    /// What came back, a line each.
    pub result: Vec<String>,
}

impl LookUp {
    pub const MODEL_USED: &str = "The model used";
    pub const MODEL_NOT_ASKED: &str = "The built-in planner read this clearly, so the model was not asked";

    pub fn tells_of_cost(&self) -> bool {
        self.title.starts_with(Self::MODEL_USED) || self.title == Self::MODEL_NOT_ASKED
    }
}

/// How a request ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub outcome: Outcome,
    pub summary: String,
    /// What stands out in what was built.
    #[serde(default)]
    pub facts: Vec<Fact>,
    pub assumptions: Vec<String>,
    pub unmet: Vec<String>,
    /// The findings that still fail.
    pub unresolved: Vec<String>,
    /// How the message was understood.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_as: Vec<ReadAs>,
    /// Up to three ways forward from what was not followed in the message, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Alternative>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Built, and no check fails.
    Done,
    /// Built, but a check still fails.
    Unresolved,
    /// Ended early by Stop, a switch to Plan, a restart or an error.
    Stopped,
    /// Nothing in the request could be built.
    Declined,
}

impl Report {
    /// One with nothing to list.
    pub fn plain(outcome: Outcome, summary: String) -> Self {
        let (facts, assumptions, unmet, unresolved, read_as, offers) = Default::default();
        Self { outcome, summary, facts, assumptions, unmet, unresolved, read_as, offers }
    }
}
