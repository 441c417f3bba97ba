//! xlsx, xls, xlsb and ods → one [`Grid`] for each sheet.

mod sparse;

use std::io::Cursor;

use calamine::{Data, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, StyleRange, Xls, XlsOptions};
use chalkline_spec::{Reading, wording};

use self::sparse::{Filled, Place};
use super::format::{Format, Sign};
use super::grid::{Grid, Origin, quoted};
use super::html::Html;
use super::opening::{Contents, READING_WHOLE};
use super::{Sheet, limits, number, side_by_side};
use crate::ReadFault;

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// A style's indent is about so many spaces wide.
const SPACES_PER_INDENT: usize = 3;
/// A longer run of blank rows says no more about the layout.
const MOST_BLANK_ROWS: u32 = 100;
/// For each byte of a sheet as it is stored, once unzipped.
const BYTES_IN_MEMORY: u64 = 6;
/// The readers of xls and ods make a sheet's whole rectangle, and hand out a copy.
const RECTANGLE_CELL_BYTES: u64 = 2 * size_of::<Data>() as u64;
const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";

pub struct Workbook;

impl Format for Workbook {
    fn name(&self) -> &'static str {
        "Excel, OpenDocument"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["xlsx", "xlsm", "xlsb", "xls", "ods"]
    }

    fn sign(&self, start: &[u8], _: bool) -> Option<Sign> {
        let remedy = "Rename a workbook to end in .xlsx, or unpack an archive.";
        Sign { found: "a workbook or a zip archive", remedy }.if_any(start, &[b"pk\x03\x04", OLD_EXCEL])
    }

    fn is_always_signed(&self) -> bool {
        true
    }

    fn disguised(&self, start: &str) -> Option<&'static dyn Format> {
        start.trim_start().starts_with('<').then_some(&Html)
    }

    fn one(&self, contents: Contents, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault> {
        one(open(&contents)?, reading, sheet)
    }

    /// Every table of every sheet.
    fn all(&self, contents: Contents) -> Result<Vec<Sheet>, ReadFault> {
        let (mut workbook, listed) = open(&contents)?;
        of_each_sheet(&mut workbook, &listed, |workbook, listed| {
            side_by_side::all(cells(workbook, listed)?, Some(&listed.name))
        })
    }

    fn has_sheets(&self) -> bool {
        true
    }

    fn sheet_names(&self, contents: Contents) -> Result<Vec<String>, ReadFault> {
        Ok(open(&contents)?.1.into_iter().map(|sheet| sheet.name).collect())
    }
}

fn of_each_sheet(
    workbook: &mut Book,
    listed: &[calamine::Sheet],
    tables: impl Fn(&mut Book, &calamine::Sheet) -> Result<Vec<Sheet>, ReadFault>,
) -> Result<Vec<Sheet>, ReadFault> {
    let (mut sheets, mut rowless) = (Vec::new(), Vec::new());
    for listed in listed {
        match tables(workbook, listed) {
            Ok(tables) => {
                sheets.extend(tables.into_iter().map(|table| (listed.visible != SheetVisible::Visible, table)))
            }
            Err(ReadFault::Empty) => {}
            Err(ReadFault::NoRows) => rowless.push(&listed.name),
            Err(fault) => return Err(fault),
        }
    }
    // The first dataset is the one that people meet, so a sheet of remarks is not it.
    sheets.sort_by_key(|(is_hidden, sheet)| (*is_hidden, is_prose(sheet)));
    let is_one_of_several = sheets.len() > 1;
    let Some((_, first)) = sheets.first_mut() else {
        return Err(if rowless.is_empty() { ReadFault::Empty } else { ReadFault::NoRows });
    };
    first.notes.extend(rowless.iter().map(|name| format!("Left out the sheet {}, which has no rows.", quoted(name))));
    Ok(sheets.into_iter().map(|(_, sheet)| Sheet { is_one_of_several, ..sheet }).collect())
}

/// The sheet of that name, in any case, or else the only one that holds a table.
fn one(
    (mut workbook, listed): (Book, Vec<calamine::Sheet>),
    reading: &Reading,
    wanted: Option<&str>,
) -> Result<Sheet, ReadFault> {
    let named = |name: &str| listed.iter().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase());
    let only = listed.first().filter(|_| listed.len() == 1);
    if let Some((name, number)) = wanted.and_then(side_by_side::parse_key)
        && let Some(found) = named(name).or(only)
    {
        return side_by_side::one(&cells(&mut workbook, found)?, Some(&found.name), number, reading);
    }
    if let Some(found) = wanted.and_then(named).or(only) {
        return Ok(Sheet { is_one_of_several: listed.len() > 1, ..sheet(&mut workbook, found, reading)? });
    }
    let mut tables = of_each_sheet(&mut workbook, &listed, |workbook, listed| {
        Ok(vec![sheet(workbook, listed, &Reading::default())?])
    })?;
    if !tables.iter().all(is_prose) {
        tables.retain(|table| !is_prose(table));
    }
    let names: Vec<String> = tables.into_iter().filter_map(|table| table.name).collect();
    match names.first().and_then(|name| named(name)) {
        Some(only) if names.len() == 1 => sheet(&mut workbook, only, reading),
        _ => Err(ReadFault::WhichSheet {
            problem: wanted
                .map_or("it has more than one table".to_owned(), |name| format!("no sheet is named {}", quoted(name))),
            sheets: wording::listed(names.iter().map(|name| quoted(name)), "and"),
        }),
    }
}

