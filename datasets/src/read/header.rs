//! Finds the rows that name a table's columns, and makes the names usable.

use std::collections::HashSet;
use std::ops::Range;

use chalkline_spec::wording;

use super::grid::{Grid, quoted};
use super::shape::{Kind, Shape};
use crate::ReadFault;

/// How far below a title its header may be.
const REACH: usize = 30;

pub struct Header {
    /// Empty where the table starts with data. The body starts at its end.
    pub rows: Range<usize>,
    /// One for each column, as written, so they may be empty or repeated.
    pub labels: Vec<String>,
}

/// The one or two rows of the header.
pub fn find(grid: &Grid, shape: &Shape) -> Range<usize> {
    let position = (0..shape.sample.len()).find(|&position| !is_title(grid, shape, position)).unwrap_or_default();
    let row = shape.sample[position];
    if is_data(grid, shape, row) {
        row..row
    } else if row > 0 && is_group_row(grid, row - 1) {
        row - 1..row + 1
    } else if shape.sample.get(position + 1) == Some(&(row + 1))
        && is_second_row(grid, shape, &shape.sample[position + 1..])
    {
        row..row + 2
    } else {
        row..row + 1
    }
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
fn is_data(grid: &Grid, shape: &Shape, row: usize) -> bool {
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
    groups.iter().any(|(column, _)| *column > 0)
        && !groups.iter().any(|(_, cell)| cell.ends_with(':'))
        && (has_repeats || (groups.len() > 1 && (fills_a_gap || shares_first_name)))
}

/// Whether the first of `rows` goes on naming the columns, with units or a survey's answer types.
fn is_second_row(grid: &Grid, shape: &Shape, rows: &[usize]) -> bool {
    let [row, ref rest @ ..] = *rows else { return false };
    if rest.is_empty() || grid.filled(row).any(|(_, cell)| Kind::of(cell).is_value()) {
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
    grid.filled(row).all(is_new)
        && ((words > 1 && names.len() > 1)
            || (words > 0 && (has_no_label || is_bracketed))
            || (has_no_label && (is_one_word_repeated || is_dashes)))
}

pub fn read(grid: &Grid, shape: &Shape, rows: Range<usize>, notes: &mut Vec<String>) -> Header {
    let titles: Vec<usize> = (0..rows.start).filter(|&row| !grid.is_blank(row)).collect();
    notes.extend(grid.left_out(&titles, "title row"));
    let label = |row: usize, column: usize| {
        let cell = grid.cell(row, column);
        let cell = cell.strip_suffix(" 00:00:00").unwrap_or(cell);
        cell.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let fields = rows.clone().map(|row| grid.fields(row)).max();
    let columns = 0..fields.unwrap_or(shape.width.max(grid.fields(rows.start)));
    let labels = match rows.len() {
        0 => columns.map(|_| String::new()).collect(),
        1 => columns.map(|column| label(rows.start, column)).collect(),
        _ => {
            let (upper, lower) = (rows.start, rows.start + 1);
            notes.push(format!("Read {} together as the header.", grid.place(&[upper, lower])));
            let different: HashSet<&str> = grid.filled(lower).map(|(_, cell)| cell).collect();
            let says_nothing = different.len() == 1 && grid.filled(lower).count() > 2;
            let mut group = String::new();
            let joined = columns.map(|column| {
                let (above, below) = (label(upper, column), label(lower, column));
                if !above.is_empty() || below.is_empty() {
                    group = above;
                }
                if says_nothing || group == below || below == "-" {
                    group.clone()
                } else {
                    format!("{group} {below}").trim().to_owned()
                }
            });
            joined.collect()
        }
    };
    Header { rows, labels }
}

/// The position and the unique name of each column that has a name or a value.
pub fn name_columns(grid: &Grid, header: &Header, rows: &[usize], notes: &mut Vec<String>) -> Vec<(usize, String)> {
    let count = rows.iter().map(|&row| grid.fields(row)).fold(header.labels.len(), usize::max);
    let label = |column: usize| header.labels.get(column).map_or("", String::as_str);
    let is_used =
        |column: &usize| !label(*column).is_empty() || rows.iter().any(|&row| !grid.cell(row, *column).is_empty());
    let written: HashSet<&str> = header.labels.iter().map(String::as_str).collect();
    let (mut taken, mut named, mut unnamed) = (HashSet::new(), Vec::new(), Vec::new());
    for (number, column) in (1..).zip((0..count).filter(is_used)) {
        let label = label(column);
        let base = if label.is_empty() { format!("Column {number}") } else { label.to_owned() };
        let (mut name, mut copy) = (base.clone(), 1);
        while taken.contains(&name) || (name != label && written.contains(name.as_str())) {
            copy += 1;
            name = format!("{base} {copy}");
        }
        if label.is_empty() {
            unnamed.push(quoted(&name));
        } else if name != label {
            notes.push(format!("The header repeats {}, so column {number} is named {}.", quoted(label), quoted(&name)));
        }
        taken.insert(name.clone());
        named.push((column, name));
    }
    if !unnamed.is_empty() && !header.rows.is_empty() {
        let count = wording::counted(unnamed.len(), "column");
        notes.push(format!("Named {count} with no header: {}.", wording::listed(unnamed, "and")));
    }
    named
}
