//! The long, regular middle of a text file, which polars splits into columns on every core.
//!
//! It takes records only while each has the usual number of values and orthodox quotation marks, where polars and
//! the `csv` crate agree. The plain splitter reads what is above and below, and all of it if this declines.

use std::io::Cursor;
use std::sync::Arc;

use memchr::{memchr, memchr_iter, memchr3};
use polars::prelude::{CsvReadOptions, DataType, Field, PolarsResult, Schema, SerReader, StringChunked};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::{delimited, grid};

/// Fewer are not worth handing over.
const MIN_RECORDS: usize = 1000;

#[derive(Default)]
pub struct Bulk {
    /// Tidied like any other cells, and null where empty. Each is one chunk, for quick look-ups.
    pub columns: Vec<StringChunked>,
    /// The line that each record starts on.
    pub lines: Vec<u32>,
}

/// The regular records that `text` starts with, and their length in bytes. `line` is the first one's.
pub fn read(text: &str, separator: u8, width: usize, line: usize) -> Option<(Bulk, usize)> {
    let (mut lines, mut length, mut line) = (Vec::new(), 0, line);
    while let Some((bytes, height)) = regular_record(&text[length..], separator, width) {
        lines.push(u32::try_from(line).ok()?);
        (length, line) = (length + bytes, line + height);
    }
    if lines.len() < MIN_RECORDS {
        return None;
    }
    let columns = columns(&text.as_bytes()[..length], separator, width).ok()?;
    columns.iter().all(|column| column.len() == lines.len()).then_some((Bulk { columns, lines }, length))
}

/// The bytes and the lines that the first record takes, its line end included.
fn regular_record(text: &str, separator: u8, width: usize) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    let (mut at, mut fields, mut height) = (0, 1, 1);
    loop {
        let stop = at + memchr3(b'"', b'\n', b'\r', &bytes[at..])?;
        fields += memchr_iter(separator, &bytes[at..stop]).count();
        match bytes[stop..] {
            [b'\n', ..] => return (fields == width && stop > 0).then_some((stop + 1, height)),
            [b'\r', b'\n', ..] => return (fields == width && stop > 0).then_some((stop + 2, height)),
            [b'"', ..] if stop == 0 || bytes[stop - 1] == separator => at = stop + 1,
            _ => return None,
        }
        loop {
            at += memchr(b'"', &bytes[at..])? + 1;
            match *bytes.get(at)? {
                b'"' => at += 1,
                next if next == separator || next == b'\n' || next == b'\r' => break,
                _ => return None,
            }
        }
        let breaks = memchr_iter(b'\n', &bytes[stop..at]).count();
        if breaks > 0 && delimited::swallowed_rows(&text[stop + 1..at - 1], separator, width) {
            return None;
        }
        height += breaks;
    }
}

fn columns(bytes: &[u8], separator: u8, width: usize) -> PolarsResult<Vec<StringChunked>> {
    let schema: Schema = (0..width).map(|at| Field::new(at.to_string().into(), DataType::String)).collect();
    let frame = CsvReadOptions::default()
        .with_has_header(false)
        .with_schema(Some(Arc::new(schema)))
        .map_parse_options(|options| options.with_separator(separator))
        .into_reader_with_file_handle(Cursor::new(bytes))
        .finish()?;
    frame.into_columns().into_par_iter().map(|column| Ok(tidied(column.str()?))).collect()
}

fn tidied(column: &StringChunked) -> StringChunked {
    let tidy = |cell| grid::tidied(delimited::unwrapped(cell));
    let is_tidy = |cell| match *str::as_bytes(cell) {
        [] => false,
        [b'#'..=b'~', .., b'#'..=b'~'] | [b'#'..=b'~'] if cell.is_ascii() => true,
        _ => tidy(cell) == cell,
    };
    if column.iter().flatten().all(is_tidy) {
        return column.rechunk().into_owned();
    }
    column.iter().map(|cell| cell.map(tidy).filter(|cell| !cell.is_empty())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_regular_records_and_stops_at_the_first_that_is_not() {
        let regular = "\"a,\n\"\"b\", 1 \r\n".repeat(MIN_RECORDS);
        for irregular in ["\n", "a\n", "a,1,2\n", "5\" pipe,1\n", "\"a\"b,1\n", "a,1\r", "a,1"] {
            let (bulk, length) = read(&format!("{regular}{irregular}"), b',', 2, 7).unwrap();
            assert_eq!((length, bulk.lines.len(), bulk.lines[1]), (regular.len(), MIN_RECORDS, 9));
            assert_eq!([bulk.columns[0].get(0), bulk.columns[1].get(0)], [Some("a,\n\"b"), Some("1")]);
        }
    }

    #[test]
    fn a_long_file_is_held_as_head_bulk_and_tail() {
        let grid = delimited::read(&format!("a,b\n{}end", "x,1\n".repeat(2000)), None).unwrap();
        let rows: Vec<usize> = (0..grid.height()).collect();
        let lengths: Vec<usize> = grid.column(&rows, 0).unwrap().chunk_lengths().collect();
        assert_eq!(lengths, [100, 1901, 1]);
    }
}
