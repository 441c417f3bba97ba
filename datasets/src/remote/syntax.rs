//! The expressions that databases write differently.

use chalkline_spec::{DataType, Value};
use chrono::NaiveDate;

/// The defaults are standard SQL. Each argument that is SQL is in our form of its type, and so is each result.
pub trait Syntax: Sync {
    fn identifier(&self, name: &str) -> String {
        format!("\"{}\"", name.replace('"', "\"\""))
    }

    /// A number that becomes a whole one has no fraction, and fails if it does not fit.
    fn cast(&self, sql: &str, data_type: DataType) -> String {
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

    /// A truth value or a number as the kind of whole number that functions take.
    fn small_whole(&self, sql: &str) -> String {
        format!("CAST({sql} AS INTEGER)")
    }

    fn float(&self, number: f64) -> String {
        self.cast(&format!("'{number:e}'"), DataType::Float)
    }

    fn text(&self, text: &str) -> String {
        format!("'{}'", text.replace('\'', "''"))
    }

    fn literal(&self, value: &Value) -> String {
        match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => self.whole(*number),
            Value::Float(number) => self.float(*number),
            Value::Date(date) => self.dated("DATE", &date.to_string()),
            Value::DateTime(moment) => self.dated("TIMESTAMP", &moment.format("%Y-%m-%d %H:%M:%S%.6f").to_string()),
            Value::Text(text) => self.text(text),
            Value::Other(_) | Value::Null => "NULL".to_owned(),
        }
    }

    fn whole(&self, number: i64) -> String {
        format!("BIGINT '{number}'")
    }

    /// `sql_type` is `DATE` or `TIMESTAMP`.
    fn dated(&self, sql_type: &str, digits: &str) -> String {
        format!("{sql_type} '{digits}'")
    }

    /// To be compared with a table's own column, by the database's rules.
    fn stored_text(&self, text: &str) -> String {
        self.text(text)
    }

    /// The start of a day in UTC, to be compared with a table's own column of dates or date-times.
    fn stored_day(&self, day: NaiveDate) -> String {
        self.literal(&Value::Date(day))
    }

    /// Empty text is blank, and text sorts by its bytes, as it does in files.
    fn as_text(&self, sql: &str) -> String;

    /// Stands for a value in a join: two are equal only if their values are.
    fn join_key(&self, sql: &str, _data_type: DataType) -> String {
        sql.to_owned()
    }

    fn joined(&self, texts: &[&str]) -> String {
        format!("({})", texts.join(" || "))
    }

    /// Text for a function that counts or changes letters.
    fn letters(&self, sql: &str) -> String {
        sql.to_owned()
    }

    fn length(&self, sql: &str) -> String {
        format!("length({sql})")
    }

    /// From 1, or 0 if the part is not there.
    fn position(&self, whole: &str, part: &str) -> String {
        format!("strpos({whole}, {part})")
    }

    /// `function` is `upper` or `lower`.
    fn in_case(&self, function: &str, sql: &str) -> String {
        format!("{function}({sql})")
    }

    fn matches(&self, sql: &str, pattern: &str) -> String;

    fn with_single_spaces(&self, sql: &str) -> String;

    /// From 1 for Monday.
    fn weekday(&self, date: &str) -> String;

    /// `part` is `YEAR`, `QUARTER`, `MONTH`, `DAY` or `HOUR`.
    fn part(&self, part: &str, date: &str) -> String {
        self.cast(&format!("EXTRACT({part} FROM {date})"), DataType::Integer)
    }

    fn month_start(&self, date: &str) -> String {
        self.cast(&format!("date_trunc('month', {date})"), DataType::Date)
    }

    /// `unit` is `millisecond`, `day` or `month`.
    fn moved(&self, date: &str, data_type: DataType, count: &str, unit: &str) -> String;

    /// The first day of the month that is this many after January 2000.
    fn month_from_2000(&self, count: &str) -> String {
        self.moved(&self.dated("DATE", "2000-01-01"), DataType::Date, count, "month")
    }

    fn days_between(&self, later: &str, earlier: &str) -> String;

    /// Since 1970 began.
    fn seconds(&self, date: &str) -> String;

    /// Of whole numbers, with the fraction cut off.
    fn quotient(&self, dividend: &str, divisor: u32) -> String {
        format!("(({dividend}) / {divisor})")
    }

    /// Of whole numbers, even past 64 bits.
    fn exact_sum(&self, sql: &str) -> String {
        format!("sum(CAST({sql} AS DECIMAL(38, 0)))")
    }

    /// Whether it has both `stddev_samp` and `corr`.
    fn has_statistics(&self) -> bool {
        true
    }

    /// For each row, the highest value among those that `partition` puts with it.
    fn highest_over(&self, sql: &str, partition: &str) -> String {
        format!("max({sql}) OVER ({partition})")
    }

    /// For `ORDER BY`, with blanks last. `direction` is `ASC` or `DESC`.
    fn ordered(&self, column: &str, direction: &str) -> String {
        format!("{column} {direction} NULLS LAST")
    }

    fn page(&self, offset: u64, limit: u32) -> String {
        format!("LIMIT {limit} OFFSET {offset}")
    }

    /// Stands for a whole number, and fails with `sign` in its message. It takes one of the row's numbers, so that it is
    /// not worked out ahead of the rows.
    fn failure(&self, sign: &str, number: &str) -> String {
        self.cast(&format!("'{sign} ' || {}", self.cast(number, DataType::Text)), DataType::Integer)
    }
}
