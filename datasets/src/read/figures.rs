//! A table's numbers row by row, for checking whether one row adds up others.

use std::ops::RangeInclusive;

use super::annotated::Annotation;
use super::grid::Grid;
use super::number::{self, Mark};
use super::shape::{Kind, Shape};
use super::unseen::Amounts;

pub struct Figures<'a> {
    grid: &'a Grid,
    columns: Vec<(usize, Mark, Option<Annotation>)>,
}

/// The sums of the number columns, over the rows added so far.
#[derive(Clone)]
pub struct Running {
    pub rows: usize,
    pub sums: Vec<f64>,
}

impl<'a> Figures<'a> {
    pub fn new(grid: &'a Grid, shape: &Shape) -> Self {
        let with_mark = |column: usize| {
            let annotation = shape.annotation(column);
            let read =
                |mark| shape.sample.iter().filter_map(|&row| written(grid.cell(row, column), annotation, mark)).count();
            let (points, commas) = (read(Mark::Point), read(Mark::Comma));
            // "1.200" beside "950" reads either way, and with semicolons it is the thousands that add up.
            let has_point = || shape.sample.iter().any(|&row| grid.cell(row, column).contains('.'));
            let is_comma = commas > points || (commas == points && grid.separator() == Some(b';') && has_point());
            (column, if is_comma { Mark::Comma } else { Mark::Point }, annotation)
        };
        let columns = shape.value_columns().filter(|&column| shape.kind(column) != Kind::Date);
        Self { grid, columns: columns.map(with_mark).collect() }
    }

    /// Without the columns before that one, such as an account's number, unless they are all that there is.
    pub fn beyond(mut self, column: usize) -> Self {
        if self.columns.iter().any(|(own, ..)| *own > column) {
            self.columns.retain(|(own, ..)| *own > column);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    pub fn none(&self) -> Running {
        Running { rows: 0, sums: vec![0.0; self.columns.len()] }
    }

    /// The rows between these that the grid does not hold: for each run, its length and each column's amounts.
    pub fn unseen(&self, rows: RangeInclusive<usize>) -> impl Iterator<Item = (usize, Vec<Amounts>)> {
        self.grid.gaps(rows).map(|gap| (gap.rows, self.columns.iter().map(|(column, ..)| gap.of(*column)).collect()))
    }

    pub fn of(&self, row: usize) -> Vec<Option<f64>> {
        self.columns
            .iter()
            .map(|&(column, mark, annotation)| figure(self.grid, annotation, (row, column), mark))
            .collect()
    }
}

impl Running {
    pub fn add_unseen(&mut self, rows: usize, amounts: &[Amounts]) {
        self.rows += rows;
        self.sums.iter_mut().zip(amounts).for_each(|(sum, amounts)| *sum += amounts.sum);
    }

    pub fn add(&mut self, figures: &[Option<f64>]) {
        self.rows += 1;
        self.sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure.unwrap_or_default());
    }
}

pub fn figure(grid: &Grid, annotation: Option<Annotation>, (row, column): (usize, usize), mark: Mark) -> Option<f64> {
    written(grid.cell(row, column), annotation, if grid.is_stored_number(row, column) { Mark::Point } else { mark })
}

fn written(text: &str, annotation: Option<Annotation>, mark: Mark) -> Option<f64> {
    match annotation {
        Some(annotation) => annotation.value(text, mark),
        None => number::parse(text, mark).map(|number| number.value),
    }
}
