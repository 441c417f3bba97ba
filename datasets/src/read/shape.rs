//! What a table's rows usually look like, so that those that are not data stand out.

use super::annotated::{self, Annotation};
use super::date::{self, Order};
use super::grid::Grid;
use super::number;
use super::{flags, missing};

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
        } else if cell.bytes().all(|byte| byte.is_ascii_digit()) || number::is_number(cell) {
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
    annotations: Vec<Option<Annotation>>,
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
        let annotations = (0..columns).map(|column| annotation(grid, &full, column)).collect();
        let mut shape = Self { sample, width, kinds: Vec::new(), annotations };
        shape.kinds = (0..columns)
            .map(|column| usual(body.iter().map(|&row| shape.kind_at(grid, row, column)).collect()))
            .collect();
        Some(shape)
    }

    pub fn annotation(&self, column: usize) -> Option<Annotation> {
        self.annotations.get(column).copied().flatten()
    }

    /// A cell's kind, in the light of how its column writes figures.
    pub fn kind_at(&self, grid: &Grid, row: usize, column: usize) -> Kind {
        let cell = grid.cell(row, column);
        match (Kind::of(cell), self.annotation(column)) {
            (Kind::Word, Some(Annotation::Flags)) if flags::is_withheld(cell) => Kind::Blank,
            // "2024e" heads a column of estimates.
            (Kind::Word, Some(Annotation::Flags))
                if flags::split(cell).is_some_and(|(figure, _)| Kind::of(figure) == Kind::Year)
                    && self.sample.iter().take(3).any(|top| *top == row)
                    && self.kind(column) != Kind::Year =>
            {
                Kind::Word
            }
            (Kind::Word, Some(annotation))
                if number::MARKS.iter().any(|&mark| annotation.value(cell, mark).is_some()) =>
            {
                Kind::Number
            }
            (kind, _) => kind,
        }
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
            let (found, usual) = (self.kind_at(grid, row, column), self.kind(column));
            found == usual || (found == Kind::Number && usual == Kind::Year)
        })
    }

    /// How many columns of numbers or dates have a word in this row.
    pub fn words_among_values(&self, grid: &Grid, row: usize) -> usize {
        self.value_columns().filter(|&column| self.kind_at(grid, row, column) == Kind::Word).count()
    }

    /// Whether the row has something, but no data, where numbers or dates belong.
    pub fn is_heading(&self, grid: &Grid, row: usize) -> bool {
        !self.has_data(grid, row) && self.value_columns().any(|column| self.kind_at(grid, row, column) != Kind::Blank)
    }
}

/// The first of the `rows` is likely the header, and a few others may not be data.
fn annotation(grid: &Grid, rows: &[usize], column: usize) -> Option<Annotation> {
    let (first, rest) = rows.split_first()?;
    let cells =
        rest.iter().map(|&row| grid.cell(row, column)).filter(|cell| !cell.is_empty() && !missing::among_values(cell));
    let (fitting, strays): (Vec<&str>, Vec<&str>) = cells.partition(|cell| Annotation::could_fit(cell));
    (fitting.len() > strays.len()).then_some(())?;
    Annotation::of(fitting.into_iter(), annotated::hints(grid, column, grid.cell(*first, column)))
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
