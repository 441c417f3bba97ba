//! Lines that start with `#`. So do some headers, order numbers and tags, which have the table's own shape.

use super::grid::Grid;
use super::header::{self, Header};
use super::shape::Shape;
use super::{missing, units};

/// How far down a comment may be, if it is beneath a title.
const MAX_LINES: usize = 300;

fn is_marked(grid: &Grid, row: usize) -> bool {
    let first = grid.cell(row, 0);
    first.starts_with('#') && !missing::among_values(first)
}

/// The first row beneath the comments that a file opens with.
pub fn end_above(grid: &Grid) -> usize {
    let is_plain = |row: &usize| !grid.is_blank(*row) && !is_marked(grid, *row);
    let past_titles = (0..grid.height()).take(MAX_LINES).filter(is_plain).find(|&row| grid.fields(row) > 1);
    let last_marked = past_titles.and_then(|end| (0..end).rfind(|&row| is_marked(grid, row)));
    let first = (last_marked.unwrap_or_default()..grid.height()).find(is_plain).unwrap_or_default();
    if !(0..first).any(|row| is_marked(grid, row)) {
        return 0;
    }
    let Some(shape) = Shape::of(grid, first).filter(|shape| shape.sample.len() > 1) else { return 0 };
    let filled = |row: usize| grid.filled(row).count();
    let is_of_table = |row: usize| {
        let (below, is_remark) = (row + 1, grid.cell(row, 0).trim_matches(['#', ' ']).len() > 2 && filled(row) == 1);
        let has_names_below = shape.is_heading(grid, below)
            && filled(below) >= filled(row)
            && !grid.filled(below).all(|(_, cell)| units::is_unit(cell));
        let is_prose = grid.cell(row, 0).contains(": ") && !header::is_data(grid, &shape, below);
        let is_as_wide =
            filled(row) * 2 > shape.width && (grid.separator().is_none() || grid.fields(row) == grid.fields(first));
        is_as_wide && !is_remark && !has_names_below && !is_prose
    };
    (0..first).rev().take_while(|&row| is_of_table(row)).last().unwrap_or(first)
}

/// Takes the comments from among and beneath the rows of data.
pub fn take(grid: &Grid, shape: &Shape, header: &Header, rows: &mut Vec<usize>) -> Vec<usize> {
    let is_full = |row: usize| grid.fields(row) == header.labels.len() && grid.filled(row).count() >= shape.width;
    let last = rows.iter().rfind(|&&row| !is_marked(grid, row)).copied();
    let has_tags = rows.iter().any(|&row| is_marked(grid, row) && is_full(row) && Some(row) < last);
    if last.is_none() || has_tags || shape.width < 2 {
        return Vec::new();
    }
    let is_comment = |row: usize| {
        let is_ragged = grid.separator().is_some() && grid.fields(row) != header.labels.len();
        let is_number = grid.cell(row, 0)[1..].starts_with(|c: char| c.is_ascii_digit());
        let has_no_data = grid.filled(row).count() == 1 || shape.is_heading(grid, row);
        !is_number && (is_ragged || (Some(row) > last && has_no_data))
    };
    rows.extract_if(.., |row| is_marked(grid, *row) && is_comment(*row)).collect()
}
