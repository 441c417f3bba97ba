//! What a table's rows usually look like, so that those that are not data stand out.

use super::date::{self, Order};
use super::grid::Grid;
use super::missing;
use super::number;

const SAMPLED_ROWS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blank,
    Word,
    /// A number that could be a year, and so could be a heading.
    Year,
    Number,
    Date,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        if cell.is_empty() || missing::among_values(cell) {
            Self::Blank
        } else if cell.len() == 4 && cell.parse().is_ok_and(|year: u32| (1900..=2100).contains(&year)) {
            Self::Year
        } else if cell.bytes().all(|byte| byte.is_ascii_digit())
            || number::MARKS.iter().any(|&mark| number::parse(cell, mark).is_some())
        {
            Self::Number
        } else if [Order::Dmy, Order::Mdy].iter().any(|&order| date::parse(cell, order).is_some()) {
            Self::Date
        } else {
            Self::Word
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Year | Self::Number | Self::Date)
    }
}

pub struct Shape {
    /// The first rows that are not blank.
    pub sample: Vec<usize>,
    /// How many cells a full row fills.
    pub width: usize,
    kinds: Vec<Kind>,
}

impl Shape {
    /// Of the rows from `start` on, unless all are blank.
    pub fn of(grid: &Grid, start: usize) -> Option<Self> {
        let sample: Vec<usize> = (start..grid.height()).filter(|&row| !grid.is_blank(row)).take(SAMPLED_ROWS).collect();
        let mut widths: Vec<usize> = sample.iter().map(|&row| grid.filled(row).count()).collect();
        widths.sort_unstable();
        let width = *widths.get(widths.len() * 3 / 4)?;
        let full: Vec<usize> = sample.iter().copied().filter(|&row| grid.filled(row).count() * 2 > width).collect();
        // The first rows are the likeliest to be headings.
        let body = &full[full.len().div_ceil(3).min(10)..];
        let columns = body.iter().map(|&row| grid.fields(row)).max().unwrap_or_default();
        let kinds =
            (0..columns).map(|column| usual(body.iter().map(|&row| Kind::of(grid.cell(row, column))).collect()));
        Some(Self { sample, width, kinds: kinds.collect() })
    }

    pub fn kind(&self, column: usize) -> Kind {
        self.kinds.get(column).copied().unwrap_or(Kind::Blank)
    }

    pub fn value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.kinds.len()).filter(|&column| self.kinds[column].is_value())
    }

    /// Whether some cell holds the kind of number or date that its column does.
    pub fn has_data(&self, grid: &Grid, row: usize) -> bool {
        self.value_columns().any(|column| {
            let (found, usual) = (Kind::of(grid.cell(row, column)), self.kind(column));
            found == usual || (found == Kind::Number && usual == Kind::Year)
        })
    }

    /// How many columns of numbers or dates have a word in this row.
    pub fn words_among_values(&self, grid: &Grid, row: usize) -> usize {
        self.value_columns().filter(|&column| Kind::of(grid.cell(row, column)) == Kind::Word).count()
    }

    /// Whether the row has something, but no data, where numbers or dates belong.
    pub fn is_heading(&self, grid: &Grid, row: usize) -> bool {
        !self.has_data(grid, row) && self.value_columns().any(|column| Kind::of(grid.cell(row, column)) != Kind::Blank)
    }
}

fn usual(cells: Vec<Kind>) -> Kind {
    let count = |kind: Kind| cells.iter().filter(|cell| **cell == kind).count();
    let (filled, numbers) = (cells.len() - count(Kind::Blank), count(Kind::Number) + count(Kind::Year));
    if filled == 0 {
        Kind::Blank
    } else if count(Kind::Date) * 2 > filled {
        Kind::Date
    } else if numbers * 2 <= filled {
        Kind::Word
    } else if count(Kind::Year) * 2 > numbers {
        Kind::Year
    } else {
        Kind::Number
    }
}
