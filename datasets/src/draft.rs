//! A dataset in memory, or a `SELECT` in its database, while definitions change it.

mod in_database;

use chalkline_spec::formula::FormulaError;
use chalkline_spec::{AsFiled, Column, Dataset, NumberFormat, Role};
use polars::prelude::{self as pl, DataFrame, IdxCa, PolarsError};
use serde::Serialize;
use thiserror::Error;

pub use self::in_database::no_cells;
use crate::engine::Shared;
use crate::memory::{self, Memory, OverBudget};
use crate::read::ReadColumn;
use crate::remote::{self, Remote};
use crate::store::made_name;
use crate::{QueryError, import, profile, values};

const WORKING_BYTES: u64 = 48;

/// Why a definition does not work.
#[derive(Debug, Error)]
pub enum Fault {
    /// The cause and the remedy.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Formula(#[from] FormulaError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error("{}. {}", .0, .0.remedy("Use fewer rows or columns"))]
    OverBudget(#[from] OverBudget),
    #[error("The rows could not be stored ({0}). Check that the data folder is writable and has space.")]
    Unstored(#[from] std::io::Error),
    #[error("The rows could not be worked out ({0}). Try a simpler definition.")]
    Failed(#[from] PolarsError),
}

pub fn unfit<T>(message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::Unfit(message.into()))
}

/// Roles and formats must never decide what a draft's rows are, because its version leaves them out.
#[derive(Clone)]
pub struct Draft {
    /// Its `columns` describe `cells`, one for one. After the rows change, their profiles wait for [`Self::store`].
    pub dataset: Dataset,
    pub cells: Vec<pl::Column>,
    /// Where the rows are, unless they are here. `cells` then have their types, and no rows.
    pub remote: Option<Remote>,
    are_profiles_stale: bool,
    memory: Memory,
}

impl Draft {
    pub fn load(shared: &Shared, dataset: &Dataset) -> Result<Self, Fault> {
        let mut draft = Self::without_cells(shared, dataset)?;
        if draft.remote.is_none() {
            draft.make_room(draft.height())?;
            let cells =
                (0..dataset.columns.len()).map(|position| shared.cache.column(&shared.store, dataset, position));
            draft.cells = cells.collect::<Result<_, _>>()?;
        }
        Ok(draft)
    }

    pub fn without_cells(shared: &Shared, dataset: &Dataset) -> Result<Self, Fault> {
        // What the file stated is true only of its rows as they were read.
        let as_filed = AsFiled { figures_as_text: dataset.as_filed.figures_as_text.clone(), ..AsFiled::default() };
        Ok(Self {
            dataset: Dataset { as_filed, ..dataset.clone() },
            cells: dataset.columns.iter().map(no_cells).collect(),
            remote: shared.store.remote(dataset)?,
            are_profiles_stale: false,
            memory: shared.store.memory.part(),
        })
    }

    /// For so many more rows like its own, and for a step's working on them.
    pub fn make_room(&self, rows: usize) -> Result<(), Fault> {
        let row = memory::row_bytes(&self.dataset.columns) + WORKING_BYTES;
        Ok(self.memory.hold((rows as u64).saturating_mul(row), "Holding its rows")?)
    }

    pub fn height(&self) -> usize {
        self.dataset.rows as usize
    }

    pub fn position(&self, name: &str) -> Result<usize, Fault> {
        Ok(position(&self.dataset, name)?)
    }

    pub fn note(&mut self, note: String) {
        self.dataset.notes.push(note);
    }

    /// Moves to the version that this change makes of the present one.
    pub fn record(&mut self, change: &impl Serialize) -> Result<(), Fault> {
        self.dataset.version = made_name(&(&self.dataset.version, change))?;
        Ok(())
    }

    /// Refuses a name that is empty, or that a column other than the one at `owner` answers to.
    pub fn require_free(&self, name: &str, owner: Option<usize>) -> Result<(), Fault> {
        let others = self.dataset.columns.iter().enumerate().filter(|(position, _)| Some(*position) != owner);
        match Column::find(others.map(|(_, column)| column), name) {
            None if name.trim().is_empty() => unfit("A column needs a name. Give it one."),
            None => Ok(()),
            Some(other) if other.name.to_lowercase() == name.to_lowercase() => {
                unfit(format!("There is already a column “{}”. Choose another name.", other.name))
            }
            Some(other) => unfit(format!("“{name}” is an earlier name of “{}”. Choose another name.", other.name)),
        }
    }

    pub fn add(&mut self, column: Column, cells: pl::Column) -> Result<(), Fault> {
        self.require_free(&column.name, None)?;
        self.dataset.columns.push(column);
        self.cells.push(cells);
        Ok(())
    }

    /// Gives a column other values, of any type.
    pub fn refill(&mut self, position: usize, cells: pl::Column) -> Result<(), Fault> {
        let column = &mut self.dataset.columns[position];
        (column.data_type, column.profile) = (values::data_type(&cells), profile::profile(&cells)?);
        self.cells[position] = cells;
        Ok(())
    }

    pub fn keep_columns(&mut self, positions: &[usize]) {
        self.dataset.columns = positions.iter().map(|&position| self.dataset.columns[position].clone()).collect();
        self.cells = positions.iter().map(|&position| self.cells[position].clone()).collect();
        self.remote = self.remote.take().map(|remote| remote.by_row(positions.iter().copied().map(remote::name), ""));
    }

    /// A row can be taken more than once.
    pub fn take_rows(&mut self, rows: &IdxCa) -> Result<(), Fault> {
        let row = memory::row_bytes(&self.dataset.columns);
        let _copy = self.memory.claim(rows.len() as u64 * row, "Holding its rows")?;
        self.cells = self.cells.iter().map(|cells| cells.take(rows)).collect::<Result<_, _>>()?;
        self.dataset.rows = rows.len() as u64;
        self.are_profiles_stale = true;
        Ok(())
    }

    /// Leaves no column, for others of this height to be added here.
    pub fn clear(&mut self, height: usize) {
        (self.remote, self.dataset.live) = (None, false);
        self.keep_columns(&[]);
        self.dataset.rows = height as u64;
        self.are_profiles_stale = false;
    }

    /// Writes this version unless it is there already.
    pub fn store(&mut self, shared: &Shared) -> Result<Dataset, Fault> {
        if let Some(remote) = self.remote.clone() {
            self.refresh_profiles(&remote)?;
            shared.store.keep_remote(&self.dataset.version, &remote)?;
            return Ok(self.dataset.clone());
        }
        if std::mem::take(&mut self.are_profiles_stale) {
            for (column, cells) in self.dataset.columns.iter_mut().zip(&self.cells) {
                column.profile = profile::profile(cells)?;
            }
        }
        let named = self.cells.iter().zip(&self.dataset.columns);
        let named = named.map(|(cells, column)| cells.rechunk().with_name(column.name.as_str().into()));
        shared.store.write_once(&self.dataset.version, DataFrame::new(self.height(), named.collect())?)?;
        Ok(self.dataset.clone())
    }
}

/// A new column, whose role is inferred unless it is given.
pub fn describe(name: &str, cells: &pl::Column, format: NumberFormat, role: Option<Role>) -> Result<Column, Fault> {
    // Never as the first column, where a count from 1 is taken for a row number.
    let column = import::describe((1, &ReadColumn::new(cells.clone().with_name(name.into()), format)))?;
    Ok(Column { role: role.unwrap_or(column.role), ..column })
}

/// Where one of a dataset's own columns is, by any name that it answers to.
pub fn position(dataset: &Dataset, name: &str) -> Result<usize, QueryError> {
    let found = Column::find(dataset.columns.iter(), name);
    found
        .and_then(|found| dataset.columns.iter().position(|column| std::ptr::eq(column, found)))
        .ok_or_else(|| crate::check::unknown(dataset, dataset.columns.iter(), name))
}
