//! Targets, and how a figure stands against one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Kind, Measure, Query, Value, Widget};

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

fn is_total(query: &Query, name: &str) -> bool {
    query.measures.iter().any(|it| it.name == name && it.calculation.is_additive())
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

impl Widget {
    /// Whether it holds a total to a number, which then suits only the rows and the days that it was set for.
    pub fn has_fixed_target(&self) -> bool {
        let has_line = self.kind == Kind::Kpi && self.style.references.iter().any(|line| line.label == "Target");
        self.style
            .goals
            .iter()
            .any(|goal| matches!(goal.target, Aim::Number(_)) && is_total(&self.query, &goal.measure))
            || has_line && is_total(&self.query, &self.query.measures[0].name)
    }

    pub fn drop_fixed_targets(&mut self) {
        self.style.goals.retain(|goal| matches!(goal.target, Aim::Measure(_)) || !is_total(&self.query, &goal.measure));
        self.style.references.retain(|line| line.label != "Target");
    }
}
