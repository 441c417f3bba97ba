//! What a summary takes from each row.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Operator, wording};

/// A value worked out within one row. Anything with a blank operand is blank, and so is a division by zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RowValue {
    Column(String),
    Number(f64),
    Formula {
        operator: Operator,
        left: Box<RowValue>,
        right: Box<RowValue>,
    },
    /// The column's number, or zero where it is blank.
    OrZero(String),
    /// The column's number, times the factor for the row's text in `by`. It is blank where there is none.
    Converted {
        column: String,
        by: String,
        factors: BTreeMap<String, f64>,
        /// What that gives. Empty if the factors are only signs.
        #[serde(default)]
        unit: String,
    },
    /// One value from all the rows of a group that agree in `keys`. Blank keys agree. In a `last`, each such set of
    /// rows gives the value at its own latest date. It cannot stand inside another value.
    Once {
        of: Box<RowValue>,
        keys: Vec<String>,
        #[serde(default)]
        pick: Pick,
    },
    /// Counts in every row, even if it is looked up. It cannot stand inside another value.
    EveryRow(Box<RowValue>),
}

/// Which of several values stands for them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    #[default]
    Lowest,
    /// In the order of the file. A table in a database has none.
    First,
    Last,
}

impl RowValue {
    /// The columns whose values it takes.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Column(column) | Self::OrZero(column) | Self::Converted { column, .. } => vec![column],
            Self::Number(_) => Vec::new(),
            Self::Formula { left, right, .. } => [left.columns(), right.columns()].concat(),
            Self::Once { of, .. } | Self::EveryRow(of) => of.columns(),
        }
    }

    /// The columns that only say how to take those values.
    pub fn guides(&self) -> Vec<&str> {
        match self {
            Self::Column(_) | Self::OrZero(_) | Self::Number(_) => Vec::new(),
            Self::Converted { by, .. } => vec![by],
            Self::Formula { left, right, .. } => [left.guides(), right.guides()].concat(),
            Self::Once { of, keys, .. } => keys.iter().map(String::as_str).chain(of.guides()).collect(),
            Self::EveryRow(of) => of.guides(),
        }
    }

    /// Its one column, unless it is a formula or a number.
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::Column(column) | Self::OrZero(column) | Self::Converted { column, .. } => Some(column),
            Self::Number(_) | Self::Formula { .. } => None,
            Self::Once { of, .. } | Self::EveryRow(of) => of.column(),
        }
    }

    /// Without what says how often it counts.
    pub fn in_each_row(&self) -> &Self {
        if let Self::Once { of, .. } | Self::EveryRow(of) = self { of } else { self }
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Column(column) | Self::OrZero(column) => column.clone(),
            Self::Number(number) => number.to_string(),
            Self::Formula { operator, left, right } => {
                format!("({} {} {})", left.describe(), operator.symbol(), right.describe())
            }
            Self::Converted { column, by, unit, .. } if unit.is_empty() => format!("{column} signed by {by}"),
            Self::Converted { column, unit, .. } => format!("{column} in {unit}"),
            Self::Once { of, keys, .. } if keys.is_empty() => of.describe(),
            Self::Once { of, keys, .. } => {
                format!("{} (once for each {})", of.describe(), wording::listed(keys, "and"))
            }
            Self::EveryRow(of) => format!("{} (in every row)", of.describe()),
        }
    }
}