fn is_prose(sheet: &Sheet) -> bool {
    matches!(&sheet.columns[..], [only] if only.values.dtype().is_string())
}

fn open<'a>(Contents { bytes, memory }: &'a Contents) -> Result<(Book<'a>, Vec<calamine::Sheet>), ReadFault> {
    let stored = limits::unzipped_size(bytes)?.max(bytes.len() as u64);
    memory.hold(stored * BYTES_IN_MEMORY, READING_WHOLE)?;
    let rectangles = sparse::open_document_cells(bytes).unwrap_or_default();
    memory.hold(rectangles.saturating_mul(RECTANGLE_CELL_BYTES), "reading its sheets out to their farthest cells")?;
    let workbook = if bytes.starts_with(OLD_EXCEL) {
        let mut options = XlsOptions::default();
        options.max_cells = options.max_cells.min((memory.budget() / RECTANGLE_CELL_BYTES) as usize);
        Xls::new_with_options(Cursor::new(&bytes[..]), options).map(Sheets::Xls).ok()
    } else {
        calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).ok()
    };
    let unopened = "it does not open as a workbook, needs a password, or has cells too far apart to hold";
    let workbook = workbook.ok_or_else(|| ReadFault::Damaged(unopened.to_owned()))?;
    let listed = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    Ok((workbook, listed))
}

fn sheet(workbook: &mut Book, listed: &calamine::Sheet, reading: &Reading) -> Result<Sheet, ReadFault> {
    Ok(Sheet { name: Some(listed.name.clone()), ..super::table(cells(workbook, listed)?, reading)?.sheet })
}

fn cells(workbook: &mut Book, listed: &calamine::Sheet) -> Result<Grid, ReadFault> {
    let damaged = |error: calamine::Error| ReadFault::Damaged(error.to_string());
    let name = &listed.name;
    let mut cells = Filled::of(workbook, name).map_err(damaged)?;
    let styles = workbook.worksheet_style(name).map_err(damaged)?;
    let (counts_from_1904, merged) = match workbook {
        Sheets::Xlsx(book) => (book.has_1904_epoch(), book.merge_cells_by_sheet_name(name).map_err(Into::into)),
        Sheets::Xlsb(book) => (book.has_1904_epoch(), book.merge_cells_by_sheet_name(name).map_err(Into::into)),
        Sheets::Xls(book) => (book.has_1904_epoch(), book.merge_cells_by_sheet_name(name).map_err(Into::into)),
        Sheets::Ods(_) => (false, Ok(Vec::new())),
    };
    let Some([corner, far]) = cells.corners() else { return Ok(Grid::new(Origin::Workbook { counts_from_1904 })) };
    let has_blanks = (cells.0.len() as u64) < u64::from(far.0 - corner.0 + 1) * u64::from(far.1 - corner.1 + 1);
    let merged = merged.map_err(damaged)?;
    let copies: Vec<_> = merged.iter().filter_map(|area| repeated_down(&cells, area, far.0)).collect();
    let repeated = copies.len();
    cells.put(copies.into_iter().flatten().collect());
    let mut grid = grid(&cells, corner, &styles, Origin::Workbook { counts_from_1904 });
    if has_blanks {
        note_unsaved(sparse::formulas(workbook, name).map_err(damaged)?, (&cells, corner), &mut grid);
    }
    if repeated > 0 {
        grid.notes.push(format!("Repeated {} in each row that it spans.", wording::counted(repeated, "merged label")));
    }
    if listed.visible != SheetVisible::Visible {
        grid.notes.push("This sheet is hidden in the workbook.".to_owned());
    }
    Ok(grid)
}

