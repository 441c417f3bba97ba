use std::ops::RangeBounds;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Clause, Dimension, Fold, Goal, Grain, Labels, NumberFormat, Query, Rgb, Test, Value};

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
    /// For a text box: sentences that are written afresh from its query's result, after any `text`. Only the first four
    /// that have something to say are shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub summary: Vec<Statement>,
    /// For a text box: its title heads the widgets beneath it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    /// For headline figures and tables: what marks a measure red, amber or green.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Goal>,
    /// For headline figures and tables: large numbers are rounded, as in a report.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rounded: bool,
    /// The first and the last day that the file is known to speak for, where its dates are too sparse to show that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covered: Option<[chrono::NaiveDate; 2]>,
    /// For a table whose only measure counts rows: each row is shown, and the count is not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lists_rows: bool,
    /// For a line of one measure by period: how many periods to forecast.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forecast: Option<u16>,
    /// For a map of areas. Without it, whichever has more of the places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub atlas: Option<Atlas>,
    /// For a waterfall of four measures: how the ratio whose change it splits is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio: Option<NumberFormat>,
    /// Leave it out: it is filled in for each viewing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Box<Labels>>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    Section,
    /// Also starts a tab on the screen, and a sheet on paper.
    Page,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Atlas {
    Countries,
    States,
}

/// One or two sentences of a summary. Measures go by their names, `by` is a position in the query's `also_by`, and
/// `noun` is what one of its groups is called.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "say", rename_all = "snake_case")]
pub enum Statement {
    /// Each one's value, with its change. `all_dates` is the first of them, whatever the period.
    Figures {
        measures: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        all_dates: Option<String>,
    },
    /// The largest part of a total, if one leads clearly. With it, the part that moved most, or its `rate` if that is unusual.
    Leader {
        measure: String,
        by: usize,
        noun: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rate: Option<String>,
    },
    /// One order or the like, if it is much of a total by itself. `by` may have its period too.
    Largest { measure: String, by: usize, noun: String },
    /// How far a measure is from another, such as its budget. With `by`, also the groups that are furthest that way.
    Gap {
        measure: String,
        target: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<usize>,
    },
    /// The lowest and the highest of a rate, among the groups whose `rows` come to the number beside it.
    Spread { measure: String, by: usize, noun: String, rows: Option<(String, f64)> },
    /// A rise or a fall that lasts, if there is one.
    Shift { measure: String, by: usize },
    /// A member that has rows for only a part of the time, if there is one. `by` is of periods, then members.
    Coverage { measure: String, by: usize },
    /// The last whole period, against the one before it if both have enough `rows`, and the highest.
    Latest { measure: String, by: usize, rows: Option<String> },
}

impl crate::Widget {
    /// Whether it is known to have all of the period that starts on this day. `run` is its query, as it was narrowed.
    pub fn covers(&self, period: &Value, run: &Query) -> bool {
        let Some(own @ Dimension::Period { column, grain, calendar }) = self.query.dimensions.first() else {
            return false;
        };
        let Some(([first, last], start)) = self.style.covered.zip(period.as_date()) else { return false };
        let end = calendar.end(*grain, start);
        let keeps_it_whole = |clause: &Clause| match (&clause.field, &clause.test) {
            (field, _) if field == own || field.column() != column => true,
            (_, Test::NoneOf(keys)) => keys.iter().all(Value::is_null),
            (Dimension::Period { grain: Grain::Day, .. }, Test::Range { from, to }) => {
                [start, end].iter().all(|day| (from.clone(), to.clone()).contains(&Value::Date(*day)))
            }
            _ => false,
        };
        first <= start && end <= last && run.clauses().all(keeps_it_whole)
    }
}
