//! The bodies of the JSON API under `/api/v1`. `docs/api.md` lists the routes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formula::FormulaError;
use crate::{
    Answers, Block, Choice, Clause, Dashboard, DashboardId, Dataset, DatasetId, Definition, Derived, Drills, Kept,
    Link, LlmSettings, Mode, Operation, Plan, PlanHash, Problem, Reading, Review, SavedPlan, Selection, Settings,
    SketchItem, Standing, Table, Value, ValueCount, Widget, WidgetId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DashboardSummary {
    pub id: DashboardId,
    pub title: String,
    /// Its widgets' kinds and places.
    #[serde(default)]
    pub sketch: Vec<SketchItem>,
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
    /// Recipes that the data seems to need, and that are not in the model yet.
    pub suggestions: Vec<Derived>,
    pub mends: Vec<Mend>,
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
    pub plans: Vec<Standing>,
    pub settings: Settings,
    /// The model in use, if the command line set it. It then outranks the settings.
    pub llm_by_flags: Option<LlmSettings>,
    /// The end of what the model is writing now.
    pub live_text: String,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Whether the latest run was cut short.
    pub can_resume: bool,
    /// Why the latest request ended, where the conversation could not be written, as on a full disk.
    pub unstored: Option<String>,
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
    /// The datasets that the plan derives.
    pub derived: Vec<Dataset>,
    /// What has changed under the plan. It cannot be approved unless this is empty; revising brings it up to date.
    pub stale: Vec<String>,
    /// Everything that keeps it from running, staleness included. It is ready only if there is none.
    pub blocks: Vec<Block>,
}

/// It has no `Debug`, which would print the password.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DatabaseRequest {
    /// Like `postgres://host:5432/database` or `trino://host:8080/catalog`.
    pub url: String,
    /// Unless the URL has one.
    pub user: String,
    /// Unless the URL has one.
    pub password: String,
    /// As `schema.name`, beside any that the URL names.
    pub tables: Vec<String>,
}

/// The query string of an approval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Approval {
    /// Builds the rest, and records what the unbound slots leave out.
    pub accept_unbound: bool,
    /// Runs it in a new conversation.
    pub fresh: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BindRequest {
    pub slot: String,
    pub dataset: DatasetId,
}

/// Overrules the reviewers on matters of choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KeepRequest {
    pub kept: Vec<Kept>,
    /// Widgets to put back as they were before a repair.
    #[serde(default)]
    pub restore: Vec<Widget>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NameRequest {
    pub name: String,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnswersRequest {
    pub answers: Answers,
}

/// A message, or feedback on the pending plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TextRequest {
    pub text: String,
    /// The selected widget, which is what "this" means.
    #[serde(default)]
    pub widget: Option<WidgetId>,
    /// Takes a question as a request for the widget that answers it.
    #[serde(default)]
    pub builds: bool,
    /// Has the built-in planner take it, even if a model is set.
    #[serde(default)]
    pub built_in: bool,
}

impl From<&str> for TextRequest {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }
}

/// A name or a value to suggest while a request is typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Word {
    pub text: String,
    /// "column", "measure", or the column that holds the value.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeRequest {
    pub mode: Mode,
}

/// A person's own edit. All of it is applied, or none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditRequest {
    pub operations: Vec<Operation>,
    /// Widgets as their editor last saw them. The edit is refused if it would wipe out a later change to one.
    #[serde(default)]
    pub seen: Vec<Widget>,
}

/// Only an agent's edits are locked by Plan mode, or need a permission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    #[default]
    Person,
    Agent,
}

/// One change in a dashboard's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Revision {
    pub summary: String,
    pub actor: Actor,
    /// The account that made it or, for an agent's, that asked for or approved it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// In milliseconds since 1970.
    pub at: i64,
}

