//! Tables that stay in a database. A dataset version there is a `SELECT`, and only answers and samples come back.

mod address;
mod connect;
mod declared;
mod dialect;
mod failure;
mod line;
mod narrowed;
mod profiling;
pub mod relate;
mod seek;
mod select;
mod sql;
mod syntax;

use chalkline_spec::api::Page;
use chalkline_spec::{DataType, Dataset, Value};

pub use self::address::{Address, Login};
pub use self::dialect::Dialect;
pub use self::failure::DatabaseError;
pub use self::line::{Line, install_tls};
use self::seek::StoredColumn;
pub use self::seek::{Ends, Seek};
use self::sql::position;
pub use self::sql::{name, sign};
use crate::QueryError;
use crate::partial::Dates;

/// More is no longer a result but a download.
const MOST_ROWS: usize = 500_000;

pub type Rows = Vec<Vec<Value>>;

#[derive(Clone)]
pub struct Remote {
    line: Line,
    pub login: Login,
    /// Gives the columns `c0`, `c1` and so on, each in the one SQL type for its [`DataType`].
    pub sql: String,
    pub seek: Option<Seek>,
}

impl Remote {
    pub fn new(line: &Line, login: Login, sql: String) -> Self {
        Self { line: line.clone(), login, sql, seek: None }
    }

    pub fn seeking(self, seek: Option<Seek>) -> Self {
        Self { seek, ..self }
    }

    pub fn dialect(&self) -> Dialect {
        self.login.address.dialect
    }

    /// Other rows in the same database.
    pub fn with_sql(&self, sql: String) -> Self {
        Self::new(&self.line, self.login.clone(), sql)
    }

    /// `rest` follows `FROM` and these rows, which go by `t`.
    pub fn select(&self, columns: impl IntoIterator<Item = String>, rest: &str) -> Self {
        let named: Vec<String> =
            columns.into_iter().enumerate().map(|(at, sql)| format!("{sql} AS {}", name(at))).collect();
        self.with_sql(format!("SELECT {} FROM ({}) t {rest}", named.join(", "), self.sql))
    }

    /// [`Self::select`] for columns and a `rest` that take each row by itself, with no group, window or limit. Filters
    /// on the result can then still use the table's indexes.
    pub fn by_row(&self, columns: impl IntoIterator<Item = String>, rest: &str) -> Self {
        let columns: Vec<String> = columns.into_iter().collect();
        let selected = self.select(columns.iter().cloned(), rest);
        let stored = |sql: &String| self.stored_column(position(sql.strip_prefix("t.").unwrap_or(sql))?).cloned();
        let start = selected.sql.len() - format!("{}) t {rest}", self.sql).len();
        let moved = |seek: &Seek| Seek { at: start + seek.at, columns: columns.iter().map(stored).collect() };
        selected.seeking(self.seek.as_ref().map(moved))
    }

    pub fn stored_column(&self, position: usize) -> Option<&StoredColumn> {
        self.seek.as_ref()?.columns.get(position)?.as_ref()
    }

    /// Its `SELECT`, from only the table's rows that pass these tests of stored columns.
    pub fn sought(&self, tests: &[String]) -> String {
        match self.seek.as_ref().and_then(|seek| self.sql.split_at_checked(seek.at)) {
            Some((before, after)) if !tests.is_empty() => format!("{before} WHERE {}{after}", tests.join(" AND ")),
            Some(_) | None => self.sql.clone(),
        }
    }

    /// `types` has one for each column of the result.
    pub fn ask(&self, sql: &str, types: &[DataType]) -> Result<Rows, QueryError> {
        let typed = |row: Vec<Option<String>>| {
            let cell = |(text, data_type): (Option<String>, &DataType)| match text {
                Some(text) => self::sql::value(&text, *data_type).ok_or(DatabaseError::Unreadable(text)),
                None => Ok(Value::Null),
            };
            if row.len() != types.len() {
                return Err(DatabaseError::Unreadable(format!("{} columns", row.len())));
            }
            row.into_iter().zip(types).map(cell).collect()
        };
        Ok(self.line.ask(&self.login, sql)?.into_iter().map(typed).collect::<Result<_, _>>()?)
    }

    /// One row of aggregates over these rows.
    pub fn summarise(&self, parts: &[(String, DataType)]) -> Result<Vec<Value>, QueryError> {
        let (parts, types): (Vec<String>, Vec<DataType>) = parts.iter().cloned().unzip();
        let row = self.ask(&self.select(parts, "").sql, &types)?.pop();
        Ok(row.ok_or_else(|| DatabaseError::Unreadable("no row".to_owned()))?)
    }

    pub fn count(&self) -> Result<u64, QueryError> {
        // For `count(*)` SQLite opens any index, even one with a collation that it does not know.
        Ok(whole(&self.summarise(&[("count(1)".to_owned(), DataType::Integer)])?[0]))
    }

    /// A table has no order of its own, so its first rows are those that sort first on every column.
    pub fn first_rows(&self, dataset: &Dataset, height: usize) -> Self {
        self.with_sql(format!("SELECT * FROM ({}) t ORDER BY {} LIMIT {height}", self.sql, self.by_all(dataset)))
    }

    /// One column of [`Self::first_rows`].
    pub fn head(&self, dataset: &Dataset, position: usize, height: usize) -> Result<Vec<Value>, QueryError> {
        if height > MOST_ROWS {
            return Err(DatabaseError::TooManyRows(MOST_ROWS).into());
        }
        let sql =
            format!("SELECT {} FROM ({}) t ORDER BY {} LIMIT {height}", name(position), self.sql, self.by_all(dataset));
        let cells = self.ask(&sql, &[dataset.columns[position].data_type])?.concat();
        Ok((cells.len() == height).then_some(cells).ok_or(DatabaseError::Changed)?)
    }

    pub fn page(&self, dataset: &Dataset, sort: Option<usize>, page: &Page) -> Result<Rows, QueryError> {
        let direction = if page.descending { "DESC" } else { "ASC" };
        let (dialect, rest) = (self.dialect(), self.by_all(dataset));
        let first = sort.map(|position| dialect.ordered(&name(position), direction) + ", ").unwrap_or_default();
        let all = (0..dataset.columns.len()).map(name).collect::<Vec<_>>().join(", ");
        let part = dialect.page(page.offset.min(i64::MAX as u64), page.limit);
        let sql = format!("SELECT {all} FROM ({}) t ORDER BY {first}{rest} {part}", self.sql);
        self.ask(&sql, &dataset.columns.iter().map(|column| column.data_type).collect::<Vec<_>>())
    }

    /// As they are now: the table may have grown since it was profiled.
    pub fn dates(&self, position: usize, data_type: DataType) -> Result<Option<Dates>, QueryError> {
        Ok(Dates::profiled(&profiling::days(self, position, data_type)?, data_type))
    }

    fn by_all(&self, dataset: &Dataset) -> String {
        (0..dataset.columns.len()).map(|at| self.dialect().ordered(&name(at), "ASC")).collect::<Vec<_>>().join(", ")
    }
}

pub fn whole(count: &Value) -> u64 {
    if let Value::Int(count) = count { *count as u64 } else { 0 }
}
