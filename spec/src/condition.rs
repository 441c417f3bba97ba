//! Which rows count: a clause, or a tree of them.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Clause, Dimension, RowValue, Test, wording};

/// A row passes it or does not, so `not` lets through the blanks that its condition stops.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// At least one of them holds.
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    /// Two values of one kind in the same row. A blank on either side never passes. Text is compared exactly, a
    /// date-time is compared with a date by its day, and numbers that agree to 12 digits are equal.
    Compare {
        left: RowValue,
        is: Relation,
        right: RowValue,
    },
    /// Some row of the dataset of this name looks this row up, and passes all of `filters`. Under `not`, it finds the
    /// rows with no match.
    HasRows {
        dataset: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        filters: Vec<Condition>,
    },
    #[serde(untagged)]
    Clause(Clause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub const ALL: [Self; 6] = [Self::Greater, Self::AtLeast, Self::Less, Self::AtMost, Self::Equal, Self::NotEqual];

    /// The one that holds between two values just where this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// Whether it holds between two values that stand in this order.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// What follows "is" between numbers.
    pub fn words(self) -> &'static str {
        match self {
            Self::Equal => "equal to",
            Self::NotEqual => "different from",
            Self::Less => "under",
            Self::AtMost => "at most",
            Self::Greater => "over",
            Self::AtLeast => "at least",
        }
    }

    /// What follows "is" between dates.
    pub fn words_for_dates(self) -> &'static str {
        match self {
            Self::Equal => "the same as",
            Self::NotEqual => "different from",
            Self::Less => "before",
            Self::AtMost => "on or before",
            Self::Greater => "after",
            Self::AtLeast => "on or after",
        }
    }

    /// Reads as well between dates as between numbers.
    fn sign(self) -> &'static str {
        match self {
            Self::Equal => "is the same as",
            Self::NotEqual => "differs from",
            Self::Less => "<",
            Self::AtMost => "≤",
            Self::Greater => ">",
            Self::AtLeast => "≥",
        }
    }
}

impl From<Clause> for Condition {
    fn from(clause: Clause) -> Self {
        Self::Clause(clause)
    }
}

impl PartialEq<Clause> for Condition {
    fn eq(&self, other: &Clause) -> bool {
        self.clause() == Some(other)
    }
}

impl Condition {
    pub fn negated(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(self.into()) }
    }

    /// The clause, if it is no more than one.
    pub fn clause(&self) -> Option<&Clause> {
        if let Self::Clause(clause) = self { Some(clause) } else { None }
    }

    pub fn clause_mut(&mut self) -> Option<&mut Clause> {
        if let Self::Clause(clause) = self { Some(clause) } else { None }
    }

    /// Whether it is one clause, on this column.
    pub fn is_on(&self, column: &str) -> bool {
        self.clause().is_some_and(|clause| clause.field.column() == column)
    }

    /// Whether a clause anywhere in it is on this column.
    pub fn picks_by(&self, column: &str) -> bool {
        self.leaves().iter().any(|leaf| leaf.is_on(column))
    }

    /// The conditions at the ends of its branches.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Any(parts) | Self::All(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::Not(inner) => inner.leaves(),
            Self::Compare { .. } | Self::HasRows { .. } | Self::Clause(_) => vec![self],
        }
    }

    pub fn leaves_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Any(parts) | Self::All(parts) => parts.iter_mut().flat_map(Self::leaves_mut).collect(),
            Self::Not(inner) => inner.leaves_mut(),
            Self::Compare { .. } | Self::HasRows { .. } | Self::Clause(_) => vec![self],
        }
    }

    /// The columns of its own dataset that it reads, in order, with repeats.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Any(parts) | Self::All(parts) => parts.iter().flat_map(Self::columns).collect(),
            Self::Not(inner) => inner.columns(),
            Self::Compare { left, right, .. } => [left.all_columns(), right.all_columns()].concat(),
            Self::HasRows { .. } => Vec::new(),
            Self::Clause(clause) => vec![clause.field.column()],
        }
    }

    /// "Status is Late or Damaged is Yes", "it has no row in orders".
    pub fn describe(&self) -> String {
        match self {
            Self::Any(parts) => joined(parts, "or"),
            Self::All(parts) => joined(parts, "and"),
            Self::Not(inner) => match &**inner {
                Self::HasRows { dataset, filters } => format!("it has no row in {dataset}{}", Self::scope(filters)),
                Self::Clause(clause) => clause.describe_opposite(),
                Self::Any(_) | Self::All(_) | Self::Not(_) | Self::Compare { .. } => {
                    format!("it is not so that ({})", inner.describe())
                }
            },
            Self::Compare { left, is, right } => {
                let (first, second) = (left.describe(), right.describe());
                match right {
                    RowValue::Number(_) => format!("{first} is {} {second}", is.words()),
                    RowValue::Date(_) | RowValue::Today(_) => format!("{first} is {} {second}", is.words_for_dates()),
                    _ => format!("{first} {} {second}", is.sign()),
                }
            }
            Self::HasRows { dataset, filters } => format!("it has a row in {dataset}{}", Self::scope(filters)),
            Self::Clause(clause) => clause.describe(),
        }
    }

    /// Conditions that must all hold, in words.
    pub fn describe_all(conditions: &[Self]) -> String {
        joined(conditions, "and")
    }

    /// " where …", or nothing.
    pub(crate) fn scope(conditions: &[Self]) -> String {
        if conditions.is_empty() { String::new() } else { format!(" where {}", Self::describe_all(conditions)) }
    }
}

fn joined(parts: &[Condition], conjunction: &str) -> String {
    let told = |part: &Condition| {
        let has_own_list = match part {
            Condition::Any(inner) | Condition::All(inner) => inner.len() > 1,
            _ => part.leaves().iter().any(|it| matches!(it, Condition::HasRows { filters, .. } if !filters.is_empty())),
        };
        if has_own_list && parts.len() > 1 { format!("({})", part.describe()) } else { part.describe() }
    };
    wording::listed(parts.iter().map(told), conjunction)
}

/// Read as fields, and not as one variant after another, so that an error names what is wrong.
#[derive(Deserialize)]
struct Written {
    field: Option<Dimension>,
    test: Option<Test>,
    any: Option<Vec<Condition>>,
    all: Option<Vec<Condition>>,
    not: Option<Box<Condition>>,
    compare: Option<WrittenComparison>,
    has_rows: Option<WrittenRows>,
}

#[derive(Deserialize)]
struct WrittenComparison {
    left: RowValue,
    is: Relation,
    right: RowValue,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRows {
    dataset: String,
    #[serde(default)]
    filters: Vec<Condition>,
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Written { field, test, any, all, not, compare, has_rows } = Written::deserialize(deserializer)?;
        let clause = match (field, test) {
            (Some(field), Some(test)) => Some(Self::Clause(Clause { field, test })),
            (Some(_), None) => return Err(D::Error::missing_field("test")),
            (None, Some(_)) => return Err(D::Error::missing_field("field")),
            (None, None) => None,
        };
        let compare = compare.map(|WrittenComparison { left, is, right }| Self::Compare { left, is, right });
        let has_rows = has_rows.map(|WrittenRows { dataset, filters }| Self::HasRows { dataset, filters });
        let forms = [clause, any.map(Self::Any), all.map(Self::All), not.map(Self::Not), compare, has_rows];
        let mut given = forms.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(D::Error::custom(
                "a condition has `field` and `test`, or just one of `any`, `all`, `not`, `compare` and `has_rows`",
            )),
        }
    }
}
