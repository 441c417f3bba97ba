use std::ops::Bound;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DatePart, Dimension, Grain, Value, wording};

const MOST_EXCLUSIONS_NAMED: usize = 8;

/// Keeps the rows whose key passes a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Clause {
    pub field: Dimension,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// Blanks pass only if a blank is listed.
    OneOf(Vec<Value>),
    /// Blanks pass unless a blank is listed.
    NoneOf(Vec<Value>),
    /// Blanks never pass.
    Range {
        from: Bound<Value>,
        to: Bound<Value>,
    },
    /// This and the next two test text, in any case. Blanks never pass.
    Contains(String),
    StartsWith(String),
    EndsWith(String),
}

impl Test {
    /// The values that it lets through or stops by name.
    pub fn keys(&self) -> &[Value] {
        if let Self::OneOf(keys) | Self::NoneOf(keys) = self { keys } else { &[] }
    }

    /// The keys that it lets through, if it lists them.
    pub fn listed(&self) -> Option<&[Value]> {
        if let Self::OneOf(keys) = self { Some(keys) } else { None }
    }

    /// What a test on text looks for.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Contains(text) | Self::StartsWith(text) | Self::EndsWith(text) => Some(text),
            Self::OneOf(_) | Self::NoneOf(_) | Self::Range { .. } => None,
        }
    }
}

impl Clause {
    pub fn one_of(field: Dimension, keys: Vec<Value>) -> Self {
        Self { field, test: Test::OneOf(keys) }
    }

    /// Whole days from `first` to `last`, both included, of a date or date-time column.
    pub fn days(column: impl Into<String>, first: Option<NaiveDate>, last: Option<NaiveDate>) -> Self {
        Self::between(Dimension::period(column, Grain::Day), first.map(Value::Date), last.map(Value::Date))
    }

    /// Both ends are included.
    pub fn between(field: Dimension, first: Option<Value>, last: Option<Value>) -> Self {
        let bound = |end: Option<Value>| end.map_or(Bound::Unbounded, Bound::Included);
        Self { field, test: Test::Range { from: bound(first), to: bound(last) } }
    }

    /// "Region is West or East", "Sales is at least 100".
    pub fn describe(&self) -> String {
        let verb = if self.test.text().is_some() { "" } else { " is" };
        format!("{}{verb} {}", self.subject(), self.describe_test())
    }

    pub(crate) fn describe_opposite(&self) -> String {
        let subject = self.subject();
        let with = |test: Test| Self { field: self.field.clone(), test }.describe();
        match &self.test {
            Test::OneOf(keys) => with(Test::NoneOf(keys.clone())),
            Test::NoneOf(keys) => with(Test::OneOf(keys.clone())),
            Test::Range { from: Bound::Unbounded, to: Bound::Unbounded } => format!("{subject} is blank"),
            Test::Range { .. } => format!("{subject} is not {}", self.describe_test()),
            Test::Contains(text) => format!("{subject} does not contain “{text}”"),
            Test::StartsWith(text) => format!("{subject} does not start with “{text}”"),
            Test::EndsWith(text) => format!("{subject} does not end with “{text}”"),
        }
    }

    /// Other keys tell by their labels what part of a date they are.
    fn subject(&self) -> String {
        let is_hour = matches!(self.field, Dimension::Part { part: DatePart::Hour, .. });
        format!("{}{}", if is_hour { "the hour of " } else { "" }, self.field.column())
    }

    /// "West or East", "at least 100".
    pub fn describe_test(&self) -> String {
        let labels = |keys: &[Value]| wording::listed(keys.iter().map(|key| self.field.label(key)), "or");
        match &self.test {
            Test::OneOf(keys) => labels(keys),
            Test::Contains(text) => format!("contains “{text}”"),
            Test::StartsWith(text) => format!("starts with “{text}”"),
            Test::EndsWith(text) => format!("ends with “{text}”"),
            Test::NoneOf(keys) if keys.len() > MOST_EXCLUSIONS_NAMED => {
                let named =
                    keys[..MOST_EXCLUSIONS_NAMED / 2].iter().map(|key| self.field.label(key)).collect::<Vec<_>>();
                format!("not {} or {} others", named.join(", "), keys.len() - named.len())
            }
            Test::NoneOf(keys) => format!("not {}", labels(keys)),
            Test::Range { from: Bound::Included(from), to: Bound::Included(to) }
                if let (Dimension::Bins { column, width }, Some(first), Some(last)) =
                    (&self.field, from.as_f64(), to.as_f64()) =>
            {
                Dimension::Bins { column: column.clone(), width: last + width - first }.label(from)
            }
            Test::Range { from: Bound::Included(from), to: Bound::Included(to) } => {
                format!("{} to {}", self.field.label(from), self.field.label(to))
            }
            Test::Range { from, to } => {
                let lower = self.describe_bound(from, ["at least", "over", "from", "after"]);
                let upper = self.describe_bound(to, ["at most", "under", "up to", "before"]);
                let ends: Vec<String> = lower.into_iter().chain(upper).collect();
                if ends.is_empty() { "not blank".to_owned() } else { ends.join(" and ") }
            }
        }
    }

    /// `words` are for a closed and an open bound on numbers, then the same on dates.
    fn describe_bound(&self, bound: &Bound<Value>, words: [&str; 4]) -> Option<String> {
        let (key, openness) = match bound {
            Bound::Included(key) => (key, 0),
            Bound::Excluded(key) => (key, 1),
            Bound::Unbounded => return None,
        };
        let word = words[openness + if key.as_date().is_some() { 2 } else { 0 }];
        Some(format!("{word} {}", self.field.label(key)))
    }
}
