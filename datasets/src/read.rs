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
mod workbook;

use std::path::Path;

use chalkline_spec::{Doubt, NotationUsed, NumberFormat, Reading, StatedTotal, UnreadCells, wording};
use polars::prelude::{Column, DataFrame};

use self::body::Body;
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
        (Format::Delimited, bytes) => side_by_side::all(text_grid(bytes, &Reading::default())?, None),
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
        Some((Format::Json | Format::JsonLines | Format::Workbook | Format::Html, _)) | None => Ok(None),
    }
}

/// The sheet of that name, or else the file's only table. Tables side by side are one, unless `sheet` numbers one.
pub fn one(path: &Path, file_name: &str, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault> {
    let (format, bytes) = format::open(path, file_name)?;
    single(format, bytes, reading, sheet)
}

fn single(format: Format, bytes: Vec<u8>, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault> {
    let mut notes = Vec::new();
    match format {
        Format::Delimited => match sheet.and_then(side_by_side::parse_key) {
            Some((_, number)) => side_by_side::one(&text_grid(bytes, reading)?, None, number, reading),
            None => table(text_grid(bytes, reading)?, reading),
        },
        Format::Html => {
            let mut grid = html::read(&text::decode(&bytes, reading, &mut notes)?)?;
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

fn text_grid(bytes: Vec<u8>, reading: &Reading) -> Result<Grid, ReadFault> {
    let mut notes = Vec::new();
    let mut grid = delimited::read(&text::decode(&bytes, reading, &mut notes)?, reading.separator)?;
    grid.notes.splice(..0, notes);
    Ok(grid)
}

fn table(mut grid: Grid, reading: &Reading) -> Result<Sheet, ReadFault> {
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
    for (column, position) in columns.iter_mut().zip(positions) {
        column.stated = grand_total.and_then(|row| stated::total(&grid, &shape, (row, position), column));
    }
    if let Some(statement) = statement {
        columns.extend(statement.columns(&grid, &rows, &columns, reading, &mut notes)?);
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
