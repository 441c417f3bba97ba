use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Calculation, Dimension, NumberFormat, Transform};

/// One number for each group of rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measure {
    /// Its heading, such as "Total sales".
    pub name: String,
    pub calculation: Calculation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transform: Option<Transform>,
    /// It follows its columns' format for as long as it is the same as that, unless it was chosen.
    #[serde(default)]
    pub format: NumberFormat,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub format_chosen: bool,
    /// The named measure that this follows: its calculation and format change when that is redefined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named: Option<String>,
}

impl Measure {
    pub fn new(name: impl Into<String>, calculation: Calculation, format: NumberFormat) -> Self {
        Self { name: name.into(), calculation, transform: None, format, format_chosen: false, named: None }
    }

    pub fn row_count() -> Self {
        Self::new("Rows", Calculation::rows(), NumberFormat::Plain)
    }

    /// Whether it means something as one figure, with no grouping.
    pub fn stands_alone(&self) -> bool {
        self.transform.is_none() && self.calculation.within().is_empty()
    }

    /// This measure as a share of its total.
    pub fn share(&self) -> Self {
        Self {
            transform: Some(Transform::ShareOfTotal),
            named: self.named.clone(),
            ..Self::new("Share", self.calculation.clone(), NumberFormat::Percent)
        }
    }

    /// "sum of Profit ÷ sum of Sales".
    pub fn describe(&self) -> String {
        self.describe_in(&[])
    }

    /// With the names of its query's dimensions: "7-day moving average of the sum of Sales".
    pub fn describe_in(&self, dimensions: &[Dimension]) -> String {
        let of = self.calculation.describe();
        self.transform.map(|transform| transform.describe(&of, dimensions)).unwrap_or(of)
    }

    /// As it is worked out for other groupings of the same rows. Only a share means anything there.
    pub(crate) fn regrouped(&self, from: &[Dimension], to: &[Dimension]) -> Self {
        let mut transform = self.transform.filter(|transform| transform.is_share());
        transform.as_mut().and_then(Transform::within_mut).into_iter().for_each(|it| *it = it.moved(from, to));
        let mut calculation = self.calculation.clone();
        let is_grouped = |name: &str| to.iter().any(|by| by.column().to_lowercase() == name.to_lowercase());
        calculation.move_within(&|name| is_grouped(name).then(|| name.to_owned()));
        // A subtotal is within all of its own groupings, which a share cannot be.
        if transform.and_then(Transform::within).is_some_and(|within| within.iter().count() == to.len()) {
            let within = to.iter().map(|by| by.column().to_owned()).collect();
            let whole = Calculation::Overall { of: calculation.clone().into(), within, ignoring: Vec::new() };
            (transform, calculation) = (None, calculation.divided_by(whole));
        }
        Self { transform, calculation, ..self.clone() }
    }
}
