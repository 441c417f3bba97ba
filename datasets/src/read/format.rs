//! Tells a file's format from its name, and checks that its bytes agree.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use super::limits;
use crate::ReadFault;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Delimited,
    Json,
    JsonLines,
    Workbook,
    Html,
    Parquet,
}

const LONG_BYTES: u64 = 4 << 20;
const PASTED: &str = "Pasted table.tsv";

/// The name without its extension, or its two if it is gzipped.
pub fn stem(file_name: &str) -> &str {
    let name = unpacked_name(file_name);
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

fn unpacked_name(file_name: &str) -> &str {
    let packed =
        file_name.rsplit_once('.').filter(|(_, ending)| ["gz", "gzip"].contains(&ending.to_lowercase().as_str()));
    packed.map_or(file_name, |(name, _)| name)
}

fn named(file_name: &str) -> Result<Format, ReadFault> {
    let name = Path::new(unpacked_name(file_name));
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(match extension.as_str() {
        "csv" | "tsv" | "tab" | "psv" | "txt" | "" => Format::Delimited,
        "json" => Format::Json,
        "jsonl" | "ndjson" => Format::JsonLines,
        "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Format::Workbook,
        "html" | "htm" => Format::Html,
        "parquet" | "pq" => Format::Parquet,
        _ => return Err(ReadFault::Unsupported(extension)),
    })
}

/// Nothing if the file is short, or has a fault that [`open`] will name.
pub fn open_long(path: &Path, file_name: &str) -> Option<(Format, File)> {
    let (named, mut file, mut start) = (named(file_name).ok()?, File::open(path).ok()?, [0; 512]);
    file.metadata().ok().filter(|about| about.len() >= LONG_BYTES)?;
    file.read_exact(&mut start).and_then(|()| file.rewind()).ok()?;
    confirm(named, &start).ok().map(|()| (named, file))
}

pub fn open(path: &Path, file_name: &str) -> Result<(Format, Vec<u8>), ReadFault> {
    if is_sqlite(path) {
        return Err(ReadFault::Database);
    }
    let named = named(file_name)?;
    let mut bytes = std::fs::read(path).map_err(ReadFault::Unopened)?;
    // By its bytes, because browsers unpack some downloads and keep the name.
    if bytes.starts_with(b"\x1f\x8b") {
        bytes = limits::gunzip(&bytes)?;
    }
    if bytes.is_empty() {
        return Err(ReadFault::Empty);
    }
    // Pasted text has lost its last tabs and line end, and would seem cut short.
    if file_name == PASTED {
        bytes.push(b'\n');
    }
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(512)]);
    if matches!(named, Format::Workbook | Format::Html) && start.trim_start().starts_with('<') {
        return Ok((Format::Html, bytes));
    }
    confirm(named, &bytes)?;
    if named == Format::Workbook {
        limits::check_zip(&bytes)?;
    }
    Ok((named, bytes))
}

/// Only a plain file is tried, since a pipe can be read only once.
fn is_sqlite(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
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
    } else if opens(&[b"%pdf"]) {
        (None, "a PDF document", EXPORT)
    } else if opens(&[b"<!doctype", b"<html", b"<?xml", b"<table"]) {
        (None, "a web page or XML", "Rename a web page to end in .html, or export the table as CSV or xlsx.")
    } else if matches!(named, Format::Json | Format::JsonLines | Format::Html) {
        return Ok(());
    } else if opens(&[b"{\"", b"[{", b"{\n", b"[\n", b"{\r", b"[\r"]) {
        (None, "JSON", "Rename it to end in .json.")
    } else if named != Format::Delimited && start.contains(&0) {
        (None, "unknown binary data", EXPORT)
    } else {
        (Some(Format::Delimited), "plain text", "If it is a table, rename it to end in .csv.")
    };
    if format == Some(named) { Ok(()) } else { Err(ReadFault::WrongExtension { found, remedy }) }
}
