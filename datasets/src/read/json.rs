//! JSON and JSON Lines → [`Sheet`]. Values keep the digits they were written with, and are typed like any others.

mod layout;
mod lines;
mod tree;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use chalkline_spec::{Reading, wording};
use serde_json::value::RawValue;

pub use self::lines::Objects;
use self::tree::{flatten, items};
use super::format::{Format, Sign, WholeRecords};
use super::grid::{Grid, Origin, quoted};
use super::header::Header;
use super::opening::{Contents, LongFile};
use super::{Sheet, Sink, Table, limits, long, names, text, typing};
use crate::ReadFault;

const CELL_BYTES: u64 = 64;

pub struct Json;
pub struct JsonLines;

impl Format for Json {
    fn name(&self) -> &'static str {
        "JSON"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["json"]
    }

    fn sign(&self, start: &[u8], _: bool) -> Option<Sign> {
        let sign = Sign { found: "JSON", remedy: "Rename it to end in .json." };
        sign.if_any(start, &[b"{\"", b"[{", b"{\n", b"[\n", b"{\r", b"[\r"])
    }

    fn one(&self, contents: Contents, reading: &Reading, _: Option<&str>) -> Result<Sheet, ReadFault> {
        whole(contents, false, reading)
    }

    /// Lines are often saved under this name too.
    fn in_parts(&self, file: &LongFile, reading: &Reading, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
        JsonLines.in_parts(file, reading, sink)
    }
}

impl Format for JsonLines {
    fn name(&self) -> &'static str {
        "JSON Lines"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["jsonl", "ndjson"]
    }

    fn whole_records(&self) -> Option<WholeRecords> {
        Some(<Objects as long::Records>::whole)
    }

    fn sign(&self, start: &[u8], is_named: bool) -> Option<Sign> {
        Json.sign(start, is_named)
    }

    fn one(&self, contents: Contents, reading: &Reading, _: Option<&str>) -> Result<Sheet, ReadFault> {
        whole(contents, true, reading)
    }

    fn in_parts(&self, file: &LongFile, reading: &Reading, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
        long::read::<Objects>(file, reading, sink)
    }
}

fn whole(contents: Contents, is_lines: bool, reading: &Reading) -> Result<Sheet, ReadFault> {
    contents.hold_for_text(|byte| matches!(byte, b',' | b'}'), CELL_BYTES)?;
    let mut notes = Vec::new();
    read(&text::decode(&contents.bytes, reading, &mut notes)?, is_lines, reading, notes)
}

/// In JSON Lines, even a lone object is a row.
fn read(text: &str, is_lines: bool, reading: &Reading, mut notes: Vec<String>) -> Result<Sheet, ReadFault> {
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
        return Ok(super::table(of_lists(&rows, notes)?, reading)?.sheet);
    }
    let (grid, fields) = of_objects(&rows, &mut notes)?;
    Ok(table(grid, &fields, reading, notes)?.sheet)
}

/// The members that some objects have between them.
struct Fields {
    names: Vec<String>,
    /// The places of those that hold lists.
    nested: BTreeSet<usize>,
}

fn table(grid: Grid, fields: &Fields, reading: &Reading, mut notes: Vec<String>) -> Result<Table, ReadFault> {
    // A null in place of an object is no column of its own, and one with no name and no value is dropped.
    let label = |(at, name): (usize, &String)| {
        let prefix = format!("{name}.");
        let is_object = fields.names.iter().any(|other| other.starts_with(&prefix))
            && (0..grid.height()).all(|row| grid.cell(row, at).is_empty());
        if is_object { String::new() } else { name.clone() }
    };
    let header = Header { rows: 0..0, body_start: 0, labels: fields.names.iter().enumerate().map(label).collect() };
    let rows: Vec<usize> = (0..grid.height()).collect();
    let named = names::of_columns(&grid, &header, &rows, &mut notes);
    if named.is_empty() {
        return Err(ReadFault::Empty);
    }
    let positions = named.iter().map(|(position, _)| *position).collect();
    let sheet = Sheet::unnamed(typing::columns(&grid, &rows, named, reading, &mut notes)?, notes);
    Ok(Table { sheet, grid, rows, positions })
}

fn of_objects(rows: &[&RawValue], notes: &mut Vec<String>) -> Result<(Grid, Fields), ReadFault> {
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
        let names = super::some_of(nested.iter().map(|at| quoted(&labels[*at])).collect());
        notes.push(format!("{names}: kept lists as JSON text, so that each record is one row."));
    }
    Ok((grid, Fields { names: labels, nested }))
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
    cell(value).map(|(text, is_number)| grid.push(&text, is_number))
}

/// Its text, and whether it is a number.
fn cell(value: &RawValue) -> Result<(Cow<'_, str>, bool), ReadFault> {
    let written = value.get();
    Ok(if written.starts_with('"') {
        (serde_json::from_str::<String>(written).map_err(|error| ReadFault::Json(error.to_string()))?.into(), false)
    } else if !written.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
        (if written == "null" { "" } else { written }.into(), false)
    } else if let Some(number) = written.parse::<f64>().ok().filter(|_| written.contains(['e', 'E'])) {
        // Written this way, it cannot be taken for a code such as 12E3.
        (format!("{number:.16e}").into(), true)
    } else {
        (written.into(), true)
    })
}
