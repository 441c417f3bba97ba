//! Follows relationships with polars. A look-up is a column of row numbers, so it can never add a row.

use chalkline_spec::{Column as Described, DataType, Dataset, Relationship};
use polars::prelude::{
    self as pl, Column, DataFrame, IntoColumn, IntoLazy, JoinArgs, JoinType, MaintainOrderJoin, PolarsResult, col,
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
    /// The positions, on each side, of the key's further columns. It has a fixed length so that a hop can be copied.
    also: [Option<[usize; 2]>; Relationship::MOST_KEY_COLUMNS - 1],
}

impl<'a> Hop<'a> {
    pub fn new(from: Stored<'a>, to: Stored<'a>) -> Self {
        Self { from, to, also: Default::default() }
    }

    pub fn of(datasets: &'a [Dataset], relationship: &Relationship) -> Result<Self, QueryError> {
        let end = |id: &chalkline_spec::DatasetId, column: &str| {
            let unknown = || QueryError::UnknownDataset { dataset: id.to_string() };
            Stored::named(datasets.iter().find(|dataset| dataset.id == *id).ok_or_else(unknown)?, column)
        };
        let mut hop = Self::new(
            end(&relationship.from, &relationship.from_column)?,
            end(&relationship.to, &relationship.to_column)?,
        );
        if relationship.also.len() > hop.also.len() {
            let most = Relationship::MOST_KEY_COLUMNS;
            return Err(QueryError::BrokenLink(format!("A key has at most {most} columns. Relate fewer.")));
        }
        for (place, pair) in hop.also.iter_mut().zip(&relationship.also) {
            let own = check::position(hop.from.dataset, &pair.from_column)?;
            *place = Some([own, check::position(hop.to.dataset, &pair.to_column)?]);
        }
        Ok(hop)
    }

    /// A hop for each pair of columns in its key.
    pub fn pairs(self) -> impl Iterator<Item = Self> {
        let first = [self.from.position, self.to.position];
        [first].into_iter().chain(self.also.into_iter().flatten()).map(move |[own, other]| {
            Self::new(Stored { position: own, ..self.from }, Stored { position: other, ..self.to })
        })
    }

    /// The columns of its key in `from`, and those in `to`.
    pub fn keys(self) -> [Vec<Stored<'a>>; 2] {
        self.pairs().map(|pair| (pair.from, pair.to)).collect::<(Vec<_>, Vec<_>)>().into()
    }

    /// Likewise their names in a cache.
    pub fn cache_keys(self) -> [String; 2] {
        self.keys().map(|key| key.into_iter().map(Stored::cache_key).collect::<Vec<_>>().join("+"))
    }

    /// The type in which the first pair is compared, if it can be. One stray word makes text of a column of whole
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

    /// How many rows of `from` have a key that `to` holds, once or more. It is for a key of one column.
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
            let (mut own, mut other, mut on) = (Vec::new(), Vec::new(), Vec::new());
            for (place, pair) in self.pairs().enumerate() {
                let (key_type, name) = (pair.key_type().ok_or_else(unfit)?, format!("key{place}"));
                own.push(pair.from.load(shared)?.cast(&key_type)?.with_name(name.as_str().into()));
                other.push(pair.to.load(shared)?.cast(&key_type)?.with_name(name.as_str().into()));
                on.push(col(name));
            }
            let numbered = DataFrame::new_infer_height(other)?.with_row_index("row".into(), None)?;
            let in_order = JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(JoinType::Left) };
            let joined = DataFrame::new_infer_height(own)?.lazy().join(numbered.lazy(), &on, &on, in_order);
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
    path.iter().map(|hop| hop.cache_keys().join("=") + " ").collect()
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
