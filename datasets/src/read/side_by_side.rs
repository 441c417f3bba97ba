//! Tables that stand side by side, with a blank column between.
//!
//! One table can have such a gap too, so each part must have its own header, labels and figures, and something must
//! show that their rows do not belong together.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use chalkline_spec::{Reading, wording};

use super::grid::{Grid, quoted};
use super::shape::{Kind, Shape};
use super::{Sheet, header};
use crate::ReadFault;

struct Part {
    grid: Grid,
    title: Option<String>,
    names: Vec<String>,
    body: Range<usize>,
    has_unique_labels: bool,
}

/// What a dataset records as its sheet. No real sheet's name has square brackets.
fn key(sheet: Option<&str>, number: usize) -> String {
    format!("{} [table {number}]", sheet.unwrap_or_default()).trim_start().to_owned()
}

/// The sheet, which is empty for a text file, and the table's number.
pub fn parse_key(key: &str) -> Option<(&str, usize)> {
    let (sheet, number) = key.strip_suffix(']')?.rsplit_once("[table ")?;
    Some((sheet.trim_end(), number.parse().ok()?))
}

/// Each of the tables, or else the grid as one.
pub fn all(grid: Grid, sheet: Option<&str>) -> Result<Vec<Sheet>, ReadFault> {
    let reading = Reading::default();
    let tables = (1..).zip(parts(&grid)).map(|(number, part)| read(part, sheet, number, &reading));
    match tables.collect::<Result<Vec<_>, _>>() {
        Ok(tables) if !tables.is_empty() => Ok(tables),
        Ok(_) | Err(_) => Ok(vec![Sheet { name: sheet.map(str::to_owned), ..super::table(grid, &reading)?.sheet }]),
    }
}

/// The table of that `number`, counted from 1 at the left.
pub fn one(grid: &Grid, sheet: Option<&str>, number: usize, reading: &Reading) -> Result<Sheet, ReadFault> {
    let part = (1..).zip(parts(grid)).find(|(own, _)| *own == number);
    let place = sheet.map_or("it".to_owned(), |sheet| format!("the sheet {}", quoted(sheet)));
    read(part.ok_or(ReadFault::NoSuchTable { place, number })?.1, sheet, number, reading)
}

fn read(mut part: Part, sheet: Option<&str>, number: usize, reading: &Reading) -> Result<Sheet, ReadFault> {
    part.grid.notes.push(format!("Read tables that stand side by side apart. This is number {number} from the left."));
    let table = super::table(part.grid, reading)?.sheet;
    Ok(Sheet { name: Some(key(sheet, number)), title: part.title, is_one_of_several: true, ..table })
}

/// None, unless there are several.
fn parts(grid: &Grid) -> Vec<Part> {
    let mut columns = BTreeSet::new();
    let (width, mut rows) = (grid.width(), 0..grid.height());
    while let Some(row) = rows.next().filter(|_| columns.len() < width) {
        columns.extend(grid.filled(row).map(|(column, _)| column));
    }
    let columns = Vec::from_iter(columns);
    let spans: Vec<Range<usize>> = columns.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
    if spans.len() < 2 || spans.iter().any(|span| span.len() < 2) {
        return Vec::new();
    }
    let Some(mut parts) = spans.into_iter().map(|span| part(grid.cut(span))).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let are_apart = |pair: &[Part]| {
        let (left, right) = (&pair[0], &pair[1]);
        left.body != right.body
            || left.names[0] == right.names[0]
            || (left.title.is_some() && right.title.is_some())
            || (left.has_unique_labels && right.has_unique_labels)
    };
    if !parts.windows(2).all(are_apart) {
        return Vec::new();
    }
    // A title over only one of them is the whole sheet's.
    if parts.iter().filter_map(|part| part.title.as_ref()).collect::<HashSet<_>>().len() < parts.len() {
        parts.iter_mut().for_each(|part| part.title = None);
    }
    parts
}

fn part(grid: Grid) -> Option<Part> {
    let shape = Shape::of(&grid, 0)?;
    let header = Some(header::find(&grid, &shape)).filter(|rows| !rows.is_empty())?;
    let rows: Vec<usize> = (header.end..grid.height()).filter(|&row| !grid.is_blank(row)).collect();
    let body = *rows.first()?..rows.last()? + 1;
    let labels: HashSet<&str> = rows.iter().map(|&row| grid.cell(row, 0)).collect();
    let is_labelled = matches!(shape.kind(0), Kind::Word | Kind::Date | Kind::Year) || shape.kind(1) == Kind::Word;
    // Columns that only some rows fill belong to the table beside them.
    let is_solid = body.start <= header.end + 1 && rows.len() * 4 >= body.len() * 3 && rows.len() > 1;
    let has_unique_labels = labels.len() == rows.len() && shape.value_columns().any(|column| column > 0);
    let names: Vec<String> = grid.filled(header.end - 1).map(|(_, name)| name.to_owned()).collect();
    let title =
        (0..header.start).rev().find_map(|row| grid.filled(row).next()).map(|(_, title)| wording::clipped(title, 60));
    (is_labelled && is_solid && names.len() > 1).then_some(Part { grid, title, names, body, has_unique_labels })
}
