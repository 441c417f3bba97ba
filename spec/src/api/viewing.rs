//! Requests for numbers, rows and files, with their answers.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formula::FormulaError;
use crate::{
    Clause, Column, Dataset, DatasetId, Definition, Drills, NumberFormat, Period, PlanHash, Selection, Stretch, Table,
    Value, ValueCount, Widget, WidgetId,
};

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
    /// The columns that the widget looks up or works out. A page can be sorted by them too.
    #[serde(default)]
    pub further_columns: Vec<Column>,
    /// For each row, its value in each of those.
    #[serde(default)]
    pub further_values: Vec<Vec<Value>>,
    /// The names of the columns of either kind that the widget uses, the most telling first.
    #[serde(default)]
    pub used: Vec<String>,
    /// The widget's measures, over all the matching rows.
    #[serde(default)]
    pub totals: Vec<Total>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Total {
    pub name: String,
    pub value: Value,
    pub format: NumberFormat,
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
    /// For a PDF.
    #[serde(default)]
    pub paper: Paper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

/// Asks what accounts for the change in a widget's first measure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChangeRequest {
    pub widget: WidgetId,
    #[serde(flatten)]
    pub viewpoint: Viewpoint,
    /// In a chart over time: a day of the period to set against the one before. Without it, the widget's own
    /// comparison, or else the last whole period.
    #[serde(default)]
    pub day: Option<NaiveDate>,
    /// The column to split the change by. Without it, the one that accounts for it best.
    #[serde(default)]
    pub by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChangeResponse {
    /// How large the change is, and where it lies. None of them claims a cause.
    pub sentences: Vec<String>,
    /// The members that moved more than chance would have them, the largest first.
    pub named: Vec<Value>,
    /// The columns that it can be split by, the most telling first.
    pub columns: Vec<String>,
    /// The waterfall, as it can be added to the dashboard, with its result. There is none without a column to split by.
    pub waterfall: Option<(Widget, Table)>,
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
    /// In place of the dashboard's own period, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<Period>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ResultsRequest {
    /// The pending plan to preview. Without it, the dashboard as built.
    pub plan: Option<PlanHash>,
    pub selection: Selection,
    pub drills: Drills,
    /// In place of the dashboard's own period, if it has one.
    pub period: Option<Period>,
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
    /// What the period comes to, unless that is all dates, and what it is compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dates: Option<Stretch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_dates: Option<Stretch>,
}

/// The numbers travel with the widget they belong to, so that old numbers never appear under a new title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WidgetResult {
    pub widget: Widget,
    /// The result of the widget's drawn query, or why there is none.
    pub table: Result<Table, String>,
    /// Whether the selection narrows it, directly or along relationships.
    pub narrowed: bool,
    /// Whether its numbers come from a person's own `SELECT`, which no reviewer checks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_own_sql: bool,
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

/// The start of what a `SELECT` gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SelectPreview {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// Such as the columns that would be left out.
    pub notes: Vec<String>,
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
