//! SQLite files. A column can hold anything whatever its declared type, so its values decide how it is read.
//!
//! Our form of a date is the text `2024-02-29`, and of a date-time `2024-02-29 23:59:59.000000`.

mod cell;
mod column;
mod connection;
mod functions;

use chalkline_spec::DataType;

use super::{Table, Vendor};
use crate::QueryError;
use crate::remote::address::Tls;
use crate::remote::declared::{Found, Verdict};
use crate::remote::line::Driver;
use crate::remote::syntax::Syntax;

pub struct Sqlite;

impl Vendor for Sqlite {
    fn scheme(&self) -> &'static str {
        "sqlite"
    }

    fn usual_port(&self, _tls: Tls) -> Option<u16> {
        None
    }

    fn driver(&self) -> Box<dyn Driver> {
        Box::new(connection::Opener)
    }

    /// Without SQLite's own, and those in which a search index keeps its parts.
    fn tables(&self, _file: &str) -> String {
        "SELECT '', name FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*'"
            .to_owned()
    }

    fn path(&self, _file: &str, [_, name]: &Table) -> String {
        self.identifier(name)
    }

    fn columns(&self, _file: &str, [_, name]: &Table) -> String {
        format!("SELECT name, type FROM pragma_table_xinfo({}) WHERE hidden <> 1 ORDER BY cid", self.text(name))
    }

    fn reading(&self, found: &Found) -> Result<Verdict, QueryError> {
        column::reading(found)
    }
}

impl Syntax for Sqlite {
    /// In double quotes, the name of a column that is gone would be taken for text.
    fn identifier(&self, name: &str) -> String {
        format!("`{}`", name.replace('`', "``"))
    }

    fn cast(&self, sql: &str, data_type: DataType) -> String {
        match data_type {
            DataType::Integer => format!("chalkline_fitted({sql})"),
            DataType::Float => format!("CAST({sql} AS REAL)"),
            DataType::Text => format!("CAST({sql} AS TEXT)"),
            DataType::Boolean => format!("({sql})"),
            DataType::Date => format!("substr({sql}, 1, 10)"),
            DataType::DateTime => format!("substr(({sql}) || ' 00:00:00.000000', 1, 26)"),
        }
    }

    fn small_whole(&self, sql: &str) -> String {
        self.cast(sql, DataType::Integer)
    }

    /// SQLite's own reading of digits can miss the nearest float.
    fn float(&self, number: f64) -> String {
        if number.is_finite() { format!("chalkline_float('{number:.16e}')") } else { "NULL".to_owned() }
    }

    /// A zero byte would end the statement.
    fn text(&self, text: &str) -> String {
        let quoted = format!("'{}'", text.replace('\'', "''"));
        if text.contains('\0') { format!("({})", quoted.replace('\0', "' || char(0) || '")) } else { quoted }
    }

    fn whole(&self, number: i64) -> String {
        format!("({number})")
    }

    fn dated(&self, _sql_type: &str, digits: &str) -> String {
        format!("'{digits}'")
    }

    fn as_text(&self, sql: &str) -> String {
        format!("NULLIF({}, '')", self.cast(sql, DataType::Text))
    }

    fn position(&self, whole: &str, part: &str) -> String {
        format!("instr({whole}, {part})")
    }

    /// SQLite's own know the cases of English letters only.
    fn in_case(&self, function: &str, sql: &str) -> String {
        format!("chalkline_{function}({sql})")
    }

    fn matches(&self, sql: &str, pattern: &str) -> String {
        format!("({sql} REGEXP {})", self.text(pattern))
    }

    fn with_single_spaces(&self, sql: &str) -> String {
        format!("chalkline_single_spaces({sql})")
    }

    fn weekday(&self, date: &str) -> String {
        format!("CAST(strftime('%u', {}) AS INTEGER)", self.cast(date, DataType::Date))
    }

    fn part(&self, part: &str, date: &str) -> String {
        let digits = |start: u8, count: u8| format!("CAST(substr({date}, {start}, {count}) AS INTEGER)");
        match part {
            "YEAR" => digits(1, 4),
            "QUARTER" => format!("(({} + 2) / 3)", digits(6, 2)),
            "MONTH" => digits(6, 2),
            "DAY" => digits(9, 2),
            _ => digits(12, 2),
        }
    }

    fn month_start(&self, date: &str) -> String {
        format!("(substr({date}, 1, 8) || '01')")
    }

    fn moved(&self, date: &str, data_type: DataType, count: &str, unit: &str) -> String {
        self.cast(&format!("chalkline_moved({date}, {count}, '{unit}')"), data_type)
    }

    fn days_between(&self, later: &str, earlier: &str) -> String {
        let [later, earlier] = [later, earlier].map(|end| self.cast(end, DataType::Date));
        format!("((unixepoch({later}) - unixepoch({earlier})) / 86400)")
    }

    fn seconds(&self, date: &str) -> String {
        format!("chalkline_seconds({date})")
    }

    fn exact_sum(&self, sql: &str) -> String {
        format!("chalkline_sum({sql})")
    }

    fn has_statistics(&self) -> bool {
        false
    }

    fn failure(&self, sign: &str, number: &str) -> String {
        format!("chalkline_failure('{sign}', {number})")
    }
}
