use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Clause, Dimension, Fold, Layout, MAX_SAMPLED_POINTS, Measure, Query, Scatter, Selection, WidgetId, wording,
};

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
    /// One dimension of bins. A second dimension is stacked.
    Histogram,
    /// One of three shapes. A point for each source row: the plain columns x and y as dimensions, and the count of rows
    /// as the only measure. A point for each group: one dimension, and the measures x, y and perhaps a size. A point
    /// for each key: the dimension x and the measure y. In all three, one more dimension gives the colours.
    Scatter,
    /// Two dimensions, across then down, and one measure, which shades the cells.
    Heatmap,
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
    /// Small multiples, for bars, lines, areas, histograms and scatter plots: one panel, on shared scales, for each key
    /// of the dimension that would otherwise give the series or colours.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiples: bool,
    /// For scatter plots: a least-squares line through the points, or through those of each panel.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trend_line: bool,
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
            Self::Scatter => "scatter",
            Self::Heatmap => "heatmap",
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
            Self::Scatter => "scatter plot",
            Self::Heatmap => "heatmap",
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
            Self::Histogram => (!matches!(dimensions, [Dimension::Bins { .. }] | [Dimension::Bins { .. }, _]))
                .then_some("one column of numbers"),
            Self::Scatter => {
                Scatter::of(query).is_none().then_some("two columns or measures to set against each other")
            }
            Self::Heatmap => {
                (dimensions.len() != 2 || query.measures.len() != 1).then_some("two groupings and one measure")
            }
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
        query.limit = Some(query.limit.unwrap_or(u32::MAX).min(self.most_rows()));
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

    /// The most rows that the drawn query asks for.
    pub fn most_rows(&self) -> u32 {
        if self.kind == Kind::Scatter { MAX_SAMPLED_POINTS } else { MAX_DRAWN_ROWS }
    }

    /// What its points stand for, if it is a scatter plot.
    pub fn scatter(&self) -> Option<Scatter> {
        Scatter::of(&self.query).filter(|_| self.kind == Kind::Scatter)
    }

    /// The place of the dimension whose keys give the series, the colours of points or the panels.
    pub fn series_dimension(&self) -> Option<usize> {
        match self.kind {
            Kind::Bar | Kind::Line | Kind::Area | Kind::Histogram => (self.query.dimensions.len() == 2).then_some(1),
            Kind::Scatter => self.scatter()?.colour(&self.query),
            Kind::Kpi | Kind::Pie | Kind::Heatmap | Kind::Table => None,
        }
    }

    /// Whether it is drawn as small multiples.
    pub fn has_panels(&self) -> bool {
        self.style.multiples && self.series_dimension().is_some()
    }

    /// The columns that are drawn, each once. Those that only filter, or only name points, are left out.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = self.query.fields();
        if self.scatter() == Some(Scatter::Groups) {
            let (name, others) = (self.query.dimensions[0].column(), &self.query.dimensions[1..]);
            let is_drawn = others.iter().any(|by| by.column() == name)
                || self.query.measures.iter().any(|measure| measure.calculation.columns().contains(&name));
            fields.retain(|field| is_drawn || *field != name);
        }
        fields
    }

    /// What it shows, inside a sentence: "sum of Sales by Region", "Weight against Height".
    pub fn describe(&self) -> String {
        self.scatter().map_or_else(|| self.query.describe(), |scatter| scatter.describe(&self.query))
    }

    /// How the numbers are worked out, for the line beneath the title.
    pub fn caption(&self) -> String {
        wording::capitalised(&self.describe())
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
