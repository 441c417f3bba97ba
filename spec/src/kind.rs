use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Aggregate, Calculation, Dimension, Measure, NumberFormat, Query, Scatter, Transform};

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
    /// One dimension and two measures: the first as bars, the second as a line.
    Combo,
    /// No dimension or one, and five measures of one column: min, 25th percentile, median, 75th percentile and max.
    Box,
    /// One dimension, whose keys are the stages in the query's order, and one measure.
    Funnel,
    /// One dimension and one measure that adds up. Each bar starts where the last ended, and the total follows.
    Waterfall,
    /// One measure that adds up, and one dimension, or two for tiles within tiles.
    Treemap,
    /// Two or more dimensions, of which the last runs across, and one measure.
    Pivot,
    /// Any dimensions and measures.
    Table,
    /// Markdown, held in the style's `text`. No dimension: the measures are the figures that it may quote.
    Text,
}

impl Kind {
    pub const ALL: [Self; 16] = [
        Self::Kpi,
        Self::Bar,
        Self::Line,
        Self::Area,
        Self::Combo,
        Self::Pie,
        Self::Scatter,
        Self::Histogram,
        Self::Box,
        Self::Heatmap,
        Self::Funnel,
        Self::Waterfall,
        Self::Treemap,
        Self::Table,
        Self::Pivot,
        Self::Text,
    ];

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
            Self::Combo => "combo",
            Self::Box => "box",
            Self::Funnel => "funnel",
            Self::Waterfall => "waterfall",
            Self::Treemap => "treemap",
            Self::Pivot => "pivot",
            Self::Table => "table",
            Self::Text => "text",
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
            Self::Combo => "bar and line chart",
            Self::Box => "box plot",
            Self::Funnel => "funnel",
            Self::Waterfall => "waterfall",
            Self::Treemap => "treemap",
            Self::Pivot => "pivot table",
            Self::Table => "table",
            Self::Text => "text box",
        }
    }

    /// The least width and height in which it has room for its title and its content.
    pub fn least_size(self) -> (u32, u32) {
        if matches!(self, Self::Kpi | Self::Text) { (2, 2) } else { (3, 3) }
    }

    /// Whether it is drawn as a picture, and not set as text.
    pub fn is_chart(self) -> bool {
        !matches!(self, Self::Kpi | Self::Table | Self::Pivot | Self::Text)
    }

    /// Whether it has an axis in its first measure's units, which a reference line can cross.
    pub fn has_value_axis(self) -> bool {
        matches!(self, Self::Bar | Self::Line | Self::Area | Self::Histogram | Self::Combo | Self::Waterfall)
    }

    /// What this kind needs of a query, if the query lacks it.
    pub fn misfit(self, query: &Query) -> Option<&'static str> {
        let dimensions = query.dimensions.as_slice();
        if query.measures.is_empty() {
            return Some("something to measure");
        }
        let has = |keys: usize, measures: usize| dimensions.len() == keys && query.measures.len() == measures;
        let adds_up = matches!(query.measures.as_slice(), [only] if only.calculation.is_additive() && matches!(only.transform, None | Some(Transform::ShareOfTotal)));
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
            Self::Combo => (!has(1, 2)).then_some("one grouping and two measures"),
            Self::Box => (dimensions.len() > 1 || boxed_column(&query.measures).is_none())
                .then_some("one column of numbers and at most one grouping"),
            Self::Funnel => (!has(1, 1)).then_some("one grouping and one measure"),
            Self::Waterfall => {
                (dimensions.len() != 1 || !adds_up).then_some("one grouping and one measure that adds up")
            }
            Self::Treemap => (!matches!(dimensions.len(), 1 | 2) || !adds_up)
                .then_some("one or two groupings and one measure that adds up"),
            Self::Pivot => {
                (dimensions.len() < 2 || query.measures.len() != 1).then_some("two or more groupings and one measure")
            }
            Self::Table => None,
            Self::Text => (!dimensions.is_empty()).then_some("no grouping"),
        }
    }
}

/// What a box plot measures, in order.
const BOX: [(&str, Aggregate); 5] = [
    ("Lowest", Aggregate::Min),
    ("Lower quartile", Aggregate::Percentile(25)),
    ("Median", Aggregate::Median),
    ("Upper quartile", Aggregate::Percentile(75)),
    ("Highest", Aggregate::Max),
];

/// The measures of a box plot of this column.
pub fn box_measures(column: &str, format: &NumberFormat) -> Vec<Measure> {
    BOX.map(|(name, function)| Measure::new(name, Calculation::of(function, column), format.clone())).to_vec()
}

/// The column, if these are the measures of its box plot.
pub(crate) fn boxed_column(measures: &[Measure]) -> Option<&str> {
    let column = *measures.first()?.calculation.columns().first()?;
    let given = measures.iter().map(|measure| (measure.calculation.clone(), measure.transform));
    given.eq(BOX.map(|(_, function)| (Calculation::of(function, column), None))).then_some(column)
}
