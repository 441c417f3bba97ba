//! xlsx, xls, xlsb and ods → one [`Grid`] for each sheet.

use std::io::Cursor;

use calamine::{Data, Dimensions, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets, StyleRange};
use chalkline_spec::{Reading, wording};

use super::grid::{Grid, Origin, quoted};
use super::{Sheet, number, side_by_side};
use crate::ReadFault;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A style's indent is about so many spaces wide.
const SPACES_PER_INDENT: usize = 3;

/// Every table of every sheet.
pub fn all(bytes: &[u8]) -> Result<Vec<Sheet>, ReadFault> {
    of_each_sheet(bytes, |workbook, listed| side_by_side::all(cells(workbook, listed)?, Some(&listed.name)))
}

fn of_each_sheet(
    bytes: &[u8],
    tables: impl Fn(&mut Workbook, &calamine::Sheet) -> Result<Vec<Sheet>, ReadFault>,
) -> Result<Vec<Sheet>, ReadFault> {
    let (mut workbook, listed) = open(bytes)?;
    let (mut sheets, mut rowless) = (Vec::new(), Vec::new());
    for listed in &listed {
        match tables(&mut workbook, listed) {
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

pub fn sheet_names(bytes: &[u8]) -> Result<Vec<String>, ReadFault> {
    Ok(open(bytes)?.1.into_iter().map(|sheet| sheet.name).collect())
}

/// The sheet of that name, in any case, or else the only one that holds a table.
pub fn one(bytes: &[u8], reading: &Reading, wanted: Option<&str>) -> Result<Sheet, ReadFault> {
    let (mut workbook, listed) = open(bytes)?;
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
    let mut tables = of_each_sheet(bytes, |workbook, listed| Ok(vec![sheet(workbook, listed, &Reading::default())?]))?;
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

fn open(bytes: &[u8]) -> Result<(Workbook<'_>, Vec<calamine::Sheet>), ReadFault> {
    let workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| ReadFault::Damaged("it does not open as a workbook, or it needs a password".to_owned()))?;
    let listed = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    Ok((workbook, listed))
}

fn sheet(workbook: &mut Workbook, listed: &calamine::Sheet, reading: &Reading) -> Result<Sheet, ReadFault> {
    Ok(Sheet { name: Some(listed.name.clone()), ..super::table(cells(workbook, listed)?, reading)? })
}

fn cells(workbook: &mut Workbook, listed: &calamine::Sheet) -> Result<Grid, ReadFault> {
    let damaged = |error: calamine::Error| ReadFault::Damaged(error.to_string());
    let name = &listed.name;
    let mut cells = workbook.worksheet_range(name).map_err(damaged)?;
    let styles = workbook.worksheet_style(name).map_err(damaged)?;
    let (counts_from_1904, merged) = match workbook {
        Sheets::Xlsx(book) => (book.has_1904_epoch(), book.merge_cells_by_sheet_name(name).map_err(Into::into)),
        Sheets::Xlsb(book) => (book.has_1904_epoch(), book.merge_cells_by_sheet_name(name).map_err(Into::into)),
        Sheets::Xls(book) => (book.has_1904_epoch(), book.merge_cells_by_sheet_name(name).map_err(Into::into)),
        Sheets::Ods(_) => (false, Ok(Vec::new())),
    };
    let repeated = merged.map_err(damaged)?.iter().filter(|area| repeat_down(&mut cells, area)).count();
    let mut grid = grid(&cells, &styles, Origin::Workbook { counts_from_1904 });
    if matches!(workbook, Sheets::Xlsx(_)) && cells.cells().any(|(_, _, cell)| *cell == Data::Empty) {
        note_unsaved(&workbook.worksheet_formula(name).map_err(damaged)?, &cells, &mut grid);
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
fn note_unsaved(formulas: &Range<String>, cells: &Range<Data>, grid: &mut Grid) {
    let ((top, left), (first_row, first_column)) =
        (formulas.start().unwrap_or_default(), cells.start().unwrap_or_default());
    let places = formulas.used_cells().map(|(row, column, _)| (top + row as u32, left + column as u32));
    let unsaved: Vec<(u32, u32)> =
        places.filter(|place| cells.get_value(*place).is_none_or(|cell| *cell == Data::Empty)).collect();
    let Some((first, _)) = unsaved.first() else { return };
    grid.notes.push(format!(
        "Read {} with no saved result as blank, from row {}. Open the workbook in a spreadsheet, save it, and replace the file.",
        wording::counted(unsaved.len(), "formula"),
        first + 1
    ));
    let within = |(row, column): (u32, u32)| {
        Some((row.checked_sub(first_row)? as usize, column.checked_sub(first_column)? as usize))
    };
    grid.unsaved = unsaved.into_iter().filter_map(within).collect();
}

/// A label merged over several rows belongs to each. An amount does not, or it would be counted several times.
fn repeat_down(cells: &mut Range<Data>, area: &Dimensions) -> bool {
    let label = cells.get_value(area.start).cloned().filter(|value| match value {
        Data::String(_) | Data::DateTime(_) | Data::DateTimeIso(_) => area.start.1 == area.end.1,
        Data::Float(year) => year.fract() == 0.0 && (1900.0..=2100.0).contains(year) && area.start.1 == 0,
        _ => false,
    });
    let (Some(label), Some((last_row, _))) = (label, cells.end()) else { return false };
    let below = area.start.0.saturating_add(1)..=area.end.0.min(last_row);
    below.clone().for_each(|row| cells.set_value((row, area.start.1), label.clone()));
    !below.is_empty()
}

fn grid(cells: &Range<Data>, styles: &StyleRange, origin: Origin) -> Grid {
    let mut grid = Grid::new(origin);
    let (top, left) = cells.start().unwrap_or_default();
    for (row, cells) in (top..).zip(cells.rows()) {
        grid.start_row(row as usize + 1);
        let used = cells.iter().rposition(|cell| *cell != Data::Empty).map_or(0, |last| last + 1);
        for (column, cell) in (left..).zip(&cells[..used]) {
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
