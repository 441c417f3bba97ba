use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DatasetId, Dimension, Measure, wording};

/// A dataset made from another by a reshaping, which runs again whenever its inputs change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Derived {
    pub id: DatasetId,
    pub name: String,
    pub input: DatasetId,
    pub steps: Vec<Reshape>,
}

/// One step of a reshaping. Each leaves a note on the result that accounts for the rows and columns it changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Reshape {
    /// Turns columns into rows: their names go into `key` and their cells into `value`.
    Unpivot {
        /// When empty: every column whose whole name is a year or a month, so that next year's is included.
        /// A column of numbers that stands among those, or totals them, is left out and named in a note.
        #[serde(default)]
        columns: Vec<String>,
        key: String,
        value: String,
    },
    /// Puts the rows of other datasets beneath, matching columns by name. `source` is a new column of dataset names.
    Stack { others: Vec<DatasetId>, source: String },
    /// Keeps the rows for which a formula is true.
    Filter {
        formula: String,
        /// Subtracts and compares date-times by their day alone, as formulas of format 1 do.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        whole_days: bool,
    },
    /// Adds a column, or replaces the one of that name.
    Calculate {
        name: String,
        formula: String,
        /// Subtracts and compares date-times by their day alone, as formulas of format 1 do.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        whole_days: bool,
    },
    /// Gives one spelling, the commonest, to values that differ only in case, accents, spacing or punctuation.
    MergeSpellings {
        column: String,
        /// Further replacements, made first.
        #[serde(default)]
        replace: BTreeMap<String, String>,
    },
    /// One row for each of the answers in a cell. `number` is a new column that says which row each came from.
    Split { column: String, separator: String, number: String },
    /// Keeps the first of the rows that agree in these columns, or in all when none is named.
    RemoveDuplicates {
        #[serde(default)]
        columns: Vec<String>,
    },
    /// Adds a date. The month may be a number or an English name; with no day, it is the first.
    MakeDate { name: String, year: String, month: String, day: Option<String> },
    /// One row for each group.
    Aggregate { by: Vec<Dimension>, measures: Vec<Measure> },
    /// Copies columns from the one row of `dataset` whose `other_key` equals `key`. It never adds or loses a row.
    LookUp { dataset: DatasetId, key: String, other_key: String, columns: Vec<String> },
}

impl Derived {
    /// Every dataset that the reshaping reads.
    pub fn inputs(&self) -> Vec<&DatasetId> {
        let mut inputs = vec![&self.input];
        for step in &self.steps {
            if let Reshape::Stack { others, .. } = step {
                inputs.extend(others);
            } else if let Reshape::LookUp { dataset, .. } = step {
                inputs.push(dataset);
            }
        }
        inputs
    }
}

impl Reshape {
    /// "turn the year or month columns into rows of Year and Amount". `name_of` names a dataset.
    pub fn describe(&self, name_of: &dyn Fn(&DatasetId) -> String) -> String {
        let all = |names: &[String]| wording::listed(names, "and");
        match self {
            Self::Unpivot { columns, key, value } => {
                let turned = if columns.is_empty() { "the year or month columns".to_owned() } else { all(columns) };
                format!("turn {turned} into rows of {key} and {value}")
            }
            Self::Stack { others, source } => {
                format!("stack it with {}, naming each in {source}", wording::listed(others.iter().map(name_of), "and"))
            }
            Self::Filter { formula, .. } => format!("keep the rows where {formula}"),
            Self::Calculate { name, formula, .. } => format!("work out {name} as {formula}"),
            Self::Split { column, separator, .. } => {
                format!("split {column} at “{separator}” into one row for each answer")
            }
            Self::MergeSpellings { column, .. } => format!("merge the spellings of {column}"),
            Self::RemoveDuplicates { columns } if columns.is_empty() => "remove duplicate rows".to_owned(),
            Self::RemoveDuplicates { columns } => format!("keep one row for each {}", all(columns)),
            Self::MakeDate { name, year, month, day } => {
                format!("make the date {name} from {}", wording::listed([year, month].into_iter().chain(day), "and"))
            }
            Self::Aggregate { by, measures } => format!(
                "work out the {} by {}",
                wording::listed(measures.iter().map(Measure::describe), "and"),
                wording::listed(by.iter().map(Dimension::describe), "and")
            ),
            Self::LookUp { dataset, key, columns, .. } => {
                format!("look up {} in {} by {key}", all(columns), name_of(dataset))
            }
        }
    }
}
