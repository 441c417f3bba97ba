//! Finds the rows that name a table's columns.

use std::collections::HashSet;
use std::ops::Range;

use super::grid::Grid;
use super::shape::Shape;
use super::{metadata, names, units};
use crate::ReadFault;

/// How far below a title its header may be.
const REACH: usize = 30;
const MAX_ROWS: usize = 3;

pub struct Header {
    /// Empty where the table starts with data.
    pub rows: Range<usize>,
    /// Past any rows that describe the columns.
    pub body_start: usize,
    /// One for each column, as written, so they may be empty or repeated.
    pub labels: Vec<String>,
}

/// The rows of the header.
pub fn find(grid: &Grid, shape: &Shape) -> Range<usize> {
    let position = (0..shape.sample.len()).find(|&position| !is_title(grid, shape, position)).unwrap_or_default();
    let row = shape.sample[position];
    if is_data(grid, shape, row) {
        return row..row;
    }
    let mut rows = row..row + 1;
    while rows.len() < MAX_ROWS && rows.start > 0 && is_group_row(grid, rows.start - 1) {
        rows.start -= 1;
    }
    let mut below = &shape.sample[position + 1..];
    while rows.len() < MAX_ROWS && below.first() == Some(&rows.end) && is_second_row(grid, shape, below) {
        (rows.end, below) = (rows.end + 1, &below[1..]);
    }
    rows
}

/// The row that a person chose by its number.
pub fn on_line(grid: &Grid, line: u32) -> Result<usize, ReadFault> {
    let row = (0..grid.height()).find(|&row| grid.line(row) == line as usize);
    row.filter(|&row| !grid.is_blank(row)).ok_or(ReadFault::NoSuchHeader(line))
}

/// A title is a thin row with a fuller row of names somewhere below it.
fn is_title(grid: &Grid, shape: &Shape, position: usize) -> bool {
    let row = shape.sample[position];
    let filled = |row: usize| grid.filled(row).count();
    let own = filled(row);
    let is_remark = grid.filled(row).next().is_some_and(|(_, cell)| cell.ends_with(':') || cell.starts_with("# "));
    if own == 1 && (shape.width > 2 || (shape.width == 2 && grid.fields(row) == 1)) {
        // Directly above the data, it is a header that names only one column.
        let spans_table = grid.separator().is_none() || grid.fields(row) >= shape.width;
        return !(spans_table && shape.sample.get(position + 1) == Some(&(row + 1)) && is_data(grid, shape, row + 1));
    }
    // Names with rows of data beneath them start a table, even if another follows.
    let has_own_rows = (1..=2).all(|step| {
        shape.sample.get(position + step) == Some(&(row + step))
            && is_data(grid, shape, row + step)
            && filled(row + step) == own
    });
    if has_own_rows && own >= shape.width && shape.is_heading(grid, row) && !is_remark {
        return false;
    }
    let mut widest = own;
    let mut is_apart = false;
    for (distance, &below) in shape.sample[position + 1..].iter().take(REACH).enumerate() {
        is_apart |= grid.follows_blank(below);
        let is_heading = shape.is_heading(grid, below);
        let is_wordy = !shape.has_data(grid, below) && shape.value_columns().next().is_none();
        if filled(below) > widest && filled(below) * 2 > shape.width {
            let is_thin = own * 2 < shape.width || (own == 1 && !grid.cell(row, 0).is_empty());
            let is_short = grid.separator().is_some() && grid.fields(row) < grid.fields(below) && own <= 2;
            let is_fuller_name_row =
                is_heading && (distance == 0 || widest <= 2 || widest * 2 <= filled(below) || is_apart);
            return is_fuller_name_row || (is_wordy && (is_thin || is_short || is_apart || is_remark));
        }
        // A title can be as wide as a narrow table, and then only a gap or a colon sets it apart.
        let is_set_apart = grid.follows_blank(below) || (is_remark && distance == 0);
        let is_new = !grid.filled(row).eq(grid.filled(below));
        if is_heading
            && is_set_apart
            && is_new
            && filled(below) >= shape.width
            && distance < 5
            && (own <= 2 || is_remark)
        {
            return true;
        }
        widest = widest.max(filled(below));
    }
    false
}

