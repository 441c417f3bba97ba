//! CSV and its relatives → [`Grid`].

mod records;
mod stops;

use std::io::Read;

use chalkline_spec::{Reading, wording};
use csv::StringRecord;

pub use self::records::Separated;
use super::format::{Format, WholeRecords};
use super::grid::{Grid, Origin};
use super::opening::{Contents, LongFile};
use super::{Sheet, Sink, bulk, long, separator, side_by_side, text};
use crate::ReadFault;

/// Read after the text as a record of its own, unless an open quotation swallows it.
const END: &str = "\n\0";
/// Titles and headers are behind us after so many rows, and the rest may be regular.
const HEAD_ROWS: usize = 100;
/// Its text's place in the grid, its value, and its share of a row's bookkeeping.
const CELL_BYTES: u64 = 44;

pub struct Delimited;

impl Format for Delimited {
    fn name(&self) -> &'static str {
        "CSV"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["csv", "tsv", "tab", "psv", "txt", ""]
    }

    fn suggests_data(&self, extension: &str) -> bool {
        !["txt", ""].contains(&extension)
    }

    fn whole_records(&self) -> Option<WholeRecords> {
        Some(<Separated as long::Records>::whole)
    }

    fn one(&self, contents: Contents, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault> {
        match sheet.and_then(side_by_side::parse_key) {
            Some((_, number)) => side_by_side::one(&grid(contents, reading)?, None, number, reading),
            None => Ok(super::table(grid(contents, reading)?, reading)?.sheet),
        }
    }

    fn all(&self, contents: Contents) -> Result<Vec<Sheet>, ReadFault> {
        side_by_side::all(grid(contents, &Reading::default())?, None)
    }

    fn in_parts(&self, file: &LongFile, reading: &Reading, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
        long::read::<Separated>(file, reading, sink)
    }
}

fn grid(contents: Contents, reading: &Reading) -> Result<Grid, ReadFault> {
    contents.hold_for_text(|byte| matches!(byte, b',' | b';' | b'\t' | b'|' | b'\n'), CELL_BYTES)?;
    let mut notes = Vec::new();
    let mut grid = read(&text::decode(&contents.bytes, reading, &mut notes)?, reading.separator)?;
    grid.notes.splice(..0, notes);
    Ok(grid)
}

pub fn read(text: &str, chosen: Option<char>) -> Result<Grid, ReadFault> {
    let chosen = chosen.map(separator::checked).transpose()?;
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let controls = text.bytes().take(4096).filter(|byte| *byte < b' ' && !byte.is_ascii_whitespace()).count();
    if text.contains('\0') || controls * 20 > text.len().min(4096) {
        return Err(ReadFault::Binary);
    }
    if text.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"')) {
        return Err(ReadFault::Empty);
    }
    // Excel names the separator on a line of its own.
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => split(&text[5..], chosen.unwrap_or(*separator)),
        _ if let Some(lines) = separator::unquoted_lines(text).filter(|_| chosen.is_none()) => {
            let mut grid = split(&lines, separator::find(&lines))?;
            grid.notes.push("Each line was in quotation marks, and was split into columns all the same.".to_owned());
            Ok(grid)
        }
        _ => split(text, chosen.unwrap_or_else(|| separator::find(text))),
    }
}

