//! Follows relationships with polars. A look-up is a column of row numbers, so it can never add a row.

use chalkline_spec::{Column as Described, DataType, Dataset, Relationship};
use polars::prelude::{
    self as pl, Column, IntoColumn, IntoLazy, JoinArgs, JoinType, MaintainOrderJoin, PolarsResult, col,
};

use crate::engine::Shared;
use crate::remote::relate::Join;
use crate::{QueryError, check};

/// One of a dataset's stored columns.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub dataset: &'a Dataset,
    pub position: usize,
}

impl PartialEq for Stored<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.dataset.id == other.dataset.id && self.position == other.position
    }
}

impl<'a> Stored<'a> {
    pub fn named(dataset: &'a Dataset, name: &str) -> Result<Self, QueryError> {
        Ok(Self { dataset, position: check::position(dataset, name)? })
    }

    pub fn described(self) -> &'a Described {
        &self.dataset.columns[self.position]
    }

    pub fn load(self, shared: &Shared) -> Result<Column, QueryError> {
        shared.cache.column(&shared.store, self.dataset, self.position)
    }

    pub fn cache_key(self) -> String {
        format!("{}/{}", self.dataset.version, self.position)
    }
}

/// One relationship, between stored columns.
#[derive(Clone, Copy, PartialEq)]
pub struct Hop<'a> {
    pub from: Stored<'a>,
    pub to: Stored<'a>,
}

impl<'a> Hop<'a> {
    pub fn of(datasets: &'a [Dataset], relationship: &Relationship) -> Result<Self, QueryError> {
        let end = |id: &chalkline_spec::DatasetId, column: &str| {
            let unknown = || QueryError::UnknownDataset { dataset: id.to_string() };
            Stored::named(datasets.iter().find(|dataset| dataset.id == *id).ok_or_else(unknown)?, column)
        };
        Ok(Self {
            from: end(&relationship.from, &relationship.from_column)?,
            to: end(&relationship.to, &relationship.to_column)?,
        })
    }

    /// The type in which the keys are compared, if they can be. One stray word makes text of a column of whole
    /// numbers, so those match their own digits.
    pub fn key_type(self) -> Option<pl::DataType> {
        match (self.from.described().data_type, self.to.described().data_type) {
            (DataType::Integer, DataType::Integer) => Some(pl::DataType::Int64),
            (DataType::Integer | DataType::Float, DataType::Integer | DataType::Float) => Some(pl::DataType::Float64),
            (DataType::Integer | DataType::Text, DataType::Integer | DataType::Text) => Some(pl::DataType::String),
            (DataType::Date | DataType::DateTime, DataType::Date) => Some(pl::DataType::Date),
            (DataType::Date | DataType::DateTime, DataType::DateTime) => Some(crate::values::MOMENT),
            (DataType::Boolean, DataType::Boolean) => Some(pl::DataType::Boolean),
            _ => None,
        }
    }

    /// How many rows of `from` have a key that `to` holds, once or more.
    pub fn matching_rows(self, shared: &Shared) -> Result<usize, QueryError> {
        let Some(key_type) = self.key_type() else { return Ok(0) };
        if let Some(join) = Join::of(&shared.store, self)? {
            return Ok(self.from.dataset.rows.saturating_sub(join.unmatched(&shared.store)?.0) as usize);
        }
        let held = self.to.load(shared)?.cast(&key_type)?.drop_nulls().take_materialized_series();
        let keys = self.from.load(shared)?.cast(&key_type)?.with_name("key".into()).into_frame();
        Ok(keys.lazy().filter(col("key").is_in(pl::lit(held).implode(false), false)).collect()?.height())
    }

    /// For each row of `from`, the number of its row in `to`, or a blank.
    pub fn rows(self, shared: &Shared) -> Result<Column, QueryError> {
        shared.cache.kept(cache_key(&[self]), || {
            let unfit = || QueryError::Failed(format!("“{}” is not a key", self.to.described().name));
            let key_type = self.key_type().ok_or_else(unfit)?;
            let keys = |end: Stored| -> Result<_, QueryError> {
                Ok(end.load(shared)?.cast(&key_type)?.with_name("key".into()).into_frame())
            };
            let numbered = keys(self.to)?.with_row_index("row".into(), None)?;
            let in_order = JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(JoinType::Left) };
            let joined = keys(self.from)?.lazy().join(numbered.lazy(), [col("key")], [col("key")], in_order);
            let rows = joined.select([col("row")]).collect()?.column("row")?.rechunk();
            if rows.len() as u64 == self.from.dataset.rows { Ok(rows) } else { Err(unfit()) }
        })
    }
}

/// Names the values that [`column`] gives.
pub fn column_key(path: &[Hop], source: Stored) -> String {
    cache_key(path) + &source.cache_key()
}

fn cache_key(path: &[Hop]) -> String {
    path.iter().map(|hop| format!("{}={} ", hop.from.cache_key(), hop.to.cache_key())).collect()
}

/// For each row where `path` starts, the number of the row where it ends, or a blank.
pub fn rows(shared: &Shared, path: &[Hop]) -> Result<Column, QueryError> {
    match path {
        [] => Err(QueryError::Failed("a look-up has no relationship".to_owned())),
        [only] => only.rows(shared),
        [first, rest @ ..] => {
            shared.cache.kept(cache_key(path), || Ok(picked(&rows(shared, rest)?, &first.rows(shared)?)?))
        }
    }
}

/// The value of `source` that each row looks up. With no path, the column is the dataset's own.
pub fn column(shared: &Shared, path: &[Hop], source: Stored) -> Result<Column, QueryError> {
    if path.is_empty() {
        return source.load(shared);
    }
    shared.cache.kept(column_key(path, source), || Ok(picked(&source.load(shared)?, &rows(shared, path)?)?))
}

fn picked(values: &Column, rows: &Column) -> PolarsResult<Column> {
    Ok(values.as_materialized_series().take(rows.idx()?)?.into_column())
}
