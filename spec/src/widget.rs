use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Clause, Dimension, Fold, Layout, Measure, Query, Selection, WidgetId, wording};

/// A widget draws at most this many rows, and says so when there are more.
pub const MAX_DRAWN_ROWS: u32 = 5_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Widget {
    pub id: WidgetId,
    pub title: String,
    pub kind: Kind,
    /// The whole result, before anything is folded for legibility.
    pub query: Query,
    /// For a headline figure only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    #[serde(default)]
    pub style: Style,
    pub layout: Layout,
}

/// The chart family. In bars, lines and areas, series come from a second dimension or from several measures.
/// A later measure that is only the share or the relative change of the first appears in tooltips, and is no series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// One headline figure: no dimension.
    Kpi,
    /// One or two dimensions.
    Bar,
    /// One or two dimensions.
    Line,
    /// One or two dimensions.
    Area,
    /// One dimension, a measure and its share.
    Pie,
    /// One dimension of bins.
    Histogram,
    /// Any dimensions and measures.
    Table,
}

/// Presentation only: nothing here changes what a number means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Style {
    /// For bars.
    pub orientation: Orientation,
    /// For bars and areas with several series.
    pub stacked: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    #[default]
    Horizontal,
    Vertical,
}

/// Sets a recent stretch of days against an equally long earlier one, beneath a headline figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub column: String,
    /// The first and the last day.
    pub recent: [NaiveDate; 2],
    pub earlier: [NaiveDate; 2],
    /// Follows the change, such as "2025 vs same days of 2024".
    pub label: String,
    pub polarity: Polarity,
}

/// Whether a rise is welcome. It decides only the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Polarity {
    RiseIsGood,
    RiseIsBad,
    Neutral,
}

impl Kind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kpi => "kpi",
            Self::Bar => "bar",
            Self::Line => "line",
            Self::Area => "area",
            Self::Pie => "pie",
            Self::Histogram => "histogram",
            Self::Table => "table",
        }
    }

    /// Its name in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Kpi => "headline figure",
            Self::Bar => "bar chart",
            Self::Line => "line chart",
            Self::Area => "area chart",
            Self::Pie => "pie chart",
            Self::Histogram => "histogram",
            Self::Table => "table",
        }
    }

    /// What this kind needs of a query, if the query lacks it.
    pub fn misfit(self, query: &Query) -> Option<&'static str> {
        let dimensions = query.dimensions.as_slice();
        if query.measures.is_empty() {
            return Some("something to measure");
        }
        match self {
            Self::Kpi => (!dimensions.is_empty()).then_some("one number, with no grouping"),
            Self::Bar | Self::Line | Self::Area => {
                (!matches!(dimensions.len(), 1 | 2)).then_some("one or two groupings")
            }
            Self::Pie => (dimensions.len() != 1).then_some("exactly one grouping"),
            Self::Histogram => (!matches!(dimensions, [Dimension::Bins { .. }])).then_some("one column of numbers"),
            Self::Table => None,
        }
    }
}

impl Widget {
    /// The query whose result is drawn: narrowed by the selection, folded and capped.
    ///
    /// A comparison adds two measures at the end, recent then earlier. It is left out while its own dates are
    /// filtered, because one of its two stretches could then be cut short.
    pub fn drawn_query(&self, selection: &Selection) -> Query {
        let mut query = self.query.clone();
        query.filters.extend(selection.clauses_for(self).cloned());
        query.folds.extend(&self.style.folds);
        query.limit = Some(query.limit.map_or(MAX_DRAWN_ROWS, |limit| limit.min(MAX_DRAWN_ROWS)));
        if let (Some(comparison), Some(measure)) = (&self.comparison, self.query.measures.first())
            && query.filters.iter().all(|clause| clause.field.column() != comparison.column)
        {
            for [first, last] in [comparison.recent, comparison.earlier] {
                let days = Clause::days(&comparison.column, Some(first), Some(last));
                query
                    .measures
                    .push(Measure { calculation: measure.calculation.clone().only(&days), ..measure.clone() });
            }
        }
        query
    }

    /// How the numbers are worked out, for the line beneath the title.
    pub fn caption(&self) -> String {
        wording::capitalised(&self.query.describe())
    }

    /// Whether both show the same numbers as the same kind of chart, however they are titled, ordered or placed.
    pub fn means_the_same(&self, other: &Self) -> bool {
        let meaning = |widget: &Self| {
            let query = &widget.query;
            let measures: Vec<_> =
                query.measures.iter().map(|measure| (measure.calculation.clone(), measure.transform)).collect();
            // Under a limit, the order decides which rows are shown at all.
            let cut = query.limit.map(|limit| (limit, query.sort));
            (widget.kind, query.dataset.clone(), query.dimensions.clone(), measures, query.filters.clone(), cut)
        };
        meaning(self) == meaning(other) && self.comparison == other.comparison
    }
}