fn split(text: &str, separator: u8) -> Result<Grid, ReadFault> {
    let mut grid = Grid::new(Origin::Text { separator, ends_with_newline: text.ends_with(['\n', '\r']) });
    let sample = separator::sample(text, separator);
    let usual_width = separator::usual_width(&sample).map(|(width, _)| width);
    let width = usual_width.unwrap_or(usize::MAX);
    let records_from = |offset: usize| separator::reader(text.as_bytes()[offset..].chain(END.as_bytes()), separator);
    let (mut reader, mut reader_start) = (records_from(0), 0);
    let mut lines = Lines::new(text);
    let mut record = StringRecord::new();
    let mut mended = Vec::new();
    let mut next_try = HEAD_ROWS;
    while reader.read_record(&mut record).map_err(|error| ReadFault::Damaged(error.to_string()))? {
        if record.as_slice() == &END[1..] {
            break;
        }
        let (line, blanks) = lines.advance(reader_start + record.position().map_or(0, |at| at.byte() as usize));
        if record.as_slice().ends_with(END) || record.iter().any(|field| swallowed_rows(field, separator, width)) {
            return Err(ReadFault::OpenQuote { line });
        }
        (line - blanks..line).for_each(|line| grid.start_row(line));
        if grid.height() >= next_try && !grid.may_be_indented() {
            next_try = grid.height() * 4;
            if let Some((bulk, length)) = bulk::read(&text[lines.offset..], separator, usual_width.unwrap_or(1), line) {
                grid.push_bulk(bulk);
                (next_try, reader_start) = (usize::MAX, lines.offset + length);
                reader = records_from(reader_start);
                continue;
            }
        }
        grid.start_row(line);
        if let Some(fields) = rejoined(&record, separator, width) {
            mended.push(grid.height() - 1);
            fields.iter().for_each(|field| grid.push(field, false));
        } else {
            record.iter().for_each(|field| grid.push(unwrapped(field), false));
        }
    }
    if !mended.is_empty() {
        let (count, place) = (wording::counted(mended.len(), "row"), grid.place(&mended));
        grid.notes
            .push(format!("Read a comma and a space as part of a value in {count} with too many values ({place})."));
    }
    Ok(grid)
}

/// Takes off the quotation marks in `a, "b"`, and the `="007"` that exports use to keep leading zeros.
pub fn unwrapped(field: &str) -> &str {
    let inner = field.strip_suffix('"').and_then(|field| field.strip_prefix(" \"").or(field.strip_prefix("=\"")));
    inner.unwrap_or(field)
}

/// Whether a stray quotation mark has made one value of several whole rows.
pub fn swallowed_rows(field: &str, separator: u8, width: usize) -> bool {
    let separators = |line: &str| line.bytes().filter(|byte| *byte == separator).count();
    field.len() > width
        && field.contains('\n')
        && field.lines().count() > 2
        && separators(field) >= 2 * (width - 1)
        && field.lines().skip(1).take(field.lines().count() - 2).all(|line| separators(line) == width - 1)
        && !field.contains(", ")
}

/// Mends `Smith, Jane` where the quotation marks were left off, if that accounts for every extra field.
fn rejoined(record: &StringRecord, separator: u8, width: usize) -> Option<Vec<String>> {
    if separator != b',' || record.len() <= width {
        return None;
    }
    let mut fields: Vec<String> = Vec::new();
    let is_spaced = record.iter().skip(1).all(|field| field.starts_with(' '));
    for field in record {
        let is_open = |last: &str| last.starts_with(" \"") && !last.ends_with('"');
        match fields.last_mut() {
            Some(last) if is_open(last) || (!is_spaced && field.starts_with(' ')) => *last += &format!(",{field}"),
            _ => fields.push(field.to_owned()),
        }
    }
    (fields.len() == width).then(|| fields.iter().map(|field| unwrapped(field).to_owned()).collect())
}

/// Counts lines as an editor does. The CSV reader passes over blank ones, and knows only one kind of line end.
struct Lines<'a> {
    text: &'a [u8],
    ending: u8,
    offset: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), ending: if text.contains('\n') { b'\n' } else { b'\r' }, offset: 0, line: 1 }
    }

    /// The line of the first record from `offset` on, and the number of blank lines just above it.
    fn advance(&mut self, offset: usize) -> (usize, usize) {
        let is_break = |byte: &&u8| matches!(byte, b'\r' | b'\n');
        let offset = offset.clamp(self.offset, self.text.len());
        let start = offset + self.text[offset..].iter().take_while(is_break).count();
        let passed = &self.text[self.offset..start];
        let breaks = passed.iter().rev().take_while(is_break).filter(|byte| **byte == self.ending).count();
        self.line += memchr::memchr_iter(self.ending, passed).count();
        self.offset = start;
        (self.line, breaks.saturating_sub(1))
    }
}
