//! The kinds of widget. A new one is one entry here, and one file in `charts/src/kinds`.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Aggregate, Calculation, Dimension, Measure, NumberFormat, Query, Scatter, Transform};

/// What the rest of the product knows about a kind.
pub struct Traits {
    /// Its name in a sentence, which is also a way to ask for it.
    pub noun: &'static str,
    pub family: Family,
    /// How many groupings the editor offers, and how many measures.
    pub groupings: RangeInclusive<usize>,
    pub measures: RangeInclusive<usize>,
    /// Whether it can draw a query, and what to say if it cannot.
    fits: fn(&Query) -> bool,
    needs: &'static str,
    pub colouring: KeyColours,
    /// Whether it has an axis in its first measure's units, which a reference line can cross.
    pub has_value_axis: bool,
    /// Whether it can draw a measure that is set against other groups.
    pub takes: fn(Transform) -> bool,
}

/// What a kind is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Figure,
    Trend,
    Breakdown,
    Relationship,
    Distribution,
    Table,
    Text,
}

/// Which keys are told apart by colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyColours {
    None,
    /// Those of the first dimension.
    Marks,
    /// Those of a second dimension.
    Series,
}

/// What an entry leaves unsaid.
const USUAL: Traits = Traits {
    noun: "",
    family: Family::Breakdown,
    groupings: 1..=1,
    measures: 1..=1,
    fits: |query| has(query, 1..=1, 1..=1),
    needs: "one grouping and one measure",
    colouring: KeyColours::None,
    has_value_axis: false,
    takes: |_| true,
};

const SERIES: Traits = Traits {
    groupings: 1..=2,
    measures: 1..=4,
    fits: |query| matches!(query.dimensions.len(), 1 | 2),
    needs: "one or two groupings",
    colouring: KeyColours::Series,
    has_value_axis: true,
    ..USUAL
};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal: $traits:expr,)*) => {
        /// The chart family. In bars, lines and areas, series come from a second dimension or from several measures.
        /// A later measure that is only the share or the relative change of the first appears in tooltips, and is no series.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub enum Kind {
            $($(#[$doc])* #[serde(rename = $name)] $kind,)*
        }

        impl Kind {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$kind),*];

            /// Its name in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            pub fn traits(self) -> Traits {
                match self {
                    $(Self::$kind => $traits,)*
                }
            }
        }
    };
}

