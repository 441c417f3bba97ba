use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use chrono::{NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One cell. Values have a total order: `Int(2)` equals `Float(2.0)`, and `Other`, then `Null`, come last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Bool(bool),
    Int(i64),
    /// Always finite.
    Float(f64),
    Date(NaiveDate),
    DateTime(NaiveDateTime),
    Text(String),
    /// Stands for this many groups folded together, so it cannot be mistaken for a category named "Other".
    Other(u64),
    Null,
}

impl Value {
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            Self::Bool(_) | Self::Date(_) | Self::DateTime(_) | Self::Text(_) | Self::Other(_) | Self::Null => None,
        }
    }

    pub fn as_date(&self) -> Option<NaiveDate> {
        match self {
            Self::Date(date) => Some(*date),
            Self::DateTime(moment) => Some(moment.date()),
            Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Text(_) | Self::Other(_) | Self::Null => None,
        }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline]
    fn rank(&self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::Int(_) | Self::Float(_) => 1,
            Self::Date(_) => 2,
            Self::DateTime(_) => 3,
            Self::Text(_) => 4,
            Self::Other(_) => 5,
            Self::Null => 6,
        }
    }

    /// Adding zero turns −0 into 0, which must order and hash as one value.
    #[inline]
    fn ordered_number(&self) -> f64 {
        self.as_f64().unwrap_or_default() + 0.0
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Date(a), Self::Date(b)) => a.cmp(b),
            (Self::DateTime(a), Self::DateTime(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Other(a), Self::Other(b)) => a.cmp(b),
            (a, b) => a.rank().cmp(&b.rank()).then(a.ordered_number().total_cmp(&b.ordered_number())),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
        match self {
            Self::Bool(flag) => flag.hash(state),
            Self::Int(_) | Self::Float(_) => self.ordered_number().to_bits().hash(state),
            Self::Date(date) => date.hash(state),
            Self::DateTime(moment) => moment.hash(state),
            Self::Text(text) => text.hash(state),
            Self::Other(count) => count.hash(state),
            Self::Null => {}
        }
    }
}

/// The value as a category label. Numbers are not grouped, because here they are years, codes and levels.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => formatter.write_str(if *flag { "Yes" } else { "No" }),
            Self::Int(number) => write!(formatter, "{number}"),
            Self::Float(number) => write!(formatter, "{number}"),
            Self::Date(date) => write!(formatter, "{}", date.format("%-d %b %Y")),
            Self::DateTime(moment) => write!(formatter, "{}", moment.format("%-d %b %Y %H:%M:%S")),
            Self::Text(text) => formatter.write_str(text),
            Self::Other(count) => write!(formatter, "Other ({})", crate::wording::number(*count)),
            Self::Null => formatter.write_str("(blank)"),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
