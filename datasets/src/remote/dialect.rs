//! The pieces of SQL that the two databases write differently, and how names and values get in and out.

use chalkline_spec::{DataType, Value};
use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use crate::values;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Postgres,
    Trino,
}

/// A stored column's. The database's own names appear only where a table is first selected.
pub fn name(position: usize) -> String {
    format!("c{position}")
}

pub fn cast(sql: &str, data_type: DataType) -> String {
    let sql_type = match data_type {
        DataType::Integer => "BIGINT",
        DataType::Float => "DOUBLE PRECISION",
        DataType::Text => "VARCHAR",
        DataType::Boolean => "BOOLEAN",
        DataType::Date => "DATE",
        DataType::DateTime => "TIMESTAMP(6)",
    };
    format!("CAST({sql} AS {sql_type})")
}

pub fn float(number: f64) -> String {
    cast(&format!("'{number:e}'"), DataType::Float)
}

pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Nothing, if the text is not of that type.
pub fn value(text: &str, data_type: DataType) -> Option<Value> {
    match data_type {
        DataType::Integer => text.parse().ok().map(values::integer),
        DataType::Float => text.parse().ok().map(values::float),
        DataType::Text => Some(text.into()),
        DataType::Boolean => Some(Value::Bool(matches!(text, "t" | "true" | "1"))),
        DataType::Date => text.parse().ok().map(Value::Date),
        DataType::DateTime => NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f").ok().map(Value::DateTime),
    }
}

impl Dialect {
    pub fn text(self, text: &str) -> String {
        let doubled = text.replace('\'', "''");
        match self {
            // This form means the same whatever the server's setting for backslashes.
            Self::Postgres => format!("E'{}'", doubled.replace('\\', "\\\\")),
            Self::Trino => format!("'{doubled}'"),
        }
    }

    pub fn literal(self, value: &Value) -> String {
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
    pub fn as_text(self, sql: &str) -> String {
        let order = if self == Self::Postgres { " COLLATE \"C\"" } else { "" };
        format!("(NULLIF({}, ''){order})", cast(sql, DataType::Text))
    }

    /// `function` is `upper` or `lower`.
    pub fn in_case(self, function: &str, sql: &str) -> String {
        match self {
            // Byte order knows the cases of English letters only.
            Self::Postgres => format!("{function}({sql} COLLATE \"default\")"),
            Self::Trino => format!("{function}({sql})"),
        }
    }

    pub fn matches(self, sql: &str, pattern: &str) -> String {
        match self {
            Self::Postgres => format!("({sql} ~ {})", self.text(pattern)),
            Self::Trino => format!("regexp_like({sql}, {})", self.text(pattern)),
        }
    }

    pub fn with_single_spaces(self, sql: &str) -> String {
        let everywhere = if self == Self::Postgres { ", 'g'" } else { "" };
        format!("trim(regexp_replace({sql}, {}, ' '{everywhere}))", self.text(r"\s+"))
    }

    /// From 1 for Monday.
    pub fn weekday(self, date: &str) -> String {
        self.part(if self == Self::Postgres { "ISODOW" } else { "DAY_OF_WEEK" }, date)
    }

    pub fn part(self, part: &str, date: &str) -> String {
        cast(&format!("EXTRACT({part} FROM {date})"), DataType::Integer)
    }

    /// `unit` is `millisecond`, `day` or `month`.
    pub fn moved(self, date: &str, data_type: DataType, count: &str, unit: &str) -> String {
        match self {
            Self::Postgres => cast(&format!("{date} + ({count}) * INTERVAL '1 {unit}'"), data_type),
            // Trino adds a 32-bit count, which holds only 24 days of milliseconds.
            Self::Trino if unit == "millisecond" => {
                let days = self.moved(date, data_type, &format!("({count}) / 86400000"), "day");
                format!("date_add('millisecond', ({count}) % 86400000, {days})")
            }
            Self::Trino => format!("date_add('{unit}', {count}, {date})"),
        }
    }

    pub fn days_between(self, later: &str, earlier: &str) -> String {
        let [later, earlier] = [later, earlier].map(|date| cast(date, DataType::Date));
        match self {
            Self::Postgres => cast(&format!("{later} - {earlier}"), DataType::Integer),
            Self::Trino => format!("date_diff('day', {earlier}, {later})"),
        }
    }

    /// Since 1970 began.
    pub fn seconds(self, date: &str) -> String {
        let moment = cast(date, DataType::DateTime);
        match self {
            Self::Postgres => cast(&format!("EXTRACT(EPOCH FROM {moment})"), DataType::Float),
            Self::Trino => format!("to_unixtime({moment})"),
        }
    }

    /// A column in our form of its type, unless it cannot be charted. `declared` is like `decimal(12,2)`.
    pub fn narrowed(self, column: &str, declared: &str) -> Option<(String, DataType)> {
        let finite = |sql: &str| {
            let number = cast(sql, DataType::Float);
            (
                format!("CASE WHEN abs({number}) < {} THEN {number} END", cast("'Infinity'", DataType::Float)),
                DataType::Float,
            )
        };
        let dated = |sql: String, data_type| match self {
            Self::Postgres => (format!("CASE WHEN isfinite({column}) THEN {sql} END"), data_type),
            Self::Trino => (sql, data_type),
        };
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
            "text" | "varchar" | "character" | "citext" | "name" | "uuid" | "time" | "enum" | "inet" | "ipaddress" => {
                (self.as_text(column), DataType::Text)
            }
            _ => return None,
        })
    }
}
