//! Targets, and how a figure stands against one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Measure, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Goal {
    /// The name of one of the widget's measures.
    pub measure: String,
    pub target: Aim,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
    /// A miss by no more than this share of the target is amber.
    #[serde(default = "usual_margin")]
    pub margin: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Aim {
    /// In the measure's units. A percentage is a fraction.
    Number(f64),
    /// The name of another of the widget's measures, such as a budget.
    Measure(String),
}

/// Green, amber or red.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attainment {
    Met,
    Near,
    Missed,
}

fn usual_margin() -> f64 {
    0.1
}

impl Goal {
    pub fn new(measure: &str, target: Aim, lower_is_better: bool) -> Self {
        Self { measure: measure.to_owned(), target, lower_is_better, margin: usual_margin() }
    }

    /// `figures` holds a value for each of the measures.
    pub fn target_in(&self, measures: &[Measure], figures: &[Value]) -> Option<f64> {
        match &self.target {
            Aim::Number(number) => Some(*number),
            Aim::Measure(name) => figure(name, measures, figures),
        }
    }

    pub fn attainment(&self, measures: &[Measure], figures: &[Value]) -> Option<Attainment> {
        let (value, target) = (figure(&self.measure, measures, figures)?, self.target_in(measures, figures)?);
        let (miss, noise) = (if self.lower_is_better { value - target } else { target - value }, 1e-12 * target.abs());
        Some(match () {
            () if miss <= noise => Attainment::Met,
            () if miss <= self.margin * target.abs() + noise => Attainment::Near,
            () => Attainment::Missed,
        })
    }
}

fn figure(name: &str, measures: &[Measure], figures: &[Value]) -> Option<f64> {
    figures.get(measures.iter().position(|measure| measure.name == name)?)?.as_f64()
}

impl Attainment {
    /// So that colour is never the only sign.
    pub fn symbol(self) -> char {
        match self {
            Self::Met => '✓',
            Self::Near => '!',
            Self::Missed => '✗',
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Met => "On target",
            Self::Near => "Near target",
            Self::Missed => "Off target",
        }
    }
}