/// Programs that write workbooks often leave formulas for a spreadsheet to work out when it opens the file.
fn note_unsaved(mut unsaved: Vec<Place>, (cells, (top, left)): (&Filled, Place), grid: &mut Grid) {
    unsaved.retain(|place| cells.get(*place).is_none());
    let Some((first, _)) = unsaved.first() else { return };
    grid.notes.push(format!(
        "Read {} with no saved result as blank, from row {}. Open the workbook in a spreadsheet, save it, and replace the file.",
        wording::counted(unsaved.len(), "formula"),
        first + 1
    ));
    let within = |(row, column): Place| {
        (row >= top).then_some((grid.row_from(row as usize + 1), column.checked_sub(left)? as usize))
    };
    grid.unsaved = unsaved.into_iter().filter_map(within).collect();
}

/// A label merged over several rows belongs to each. An amount does not, or it would be counted several times.
fn repeated_down(
    cells: &Filled,
    area: &Dimensions,
    last_row: u32,
) -> Option<impl Iterator<Item = (Place, Data)> + use<>> {
    let label = cells.get(area.start).cloned().filter(|value| match value {
        Data::String(_) | Data::DateTime(_) | Data::DateTimeIso(_) => area.start.1 == area.end.1,
        Data::Float(year) => year.fract() == 0.0 && (1900.0..=2100.0).contains(year) && area.start.1 == 0,
        _ => false,
    })?;
    let (below, column) = (area.start.0.saturating_add(1)..=area.end.0.min(last_row), area.start.1);
    (!below.is_empty()).then(|| below.map(move |row| ((row, column), label.clone())))
}

fn grid(cells: &Filled, (top, left): Place, styles: &StyleRange, origin: Origin) -> Grid {
    let (mut grid, mut next_row) = (Grid::new(origin), top);
    for cells in cells.0.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let (row, mut next_column) = (cells[0].0.0, left);
        (next_row..row.min(next_row.saturating_add(MOST_BLANK_ROWS))).for_each(|row| grid.start_row(row as usize + 1));
        grid.start_row(row as usize + 1);
        next_row = row.saturating_add(1);
        for &((_, column), ref cell) in cells {
            // The table is then refused for its width, however much wider it is.
            (next_column..column.min(left + limits::MAX_COLUMNS as u32)).for_each(|_| grid.push("", false));
            next_column = column.saturating_add(1);
            let style = styles.get((row, column));
            let format = style.and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            match cell {
                Data::Int(number) => grid.push(&as_shown(*number as f64, format), true),
                Data::Float(number) => grid.push(&as_shown(*number, format), true),
                Data::DateTime(moment) => {
                    grid.elapsed.extend(moment.is_duration().then_some((column - left) as usize));
                    grid.push(&written(moment), false);
                }
                Data::String(text) => {
                    let indent = style.and_then(|style| style.alignment.as_ref()?.indent).unwrap_or_default();
                    grid.push_indented(text, false, usize::from(indent) * SPACES_PER_INDENT);
                }
                other => grid.push(&other.to_string(), false),
            }
        }
    }
    grid
}

/// Every digit of a number, with the percent sign, currency or leading zeros that its format gives it.
fn as_shown(number: f64, format: &str) -> String {
    let format = without_padding(format.split(';').next().unwrap_or_default());
    // A sign in quotation marks or after a backslash is only a label, and does not scale the number.
    if format.split('"').step_by(2).any(|code| code.replace("\\%", "").contains('%')) {
        return format!("{}%", format!("{number}e2").parse().unwrap_or(number * 100.0));
    }
    if format.len() > 1 && format.bytes().all(|code| code == b'0') && number.fract() == 0.0 {
        return format!("{number:0width$}", width = format.len());
    }
    // `[$€-407]` names a currency and a locale, and `[$-407]` only a locale.
    let currency = match format.split_once("[$") {
        Some((_, rest)) => rest.split(['-', ']']).next().and_then(number::currency),
        None => format.split(|c: char| "#0,.\"\\()? -".contains(c)).find_map(number::currency),
    };
    format!("{}{number}", currency.unwrap_or_default())
}

/// `_x` leaves a space as wide as x, and `*x` fills the cell with it. Neither says anything of the number.
fn without_padding(format: &str) -> String {
    let (mut codes, mut kept, mut is_quoted) = (format.chars(), String::new(), false);
    while let Some(code) = codes.next() {
        is_quoted ^= code == '"';
        match code {
            '_' | '*' if !is_quoted => kept.extend(codes.next().map(|_| ' ')),
            '\\' if !is_quoted => kept.extend([code].into_iter().chain(codes.next())),
            _ => kept.push(code),
        }
    }
    kept
}

/// ISO 8601. A time of day and a length of time have no date.
fn written(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    match moment.as_datetime() {
        Some(moment_in_time) if !moment.is_duration() && days >= 1.0 => moment_in_time.to_string(),
        _ => {
            let seconds = (days.abs() * 86_400.0).round() as u64;
            let sign = if days < 0.0 { "-" } else { "" };
            format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
    }
}
