use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Dimension, Fold, Rgb, Value};

/// Presentation only: nothing here changes what a number means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Style {
    /// For bars.
    pub orientation: Orientation,
    /// For bars and areas with several series.
    pub stacked: bool,
    /// Small multiples, for bars, lines, areas, histograms and scatter plots: one panel, on shared scales, for each key
    /// of the dimension that would otherwise give the series or colours.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiples: bool,
    /// For scatter plots: a least-squares line through the points, or through those of each panel.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trend_line: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
    /// For stacked bars and areas: stretches each stack to 100%. Only parts of a sum, none negative, are stretched.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub full_stacks: bool,
    /// Lines across the value axis of bars, lines and areas. Beneath a headline figure, the first is its target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
    /// For tables: a last row, worked out again from all the rows. A pivot table always has its totals.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub totals: bool,
    /// For tables: a bar behind each number, to the scale of its column.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cell_bars: bool,
    /// For a headline figure: the periods of a small line beside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sparkline: Option<Dimension>,
    /// For bars, histograms, lines and areas of one series: their colour, in place of the palette's first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Rgb>,
    /// For bars that are not stacked: where their axis starts, if every bar is longer. It exaggerates differences.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axis_from: Option<f64>,
    /// For a pie: no hole. Otherwise it is a doughnut.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub solid: bool,
    /// For a text box: Markdown, in which `{Total sales}` stands for the value of the measure of that name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The keys that own the palette's colours, in order. Leave it out: it is filled in from the data for each viewing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub colour_keys: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    #[default]
    Horizontal,
    Vertical,
}

/// A fixed value to compare with, such as a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reference {
    /// Such as "Target".
    pub label: String,
    /// In the first measure's units. A percentage is a fraction.
    pub value: f64,
}
