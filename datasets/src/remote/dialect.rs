//! All that differs between databases. To add one, implement [`Vendor`] in a file of its own and list it in [`VENDORS`].

mod postgres;
mod trino;

use std::ops::Deref;

use chalkline_spec::{DataType, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::address::Tls;
use super::line::Driver;
use super::{cast, float};

const VENDORS: &[&dyn Vendor] = &[&postgres::Postgres, &trino::Trino];

/// A schema and a name.
pub type Table = [String; 2];

/// One of [`VENDORS`], by its place.
#[derive(Clone, Copy, PartialEq)]
pub struct Dialect(pub(super) usize);

impl Dialect {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..VENDORS.len()).map(Self)
    }

    pub(super) fn of_scheme(scheme: &str) -> Option<Self> {
        Self::all().find(|dialect| dialect.scheme() == scheme || dialect.other_schemes().contains(&scheme))
    }
}

impl Deref for Dialect {
    type Target = dyn Vendor;

    fn deref(&self) -> &Self::Target {
        VENDORS[self.0]
    }
}

impl Serialize for Dialect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.scheme())
    }
}

impl<'de> Deserialize<'de> for Dialect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let scheme = String::deserialize(deserializer)?;
        Self::of_scheme(&scheme).ok_or_else(|| de::Error::custom(format!("no database goes by {scheme}://")))
    }
}

/// One make of database: its addresses, its driver, its list of tables and its SQL. The defaults are standard SQL.
pub trait Vendor: Sync {
    /// Starts its URLs, and names it in stored logins.
    fn scheme(&self) -> &'static str;

    fn other_schemes(&self) -> &'static [&'static str] {
        &[]
    }

    /// What the path of its URL names.
    fn path_noun(&self) -> &'static str;

    fn usual_tls(&self, has_password: bool) -> Tls;

    fn usual_port(&self, tls: Tls) -> u16;

    fn driver(&self) -> Box<dyn Driver>;

    /// A query for the schema and name of each table that the user can read.
    fn tables(&self, database: &str) -> String;

    /// A table's name in SQL.
    fn path(&self, database: &str, table: &Table) -> String;

    /// A query for the name and declared type of each of a table's columns, in order.
    fn columns(&self, database: &str, table: &Table) -> String;

    fn text(&self, text: &str) -> String {
        format!("'{}'", text.replace('\'', "''"))
    }

    fn literal(&self, value: &Value) -> String {
        match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => format!("BIGINT '{number}'"),
            Value::Float(number) => float(*number),
            Value::Date(date) => format!("DATE '{date}'"),
            Value::DateTime(moment) => format!("TIMESTAMP '{}'", moment.format("%Y-%m-%d %H:%M:%S%.6f")),
            Value::Text(text) => self.text(text),
            Value::Other(_) | Value::Null => "NULL".to_owned(),
        }
    }

    /// Empty text is blank, and text sorts by its bytes, as it does in files.
    fn as_text(&self, sql: &str) -> String;

    /// `function` is `upper` or `lower`.
    fn in_case(&self, function: &str, sql: &str) -> String {
        format!("{function}({sql})")
    }

    fn matches(&self, sql: &str, pattern: &str) -> String;

    fn with_single_spaces(&self, sql: &str) -> String;

    /// From 1 for Monday.
    fn weekday(&self, date: &str) -> String;

    fn part(&self, part: &str, date: &str) -> String {
        cast(&format!("EXTRACT({part} FROM {date})"), DataType::Integer)
    }

    /// `unit` is `millisecond`, `day` or `month`.
    fn moved(&self, date: &str, data_type: DataType, count: &str, unit: &str) -> String;

    fn days_between(&self, later: &str, earlier: &str) -> String;

    /// Since 1970 began.
    fn seconds(&self, date: &str) -> String;

    /// `sql`, or a blank where the column holds an infinite date.
    fn if_finite_date(&self, _column: &str, sql: String) -> String {
        sql
    }

    /// A column in our form of its type, unless it cannot be charted. `declared` is like `decimal(12,2)`.
    fn narrowed(&self, column: &str, declared: &str) -> Option<(String, DataType)> {
        if declared.ends_with("[]") {
            return None;
        }
        let finite = |sql: &str| {
            let number = cast(sql, DataType::Float);
            (
                format!("CASE WHEN abs({number}) < {} THEN {number} END", cast("'Infinity'", DataType::Float)),
                DataType::Float,
            )
        };
        let dated = |sql: String, data_type| (self.if_finite_date(column, sql), data_type);
        let (family, details) = declared.split_once('(').unwrap_or((declared, ""));
        let is_whole =
            details.strip_suffix(",0)").is_some_and(|digits| digits.parse().is_ok_and(|digits: u8| digits <= 18));
        Some(match family.split(' ').next()? {
            "tinyint" | "smallint" | "integer" | "bigint" => (cast(column, DataType::Integer), DataType::Integer),
            "numeric" | "decimal" if is_whole => (cast(column, DataType::Integer), DataType::Integer),
            "numeric" | "decimal" | "double" => finite(column),
            "money" => finite(&format!("CAST({column} AS NUMERIC)")),
            // By way of its digits, so that 0.1 does not become 0.10000000149.
            "real" => finite(&cast(column, DataType::Text)),
            "boolean" => (column.to_owned(), DataType::Boolean),
            "date" => dated(column.to_owned(), DataType::Date),
            "timestamp" if declared.ends_with("with time zone") => {
                dated(cast(&format!("{column} AT TIME ZONE 'UTC'"), DataType::DateTime), DataType::DateTime)
            }
            "timestamp" => dated(cast(column, DataType::DateTime), DataType::DateTime),
            "char" => (self.as_text(&format!("rtrim({})", cast(column, DataType::Text))), DataType::Text),
            "text" | "varchar" | "bpchar" | "character" | "citext" | "name" | "uuid" | "time" | "enum" | "inet"
            | "ipaddress" => (self.as_text(column), DataType::Text),
            _ => return None,
        })
    }
}
