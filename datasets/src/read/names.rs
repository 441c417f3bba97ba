//! Makes usable names from the rows of a header.

use std::collections::HashSet;
use std::ops::Range;

use chalkline_spec::wording;

use super::grid::{Grid, quoted};
use super::header::Header;

/// One for each column. A group's name reaches to the right, over the columns that are named beneath it.
pub fn labels(grid: &Grid, rows: Range<usize>, columns: usize) -> Vec<String> {
    let label = |row: usize, column: usize| {
        let cell = grid.cell(row, column);
        cell.strip_suffix(" 00:00:00").unwrap_or(cell).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let says_nothing = |row: usize| {
        let different: HashSet<&str> = grid.filled(row).map(|(_, cell)| cell).collect();
        row > rows.start && different.len() == 1 && grid.filled(row).count() > 2
    };
    let is_mute: Vec<bool> = rows.clone().map(says_nothing).collect();
    let mut groups = vec![String::new(); rows.len()];
    let joined = (0..columns).map(|column| {
        let own: Vec<String> = rows.clone().map(|row| label(row, column)).collect();
        let first = own.iter().position(|label| !label.is_empty()).unwrap_or_default();
        groups[first..].clone_from_slice(&own[first..]);
        let said = groups.iter().zip(&is_mute).filter(|(part, is_mute)| !**is_mute && !part.is_empty());
        let mut parts: Vec<&str> =
            said.map(|(part, _)| part.as_str()).filter(|part| rows.len() == 1 || *part != "-").collect();
        parts.dedup();
        parts.join(" ")
    });
    joined.collect()
}

/// The position and the unique name of each column that has a name or a value.
pub fn of_columns(grid: &Grid, header: &Header, rows: &[usize], notes: &mut Vec<String>) -> Vec<(usize, String)> {
    let count = rows.iter().map(|&row| grid.fields(row)).fold(header.labels.len(), usize::max);
    let label = |column: usize| header.labels.get(column).map_or("", String::as_str);
    let is_used =
        |column: &usize| !label(*column).is_empty() || rows.iter().any(|&row| !grid.cell(row, *column).is_empty());
    let written: HashSet<&str> = header.labels.iter().map(String::as_str).collect();
    let (mut taken, mut named, mut unnamed) = (HashSet::new(), Vec::new(), Vec::new());
    for (number, column) in (1..).zip((0..count).filter(is_used)) {
        let label = label(column);
        let base = if label.is_empty() { chalkline_spec::Column::name_for_unheaded(number) } else { label.to_owned() };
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
