//! MySQL and MariaDB, in the SQL that both take whatever their `sql_mode`.
//!
//! Our form of text is its UTF-8 bytes. The two share no collation that tells apart case, accents and trailing spaces.

mod connection;

use chalkline_spec::DataType;

use super::{Table, Vendor};
use crate::QueryError;
use crate::remote::address::Tls;
use crate::remote::declared::{Found, IN_UTC, Reading, Verdict};
use crate::remote::line::Driver;
use crate::remote::seek::Stored;
use crate::remote::syntax::Syntax;

const READABLE: &str = "FROM information_schema.columns WHERE table_schema = DATABASE() AND privileges LIKE '%select%'";
/// Ends the declared type of a column that can hold any letter.
const ANY_LETTER: &str = " utf8mb4";
const UNSIGNED_DIGITS: Option<(u32, u32)> = Some((20, 0));

pub struct MySql;

impl Vendor for MySql {
    fn scheme(&self) -> &'static str {
        "mysql"
    }

    fn other_schemes(&self) -> &'static [&'static str] {
        &["mariadb"]
    }

    fn usual_port(&self, _tls: Tls) -> Option<u16> {
        Some(3306)
    }

    fn driver(&self) -> Box<dyn Driver> {
        Box::new(connection::Pool::default())
    }

    fn tables(&self, _database: &str) -> String {
        format!("SELECT DISTINCT '', {} {READABLE}", bytes("table_name"))
    }

    fn path(&self, _database: &str, [_, name]: &Table) -> String {
        self.identifier(name)
    }

    fn columns(&self, _database: &str, [_, name]: &Table) -> String {
        // The first test of the name spares opening every table, and the second tells Orders from orders.
        format!(
            "SELECT column_name, concat(column_type, IF(character_set_name = 'utf8mb4', '{ANY_LETTER}', '')) {READABLE} \
             AND table_name = {} AND {} = {} ORDER BY ordinal_position",
            self.stored_text(name),
            bytes("table_name"),
            self.text(name)
        )
    }

    fn reading(&self, found: &Found) -> Result<Verdict, QueryError> {
        let (column, declared) = (found.sql, found.declared);
        let whole = || Reading::of(format!("CAST({column} AS SIGNED)"), DataType::Integer, Stored::Number);
        let text = |sql: &str, stored: Option<Stored>| {
            Reading::of(format!("NULLIF({}, '')", bytes(sql)), DataType::Text, stored)
        };
        // A lax server holds dates like 0000-00-00, 2024-03-00 and 2024-02-31.
        let dated = |data_type| {
            let is_real = format!("year({column}) > 0 AND day({column}) BETWEEN 1 AND day(last_day({column}))");
            Reading::of(
                format!("CASE WHEN {is_real} THEN {} END", self.cast(column, data_type)),
                data_type,
                Stored::Date,
            )
        };
        Ok(Verdict::Read(match found.family() {
            // BOOLEAN is another name for it, but it holds any small number.
            "tinyint"
                if declared.starts_with("tinyint(1)") && found.count([format!("{column} NOT IN (0, 1)")])? == [0] =>
            {
                let truth = found.guarded(column, &format!("{column} IN (0, 1)"), &format!("{column} = 1"));
                Reading::of(truth, DataType::Boolean, None)
            }
            "bit" if declared == "bit(1)" => Reading::of(format!("({column} + 0 = 1)"), DataType::Boolean, None),
            "bit" => Reading { stored: None, ..found.decimal(&unsigned(&format!("{column} + 0")), UNSIGNED_DIGITS)? },
            "bigint" if declared.contains("unsigned") => found.decimal(&unsigned(column), UNSIGNED_DIGITS)?,
            "tinyint" | "smallint" | "mediumint" | "int" | "bigint" => whole(),
            // A comparison would take 24 for 2024.
            "year" => Reading::of(format!("NULLIF({}, 0)", whole().sql), DataType::Integer, None),
            "decimal" => found.decimal(&format!("({column} + 0)"), found.digits())?,
            "double" => Reading::of(self.cast(column, DataType::Float), DataType::Float, Stored::Number),
            "float" => Reading::of(shortest(&self.cast(column, DataType::Float)), DataType::Float, Stored::Number),
            "date" => dated(DataType::Date),
            "datetime" => dated(DataType::DateTime),
            "timestamp" => dated(DataType::DateTime).noting(IN_UTC),
            "char" | "varchar" | "tinytext" | "text" | "mediumtext" | "longtext" | "enum" => {
                text(column, Some(if declared.ends_with(ANY_LETTER) { Stored::Text } else { Stored::AsciiText }))
            }
            "set" | "time" | "uuid" | "inet4" | "inet6" => text(column, None),
            "binary" if declared == "binary(16)" => text(&format!("lower(hex({column}))"), None),
            _ => return Ok(found.left_out()),
        }))
    }
}

fn bytes(text: &str) -> String {
    format!("CAST(CONVERT({text} USING utf8mb4) AS BINARY)")
}

/// As a decimal, since a cast to a signed number would wrap round.
fn unsigned(number: &str) -> String {
    format!("CAST({number} AS DECIMAL(20, 0))")
}

