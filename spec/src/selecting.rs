//! What happens to a query's groups once they have their figures: which are kept, and in what order.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Dimension, Measure, Positions, Query, Relation, Value, wording};

/// A figure that each group has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a measure's position from 0, or a whole measure with `name` and `calculation`")]
pub enum Figure {
    /// One of the query's measures, by its position from 0.
    Shown(usize),
    /// A measure that is worked out only for this.
    Hidden(Box<Measure>),
}

/// A filter after aggregating. A blank never passes, and numbers that agree to 12 digits are equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Having {
    pub of: Figure,
    pub is: Relation,
    pub than: Threshold,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Threshold {
    Number(f64),
    /// For the lowest or highest of some dates. A date-time is compared by its day.
    Date(NaiveDate),
    /// Another figure of the same group.
    Measure(Figure),
}

/// Keeps the groups that lead by the first measure, among those that pass `having`. Ties for the last place all stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Top {
    pub keep: u32,
    /// So many for each combination of the keys of these dimensions.
    #[serde(default, skip_serializing_if = "Positions::is_empty")]
    pub within: Positions,
    /// The lowest lead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lowest: bool,
}

/// Keeps the rows of the groups that another grouping of the same rows would show: those of the ten best customers,
/// say. It is judged on the rows that pass the query's filters, and changes no share's denominator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Among {
    pub dimensions: Vec<Dimension>,
    pub measures: Vec<Measure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub having: Vec<Having>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<Top>,
}

/// One column to sort by. Other, then blanks, come last in either direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub by: Sorted,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sorted {
    /// One of the query's dimensions, by its position from 0.
    Key(usize),
    Measure(Figure),
}

impl Figure {
    /// `shown` are the query's measures.
    pub fn measure<'a>(&'a self, shown: &'a [Measure]) -> Option<&'a Measure> {
        match self {
            Self::Shown(position) => shown.get(*position),
            Self::Hidden(measure) => Some(measure),
        }
    }

    fn describe(&self, dimensions: &[Dimension], shown: &[Measure]) -> String {
        self.measure(shown).map_or_else(|| "missing measure".to_owned(), |measure| measure.describe_in(dimensions))
    }
}

impl Having {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        [&self.of].into_iter().chain(if let Threshold::Measure(other) = &self.than { Some(other) } else { None })
    }

    pub fn figures_mut(&mut self) -> impl Iterator<Item = &mut Figure> {
        let other = if let Threshold::Measure(other) = &mut self.than { Some(other) } else { None };
        [&mut self.of].into_iter().chain(other)
    }

    /// "the sum of Sales is over 10,000".
    pub fn describe(&self, dimensions: &[Dimension], shown: &[Measure]) -> String {
        let format = self.of.measure(shown).map(|measure| measure.format.clone()).unwrap_or_default();
        let bar = match &self.than {
            Threshold::Number(number) => format!("{} {}", self.is.words(), format.exact(*number)),
            Threshold::Date(date) => format!("{} {}", self.is.words_for_dates(), Value::Date(*date)),
            Threshold::Measure(other) => format!("{} the {}", self.is.words(), other.describe(dimensions, shown)),
        };
        format!("the {} is {bar}", self.of.describe(dimensions, shown))
    }
}

impl Top {
    /// "top 3 in each Region".
    pub fn describe(self, dimensions: &[Dimension]) -> String {
        format!("{} {}{}", if self.lowest { "bottom" } else { "top" }, self.keep, self.within.each(dimensions))
    }
}

impl Among {
    /// The query whose groups it keeps. It stands at `position` in the list of `outer`, after those that it follows.
    pub fn query(&self, outer: &Query, position: usize) -> Query {
        let mut query = outer.asking(self.dimensions.clone(), self.measures.clone());
        query.among.truncate(position);
        Query { having: self.having.clone(), top: self.top, ..query }
    }

    /// "each Customer where the sum of Sales is over 10,000", "the top 10 of Customer by the sum of Sales".
    pub fn describe(&self) -> String {
        let (dimensions, measures) = (&self.dimensions, &self.measures);
        let tests = wording::listed(self.having.iter().map(|test| test.describe(dimensions, measures)), "and");
        let tests = if tests.is_empty() { tests } else { format!(" where {tests}") };
        let Some(top) = self.top else {
            return format!("each {}{tests}", wording::listed(dimensions.iter().map(Dimension::describe), "and"));
        };
        let ranked = dimensions.iter().enumerate().filter(|(at, _)| !top.within.contains(*at));
        format!(
            "the {} {} of {}{} by the {}{tests}",
            if top.lowest { "bottom" } else { "top" },
            top.keep,
            wording::listed(ranked.map(|(_, by)| by.describe()), "and"),
            top.within.each(dimensions),
            Figure::Shown(0).describe(dimensions, measures)
        )
    }
}

impl Order {
    /// What it sorts by, unless that is a key.
    pub fn figure(&self) -> Option<&Figure> {
        if let Sorted::Measure(by) = &self.by { Some(by) } else { None }
    }

    pub(crate) fn figure_mut(&mut self) -> Option<&mut Figure> {
        if let Sorted::Measure(by) = &mut self.by { Some(by) } else { None }
    }

    /// "Region", "the sum of Sales, highest first".
    pub fn describe(&self, dimensions: &[Dimension], shown: &[Measure]) -> String {
        match &self.by {
            Sorted::Key(position) => {
                let name = dimensions.get(*position).map(Dimension::describe).unwrap_or_default();
                if self.descending { format!("{name} in reverse") } else { name }
            }
            Sorted::Measure(figure) => {
                let end = if self.descending { "highest" } else { "lowest" };
                format!("the {} ({end} first)", figure.describe(dimensions, shown))
            }
        }
    }
}
