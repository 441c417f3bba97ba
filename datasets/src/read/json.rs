//! JSON and JSON Lines → [`Sheet`]. Values keep the digits they were written with, and are typed like any others.

mod layout;
mod tree;

use std::collections::{BTreeSet, HashMap};

use chalkline_spec::{Reading, wording};
use serde_json::value::RawValue;

use self::tree::{flatten, items};
use super::grid::{Grid, Origin, quoted};
use super::header::Header;
use super::{Sheet, limits, names, typing};
use crate::ReadFault;

/// In JSON Lines, even a lone object is a row.
pub fn read(text: &str, is_lines: bool, reading: &Reading, mut notes: Vec<String>) -> Result<Sheet, ReadFault> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Vec<&RawValue> =
        values.collect::<Result<_, _>>().map_err(|error| ReadFault::Json(error.to_string()))?;
    let mut rows = match values[..] {
        [] => return Err(ReadFault::Empty),
        [only] if !is_lines && let Some(lines) = layout::as_lines(only) => return read(&lines, true, reading, notes),
        [only] if !is_lines => items(only).or_else(|| layout::wrapped(only, &mut notes)).unwrap_or(values),
        [only] => items(only).unwrap_or(values),
        _ => values,
    };
    let nulls = rows.extract_if(.., |row| row.get() == "null").count();
    if nulls > 0 {
        notes.push(format!("Left out {}.", wording::counted(nulls, "null row")));
    }
    if rows.first().ok_or(ReadFault::Empty)?.get().starts_with('[') {
        return super::table(of_lists(&rows, notes)?, reading);
    }
    let (grid, labels) = of_objects(&rows, &mut notes)?;
    let rows: Vec<usize> = (0..grid.height()).collect();
    let named = names::of_columns(&grid, &Header { rows: 0..0, body_start: 0, labels }, &rows, &mut notes);
    if named.is_empty() {
        return Err(ReadFault::Empty);
    }
    Ok(Sheet::unnamed(typing::columns(&grid, &rows, named, reading, &mut notes)?, notes))
}

fn of_objects(rows: &[&RawValue], notes: &mut Vec<String>) -> Result<(Grid, Vec<String>), ReadFault> {
    let mut grid = Grid::new(Origin::Records);
    let (mut labels, mut positions) = (Vec::new(), HashMap::<String, Vec<usize>>::new());
    let mut nested = BTreeSet::new();
    for (number, row) in (1..).zip(rows) {
        if !row.get().starts_with('{') {
            return Err(ReadFault::NotRecord { number });
        }
        let (mut leaves, mut cells) = (Vec::new(), vec![None; labels.len()]);
        flatten("", row, 0, &mut leaves);
        for (name, value) in leaves {
            let known = positions.get(&name).and_then(|all| all.iter().copied().find(|&at| cells[at].is_none()));
            let at = known.unwrap_or_else(|| {
                positions.entry(name.clone()).or_default().push(labels.len());
                labels.push(name);
                cells.push(None);
                labels.len() - 1
            });
            limits::check_width(labels.len())?;
            cells[at] = Some(value);
            nested.extend(value.get().starts_with(['[', '{']).then_some(at));
        }
        grid.start_row(number);
        cells.into_iter().try_for_each(|cell| push(&mut grid, cell.unwrap_or(RawValue::NULL)))?;
    }
    if !nested.is_empty() {
        let names = super::some_of(nested.into_iter().map(|at| quoted(&labels[at])).collect());
        notes.push(format!("{names}: kept lists as JSON text, so that each record is one row."));
    }
    // A null in place of an object is no column of its own, and one with no name and no value is dropped.
    for at in 0..labels.len() {
        let prefix = format!("{}.", labels[at]);
        if labels.iter().any(|label| label.starts_with(&prefix))
            && (0..grid.height()).all(|row| grid.cell(row, at).is_empty())
        {
            labels[at].clear();
        }
    }
    Ok((grid, labels))
}

/// Lists are a sheet's rows, with the header among them.
fn of_lists(rows: &[&RawValue], notes: Vec<String>) -> Result<Grid, ReadFault> {
    let mut grid = Grid::new(Origin::Records);
    grid.notes = notes;
    for (number, row) in (1..).zip(rows) {
        grid.start_row(number);
        items(row).ok_or(ReadFault::NotRecord { number })?.into_iter().try_for_each(|cell| push(&mut grid, cell))?;
    }
    Ok(grid)
}

fn push(grid: &mut Grid, value: &RawValue) -> Result<(), ReadFault> {
    let written = value.get();
    if written.starts_with('"') {
        let text: String = serde_json::from_str(written).map_err(|error| ReadFault::Json(error.to_string()))?;
        grid.push(&text, false);
    } else if !written.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
        grid.push(if written == "null" { "" } else { written }, false);
    } else if let Some(number) = written.parse::<f64>().ok().filter(|_| written.contains(['e', 'E'])) {
        // Written this way, it cannot be taken for a code such as 12E3.
        grid.push(&format!("{number:.16e}"), true);
    } else {
        grid.push(written, true);
    }
    Ok(())
}