/// A single-precision float with the fewest digits that stand for it, so that 0.1 does not become 0.10000000149. The
/// server's own text has six digits, which would turn 1234567 into 1234570.
fn shortest(float: &str) -> String {
    let cases = (5..8).map(|further| {
        let rounded = format!("round({float}, {further} - floor(log10(NULLIF(abs({float}), 0))))");
        format!(" WHEN CAST({rounded} AS FLOAT) = {float} THEN {rounded}")
    });
    format!("CASE{} ELSE {float} END", cases.collect::<String>())
}

/// In a form that means the same whatever the server's setting for backslashes.
fn quoted(character_set: &str, text: &str) -> String {
    match text.contains(|sign: char| sign == '\\' || sign.is_control()) {
        true => format!("_{character_set} X'{}'", hex::encode(text)),
        false => format!("_{character_set} '{}'", text.replace('\'', "''")),
    }
}

impl Syntax for MySql {
    fn identifier(&self, name: &str) -> String {
        format!("`{}`", name.replace('`', "``"))
    }

    fn cast(&self, sql: &str, data_type: DataType) -> String {
        match data_type {
            // The division fails on a number that does not fit, where the cast alone would give the nearest that does.
            DataType::Integer => format!("CAST(({sql}) DIV 1 AS SIGNED)"),
            DataType::Float => format!("CAST({sql} AS DOUBLE)"),
            DataType::Text => format!("CAST({sql} AS BINARY)"),
            DataType::Boolean => format!("({sql})"),
            DataType::Date => format!("CAST({sql} AS DATE)"),
            DataType::DateTime => format!("CAST({sql} AS DATETIME(6))"),
        }
    }

    fn small_whole(&self, sql: &str) -> String {
        self.cast(sql, DataType::Integer)
    }

    fn float(&self, number: f64) -> String {
        if number.is_finite() { format!("({number:e})") } else { self.cast("NULL", DataType::Float) }
    }

    fn text(&self, text: &str) -> String {
        quoted("binary", text)
    }

    fn whole(&self, number: i64) -> String {
        format!("({number})")
    }

    fn stored_text(&self, text: &str) -> String {
        quoted("utf8mb4", text)
    }

    fn as_text(&self, sql: &str) -> String {
        format!("NULLIF({}, '')", self.cast(sql, DataType::Text))
    }

    /// A subquery's long text gets no index, so that each row would be held against every other.
    fn join_key(&self, sql: &str, data_type: DataType) -> String {
        if data_type == DataType::Text { format!("unhex(sha2({sql}, 256))") } else { sql.to_owned() }
    }

    fn joined(&self, texts: &[&str]) -> String {
        format!("concat({})", texts.join(", "))
    }

    fn letters(&self, sql: &str) -> String {
        format!("CONVERT({sql} USING utf8mb4)")
    }

    fn length(&self, sql: &str) -> String {
        format!("char_length({})", self.letters(sql))
    }

    fn position(&self, whole: &str, part: &str) -> String {
        format!("instr({whole}, {part})")
    }

    fn in_case(&self, function: &str, sql: &str) -> String {
        // The collation that knows the cases of the most letters, of those that both have.
        self.cast(&format!("{function}({} COLLATE utf8mb4_unicode_520_ci)", self.letters(sql)), DataType::Text)
    }

    fn matches(&self, sql: &str, pattern: &str) -> String {
        format!("({} REGEXP {})", self.letters(sql), self.stored_text(pattern))
    }

    fn with_single_spaces(&self, sql: &str) -> String {
        let [spaces, space] = ["[[:space:]]+", " "].map(|text| self.stored_text(text));
        format!("trim(regexp_replace({}, {spaces}, {space}))", self.letters(sql))
    }

    fn weekday(&self, date: &str) -> String {
        format!("(weekday({date}) + 1)")
    }

    /// MySQL's year is unsigned, and fails on a difference below zero.
    fn part(&self, part: &str, date: &str) -> String {
        format!("CAST({part}({date}) AS SIGNED)")
    }

    fn month_start(&self, date: &str) -> String {
        self.moved(date, DataType::Date, &format!("1 - day({date})"), "day")
    }

    fn moved(&self, date: &str, data_type: DataType, count: &str, unit: &str) -> String {
        let (factor, unit) = if unit == "millisecond" { (" * 1000", "microsecond") } else { ("", unit) };
        self.cast(&format!("date_add({date}, INTERVAL ({count}){factor} {unit})"), data_type)
    }

    fn days_between(&self, later: &str, earlier: &str) -> String {
        format!("datediff({later}, {earlier})")
    }

    fn seconds(&self, date: &str) -> String {
        format!("(timestampdiff(MICROSECOND, TIMESTAMP '1970-01-01 00:00:00', {date}) / 1e6)")
    }

    fn quotient(&self, dividend: &str, divisor: u32) -> String {
        format!("(({dividend}) DIV {divisor})")
    }

    fn has_statistics(&self) -> bool {
        false
    }

    /// MariaDB goes through the whole partition again for each row's `max`.
    fn highest_over(&self, sql: &str, partition: &str) -> String {
        format!("first_value({sql}) OVER ({partition} ORDER BY {sql} DESC ROWS UNBOUNDED PRECEDING)")
    }

    fn ordered(&self, column: &str, direction: &str) -> String {
        format!("{column} IS NULL, {column} {direction}")
    }

    /// An overflow's message quotes its expression.
    fn failure(&self, sign: &str, number: &str) -> String {
        format!("(length(concat('{sign} ', {number})) + {})", i64::MAX)
    }
}
