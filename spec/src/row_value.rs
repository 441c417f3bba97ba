//! What a summary takes from each row.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Calculation, Calendar, Condition, Grain, Operator, TimeUnit, Value, wording};

/// A value worked out within one row. Anything with a blank operand is blank, and so is a division by zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RowValue {
    Column(String),
    Number(f64),
    Text(String),
    Date(NaiveDate),
    /// So many days after the day on which the query runs.
    Today(i16),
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
    /// The time from one date or date-time to another, negative if `to` is the earlier. Up to weeks it is exact, with a
    /// fraction. Months, quarters and years are whole ones completed, as in an age.
    Between {
        from: Box<RowValue>,
        to: Box<RowValue>,
        unit: TimeUnit,
    },
    /// The first day of the period that holds a date. A column of years gives their 1 January.
    Start {
        of: Box<RowValue>,
        grain: Grain,
        /// In a widget, always its dashboard's.
        #[serde(default, skip_serializing_if = "Calendar::is_standard")]
        calendar: Calendar,
    },
    /// A figure of all the dataset's rows that agree with this one in the columns `each`, such as its customer's first
    /// order date. No filter or selection narrows it. It is blank where one of those columns is.
    ///
    /// A summary of nothing but such figures counts each once for its keys, and not once for each row.
    Per {
        #[serde(default)]
        each: Vec<String>,
        of: Box<Calculation>,
    },
    /// The value of the first case whose condition holds. All must be of one kind.
    Cases {
        cases: Vec<Case>,
        /// Blank if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        otherwise: Option<Box<RowValue>>,
    },
    /// Two numbers, for a correlation or a weighted mean. A row that lacks either is left out.
    Pair(Box<RowValue>, Box<RowValue>),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub when: Condition,
    pub then: RowValue,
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
    /// Its text, if it is no more than that.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The values that it is made of, in the same row.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Column(_)
            | Self::Number(_)
            | Self::Text(_)
            | Self::Date(_)
            | Self::Today(_)
            | Self::OrZero(_)
            | Self::Converted { .. }
            | Self::Per { .. } => Vec::new(),
            Self::Formula { left, right, .. }
            | Self::Between { from: left, to: right, .. }
            | Self::Pair(left, right) => vec![left, right],
            Self::Start { of, .. } | Self::Once { of, .. } | Self::EveryRow(of) => vec![of],
            Self::Cases { cases, otherwise } => {
                cases.iter().map(|case| &case.then).chain(otherwise.as_deref()).collect()
            }
        }
    }

    /// The columns whose values it takes.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Column(column) | Self::OrZero(column) | Self::Converted { column, .. } => vec![column],
            Self::Per { of, .. } => of.columns(),
            _ => self.operands().into_iter().flat_map(Self::columns).collect(),
        }
    }

    /// The columns that only say how to take those values.
    pub fn guides(&self) -> Vec<&str> {
        let own = match self {
            Self::Converted { by, .. } => vec![by.as_str()],
            Self::Once { keys, .. } => keys.iter().map(String::as_str).collect(),
            Self::Per { each, of } => each.iter().map(String::as_str).chain(of.guides()).collect(),
            Self::Cases { cases, .. } => cases.iter().flat_map(|case| case.when.columns()).collect(),
            _ => Vec::new(),
        };
        own.into_iter().chain(self.operands().into_iter().flat_map(Self::guides)).collect()
    }

    /// Its columns, then its guides.
    pub fn all_columns(&self) -> Vec<&str> {
        [self.columns(), self.guides()].concat()
    }

    /// Its one column, if it is that column's values, however they are counted or converted.
    pub fn column(&self) -> Option<&str> {
        match self.in_each_row() {
            Self::Column(column) | Self::OrZero(column) | Self::Converted { column, .. } => Some(column),
            _ => None,
        }
    }

    /// Without what says how often it counts.
    pub fn in_each_row(&self) -> &Self {
        if let Self::Once { of, .. } | Self::EveryRow(of) = self { of } else { self }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Column(column) | Self::OrZero(column) => column.clone(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => format!("“{text}”"),
            Self::Date(date) => Value::Date(*date).to_string(),
            Self::Today(0) => "today".to_owned(),
            Self::Today(days) => {
                let side = if *days < 0 { "before" } else { "after" };
                format!("{} {side} today", wording::counted(days.unsigned_abs(), "day"))
            }
            Self::Between { from, to, unit } => {
                let whole = if *unit >= TimeUnit::Month { "whole " } else { "" };
                format!("{whole}{}s from {} to {}", unit.noun(), from.describe(), to.describe())
            }
            Self::Start { of, grain, .. } => format!("{} of {}", grain.noun(), of.describe()),
            Self::Per { each, of } if each.is_empty() => format!("{} in all the data", of.describe()),
            Self::Per { each, of } => format!("{} of the same {}", of.describe(), wording::listed(each, "and")),
            Self::Cases { cases, otherwise } => {
                let told = cases.iter().map(|case| format!("{} where {}", case.then.describe(), case.when.describe()));
                let rest = otherwise.as_ref().map_or_else(|| "blank".to_owned(), |rest| rest.describe());
                format!("({}; otherwise {rest})", told.collect::<Vec<_>>().join("; "))
            }
            Self::Pair(first, second) => format!("{} and {}", first.describe(), second.describe()),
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
