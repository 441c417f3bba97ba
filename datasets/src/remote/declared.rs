//! How a column is read, going by its declared type, and by its values where the type leaves that open.

use chalkline_spec::{DataType, Value};

use super::failure::OTHER_KIND_SIGN;
use super::seek::Stored;
use super::{Remote, whole};
use crate::{QueryError, values};

pub const IN_UTC: &str = "times are in UTC.";
/// A float holds every whole number of this many digits.
const FLOAT_DIGITS: u32 = 15;
/// So do 64 bits, of this many.
const WHOLE_DIGITS: u32 = 18;

/// A column of a table or a query, as the database has it.
pub struct Found<'a> {
    pub database: &'a Remote,
    /// The table or the query, in SQL.
    pub from: &'a str,
    /// Its name in SQL.
    pub sql: &'a str,
    /// Like `decimal(12,2)`.
    pub declared: &'a str,
}

pub enum Verdict {
    Read(Reading),
    /// With what it holds, such as "values of type json".
    LeftOut(String),
}

pub struct Reading {
    /// The column in our form of its type.
    pub sql: String,
    pub data_type: DataType,
    /// Nothing, if no filter can be put to the column itself.
    pub stored: Option<Stored>,
    /// Follows the column's name and a colon.
    pub note: Option<String>,
}

impl Reading {
    pub fn of(sql: String, data_type: DataType, stored: impl Into<Option<Stored>>) -> Self {
        Self { sql, data_type, stored: stored.into(), note: None }
    }

    pub fn noting(self, note: &str) -> Self {
        Self { note: Some(note.to_owned()), ..self }
    }
}

impl Found<'_> {
    pub fn left_out(&self) -> Verdict {
        Verdict::LeftOut(format!("values of type {}", self.declared))
    }

    /// The first word of its type.
    pub fn family(&self) -> &str {
        self.declared.split(['(', ' ']).next().unwrap_or_default()
    }

    /// Whole-number aggregates over all its rows.
    pub fn summarise<const N: usize>(&self, parts: [String; N]) -> Result<[u64; N], QueryError> {
        let sql = format!("SELECT {} FROM {}", parts.join(", "), self.from);
        let row = self.database.ask(&sql, &[DataType::Integer; N])?.concat();
        Ok(std::array::from_fn(|at| whole(row.get(at).unwrap_or(&Value::Null))))
    }

    /// How many rows pass each test.
    pub fn count<const N: usize>(&self, tests: [String; N]) -> Result<[u64; N], QueryError> {
        self.summarise(tests.map(|test| format!("count(CASE WHEN {test} THEN 1 END)")))
    }

    /// `value` where `fits`. A later value that does not fit fails the query, and is never bent into one that does.
    pub fn guarded(&self, number: &str, fits: &str, value: &str) -> String {
        let failure = self.database.dialect().failure(OTHER_KIND_SIGN, number);
        format!("CASE WHEN {fits} THEN {value} WHEN {number} IS NOT NULL THEN {failure} END")
    }

    /// A decimal's digits before and after the point, if its type says.
    pub fn digits(&self) -> Option<(u32, u32)> {
        let (all, after) = self.declared.split_once('(')?.1.split_once(')')?.0.split_once(',')?;
        let (all, after): (u32, u32) = (all.parse().ok()?, after.parse().ok()?);
        Some((all.saturating_sub(after), after))
    }

    /// Long whole numbers are identifiers, which a float would merge. `number` is the column, blank unless finite.
    pub fn decimal(&self, number: &str, digits: Option<(u32, u32)>) -> Result<Reading, QueryError> {
        let dialect = self.database.dialect();
        // Trino fails on a comparison that needs more than 38 digits.
        let stored = digits.is_none_or(|(_, after)| after <= WHOLE_DIGITS).then_some(Stored::Number);
        let read = |sql: &str, data_type| Reading::of(dialect.cast(sql, data_type), data_type, stored);
        let has_no_scale = match digits {
            Some((before, 0)) if before <= WHOLE_DIGITS => return Ok(read(number, DataType::Integer)),
            Some((before, _)) if before <= FLOAT_DIGITS => return Ok(read(number, DataType::Float)),
            digits => digits.is_some_and(|(_, after)| after == 0),
        };
        let [fractions, inexact, too_long] = self.count([
            format!("{number} <> floor({number})"),
            format!("abs(floor({number})) >= {}", values::EXACT),
            format!("floor({number}) NOT BETWEEN {} AND {}", i64::MIN, i64::MAX),
        ])?;
        if !has_no_scale && (fractions > 0 || inexact == 0) {
            let float = read(number, DataType::Float);
            return Ok(if inexact == 0 {
                float
            } else {
                float.noting("its longest numbers are rounded to 15 digits.")
            });
        }
        let exact = match has_no_scale {
            true => number.to_owned(),
            false => self.guarded(number, &format!("{number} = floor({number})"), &format!("floor({number})")),
        };
        if too_long == 0 {
            return Ok(read(&exact, DataType::Integer));
        }
        Ok(Reading::of(dialect.as_text(&exact), DataType::Text, has_no_scale.then_some(Stored::Digits))
            .noting("read as text, so that its long numbers stay apart. To add them up, cast it to a float in a view."))
    }
}