/// Asks for the source rows of a widget, or of one of its marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceRowsRequest {
    pub widget: WidgetId,
    #[serde(flatten)]
    pub viewpoint: Viewpoint,
    /// Narrows them to a mark.
    #[serde(default)]
    pub mark: Vec<Clause>,
    #[serde(default)]
    pub page: Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceRowsResponse {
    #[serde(flatten)]
    pub page: RowsResponse,
    /// How many there are in all.
    pub matching: u64,
    /// Every condition that they pass, in words.
    pub conditions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileFormat {
    Html,
    Png,
    Pdf,
    Svg,
    Csv,
    Xlsx,
}

impl FileFormat {
    pub const ALL: [Self; 6] = [Self::Html, Self::Png, Self::Pdf, Self::Svg, Self::Csv, Self::Xlsx];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Png => "png",
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExportRequest {
    pub format: FileFormat,
    /// Without it, the whole dashboard.
    #[serde(default)]
    pub widget: Option<WidgetId>,
    #[serde(flatten)]
    pub viewpoint: Viewpoint,
    /// For CSV and xlsx: the widget's source rows that pass these clauses, in place of its results.
    #[serde(default)]
    pub source_rows: Option<Vec<Clause>>,
}

/// How one viewer is looking at a dashboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Viewpoint {
    /// The pending plan to preview. Without it, the dashboard as built.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanHash>,
    pub selection: Selection,
    #[serde(skip_serializing_if = "Drills::is_empty")]
    pub drills: Drills,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ResultsRequest {
    /// The pending plan to preview. Without it, the dashboard as built.
    pub plan: Option<PlanHash>,
    pub selection: Selection,
    pub drills: Drills,
    /// Widgets to work out in place of the dashboard's, such as one before and after a repair.
    pub trying: Vec<Widget>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PrepareRequest {
    /// The chart or filter in which a viewer is about to pick.
    pub source: crate::Source,
    #[serde(default)]
    pub viewpoint: Viewpoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResultsResponse {
    pub widgets: Vec<WidgetResult>,
    /// One for each dataset that a widget uses.
    pub rows: Vec<RowCount>,
    /// The `State::data_stamp` that these numbers belong to.
    pub data_stamp: String,
}

/// The numbers travel with the widget they belong to, so that old numbers never appear under a new title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WidgetResult {
    pub widget: Widget,
    /// The result of the widget's drawn query, or why there is none.
    pub table: Result<Table, String>,
    /// Whether the selection narrows it, directly or along relationships.
    pub narrowed: bool,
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
    /// The pending plan, if the filter is in its preview.
    #[serde(default)]
    pub plan: Option<PlanHash>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ValuesResponse {
    /// The first 200 that match, in order.
    pub values: Vec<ValueCount>,
    pub matching: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceSummary {
    pub dataset: DatasetId,
    /// The first file, then each one appended.
    pub files: Vec<String>,
    pub reading: Reading,
}

/// A proposed repair for a column that a new file renamed or retyped: read the dataset again in this way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mend {
    pub dataset: DatasetId,
    /// What changed.
    pub message: String,
    /// What the repair does, short enough for a button.
    pub action: String,
    pub reading: Reading,
    /// The widgets that are stopped meanwhile.
    pub widgets: Vec<WidgetId>,
}

/// Asks for a page of a dataset's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RowsRequest {
    pub dataset: DatasetId,
    /// The pending plan, for a dataset that it derives.
    #[serde(default)]
    pub plan: Option<PlanHash>,
    /// A definition to try out. It is not stored, and a fault in it refuses the request.
    #[serde(default)]
    pub trying: Option<Definition>,
    #[serde(default)]
    pub page: Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Page {
    pub offset: u64,
    /// At most 500.
    pub limit: u32,
    /// A column to sort by, with blanks last and ties in file order.
    pub sort: Option<String>,
    pub descending: bool,
}

impl Default for Page {
    fn default() -> Self {
        Self { offset: 0, limit: 50, sort: None, descending: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RowsResponse {
    pub dataset: Dataset,
    /// One value for each of its own columns.
    pub rows: Vec<Vec<Value>>,
}

/// Tries a calculated column or a named measure, and stores nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FormulaRequest {
    pub definition: Definition,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FormulaResponse {
    /// The column's first values, or the measure over all rows, as they would be written.
    pub result: Result<Vec<String>, FormulaError>,
}

/// A model to try, or to keep a key for.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LlmRequest {
    pub llm: LlmSettings,
    /// Stored for that provider and address alone. No route gives it back.
    #[serde(default)]
    pub key: String,
}

/// One request to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub model: String,
    pub url: String,
    /// The instructions, the messages and the tools, in full.
    pub text: String,
}

/// The body of every refusal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ErrorResponse {
    /// Stable, for programs: `plan_readonly`, `plan_stale`, `unreadable_file`.
    pub code: String,
    /// The cause and the remedy, for people.
    pub message: String,
}
