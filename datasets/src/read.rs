//! Reads a file as people saved it, and says what was assumed.
//!
//! ```text
//! delimited (with bulk) | workbook → Grid → header → body → typing → Sheet
//! json ────────────────────────────→ Grid ─────────────────↗        ↗
//! parquet ──────────────────────────────────────────────────────────
//! ```
//!
//! Each guess (the separator, the header's row, a column's decimal mark or date order) is found by one function and
//! applied by another, so that a person's choice can take its place.

mod body;
mod bulk;
mod chosen;
mod clock;
mod date;
mod date_column;
mod delimited;
mod figures;
mod format;
mod grid;
mod header;
mod json;
mod limits;
mod long;
mod missing;
mod names;
mod number;
mod number_column;
mod outline;
mod parquet;
mod separator;
mod shape;
mod stamp;
mod subtotals;
mod text;
mod totals;
mod typing;
mod units;
mod workbook;

use std::path::Path;

use chalkline_spec::{Doubt, NotationUsed, NumberFormat, Reading, wording};
use polars::prelude::{Column, DataFrame};

pub use self::chosen::rename;
use self::format::Format;
pub use self::format::stem;
use self::grid::Grid;
pub use self::grid::quoted;
pub use self::limits::check_cells;
pub use self::missing::among_values as is_missing;
use self::shape::Shape;
use crate::ReadFault;

const COLUMNS_NAMED: usize = 6;

/// One table, typed.
pub struct Sheet {
    /// Only a workbook names its tables.
    pub name: Option<String>,
    pub is_one_of_several: bool,
    pub columns: Vec<ReadColumn>,
    pub notes: Vec<String>,
    /// About its rows. Those about a column are that column's.
    pub doubts: Vec<Doubt>,
}

impl Sheet {
    fn unnamed(columns: Vec<ReadColumn>, notes: Vec<String>) -> Self {
        Self { name: None, is_one_of_several: false, columns, notes, doubts: Vec::new() }
    }
}

pub struct ReadColumn {
    pub values: Column,
    pub format: NumberFormat,
    pub notation: Option<NotationUsed>,
    pub doubts: Vec<Doubt>,
}

impl ReadColumn {
    pub fn new(values: Column, format: NumberFormat) -> Self {
        Self { values, format, notation: None, doubts: Vec::new() }
    }

    fn plain(values: Column) -> Self {
        Self::new(values, NumberFormat::Plain)
    }
}

/// None, unless it is a workbook.
pub fn sheet_names(path: &Path, file_name: &str) -> Result<Vec<String>, ReadFault> {
    match format::open(path, file_name)? {
        (Format::Workbook, bytes) => workbook::sheet_names(&bytes),
        _ => Ok(Vec::new()),
    }
}

/// Gives at least one sheet, each with at least one row.
pub fn all(path: &Path, file_name: &str) -> Result<Vec<Sheet>, ReadFault> {
    match format::open(path, file_name)? {
        (Format::Workbook, bytes) => workbook::all(&bytes),
        (format, bytes) => Ok(vec![single(format, bytes, &Reading::default(), None)?]),
    }
}

/// Takes the next rows of a long table.
pub type Sink<'a> = &'a mut (dyn FnMut(DataFrame) -> Result<(), ReadFault> + Send);

/// Hands over a long, regular file's rows a part at a time. Gives its first rows, with the notes for the whole.
///
/// It may decline at any point. Where it does not, the result is that of [`all`].
pub fn in_parts(path: &Path, file_name: &str, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
    match format::open_long(path, file_name) {
        Some((Format::Delimited, file)) => long::read(file, sink),
        Some((Format::Parquet, _)) => parquet::in_parts(path, sink),
        Some((Format::Json | Format::JsonLines | Format::Workbook, _)) | None => Ok(None),
    }
}

/// The sheet of that name, or else the file's only table.
pub fn one(path: &Path, file_name: &str, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault> {
    let (format, bytes) = format::open(path, file_name)?;
    single(format, bytes, reading, sheet)
}

fn single(format: Format, bytes: Vec<u8>, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault> {
    let mut notes = Vec::new();
    match format {
        Format::Delimited => {
            let mut grid = delimited::read(&text::decode(&bytes, reading, &mut notes)?, reading.separator)?;
            drop(bytes);
            grid.notes.splice(..0, notes);
            table(grid, reading)
        }
        Format::Json | Format::JsonLines => {
            json::read(&text::decode(&bytes, reading, &mut notes)?, format == Format::JsonLines, reading, notes)
        }
        Format::Workbook => workbook::one(&bytes, reading, sheet),
        Format::Parquet => parquet::read(bytes, reading),
    }
}

fn table(mut grid: Grid, reading: &Reading) -> Result<Sheet, ReadFault> {
    let mut notes = std::mem::take(&mut grid.notes);
    limits::check_width(grid.width())?;
    let chosen = reading.header_row.filter(|line| *line > 0).map(|line| header::on_line(&grid, line)).transpose()?;
    let shape = Shape::of(&grid, chosen.unwrap_or_default()).ok_or(ReadFault::Empty)?;
    let found = chosen.map_or_else(|| header::find(&grid, &shape), |row| row..row + 1);
    let header_rows = if reading.header_row == Some(0) { found.start..found.start } else { found };
    if header_rows.is_empty() && reading.header_row.is_none() {
        notes.push("The first row looks like data, not a header, so the columns are numbered.".to_owned());
    }
    let header = header::read(&grid, &shape, header_rows, &mut notes);
    let (rows, doubts) = body::rows(&grid, &shape, &header, &reading.totals, &mut notes)?;
    let named = names::of_columns(&grid, &header, &rows, &mut notes);
    let position = named.first().map_or(0, |(position, _)| *position);
    let mut columns = typing::columns(&grid, &rows, named, reading, &mut notes)?;
    if let Some(first) = columns.first_mut().filter(|first| !reading.types.contains_key(first.values.name().as_str()))
        && let Some(names) =
            outline::filled_down(&grid, &shape, header.rows.end, &rows, (position, &first.values), &mut notes)
    {
        first.values = names;
    }
    Ok(Sheet { doubts, ..Sheet::unnamed(columns, notes) })
}

/// A list of columns, cut to a length that suits a note.
fn some_of(mut names: Vec<String>) -> String {
    if names.len() > COLUMNS_NAMED + 1 {
        let more = names.split_off(COLUMNS_NAMED).len();
        names.push(wording::counted(more, "more column"));
    }
    wording::listed(names, "and")
}
