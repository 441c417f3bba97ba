//! One column of some of a long table's rows, on its way to be profiled and stored.

use std::ops::Range;

use polars::prelude::{BooleanChunked, Column, IdxCa, PolarsResult};

use crate::codes::{self, Codes};

#[derive(Clone)]
pub struct Piece {
    /// One for each row or, under codes, for each way that a cell is written. Then none is blank, and only a slice
    /// has any that is not in use.
    pub values: Column,
    /// The place of each row's value. A blank has none.
    pub codes: Option<IdxCa>,
}

impl From<Column> for Piece {
    fn from(values: Column) -> Self {
        Self { values, codes: None }
    }
}

impl Piece {
    /// The same under codes, unless it has too many values for them.
    pub fn coded(&self) -> PolarsResult<Self> {
        let found = if self.codes.is_none() { codes::of(&self.values)? } else { None };
        let Some(Codes { values, of_rows }) = found else { return Ok(self.clone()) };
        let (name, codes) = (values.name().clone(), Vec::from_iter(of_rows.into_iter().map(u32::from)));
        let filled = self.values.as_materialized_series().rechunk_validity();
        Ok(Self { values, codes: Some(IdxCa::from_vec_validity(name, codes, filled)) })
    }

    pub fn height(&self) -> usize {
        self.codes.as_ref().map_or(self.values.len(), IdxCa::len)
    }

    /// One for each row.
    pub fn cells(&self) -> PolarsResult<Column> {
        self.codes.as_ref().map_or_else(|| Ok(self.values.clone()), |codes| self.values.take(codes))
    }

    pub fn slice(&self, rows: &Range<usize>) -> Self {
        match &self.codes {
            Some(codes) => {
                Self { values: self.values.clone(), codes: Some(codes.slice(rows.start as i64, rows.len())) }
            }
            None => self.values.slice(rows.start as i64, rows.len()).into(),
        }
    }

    pub fn filter(&self, stays: &BooleanChunked) -> PolarsResult<Self> {
        Ok(self.cells()?.filter(stays)?.into())
    }

    /// Under codes, how many rows have each value.
    pub fn counts(&self) -> Option<Vec<u64>> {
        let (codes, mut counts) = (self.codes.as_ref()?.drop_nulls(), vec![0; self.values.len()]);
        codes.data_views().for_each(|codes| codes.iter().for_each(|code| counts[*code as usize] += 1));
        Some(counts)
    }
}
