//! Which groups stay once they have their figures, and in what order.

use chalkline_spec::{Among, Cutoff, Dataset, Dimension, Figure, Having, Order, Relation, Sorted, Threshold, Top};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::groupings::{self, Grouping};
use super::measures::Measures;
use super::names::{given, listed, number, text};
use crate::queries::positions::is_placing;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Comparing {
    Is,
    IsNot,
    AtLeast,
    AtMost,
    Over,
    Under,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Bar {
    test: Comparing,
    #[schemars(with = "f64")]
    value: Json,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTest {
    /// A measure's `name`. The first, if left out.
    measure: Option<String>,
    test: Comparing,
    /// A number, a date or another measure's `name`. 10% is 0.1.
    #[schemars(with = "String")]
    value: Json,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Leaders {
    keep: u32,
    /// So many in each of these groupings.
    within: Option<Vec<String>>,
    lowest: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Members {
    group_by: Vec<Grouping>,
    /// The `name` of the measure that judges them. The first, if left out.
    measure: Option<String>,
    top: Option<Leaders>,
    having: Option<Vec<GroupTest>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SortKey {
    /// A grouped column, or a measure's `name`.
    by: String,
    descending: Option<bool>,
}

impl From<Comparing> for Relation {
    fn from(test: Comparing) -> Self {
        match test {
            Comparing::Is => Self::Equal,
            Comparing::IsNot => Self::NotEqual,
            Comparing::AtLeast => Self::AtLeast,
            Comparing::AtMost => Self::AtMost,
            Comparing::Over => Self::Greater,
            Comparing::Under => Self::Less,
        }
    }
}

impl Bar {
    pub fn cutoff(&self) -> Result<Cutoff, String> {
        let than = number(&text(&self.value))
            .ok_or_else(|| format!("{} does not suit `keep`. Write a plain number.", self.value))?;
        Ok(Cutoff { is: self.test.into(), than })
    }
}

impl GroupTest {
    /// `usual` names the measure that is tested if no other is named.
    pub fn having(&self, usual: Option<&str>, measures: &Measures, dimensions: &[Dimension]) -> Result<Having, String> {
        let figure = |name| measures.find(name, dimensions).map(|measure| Figure::Hidden(measure.into()));
        let value = text(&self.value);
        let than = match number(&value).map(Threshold::Number).or_else(|| value.parse().ok().map(Threshold::Date)) {
            Some(fixed) => fixed,
            None => Threshold::Measure(figure(Some(&value)).map_err(|error| {
                format!("A test's `value` is a plain number, a date like 2024-03-31 or a measure. {error}")
            })?),
        };
        Ok(Having { of: figure(given(&self.measure).or(usual))?, is: self.test.into(), than })
    }
}

impl Leaders {
    /// Keeping 0 takes a ranking away. Where the measure gives places, its leaders have the lowest.
    pub fn top(&self, gives_places: bool, dimensions: &[Dimension], dataset: &Dataset) -> Result<Option<Top>, String> {
        if self.keep == 0 {
            return Ok(None);
        }
        let within = groupings::positions(listed(&self.within), dimensions, dataset)?;
        Ok(Some(Top { keep: self.keep, within, lowest: (self.lowest == Some(true)) != gives_places }))
    }
}

impl Members {
    pub fn among(&self, measures: &Measures) -> Result<Among, String> {
        let (dimensions, name) = (groupings::dimensions(&self.group_by, measures.dataset)?, given(&self.measure));
        let judge = measures.find(name, &dimensions)?;
        let top =
            self.top.as_ref().map(|top| top.top(is_placing(&judge), &dimensions, measures.dataset)).transpose()?;
        let having = listed(&self.having).iter().map(|test| test.having(name, measures, &dimensions));
        let having = having.collect::<Result<_, _>>()?;
        Ok(Among { dimensions, measures: vec![judge], having, top: top.flatten() })
    }
}

impl SortKey {
    pub fn order(&self, measures: &Measures, dimensions: &[Dimension]) -> Result<Order, String> {
        let measure = || measures.find(Some(&self.by), dimensions).map(|it| Sorted::Measure(Figure::Hidden(it.into())));
        let by = match groupings::position(&self.by, dimensions, measures.dataset) {
            _ if measures.has_name(&self.by) => measure()?,
            Ok(position) => Sorted::Key(position),
            Err(no_grouping) => measure().map_err(|no_measure| format!("{no_grouping} {no_measure}"))?,
        };
        Ok(Order { by, descending: self.descending == Some(true) })
    }
}