/// For the types of standard SQL, and those that PostgreSQL and Trino add. `if_finite` blanks a date or a decimal, which
/// is its argument, where the column holds an infinite one.
pub fn standard(found: &Found, if_finite: impl Fn(String) -> String) -> Result<Verdict, QueryError> {
    let (dialect, column) = (found.database.dialect(), found.sql);
    let finite = |sql: &str, stored: Option<Stored>| {
        let [number, infinity] = [sql, "'Infinity'"].map(|sql| dialect.cast(sql, DataType::Float));
        Reading::of(format!("CASE WHEN abs({number}) < {infinity} THEN {number} END"), DataType::Float, stored)
    };
    let moment =
        |sql: &str| Reading::of(if_finite(dialect.cast(sql, DataType::DateTime)), DataType::DateTime, Stored::Date);
    let text = |sql: &str, stored: Option<Stored>| Reading::of(dialect.as_text(sql), DataType::Text, stored);
    Ok(Verdict::Read(match found.family() {
        _ if found.declared.ends_with("[]") => return Ok(found.left_out()),
        "tinyint" | "smallint" | "integer" | "bigint" => {
            Reading::of(dialect.cast(column, DataType::Integer), DataType::Integer, Stored::Number)
        }
        "numeric" | "decimal" => found.decimal(&if_finite(column.to_owned()), found.digits())?,
        "double" => finite(column, Some(Stored::Number)),
        "money" => finite(&format!("CAST({column} AS NUMERIC)"), None),
        // By way of its digits, so that 0.1 does not become 0.10000000149.
        "real" => finite(&dialect.cast(column, DataType::Text), Some(Stored::Number)),
        "boolean" => Reading::of(column.to_owned(), DataType::Boolean, None),
        "date" => Reading::of(if_finite(column.to_owned()), DataType::Date, Stored::Date),
        "timestamp" if found.declared.ends_with("with time zone") => {
            moment(&format!("{column} AT TIME ZONE 'UTC'")).noting(IN_UTC)
        }
        "timestamp" => moment(column),
        "char" => text(&format!("rtrim({})", dialect.cast(column, DataType::Text)), None),
        "text" | "varchar" | "bpchar" | "character" | "name" => text(column, Some(Stored::Text)),
        "uuid" => text(column, Some(Stored::Uuid)),
        "time" | "enum" | "inet" | "ipaddress" => text(column, None),
        // It is named with its schema if that is off the search path.
        _ if found.declared.rsplit('.').next() == Some("citext") => text(column, Some(Stored::Text)).noting(
            "the database ignores case in it, but here Ann and ANN are two values. Merge its spellings to count one.",
        ),
        _ => return Ok(found.left_out()),
    }))
}
