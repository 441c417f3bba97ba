//! Turns a cell with several answers into a row for each.

use chalkline_spec::{NumberFormat, Role};
use polars::prelude::{IdxCa, IdxSize, Int64Chunked, IntoColumn, StringChunked};

use super::{require_room, rows_of};
use crate::draft::{self, Draft, Fault, unfit};

/// The different answers in a cell, in order. Programs write them as `["a", "b"]`.
pub fn answers<'a>(cell: &'a str, separator: &str) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    let listed = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let listed = listed.filter(|inner| !inner.contains(']'));
    let quotes: &[char] = if listed.is_some() { &['"', '\''] } else { &[] };
    let parts = listed.unwrap_or(cell).split(separator).map(|answer| answer.trim().trim_matches(quotes));
    parts.filter(|answer| !answer.is_empty() && seen.insert(*answer)).collect()
}

pub fn run(draft: &mut Draft, column: &str, separator: &str, number: &str) -> Result<(), Fault> {
    let position = draft.position(column)?;
    let Ok(cells) = draft.cells[position].str().cloned() else {
        return unfit(format!("“{column}” does not hold text, so it has no answers to split. Choose a text column."));
    };
    if separator.is_empty() {
        return unfit("There is nothing to split at. Give the mark that stands between the answers, such as a comma.");
    }
    let (before, mut rows, mut parts) = (draft.height(), Vec::<IdxSize>::new(), Vec::new());
    for (row, cell) in (0..).zip(cells.iter()) {
        let found = answers(cell.unwrap_or_default(), separator);
        // A row with no answer stays, as a blank.
        parts.extend(found.iter().copied().map(Some).chain(found.is_empty().then_some(None)));
        rows.resize(parts.len(), row);
        require_room(rows.len())?;
    }
    let numbers: Int64Chunked = rows.iter().map(|row| Some(i64::from(*row) + 1)).collect();
    draft.take_rows(&IdxCa::from_vec("".into(), rows))?;
    draft.refill(position, parts.into_iter().collect::<StringChunked>().into_column())?;
    draft.dataset.columns[position].role = Role::Dimension;
    let numbers = numbers.into_column();
    draft.add(draft::describe(number, &numbers, NumberFormat::Plain, Some(Role::Identifier))?, numbers)?;
    draft.note(format!(
        "Split “{column}” at “{separator}”, which turns {} into {}.",
        rows_of(before),
        rows_of(draft.height())
    ));
    Ok(())
}
