//! Reports and pivot tables write a group's name once, and leave the cells beneath it blank.

use std::collections::HashSet;

use polars::prelude::{Column, IntoColumn, NewChunkedArray, StringChunked};

use super::grid::{Grid, quoted};
use super::shape::{Kind, Shape};
use super::totals;

/// A table's first column with each name repeated down its group, if it is laid out that way: it starts with a name,
/// a third or more of it is blank, no name comes back, and a later column tells the rows apart.
/// The name may be on a subtotal's row, so the search starts at `top`, the first row below the header.
pub fn filled_down(
    grid: &Grid,
    shape: &Shape,
    top: usize,
    rows: &[usize],
    (position, read): (usize, &Column),
    notes: &mut Vec<String>,
) -> Option<Column> {
    let is_detail = |column: usize| {
        matches!(shape.kind(column), Kind::Word | Kind::Date | Kind::Year)
            && rows.iter().all(|&row| !grid.cell(row, column).is_empty())
    };
    if !read.dtype().is_string() || read.null_count() * 3 < read.len() || !(position + 1..position + 3).any(is_detail) {
        return None;
    }
    let (mut seen, mut current, mut names) = (HashSet::new(), None, Vec::new());
    let mut continued = HashSet::new();
    for row in top..=*rows.last()? {
        let (own, is_data) = (grid.cell(row, position), rows[names.len()] == row);
        if !own.is_empty()
            && current != Some(own)
            && (is_data || !(grid.is_blank(row) || totals::is_labelled(grid, row)))
        {
            current = Some(seen.insert(own).then_some(own)?);
        }
        if is_data {
            names.push(current?);
            continued.extend(current.filter(|_| own.is_empty()));
        }
    }
    (continued.len() > 1).then(|| {
        notes.push(format!(
            "{}: repeated each name in the blank cells beneath it. To keep them blank, choose the type text.",
            quoted(read.name())
        ));
        StringChunked::from_slice(read.name().clone(), &names).into_column()
    })
}
