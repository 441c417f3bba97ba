//! Finds the character that separates a text file's values.

use std::collections::BTreeMap;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::grid;
use super::number;
use crate::ReadFault;

/// A tie goes to the later one, because commas are the likeliest to occur within values.
const CANDIDATES: [u8; 4] = *b",|;\t";
/// Stands for the separator of a file with one column.
const NONE: u8 = 0x1f;
const SAMPLED_RECORDS: usize = 200;
const SAMPLED_BYTES: usize = 1 << 20;

/// A person's choice, if it can be one.
pub fn checked(chosen: char) -> Result<u8, ReadFault> {
    let is_usable = chosen.is_ascii() && !chosen.is_alphanumeric() && !matches!(chosen, '"' | '\n' | '\r' | '\0');
    if is_usable { Ok(chosen as u8) } else { Err(ReadFault::Separator(chosen)) }
}

pub fn reader<R: std::io::Read>(text: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

pub fn sample(text: &str, separator: u8) -> Vec<StringRecord> {
    let start = &text.as_bytes()[..text.len().min(SAMPLED_BYTES)];
    let records = reader(start, separator).into_records().map_while(Result::ok);
    let is_blank =
        |record: &StringRecord| grid::is_ruled_or_empty(record.iter().map(str::trim).filter(|field| !field.is_empty()));
    let mut records: Vec<StringRecord> = records.filter(|record| !is_blank(record)).take(SAMPLED_RECORDS).collect();
    // Comments have commas of their own. The last may be the header.
    let comments = records.iter().take_while(|record| record.as_slice().starts_with('#')).count();
    if comments + 1 < records.len() {
        records.drain(..comments.saturating_sub(1));
    }
    records
}

/// The commonest number of fields above one, and how many records have it.
pub fn usual_width(records: &[StringRecord]) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for record in records.iter().filter(|record| record.len() > 1) {
        *counts.entry(record.len()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count)
}

pub fn find(text: &str) -> u8 {
    let lines = sample(text, NONE);
    let is_number = |line: &str| number::MARKS.iter().any(|&mark| number::parse(line.trim(), mark).is_some());
    let has_plain_heading = lines.first().is_some_and(|line| !line.as_slice().bytes().any(|b| CANDIDATES.contains(&b)));
    if has_plain_heading && lines.iter().skip(1).all(|line| is_number(line.as_slice())) {
        return NONE;
    }
    let scored = CANDIDATES.into_iter().filter_map(|separator| Some((separator, score(&sample(text, separator))?)));
    scored.max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(NONE, |(separator, _)| separator)
}

/// A spreadsheet that opened a file as one column saves each line in quotation marks. Gives the lines without them.
pub fn unquoted_lines(text: &str) -> Option<String> {
    let inner =
        |records: &[StringRecord]| records.iter().map(|record| record.as_slice().to_owned() + "\n").collect::<String>();
    let is_one_column = |records: &[StringRecord]| records.iter().all(|record| record.len() == 1);
    if !text.starts_with('"') || find(text) != NONE {
        return None;
    }
    let start = inner(&sample(text, NONE));
    let split = sample(&start, find(&start));
    let (_, alike) = usual_width(&split)?;
    let records: Vec<StringRecord> = reader(text.as_bytes(), NONE).into_records().collect::<Result<_, _>>().ok()?;
    (alike == split.len() && is_one_column(&records)).then(|| inner(&records))
}

/// The right separator splits most records, splits them alike, and leaves no quotation mark or separator behind.
fn score(records: &[StringRecord]) -> Option<f64> {
    let (width, alike) = usual_width(records)?;
    let split = records.iter().filter(|record| record.len() > 1).count();
    let ends_split = records.iter().rev().take(2).all(|record| record.len() == width) && alike > 2;
    if split * 2 <= records.len() && records.first()?.len() == 1 && !ends_split {
        return None;
    }
    let is_ragged = |field: &str| field.contains('\t') || field.ends_with('"') || field.contains(";\"");
    let ragged = records.iter().filter(|record| record.iter().any(is_ragged)).count();
    let semicolons = records.iter().filter(|record| record.iter().any(|field| field.contains(';'))).count();
    let clutter = ragged + if semicolons == records.len() { semicolons } else { 0 };
    Some(((split + alike) as f64 - clutter as f64 / 2.0) / records.len() as f64)
}
