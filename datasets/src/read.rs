//! Reads a file as people saved it, and says what was assumed.
//!
//! ```text
//! delimited | workbook → Grid → header → body → typing → Sheet
//! parquet ───────────────────────────────────────────────↗
//! ```
//!
//! Each guess (the separator, the header's row, a column's decimal mark or date order) is found by one function and
//! applied by another, so that a person's choice can take its place.

mod body;
mod date;
mod date_column;
mod delimited;
mod grid;
mod header;
mod missing;
mod number;
mod number_column;
mod parquet;
mod separator;
mod shape;
mod totals;
mod typing;
mod workbook;

use std::path::Path;

use chalkline_spec::NumberFormat;
use polars::prelude::Column;

use self::grid::Grid;
use self::shape::Shape;
use crate::ReadFault;

/// One table, typed.
pub struct Sheet {
    /// Only a workbook names its tables.
    pub name: Option<String>,
    pub columns: Vec<ReadColumn>,
    pub notes: Vec<String>,
}

pub struct ReadColumn {
    pub values: Column,
    pub format: NumberFormat,
}

impl ReadColumn {
    fn plain(values: Column) -> Self {
        Self { values, format: NumberFormat::Plain }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Delimited,
    Workbook,
    Parquet,
}

/// Gives at least one sheet, each with at least one row.
pub fn read(path: &Path, file_name: &str) -> Result<Vec<Sheet>, ReadFault> {
    let extension = Path::new(file_name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let named = match extension.as_str() {
        "csv" | "tsv" | "tab" | "psv" | "txt" | "" => Format::Delimited,
        "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Format::Workbook,
        "parquet" | "pq" => Format::Parquet,
        _ => return Err(ReadFault::Unsupported(extension)),
    };
    let bytes = std::fs::read(path).map_err(ReadFault::Unopened)?;
    if bytes.is_empty() {
        return Err(ReadFault::Empty);
    }
    confirm(named, &bytes)?;
    match named {
        Format::Delimited => Ok(vec![table(delimited::read(bytes)?)?]),
        Format::Workbook => workbook::read(&bytes),
        Format::Parquet => Ok(vec![parquet::read(bytes)?]),
    }
}

fn confirm(named: Format, bytes: &[u8]) -> Result<(), ReadFault> {
    const EXPORT: &str = "Export the table as CSV or xlsx.";
    let start = bytes[..bytes.len().min(512)].to_ascii_lowercase();
    let opens = |signs: &[&[u8]]| signs.iter().any(|sign| start.trim_ascii_start().starts_with(sign));
    let (format, found, remedy) = if opens(&[b"pk\x03\x04", b"\xd0\xcf\x11\xe0"]) {
        (
            Some(Format::Workbook),
            "a workbook or a zip archive",
            "Rename a workbook to end in .xlsx, or unpack an archive.",
        )
    } else if opens(&[b"par1\x15"]) || (named == Format::Parquet && bytes.starts_with(b"PAR1")) {
        (Some(Format::Parquet), "Parquet data", "Rename it to end in .parquet.")
    } else if opens(&[b"\x1f\x8b"]) {
        (None, "gzip data", "Unpack it first.")
    } else if opens(&[b"%pdf"]) {
        (None, "a PDF document", EXPORT)
    } else if opens(&[b"<!doctype", b"<html", b"<?xml", b"<table"]) {
        (None, "a web page or XML", EXPORT)
    } else if opens(&[b"{\"", b"[{", b"{\n", b"[\n", b"{\r", b"[\r"]) {
        (None, "JSON", EXPORT)
    } else if named != Format::Delimited && start.contains(&0) {
        (None, "unknown binary data", EXPORT)
    } else {
        (Some(Format::Delimited), "plain text", "If it is a table, rename it to end in .csv.")
    };
    if format == Some(named) { Ok(()) } else { Err(ReadFault::WrongExtension { found, remedy }) }
}

fn table(mut grid: Grid) -> Result<Sheet, ReadFault> {
    let mut notes = std::mem::take(&mut grid.notes);
    let shape = Shape::of(&grid).ok_or(ReadFault::Empty)?;
    let header = header::read(&grid, &shape, header::find(&grid, &shape), &mut notes);
    let rows = body::rows(&grid, &shape, &header, &mut notes)?;
    let named = header::name_columns(&grid, &header, &rows, &mut notes);
    let columns = typing::columns(&grid, &rows, &named, &mut notes)?;
    Ok(Sheet { name: None, columns, notes })
}