kinds! {
    /// One headline figure: no dimension.
    Kpi "kpi": Traits {
        noun: "headline figure",
        family: Family::Figure,
        groupings: 0..=0,
        fits: |query| query.dimensions.is_empty(),
        needs: "one number, with no grouping",
        ..USUAL
    },
    /// One or two dimensions.
    Bar "bar": Traits { noun: "bar chart", ..SERIES },
    /// One or two dimensions.
    Line "line": Traits { noun: "line chart", family: Family::Trend, ..SERIES },
    /// One or two dimensions.
    Area "area": Traits { noun: "area chart", family: Family::Trend, ..SERIES },
    /// One dimension and two measures: the first as bars, the second as a line.
    Combo "combo": Traits {
        noun: "bar and line chart",
        measures: 2..=2,
        fits: |query| has(query, 1..=1, 2..=2),
        needs: "one grouping and two measures",
        has_value_axis: true,
        ..USUAL
    },
    /// One dimension, a measure and its share.
    Pie "pie": Traits {
        noun: "pie chart",
        fits: |query| query.dimensions.len() == 1,
        needs: "exactly one grouping",
        colouring: KeyColours::Marks,
        takes: |_| false,
        ..USUAL
    },
    /// One of three shapes. A point for each source row: the plain columns x and y as dimensions, and the count of rows
    /// as the only measure. A point for each group: one dimension, and the measures x, y and perhaps a size. A point
    /// for each key: the dimension x and the measure y. In all three, one more dimension gives the colours.
    Scatter "scatter": Traits {
        noun: "scatter plot",
        family: Family::Relationship,
        groupings: 1..=3,
        measures: 1..=3,
        fits: |query| Scatter::of(query).is_some(),
        needs: "two columns or measures to set against each other",
        ..USUAL
    },
    /// One dimension of bins. A second dimension is stacked.
    Histogram "histogram": Traits {
        noun: "histogram",
        family: Family::Distribution,
        measures: 1..=1,
        fits: |query| matches!(query.dimensions[..], [Dimension::Bins { .. }] | [Dimension::Bins { .. }, _]),
        needs: "one column of numbers",
        ..SERIES
    },
    /// No dimension or one, and five measures of one column: min, 25th percentile, median, 75th percentile and max.
    Box "box": Traits {
        noun: "box plot",
        family: Family::Distribution,
        groupings: 0..=1,
        fits: |query| query.dimensions.len() <= 1 && boxed_column(&query.measures).is_some(),
        needs: "one column of numbers and at most one grouping",
        takes: |_| false,
        ..USUAL
    },
    /// Two dimensions, across then down, and one measure, which shades the cells.
    Heatmap "heatmap": Traits {
        noun: "heatmap",
        groupings: 2..=2,
        fits: |query| has(query, 2..=2, 1..=1),
        needs: "two groupings and one measure",
        ..USUAL
    },
    /// One dimension, whose keys are the stages in the query's order, and one measure. Or no dimension, and a measure
    /// for each stage.
    Funnel "funnel": Traits {
        noun: "funnel",
        fits: |query| has(query, 1..=1, 1..=1) || has(query, 0..=0, 2..=12),
        takes: is_share_of_total,
        ..USUAL
    },
    /// One dimension and one measure that adds up. Each bar starts where the last ended, and the total follows. With
    /// the style's `ratio`, four such measures: the earlier numerator and denominator, then the later ones.
    Waterfall "waterfall": Traits {
        noun: "waterfall",
        fits: |query| {
            let are_sums = query.measures.iter().all(|it| it.calculation.is_additive() && it.transform.is_none());
            query.dimensions.len() == 1 && (adds_up(query) || query.measures.len() == 4 && are_sums)
        },
        needs: "one grouping and one measure that adds up",
        has_value_axis: true,
        takes: is_share_of_total,
        ..USUAL
    },
    /// One measure that adds up, and one dimension, or two for tiles within tiles.
    Treemap "treemap": Traits {
        noun: "treemap",
        groupings: 1..=2,
        fits: |query| matches!(query.dimensions.len(), 1 | 2) && adds_up(query),
        needs: "one or two groupings and one measure that adds up",
        colouring: KeyColours::Marks,
        takes: is_share_of_total,
        ..USUAL
    },
    /// One measure. One dimension of countries or US states shades them. Latitude then longitude give points, and a
    /// dimension before those two names them.
    Map "map": Traits {
        noun: "map",
        groupings: 1..=3,
        fits: |query| has(query, 1..=3, 1..=1) && query.dimensions.iter().all(|by| matches!(by, Dimension::Column { .. })),
        needs: "one measure, by a column of places or by latitude and longitude",
        takes: is_share_of_total,
        ..USUAL
    },
    /// Any dimensions and measures.
    Table "table": Traits {
        noun: "table",
        family: Family::Table,
        groupings: 0..=12,
        measures: 1..=8,
        fits: |_| true,
        ..USUAL
    },
    /// Two or more dimensions, of which the last runs across, and one measure.
    Pivot "pivot": Traits {
        noun: "pivot table",
        family: Family::Table,
        groupings: 2..=3,
        fits: |query| has(query, 2..=usize::MAX, 1..=1),
        needs: "two or more groupings and one measure",
        ..USUAL
    },
    /// Markdown, held in the style's `text`. No dimension: the measures are the figures that it may quote.
    Text "text": Traits {
        noun: "text box",
        family: Family::Text,
        groupings: 0..=0,
        measures: 1..=6,
        fits: |query| query.dimensions.is_empty(),
        needs: "no grouping",
        ..USUAL
    },
}

impl Kind {
    pub fn noun(self) -> &'static str {
        self.traits().noun
    }

    /// The least width and height in which it has room for its title and its content.
    pub fn least_size(self) -> (u32, u32) {
        if matches!(self.traits().family, Family::Figure | Family::Text) { (2, 2) } else { (3, 3) }
    }

    /// Whether it is drawn as a picture, and not set as text.
    pub fn is_chart(self) -> bool {
        !matches!(self.traits().family, Family::Figure | Family::Table | Family::Text)
    }

    pub fn has_value_axis(self) -> bool {
        self.traits().has_value_axis
    }

    /// What this kind needs of a query, if the query lacks it.
    pub fn misfit(self, query: &Query) -> Option<&'static str> {
        let Traits { fits, needs, .. } = self.traits();
        if query.measures.is_empty() { Some("something to measure") } else { (!fits(query)).then_some(needs) }
    }
}

fn has(query: &Query, dimensions: RangeInclusive<usize>, measures: RangeInclusive<usize>) -> bool {
    dimensions.contains(&query.dimensions.len()) && measures.contains(&query.measures.len())
}

fn adds_up(query: &Query) -> bool {
    matches!(&query.measures[..], [only] if only.calculation.is_additive() && only.transform.is_none_or(is_share_of_total))
}

fn is_share_of_total(transform: Transform) -> bool {
    transform == Transform::ShareOfTotal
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
