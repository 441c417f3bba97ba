//! What a dashboard tells of itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Actor, Freshness, RoutineStatus};
use crate::{
    Block, Choice, Dashboard, DashboardId, Dataset, DatasetId, Derived, Guess, Kept, Link, LlmSettings, Mode, Plan,
    PlanHash, PlanState, Problem, Reading, Review, SavedPlan, Settings, SketchItem, WidgetId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DashboardSummary {
    pub id: DashboardId,
    pub title: String,
    /// Its widgets' kinds and places.
    #[serde(default)]
    pub sketch: Vec<SketchItem>,
    /// What to list it as: its title or, until it has one, its data and its first widget.
    #[serde(default)]
    pub name: String,
    /// The names of its files' datasets. Only editors are told.
    #[serde(default)]
    pub datasets: Vec<String>,
    /// When it or its data last changed, in milliseconds since 1970.
    #[serde(default)]
    pub changed_at: Option<i64>,
}

/// Everything a tab shows, apart from the conversation and the widgets' numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct State {
    pub id: DashboardId,
    /// The last event that this state reflects.
    pub sequence: u64,
    pub mode: Mode,
    pub activity: Activity,
    pub dashboard: Dashboard,
    /// The catalog's, as the model makes them.
    pub datasets: Vec<Dataset>,
    pub links: Vec<Link>,
    pub problems: Vec<Problem>,
    /// Changes whenever any number could. Results from under another stamp are out of date.
    pub data_stamp: String,
    /// How each dataset that comes from files is read.
    pub sources: Vec<SourceSummary>,
    /// Reshapings that the data seems to need, and that are not in the model yet.
    pub suggestions: Vec<Derived>,
    pub mends: Vec<Mend>,
    /// What the reader could not settle.
    #[serde(default)]
    pub doubts: Vec<OpenDoubt>,
    /// What was guessed of the words behind the widgets on show, built or planned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<Guess>,
    pub pending: Option<PendingPlan>,
    pub asking: Option<Asking>,
    /// Widgets that passed every check, with nothing selected, exactly as they are now.
    pub checked: Vec<WidgetId>,
    /// The latest review.
    pub review: Option<Review>,
    /// The widgets that it saw exactly as they are now, whatever it found.
    pub reviewed: Vec<WidgetId>,
    pub kept: Vec<Kept>,
    /// Every plan version, oldest first.
    pub plans: Vec<PlanState>,
    pub settings: Settings,
    /// The model in use, if the command line set it. It then outranks the settings.
    pub llm_by_flags: Option<LlmSettings>,
    /// The end of what the model is writing now.
    pub live_text: String,
    /// Whether the caller has a change of their own to take back.
    pub can_undo: bool,
    pub can_redo: bool,
    /// Whether the latest run was cut short.
    pub can_resume: bool,
    /// Why the latest request ended, where the conversation could not be written, as on a full disk.
    pub unstored: Option<String>,
    /// Requests that suit the loaded data and the dashboard so far.
    pub examples: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routines: Vec<RoutineStatus>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub freshness: Vec<Freshness>,
    /// The only rows that the caller sees, in words. They are then a viewer here, whatever their role.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_to: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Idle,
    Planning,
    /// Running a pass or reviewing one.
    Building,
}

/// The outline of a plan, from a file's first rows. It cannot be approved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EarlyPlan {
    pub steps: Vec<EarlyStep>,
    pub sketch: Vec<SketchItem>,
}

impl EarlyPlan {
    /// Of the file.
    pub const MOST_BYTES: usize = 1_000_000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EarlyStep {
    pub title: String,
    pub children: Vec<Self>,
}

/// The plan that waits for an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PendingPlan {
    pub hash: PlanHash,
    pub plan: Plan,
    /// The dashboard as it would be.
    pub preview: Dashboard,
    /// The datasets that the plan derives.
    pub derived: Vec<Dataset>,
    /// What has changed under the plan. It cannot be approved unless this is empty; revising brings it up to date.
    pub stale: Vec<String>,
    /// Everything that keeps it from running, staleness included. It is ready only if there is none.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredRecipe {
    /// The hash of the plan that it was saved from.
    pub id: PlanHash,
    pub recipe: SavedPlan,
}

/// Questions that the master waits on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Asking {
    pub choices: Vec<Choice>,
    /// When it goes on with its recommendations, in milliseconds since 1970.
    pub closes_at: i64,
}

/// A name or a value to suggest while a request is typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Word {
    pub text: String,
    /// "column", "measure", or the column that holds the value.
    pub note: String,
}

/// One change in a dashboard's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Revision {
    pub summary: String,
    pub actor: Actor,
    /// The account that made it or, for an agent's, that set it going.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// For an agent's: the accounts that gave the request and any feedback.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asked_by: Vec<String>,
    /// For an agent's, unless it ran at once in Act mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approved_by: Option<String>,
    /// Whether it gave a dataset other rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changes_rows: bool,
    /// In milliseconds since 1970.
    pub at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceSummary {
    pub dataset: DatasetId,
    /// The first file, then each one appended.
    pub files: Vec<String>,
    pub reading: Reading,
}

/// A way to read a dataset again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rereading {
    /// Short enough for a button.
    pub action: String,
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    /// Short enough for a button.
    pub action: String,
    pub definition: crate::Definition,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OpenDoubt {
    pub dataset: DatasetId,
    pub message: String,
    /// The other reading, then the one that was taken. Either settles it. There are none if only the file can.
    pub readings: Vec<Rereading>,
    /// Definitions that would settle it, where it is about what the data means.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    /// Those on show, built or planned, whose numbers it bears on.
    pub widgets: Vec<WidgetId>,
}

/// A proposed repair for damaged rows, or a column that a new file renamed or retyped: read the dataset again in this way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mend {
    pub dataset: DatasetId,
    /// What changed.
    pub message: String,
    /// What the repair does, short enough for a button.
    pub action: String,
    pub reading: Reading,
    /// Whether the names and the values leave little doubt.
    #[serde(default)]
    pub is_likely: bool,
    /// The other choices, likeliest first.
    #[serde(default)]
    pub others: Vec<Rereading>,
    /// The widgets that are stopped meanwhile.
    pub widgets: Vec<WidgetId>,
}

/// One request to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub model: String,
    pub url: String,
    /// The instructions, the messages and the tools, in full.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LlmStatus {
    /// The model in use, if the command line set it.
    pub by_flags: Option<LlmSettings>,
    pub has_stored_key: bool,
}
