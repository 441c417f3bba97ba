use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Clause, NumberFormat, RowValue, wording};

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

/// Anything with a blank operand is blank, and so is a division by zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Calculation {
    /// The number of rows that pass every clause of `only`.
    Rows {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Clause>,
    },
    /// A summary of the non-blank values in the rows that pass every clause of `only`.
    ///
    /// Where every column of `of` is looked up, it is summarised at its own grain: each row of the last dataset
    /// that all their paths share counts once in a group, however many of the group's rows lead to it.
    Aggregate {
        function: Aggregate,
        of: RowValue,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Clause>,
    },
    /// A balance. Of the rows that pass `only` and have both a value and a `by`, the sum over those with the latest `by`.
    Last {
        of: RowValue,
        by: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Clause>,
    },
    Number {
        value: f64,
    },
    /// Worked out apart, on the rows of the dataset of this name, then matched on the query's keys.
    ///
    /// Each of the query's dimensions and filters must have a counterpart there: the same looked-up column, or else
    /// a column of the same name and type. Groups that only one of the datasets has are kept.
    Elsewhere {
        dataset: String,
        calculation: Box<Calculation>,
    },
    /// Arithmetic after aggregating, so a ratio is a ratio of totals.
    Formula {
        operator: Operator,
        left: Box<Calculation>,
        right: Box<Calculation>,
    },
}

