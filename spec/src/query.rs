use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Clause, DatasetId, Dimension, MAX_DRAWN_ROWS, Measure, Transform, wording};

/// A question about one dataset: filter, group, fold, measure, fill gaps, sort, limit, in that order.
///
/// With no dimension the result is exactly one row. Blank keys form a group of their own. Where the first dimension
/// is a period or bins and the order is by keys, the gaps between its first and last key are filled, for each
/// combination of the other keys that occurs, with the measures of no rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Query {
    pub dataset: DatasetId,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<Dimension>,
    pub measures: Vec<Measure>,
    /// A row must pass all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Clause>,
    /// A row must also pass all of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Within>,
    /// Looks at no more than this many of the dataset's first rows. Reviewers use it on large data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<u64>,
    #[serde(default)]
    pub sort: Sort,
    /// The most rows to return.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
    /// Further groupings of the same rows, each answered in [`Table::also`](crate::Table). An empty one gives the total.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_by: Vec<Vec<Dimension>>,
}

/// A filter that runs against a relationship: it keeps the rows that some row of `dataset` looks up, directly or over
/// several hops, while passing all of `filters`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Within {
    pub dataset: DatasetId,
    pub filters: Vec<Clause>,
}

/// In every order, Other and blank measures come last, and ties go by ascending keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    KeysAscending,
    /// Only the first key is reversed, and a blank key stays last.
    KeysDescending,
    /// By the first measure.
    Largest,
    /// By the first measure.
    Smallest,
}

/// Keeps a dimension's leading keys and aggregates the other rows again, as one group named Other.
///
/// Keys are ranked by the first measure over all filtered rows: smallest first under [`Sort::Smallest`], else
/// largest first. Nothing is folded unless at least two keys would go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fold {
    /// A position in the query's dimensions.
    pub dimension: usize,
    pub keep: u32,
}

impl Query {
    pub fn new(dataset: DatasetId, dimensions: Vec<Dimension>, measures: Vec<Measure>) -> Self {
        Self {
            dataset,
            dimensions,
            measures,
            filters: Vec::new(),
            within: Vec::new(),
            slice: None,
            sort: Sort::default(),
            limit: None,
            folds: Vec::new(),
            also_by: Vec::new(),
        }
    }

    /// A query for each of `also_by`, over all the filtered rows and in order of keys. A change or a running total has
    /// no meaning without its periods, so there the measure is its plain calculation.
    pub fn further(&self) -> impl Iterator<Item = Self> {
        let plain = |measure: &Measure| Measure {
            transform: measure.transform.filter(|transform| *transform == Transform::ShareOfTotal),
            ..measure.clone()
        };
        self.also_by.iter().map(move |dimensions| Self {
            filters: self.filters.clone(),
            within: self.within.clone(),
            slice: self.slice,
            limit: self.limit.map(|_| MAX_DRAWN_ROWS),
            ..Self::new(self.dataset.clone(), dimensions.clone(), self.measures.iter().map(plain).collect())
        })
    }

    /// The columns that are drawn, each once. Those that only filter are left out.
    pub fn fields(&self) -> Vec<&str> {
        let keys = self.dimensions.iter().map(Dimension::column);
        let mut fields = Vec::new();
        for column in keys.chain(self.measures.iter().flat_map(|measure| measure.calculation.columns())) {
            if !fields.contains(&column) {
                fields.push(column);
            }
        }
        fields
    }

    /// "sum of Sales by Region, where Segment is Corporate, top 5".
    pub fn describe(&self) -> String {
        // A share shown beside its own value needs no words of its own.
        let told = self.measures.iter().enumerate().filter(|(index, measure)| {
            measure.transform != Some(Transform::ShareOfTotal)
                || !self.measures[..*index].iter().any(|earlier| earlier.calculation == measure.calculation)
        });
        let mut text = wording::listed(told.map(|(_, measure)| measure.describe()), "and");
        if !self.dimensions.is_empty() {
            text += &format!(" by {}", wording::listed(self.dimensions.iter().map(Dimension::describe), "and"));
        }
        text + &self.describe_scope()
    }

    /// ", where Segment is Corporate, top 5".
    pub(crate) fn describe_scope(&self) -> String {
        let mut text = String::new();
        if !self.filters.is_empty() {
            text += &format!(", where {}", wording::listed(self.filters.iter().map(Clause::describe), "and"));
        }
        if let Some(limit) = self.limit {
            let end = match self.sort {
                Sort::Largest => "top",
                Sort::Smallest => "bottom",
                Sort::KeysAscending => "first",
                Sort::KeysDescending => "last",
            };
            text += &format!(", {end} {limit}");
        }
        text
    }
}
