//! Lets a database use its indexes and partitions.
//!
//! A filter tests a column in our form of its type, which is an expression that no index holds. So a looser test is also
//! put to the table's own column. It may let through more rows than the filter does, never fewer, and may always decline.

use chalkline_spec::Value;
use chrono::{Datelike, Days, NaiveDate};
use serde::{Deserialize, Serialize};

use super::Dialect;

/// More are tested as the one range that holds them all.
const MOST_RANGES: usize = 24;
/// Far more than a single-precision float differs from its digits.
const SLACK: f64 = 1e-6;
const LARGEST_BOUND: f64 = 1e15;

/// How a table holds a column.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stored {
    Number,
    /// Whole numbers that are read as text.
    Digits,
    Text,
    /// In a character set that may lack other letters, and fails on a comparison with them.
    AsciiText,
    Uuid,
    Date,
    /// As text that starts with a date, which may be a day off the one in UTC.
    DateText,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredColumn {
    pub sql: String,
    pub stored: Stored,
}

/// The way from a `SELECT` to the table inside it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Seek {
    /// The byte of the `SELECT` at which the table's `WHERE` goes.
    pub at: usize,
    /// For each of its columns that comes from the table unchanged.
    pub columns: Vec<Option<StoredColumn>>,
}

/// The lowest and the highest value, where there is one.
pub type Ends = [Option<Value>; 2];

impl StoredColumn {
    /// None of `values` is blank.
    pub fn one_of(&self, dialect: Dialect, values: &[Value]) -> Option<String> {
        let literal = |value: &Value| match (self.stored, value) {
            (Stored::Number, Value::Int(number)) => Some(number.to_string()),
            (Stored::Digits, Value::Text(text)) if text.len() <= 38 => {
                Some(format!("CAST('{}' AS DECIMAL(38, 0))", text.parse::<i128>().ok()?))
            }
            (Stored::Text, Value::Text(text)) => Some(dialect.stored_text(text)),
            (Stored::AsciiText, Value::Text(text)) if text.is_ascii() => Some(dialect.stored_text(text)),
            (Stored::Uuid, Value::Text(text)) if is_uuid(text) => Some(format!("CAST('{text}' AS UUID)")),
            _ => None,
        };
        match values.iter().map(literal).collect::<Option<Vec<_>>>() {
            Some(listed) if !listed.is_empty() => Some(format!("{} IN ({})", self.sql, listed.join(", "))),
            Some(_) | None => {
                self.within(dialect, values.iter().map(|it| [it, it].map(|end| Some(end.clone()))).collect())
            }
        }
    }

    pub fn within(&self, dialect: Dialect, mut ranges: Vec<Ends>) -> Option<String> {
        if ranges.len() > MOST_RANGES {
            let ends = |side: usize| ranges.iter().map(|ends| ends[side].clone()).collect::<Option<Vec<_>>>();
            ranges =
                vec![[ends(0).and_then(|all| all.into_iter().min()), ends(1).and_then(|all| all.into_iter().max())]];
        }
        let range = |[lowest, highest]: &Ends| {
            let lowest = lowest.as_ref().and_then(|end| self.bound(dialect, end, Side::Lowest));
            let highest = highest.as_ref().and_then(|end| self.bound(dialect, end, Side::Highest));
            let tests: Vec<String> = lowest.into_iter().chain(highest).map(|it| format!("{} {it}", self.sql)).collect();
            (!tests.is_empty()).then(|| tests.join(" AND "))
        };
        let tests: Vec<String> = ranges.iter().map(range).collect::<Option<_>>()?;
        (!tests.is_empty()).then(|| format!("({})", tests.join(" OR ")))
    }

    /// A sign and a literal.
    fn bound(&self, dialect: Dialect, end: &Value, side: Side) -> Option<String> {
        let (sign, outwards) = if side == Side::Lowest { (">=", -1.0) } else { ("<=", 1.0) };
        match (self.stored, end) {
            (Stored::Number, Value::Int(number)) => Some(format!("{sign} {number}")),
            (Stored::Number, Value::Float(number)) if number.abs() < LARGEST_BOUND => {
                Some(format!("{sign} {:.9}", number + outwards * (number.abs() + 1.0) * SLACK))
            }
            (Stored::Date | Stored::DateText, _) => {
                let spare = u64::from(self.stored == Stored::DateText);
                let (sign, day) = match side {
                    Side::Lowest => (">=", end.as_date()?.checked_sub_days(Days::new(spare))),
                    Side::Highest => ("<", end.as_date()?.checked_add_days(Days::new(spare + 1))),
                };
                let has_four_digits = |day: &NaiveDate| (1..=9999).contains(&day.year());
                Some(format!("{sign} {}", dialect.stored_day(day.filter(has_four_digits)?)))
            }
            // Text has another order in the database.
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lowest,
    Highest,
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit())
}