/// Of no values, the two counts are 0 and the rest are blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    Sum,
    Mean,
    Median,
    /// From 0 to 100, interpolated between neighbours as a spreadsheet's PERCENTILE.INC is.
    Percentile(u8),
    Min,
    Max,
    Count,
    DistinctCount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transform {
    /// Divided by the same calculation over all the rows that pass the query's filters, whatever its limit.
    ShareOfTotal,
    /// The sum of an additive calculation over this key and all lower keys of the first dimension, within the other
    /// keys, whatever the sort and limit. It is blank until the first value, and for a blank key.
    RunningTotal,
    /// The difference from an earlier period of the first dimension, within the other keys.
    ///
    /// The earlier value ignores the query's filters on that date column. A partial period is set against the same
    /// days of the earlier one. The change is blank where the data does not cover the earlier days.
    Change {
        against: Lag,
        /// Divided by the size of the earlier value.
        relative: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lag {
    PreviousPeriod,
    /// 52 weeks for weeks, else the same dates.
    PreviousYear,
}

impl Measure {
    pub fn new(name: impl Into<String>, calculation: Calculation, format: NumberFormat) -> Self {
        Self { name: name.into(), calculation, transform: None, format, format_chosen: false, named: None }
    }

    pub fn row_count() -> Self {
        Self::new("Rows", Calculation::rows(), NumberFormat::Plain)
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
        match self.transform {
            None => self.calculation.describe(),
            Some(Transform::ShareOfTotal) => format!("{} as a share of the total", self.calculation.describe()),
            Some(Transform::RunningTotal) => format!("running total of the {}", self.calculation.describe()),
            Some(Transform::Change { against, relative }) => {
                let earlier = match against {
                    Lag::PreviousPeriod => "period",
                    Lag::PreviousYear => "year",
                };
                let percent = if relative { "% " } else { "" };
                format!("{percent}change in the {} on the previous {earlier}", self.calculation.describe())
            }
        }
    }
}

impl Calculation {
    pub fn rows() -> Self {
        Self::Rows { only: Vec::new() }
    }

    pub fn of(function: Aggregate, column: impl Into<String>) -> Self {
        Self::Aggregate { function, of: RowValue::Column(column.into()), only: Vec::new() }
    }

    pub fn divided_by(self, divisor: Self) -> Self {
        self.combined(Operator::Divide, divisor)
    }

    pub fn combined(self, operator: Operator, right: Self) -> Self {
        Self::Formula { operator, left: Box::new(self), right: Box::new(right) }
    }

    /// The same calculation over just the rows that pass `clause`.
    pub fn only(mut self, clause: &Clause) -> Self {
        self.restrict(clause);
        self
    }

    fn restrict(&mut self, clause: &Clause) {
        match self {
            Self::Rows { only } | Self::Aggregate { only, .. } | Self::Last { only, .. } => only.push(clause.clone()),
            Self::Number { .. } => {}
            Self::Elsewhere { calculation, .. } => calculation.restrict(clause),
            Self::Formula { left, right, .. } => {
                left.restrict(clause);
                right.restrict(clause);
            }
        }
    }

    /// Whether the values of separate groups add up to the value of the whole, so they can be stacked or sliced.
    pub fn is_additive(&self) -> bool {
        match self {
            Self::Rows { .. } => true,
            Self::Aggregate { function, .. } => matches!(function, Aggregate::Sum | Aggregate::Count),
            Self::Last { .. } | Self::Number { .. } => false,
            Self::Elsewhere { calculation, .. } => calculation.is_additive(),
            Self::Formula { operator, left, right } => {
                let is_number = |side: &Self| matches!(side, Self::Number { .. });
                match operator {
                    Operator::Add | Operator::Subtract => left.is_additive() && right.is_additive(),
                    Operator::Multiply if is_number(left) => right.is_additive(),
                    Operator::Multiply | Operator::Divide => left.is_additive() && is_number(right),
                }
            }
        }
    }

    /// The names of the datasets on which parts of it are worked out apart.
    pub fn other_datasets(&self) -> Vec<&str> {
        match self {
            Self::Rows { .. } | Self::Aggregate { .. } | Self::Last { .. } | Self::Number { .. } => Vec::new(),
            Self::Elsewhere { dataset, calculation } => [vec![dataset.as_str()], calculation.other_datasets()].concat(),
            Self::Formula { left, right, .. } => [left.other_datasets(), right.other_datasets()].concat(),
        }
    }

    /// The parts that summarise its own dataset's rows, in order.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Rows { .. } | Self::Aggregate { .. } | Self::Last { .. } => vec![self],
            Self::Number { .. } | Self::Elsewhere { .. } => Vec::new(),
            Self::Formula { left, right, .. } => [left.parts(), right.parts()].concat(),
        }
    }

    /// Visits each of [`Self::parts`].
    pub fn change_parts(&mut self, change: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Rows { .. } | Self::Aggregate { .. } | Self::Last { .. } => change(self),
            Self::Number { .. } | Self::Elsewhere { .. } => {}
            Self::Formula { left, right, .. } => {
                left.change_parts(change);
                right.change_parts(change);
            }
        }
    }

    /// What it takes from each row, if it is one summary.
    pub fn row_value(&self) -> Option<&RowValue> {
        if let Self::Aggregate { of, .. } | Self::Last { of, .. } = self { Some(of) } else { None }
    }

    /// Those of each of its parts.
    pub fn conditions(&self) -> Vec<&Clause> {
        match self {
            Self::Rows { only } | Self::Aggregate { only, .. } | Self::Last { only, .. } => only.iter().collect(),
            Self::Number { .. } | Self::Elsewhere { .. } => Vec::new(),
            Self::Formula { left, right, .. } => [left.conditions(), right.conditions()].concat(),
        }
    }

    /// Every column that it summarises or tests, in order, with repeats.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Rows { only } => only.iter().map(|clause| clause.field.column()).collect(),
            Self::Number { .. } => Vec::new(),
            Self::Elsewhere { calculation, .. } => calculation.columns(),
            Self::Aggregate { of, only, .. } | Self::Last { of, only, .. } => {
                of.columns().into_iter().chain(only.iter().map(|clause| clause.field.column())).collect()
            }
            Self::Formula { left, right, .. } => [left.columns(), right.columns()].concat(),
        }
    }

    pub fn describe(&self) -> String {
        let condition = |only: &[Clause]| match only {
            [] => String::new(),
            clauses => format!(" where {}", wording::listed(clauses.iter().map(Clause::describe), "and")),
        };
        let operand = |side: &Self| match side {
            Self::Formula { .. } => format!("({})", side.describe()),
            Self::Rows { .. }
            | Self::Aggregate { .. }
            | Self::Last { .. }
            | Self::Number { .. }
            | Self::Elsewhere { .. } => side.describe(),
        };
        match self {
            Self::Rows { only } => format!("count of rows{}", condition(only)),
            Self::Last { of, by, only } if of.column() == Some(by) => {
                format!("highest {}{}", of.describe(), condition(only))
            }
            Self::Last { of: RowValue::Once { of, keys, .. }, by, only } if !keys.is_empty() => {
                format!(
                    "{} at the last {by} of each {}{}",
                    of.describe(),
                    wording::listed(keys, "and"),
                    condition(only)
                )
            }
            Self::Last { of, by, only } => format!("{} at the last {by}{}", of.describe(), condition(only)),
            Self::Number { value } => value.to_string(),
            Self::Elsewhere { dataset, calculation } => format!("{} in {dataset}", operand(calculation)),
            Self::Aggregate { function, of, only } => {
                format!("{} {}{}", function.describe(), of.describe(), condition(only))
            }
            Self::Formula { operator, left, right } => {
                format!("{} {} {}", operand(left), operator.symbol(), operand(right))
            }
        }
    }
}

impl Aggregate {
    fn describe(self) -> String {
        match self {
            Self::Percentile(rank) => return format!("percentile {rank} of"),
            Self::Sum => "sum of",
            Self::Mean => "average of",
            Self::Median => "median of",
            Self::Min => "lowest",
            Self::Max => "highest",
            Self::Count => "count of",
            Self::DistinctCount => "count of different",
        }
        .to_owned()
    }
}

impl Operator {
    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '−',
            Self::Multiply => '×',
            Self::Divide => '÷',
        }
    }
}
