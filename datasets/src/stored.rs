//! A dataset version's stored columns, which may lie in several files.

use std::ops::Range;
use std::sync::Arc;

use polars::prelude::{Column, DataFrame, PolarsResult};
use serde::{Deserialize, Serialize};

use crate::row_groups::RowGroups;

/// Where a column's cells are. A version that only adds or renames columns is a list of these, and copies none.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Home {
    /// That of a Parquet file.
    pub version: String,
    pub position: usize,
}

pub struct StoredRows {
    /// Each column's file, and its position there. There is at least one.
    columns: Vec<(Arc<RowGroups>, usize)>,
    pub rows: usize,
}

impl StoredRows {
    pub fn of(columns: Vec<(Arc<RowGroups>, usize)>, rows: usize) -> Option<Self> {
        let is_whole = |(file, position): &(Arc<RowGroups>, usize)| file.rows == rows && *position < file.width;
        (!columns.is_empty() && columns.iter().all(is_whole)).then_some(Self { columns, rows })
    }

    /// See [`RowGroups::spans`].
    pub fn spans(&self, height: usize) -> Vec<Range<usize>> {
        self.columns[0].0.spans(height)
    }

    pub fn column(&self, position: usize, rows: &Range<usize>) -> PolarsResult<Column> {
        let (file, position) = &self.columns[position];
        file.column(*position, rows)
    }

    /// Every column, named by its position.
    pub fn frame(&self, rows: &Range<usize>) -> PolarsResult<DataFrame> {
        let mut cells = Vec::new();
        for run in self.columns.chunk_by(|(file, at), (next, then)| Arc::ptr_eq(file, next) && at < then) {
            cells.extend(run[0].0.frame(&Vec::from_iter(run.iter().map(|(_, at)| *at)), rows)?.into_columns());
        }
        let named = cells.into_iter().enumerate().map(|(at, column)| column.with_name(at.to_string().into()));
        DataFrame::new(rows.len(), named.collect())
    }
}
