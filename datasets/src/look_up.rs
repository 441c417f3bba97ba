//! Follows relationships. A look-up is a column of row numbers, so it can never add a row.

mod index;

use std::ops::Range;

use chalkline_spec::{Column as Described, DataType, Dataset, Relationship};
use polars::prelude::{self as pl, Column, IdxCa, IdxSize, IntoColumn, PolarsResult};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use self::index::Index;
use crate::engine::Shared;
use crate::remote::relate::Join;
use crate::{QueryError, check, memory};

const LOOKING_UP: &str = "Looking up another table";
/// For each row that can be found: its key, and its entry in a hash table.
const INDEX_BYTES: u64 = 80;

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
        if self.key_type().is_none() {
            return Ok(0);
        }
        if let Some(join) = Join::of(&shared.store, self)? {
            return Ok(self.from.dataset.rows.saturating_sub(join.unmatched(&shared.store)?.0) as usize);
        }
        Ok(self.each_part(shared, |_, found| Ok(found.iter().flatten().count()))?.into_iter().sum())
    }

    /// For each row of `from`, the number of its row in `to`, or a blank.
    pub fn rows(self, shared: &Shared) -> Result<Column, QueryError> {
        shared.cache.kept(cache_key(&[self]), || {
            shared.store.memory.hold(self.from.dataset.rows * 2 * size_of::<IdxSize>() as u64, LOOKING_UP)?;
            let parts = self.each_part(shared, |index, found| {
                let is_unique = found.iter().flatten().all(|row| !index.is_repeated(*row));
                is_unique.then(|| found.into_iter().collect::<IdxCa>()).ok_or_else(|| self.unfit())
            })?;
            Ok(IdxCa::from_chunk_iter("row".into(), parts.iter().flat_map(|part| part.downcast_iter().cloned()))
                .into_column()
                .rechunk())
        })
    }

    fn unfit(self) -> QueryError {
        QueryError::Failed(format!("“{}” is not a key", self.to.described().name))
    }

    /// `take` is given the rows that a stretch of `from` finds. Its keys are never in memory whole.
    fn each_part<T: Send>(
        self,
        shared: &Shared,
        take: impl Fn(&Index, Vec<Option<IdxSize>>) -> Result<T, QueryError> + Sync,
    ) -> Result<Vec<T>, QueryError> {
        let typed = self.pairs().map(|pair| pair.key_type().map(|key_type| (pair, key_type)));
        let pairs: Vec<(Self, pl::DataType)> = typed.collect::<Option<_>>().ok_or_else(|| self.unfit())?;
        let _room = shared.store.memory.claim(self.to.dataset.rows * pairs.len() as u64 * INDEX_BYTES, LOOKING_UP)?;
        let held = pairs.iter().map(|(pair, key_type)| Ok(pair.to.load(shared)?.cast(key_type)?));
        let held: Vec<Column> = held.collect::<Result<_, QueryError>>()?;
        let (index, stored) = (Index::of(&held)?, shared.store.rows(self.from.dataset)?);
        let part = |span: &Range<usize>| {
            let key = pairs.iter().map(|(pair, key_type)| stored.column(pair.from.position, span)?.cast(key_type));
            take(&index, index.find(&key.collect::<PolarsResult<Vec<_>>>()?)?)
        };
        stored.spans(stored.rows).par_iter().map(part).collect()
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
    shared.cache.kept(column_key(path, source), || {
        let _room = shared
            .store
            .memory
            .claim(path[0].from.dataset.rows * memory::cell_bytes(source.described()), LOOKING_UP)?;
        Ok(picked(&source.load(shared)?, &rows(shared, path)?)?)
    })
}

pub fn picked(values: &Column, rows: &Column) -> PolarsResult<Column> {
    Ok(values.as_materialized_series().take(rows.idx()?)?.into_column())
}
