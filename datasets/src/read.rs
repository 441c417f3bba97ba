//! Reads a file as people saved it, and says what was assumed.
//!
//! ```text
//! delimited (with bulk) | workbook → Grid → side_by_side → header → body → typing → Sheet
//! html ────────────────────────────→ Grid ───────────────↗                ↗        ↗
//! json ────────────────────────────→ Grid ────────────────────────────────        │
//! parquet ────────────────────────────────────────────────────────────────────────┘
//! ```
//!
//! Each guess (the separator, the header's row, a column's decimal mark or date order) is found by one function and
//! applied by another, so that a person's choice can take its place.

mod annotated;
mod body;
mod bulk;
mod chosen;
mod clock;
mod comments;
mod date;
mod date_codes;
mod date_column;
mod delimited;
mod duration;
mod epoch;
mod figures;
mod flags;
mod format;
mod grid;
mod header;
mod html;
mod json;
mod ledger;
mod limits;
mod long;
mod metadata;
mod missing;
mod names;
mod number;
mod number_column;
mod opening;
mod outline;
mod parquet;
mod period;
mod separator;
mod shape;
mod side_by_side;
mod stamp;
mod stated;
mod statement;
mod subtotals;
mod text;
mod totals;
mod typing;
mod units;
mod unseen;
mod workbook;

use std::path::Path;

use chalkline_spec::{Doubt, NotationUsed, NumberFormat, Reading, StatedTotal, UnreadCells, wording};
use polars::prelude::Column;

use self::body::Body;
pub use self::chosen::rename;
pub use self::format::{file_endings, format_names, is_data_file, is_in_lines, readable_start, stem};
use self::grid::Grid;
pub use self::grid::quoted;
pub use self::limits::check_cells;
pub use self::missing::among_values as is_missing;
use self::opening::LongFile;
use self::shape::Shape;
use crate::ReadFault;
use crate::memory::Memory;
use crate::piece::Piece;

const COLUMNS_NAMED: usize = 6;

/// One table, typed.
pub struct Sheet {
    /// What finds it in the file again: its sheet, and its number if it stands beside other tables.
    pub name: Option<String>,
    /// What is written above a table that stands beside others.
    pub title: Option<String>,
    pub is_one_of_several: bool,
    pub columns: Vec<ReadColumn>,
    pub notes: Vec<String>,
    /// About its rows. Those about a column are that column's.
    pub doubts: Vec<Doubt>,
}

impl Sheet {
    fn unnamed(columns: Vec<ReadColumn>, notes: Vec<String>) -> Self {
        Self { name: None, title: None, is_one_of_several: false, columns, notes, doubts: Vec::new() }
    }

    /// `stem` is its file's.
    pub fn dataset_name(&self, stem: &str) -> String {
        let own = self.name.as_deref().filter(|_| self.is_one_of_several).unwrap_or(stem);
        match (&self.title, self.name.as_deref().and_then(side_by_side::parse_key)) {
            (Some(title), _) => title.clone(),
            (None, Some((sheet, number))) => format!("{} {number}", if sheet.is_empty() { stem } else { sheet }),
            (None, None) => own.to_owned(),
        }
    }
}

pub struct ReadColumn {
    pub values: Column,
    pub format: NumberFormat,
    pub notation: Option<NotationUsed>,
    pub doubts: Vec<Doubt>,
    /// The file calls them years, whatever their name and their range.
    pub are_years: bool,
    pub stated: Option<StatedTotal>,
    pub unread: UnreadCells,
    pub has_figures_as_text: bool,
}

impl ReadColumn {
    pub fn new(values: Column, format: NumberFormat) -> Self {
        let (notation, doubts, stated, unread) = Default::default();
        Self { values, format, notation, doubts, are_years: false, stated, unread, has_figures_as_text: false }
    }

    fn plain(values: Column) -> Self {
        Self::new(values, NumberFormat::Plain)
    }
}

/// A sheet, and where in its grid it was found.
struct Table {
    sheet: Sheet,
    grid: Grid,
    rows: Vec<usize>,
    /// Of the sheet's columns, apart from any that are made from the layout.
    positions: Vec<usize>,
}

