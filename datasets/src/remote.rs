//! Tables that stay in a database. A dataset version there is a `SELECT`, and only answers and samples come back.

mod address;
mod connect;
mod dialect;
mod failure;
mod line;
mod narrowed;
pub mod relate;
mod select;
mod sql;
mod survey;

use chalkline_spec::api::Page;
use chalkline_spec::{DataType, Dataset, Value};

pub use self::address::{Address, Login};
pub use self::dialect::Dialect;
pub use self::failure::DatabaseError;
pub use self::line::{Line, install_tls};
pub use self::sql::{cast, float, name, sign};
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
}

impl Remote {
    pub fn new(line: &Line, login: Login, sql: String) -> Self {
        Self { line: line.clone(), login, sql }
    }

    pub fn dialect(&self) -> Dialect {
        self.login.address.dialect
    }

    /// Other rows in the same database.
    pub fn with_sql(&self, sql: String) -> Self {
        Self { sql, ..self.clone() }
    }

    /// `rest` follows `FROM` and these rows, which go by `t`.
    pub fn select(&self, columns: impl IntoIterator<Item = String>, rest: &str) -> Self {
        let named: Vec<String> =
            columns.into_iter().enumerate().map(|(at, sql)| format!("{sql} AS {}", name(at))).collect();
        self.with_sql(format!("SELECT {} FROM ({}) t {rest}", named.join(", "), self.sql))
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
        Ok(whole(&self.summarise(&[("count(*)".to_owned(), DataType::Integer)])?[0]))
    }

    /// A table has no order of its own, so its first rows are those that sort first on every column.
    pub fn first_rows(&self, dataset: &Dataset, height: usize) -> Self {
        self.with_sql(format!("SELECT * FROM ({}) t ORDER BY {} LIMIT {height}", self.sql, all_columns(dataset)))
    }

    /// One column of [`Self::first_rows`].
    pub fn head(&self, dataset: &Dataset, position: usize, height: usize) -> Result<Vec<Value>, QueryError> {
        if height > MOST_ROWS {
            return Err(DatabaseError::TooManyRows(MOST_ROWS).into());
        }
        let sql =
            format!("SELECT {} FROM ({}) t ORDER BY {} LIMIT {height}", name(position), self.sql, all_columns(dataset));
        let cells = self.ask(&sql, &[dataset.columns[position].data_type])?.concat();
        Ok((cells.len() == height).then_some(cells).ok_or(DatabaseError::Changed)?)
    }

    pub fn page(&self, dataset: &Dataset, sort: Option<usize>, page: &Page) -> Result<Rows, QueryError> {
        let direction = if page.descending { "DESC" } else { "ASC" };
        let first = sort.map(|position| format!("{} {direction} NULLS LAST, ", name(position))).unwrap_or_default();
        let (all, Page { offset, limit, .. }) = (all_columns(dataset), page);
        let sql = format!("SELECT {all} FROM ({}) t ORDER BY {first}{all} OFFSET {offset} LIMIT {limit}", self.sql);
        self.ask(&sql, &dataset.columns.iter().map(|column| column.data_type).collect::<Vec<_>>())
    }

    /// As they are now: the table may have grown since it was profiled.
    pub fn dates(&self, position: usize, data_type: DataType) -> Result<Option<Dates>, QueryError> {
        Ok(Dates::profiled(&survey::days(self, position, data_type)?, data_type))
    }
}

fn all_columns(dataset: &Dataset) -> String {
    (0..dataset.columns.len()).map(name).collect::<Vec<_>>().join(", ")
}

pub fn whole(count: &Value) -> u64 {
    if let Value::Int(count) = count { *count as u64 } else { 0 }
}
