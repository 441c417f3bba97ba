//! The bodies of the JSON API under `/api/v1`. `docs/api.md` lists the routes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Dashboard, DashboardId, Dataset, DatasetId, Mode, Operation, Plan, PlanHash, Selection, Table, ValueCount, Widget,
    WidgetId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DashboardSummary {
    pub id: DashboardId,
    pub title: String,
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
    pub datasets: Vec<Dataset>,
    pub pending: Option<PendingPlan>,
    /// Widgets that passed every check, with nothing selected, exactly as they are now.
    pub checked: Vec<WidgetId>,
    pub can_undo: bool,
    /// Requests that suit the loaded data and the dashboard so far.
    pub examples: Vec<String>,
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

/// The plan that waits for an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PendingPlan {
    pub hash: PlanHash,
    pub plan: Plan,
    /// The dashboard as it would be.
    pub preview: Dashboard,
    /// What has changed under the plan. It cannot be approved unless this is empty; revising brings it up to date.
    pub stale: Vec<String>,
}

/// A message, or feedback on the pending plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TextRequest {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeRequest {
    pub mode: Mode,
}

/// A person's own edit. All of it is applied, or none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditRequest {
    pub operations: Vec<Operation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ResultsRequest {
    /// The pending plan to preview. Without it, the dashboard as built.
    pub plan: Option<PlanHash>,
    pub selection: Selection,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResultsResponse {
    pub widgets: Vec<WidgetResult>,
    /// One for each dataset that a widget uses.
    pub rows: Vec<RowCount>,
}

/// The numbers travel with the widget they belong to, so that old numbers never appear under a new title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WidgetResult {
    pub widget: Widget,
    /// The result of the widget's drawn query, or why there is none.
    pub table: Result<Table, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RowCount {
    pub dataset: DatasetId,
    pub selected: u64,
    pub total: u64,
}

/// Asks for the choices of a dropdown filter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ValuesRequest {
    pub dataset: DatasetId,
    pub column: String,
    /// Keeps the values that contain this, in any case.
    #[serde(default)]
    pub search: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ValuesResponse {
    /// The first 200 that match, in order.
    pub values: Vec<ValueCount>,
    pub matching: u64,
}

/// The body of every refusal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ErrorResponse {
    /// Stable, for programs: `plan_readonly`, `plan_stale`, `unreadable_file`.
    pub code: String,
    /// The cause and the remedy, for people.
    pub message: String,
}
