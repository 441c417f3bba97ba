//! Tells a file's format from its name, and checks that its bytes agree.

use std::path::Path;

use crate::ReadFault;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Delimited,
    Workbook,
    Parquet,
}

/// The name without its extension.
pub fn stem(file_name: &str) -> &str {
    Path::new(file_name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file_name)
}

pub fn open(path: &Path, file_name: &str) -> Result<(Format, Vec<u8>), ReadFault> {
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
    Ok((named, bytes))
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