/// None, unless it is a workbook.
pub fn sheet_names(path: &Path, file_name: &str, memory: &Memory) -> Result<Vec<String>, ReadFault> {
    if !format::named(file_name)?.has_sheets() {
        return Ok(Vec::new());
    }
    let (format, contents) = opening::whole(path, file_name, memory)?;
    format.sheet_names(contents)
}

/// Gives at least one sheet, each with at least one row.
pub fn all(path: &Path, file_name: &str, memory: &Memory) -> Result<Vec<Sheet>, ReadFault> {
    let (format, contents) = opening::whole(path, file_name, memory)?;
    format.all(contents)
}

/// The sheet of that name, or else the file's only table. Tables side by side are one, unless `sheet` numbers one.
pub fn one(
    (path, file_name): (&Path, &str),
    reading: &Reading,
    sheet: Option<&str>,
    memory: &Memory,
) -> Result<Sheet, ReadFault> {
    let (format, contents) = opening::whole(path, file_name, memory)?;
    format.one(contents, reading, sheet)
}

/// What is handed over of a long table.
pub enum Part {
    /// Any rows before this are void.
    Start,
    /// One for each column.
    Rows(Vec<Piece>),
}

pub type Sink<'a> = &'a mut dyn FnMut(Part) -> Result<(), ReadFault>;

/// Hands over a long file's rows a part at a time. Gives some of them, with the notes for the whole.
///
/// It may decline at any point. Where it does not, the result is that of [`one`].
pub fn in_parts(
    (path, file_name): (&Path, &str),
    reading: &Reading,
    memory: &Memory,
    sink: Sink,
) -> Result<Option<Sheet>, ReadFault> {
    LongFile::open(path, file_name, memory).map_or(Ok(None), |(format, file)| format.in_parts(&file, reading, sink))
}

fn table(mut grid: Grid, reading: &Reading) -> Result<Table, ReadFault> {
    let mut notes = std::mem::take(&mut grid.notes);
    limits::check_width(grid.width())?;
    let chosen = reading.header_row.filter(|line| *line > 0).map(|line| header::on_line(&grid, line)).transpose()?;
    let top = chosen.unwrap_or_else(|| comments::end_above(&grid));
    let shape = Shape::of(&grid, top).ok_or(ReadFault::Empty)?;
    let found = chosen.map_or_else(|| header::find(&grid, &shape), |row| row..row + 1);
    let header_rows = if reading.header_row == Some(0) { found.start..found.start } else { found };
    if header_rows.is_empty() && reading.header_row.is_none() {
        notes.push("The first row looks like data, not a header, so the columns are numbered.".to_owned());
    }
    let header = header::read(&grid, &shape, header_rows, &mut notes);
    let Body { rows, doubts, grand_total, statement } =
        body::find(&grid, &shape, &header, &reading.totals, &mut notes)?;
    let named = names::of_columns(&grid, &header, &rows, &mut notes);
    let positions: Vec<usize> = named.iter().map(|(position, _)| *position).collect();
    let mut columns = typing::columns(&grid, &rows, named, reading, &mut notes)?;
    if let Some(first) = columns.first_mut().filter(|first| !reading.types.contains_key(first.values.name().as_str()))
        && let Some(names) =
            outline::filled_down(&grid, &shape, header.body_start, &rows, (positions[0], &first.values), &mut notes)
    {
        first.values = names;
    }
    for (column, &position) in columns.iter_mut().zip(&positions) {
        column.stated = grand_total.and_then(|row| stated::total(&grid, &shape, (row, position), column));
    }
    if let Some(statement) = statement {
        columns.extend(statement.columns(&grid, &rows, &columns, reading, &mut notes)?);
    }
    Ok(Table { sheet: Sheet { doubts, ..Sheet::unnamed(columns, notes) }, grid, rows, positions })
}

/// A list of columns, cut to a length that suits a note.
fn some_of(mut names: Vec<String>) -> String {
    if names.len() > COLUMNS_NAMED + 1 {
        let more = names.split_off(COLUMNS_NAMED).len();
        names.push(wording::counted(more, "more column"));
    }
    wording::listed(names, "and")
}