/// Numbers that count up by one are names: years, months, or a program's default.
pub fn is_data(grid: &Grid, shape: &Shape, row: usize) -> bool {
    let numbers: Vec<i64> = grid.filled(row).filter_map(|(_, cell)| cell.parse().ok()).collect();
    let is_run = numbers.len() > 2 || matches!(numbers[..], [1900..=2100, _]);
    let counts_up = is_run && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    shape.has_data(grid, row) && shape.words_among_values(grid, row) == 0 && !counts_up
}

/// Whether the row names groups of the columns that the next row names.
fn is_group_row(grid: &Grid, row: usize) -> bool {
    let groups: Vec<(usize, &str)> = grid.filled(row).collect();
    let mut seen = HashSet::new();
    let has_repeats = !grid.filled(row + 1).all(|(_, cell)| seen.insert(cell));
    let fills_a_gap = groups.iter().any(|(column, _)| grid.cell(row + 1, *column).is_empty());
    let shares_first_name = [grid.cell(row + 1, 0), ""].contains(&grid.cell(row, 0));
    !grid.is_blank(row)
        && (grid.cell(row, 0) == "#" || !grid.cell(row, 0).starts_with('#'))
        && groups.iter().any(|(column, _)| *column > 0)
        && !groups.iter().any(|(_, cell)| cell.ends_with(':'))
        && (has_repeats || (groups.len() > 1 && (fills_a_gap || shares_first_name)))
}

/// Whether the first of `rows` goes on naming the columns, with units or a survey's answer types.
fn is_second_row(grid: &Grid, shape: &Shape, rows: &[usize]) -> bool {
    let [row, ref rest @ ..] = *rows else { return false };
    if rest.is_empty() || grid.filled(row).any(|(column, _)| shape.kind_at(grid, row, column).is_value()) {
        return false;
    }
    let words = shape.words_among_values(grid, row);
    let has_no_label = [grid.cell(row - 1, 0), ""].contains(&grid.cell(row, 0));
    let is_bracketed = grid.filled(row).any(|(_, cell)| cell.starts_with(['(', '[']));
    let is_new = |(column, cell): (usize, &str)| rest.iter().all(|&below| grid.cell(below, column) != cell);
    let mut cells = grid.filled(row).map(|(_, cell)| cell);
    let is_one_word_repeated = cells.next().is_some_and(|first| cells.filter(|cell| *cell == first).count() > 1);
    // "Ayr, closed, closed" is data, however many columns of numbers it spoils.
    let names: HashSet<&str> = shape.value_columns().map(|column| grid.cell(row, column)).collect();
    let is_dashes = grid.filled(row).all(|(_, cell)| cell == "-");
    let are_units = names.iter().all(|cell| cell.is_empty() || units::is_unit(cell));
    grid.filled(row).all(is_new)
        && ((words > 1 && names.len() > 1)
            || (words > 0 && (has_no_label || is_bracketed || are_units))
            || (has_no_label && (is_one_word_repeated || is_dashes)))
}

pub fn read(grid: &Grid, shape: &Shape, rows: Range<usize>, notes: &mut Vec<String>) -> Header {
    let titles: Vec<usize> = (0..rows.start).filter(|&row| !grid.is_blank(row)).collect();
    notes.extend(grid.left_out(&titles, "title row"));
    let described = metadata::rows(grid, shape, &rows);
    notes.extend(
        grid.left_out(&Vec::from_iter(described.clone().filter(|&row| !grid.is_blank(row))), "description row"),
    );
    let rows = rows.start..described.start;
    if rows.len() > 1 {
        notes.push(format!("Read {} together as the header.", grid.place(&rows.clone().collect::<Vec<_>>())));
    }
    let fields = rows.clone().map(|row| grid.fields(row)).max();
    let labels = names::labels(grid, rows.clone(), fields.unwrap_or(shape.width.max(grid.fields(rows.start))));
    Header { rows, body_start: described.end, labels }
}
