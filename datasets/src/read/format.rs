//! The formats that can be read. A new one is a file that implements [`Format`], and a line in [`FORMATS`].

use std::path::Path;

use chalkline_spec::{Reading, wording};

use super::opening::{Contents, LongFile};
use super::{Sheet, Sink, delimited, html, json, parquet, workbook};
use crate::ReadFault;

/// Where the signs of two match a file, the earlier is believed.
const FORMATS: [&dyn Format; 6] =
    [&delimited::Delimited, &workbook::Workbook, &parquet::Parquet, &html::Html, &json::Json, &json::JsonLines];

const PACKED: [&str; 2] = ["gz", "gzip"];

/// Gives the length of the whole records that some bytes start with.
pub type WholeRecords = fn(&[u8]) -> Option<usize>;

pub trait Format: Sync {
    /// What people call it.
    fn name(&self) -> &'static str;

    /// In small letters.
    fn extensions(&self) -> &'static [&'static str];

    /// Whether a file with this one of its extensions is most likely data, as one in a folder that is followed.
    fn suggests_data(&self, _extension: &str) -> bool {
        true
    }

    /// Only for one that is written line by line. Its start can be read without the rest, and a last line with no
    /// end shows a file that is not finished.
    fn whole_records(&self) -> Option<WholeRecords> {
        None
    }

    /// What a file is, if it starts as this format does. `start` is in small letters, and `is_named` says that the
    /// file's extension is one of this format's.
    fn sign(&self, _start: &[u8], _is_named: bool) -> Option<Sign> {
        None
    }

    /// Whether its files never lack that sign.
    fn is_always_signed(&self) -> bool {
        false
    }

    /// Another format that is often saved under its extensions, if a file starts as that one does.
    fn disguised(&self, _start: &str) -> Option<&'static dyn Format> {
        None
    }

    /// The sheet of that name, or else the file's only table.
    fn one(&self, contents: Contents, reading: &Reading, sheet: Option<&str>) -> Result<Sheet, ReadFault>;

    /// At least one table, each with at least one row.
    fn all(&self, contents: Contents) -> Result<Vec<Sheet>, ReadFault> {
        Ok(vec![self.one(contents, &Reading::default(), None)?])
    }

    fn has_sheets(&self) -> bool {
        false
    }

    fn sheet_names(&self, _contents: Contents) -> Result<Vec<String>, ReadFault> {
        Ok(Vec::new())
    }

    /// See [`in_parts`](super::in_parts).
    fn in_parts(&self, _file: &LongFile, _reading: &Reading, _sink: Sink) -> Result<Option<Sheet>, ReadFault> {
        Ok(None)
    }
}

/// What is said of a file that has another format's extension.
#[derive(PartialEq)]
pub struct Sign {
    pub found: &'static str,
    pub remedy: &'static str,
}

impl Sign {
    pub fn if_any(self, start: &[u8], openings: &[&[u8]]) -> Option<Self> {
        openings.iter().any(|opening| start.trim_ascii_start().starts_with(opening)).then_some(self)
    }
}

/// "CSV, Excel or JSON".
pub fn format_names() -> String {
    wording::listed(FORMATS.map(Format::name), "or")
}

/// What the name of a file that can be read ends with, such as ".csv" or ".csv.gz".
pub fn file_endings() -> Vec<String> {
    let extensions = FORMATS.iter().flat_map(|format| format.extensions()).filter(|extension| !extension.is_empty());
    extensions.flat_map(|extension| [format!(".{extension}"), format!(".{extension}.{}", PACKED[0])]).collect()
}

/// Whether a file's name says that it is data.
pub fn is_data_file(file_name: &str) -> bool {
    unpacked_name(file_name) != file_name
        || named(file_name).is_ok_and(|format| format.suggests_data(&extension(file_name)))
}

/// Whether a file's name says that it is written line by line.
pub fn is_in_lines(file_name: &str) -> bool {
    whole_records(file_name).is_some()
}

fn whole_records(file_name: &str) -> Option<WholeRecords> {
    (unpacked_name(file_name) == file_name && is_data_file(file_name)).then_some(())?;
    named(file_name).ok()?.whole_records()
}

/// As much of a file's first bytes as can be read without the rest.
pub fn readable_start<'a>(file_name: &str, start: &'a [u8]) -> Option<&'a [u8]> {
    start.get(..whole_records(file_name)?(start)?)
}

/// The name without its extension, or its two if it is gzipped.
pub fn stem(file_name: &str) -> &str {
    let name = unpacked_name(file_name);
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

fn unpacked_name(file_name: &str) -> &str {
    let packed = file_name.rsplit_once('.').filter(|(_, ending)| PACKED.contains(&ending.to_lowercase().as_str()));
    packed.map_or(file_name, |(name, _)| name)
}

fn extension(file_name: &str) -> String {
    Path::new(unpacked_name(file_name)).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn named(file_name: &str) -> Result<&'static dyn Format, ReadFault> {
    let extension = extension(file_name);
    let format = FORMATS.into_iter().find(|format| format.extensions().contains(&extension.as_str()));
    format.ok_or(ReadFault::Unsupported(extension))
}

/// The format of a file that starts so, unless its name says otherwise.
pub fn confirmed(named: &'static dyn Format, bytes: &[u8]) -> Result<&'static dyn Format, ReadFault> {
    const EXPORT: &str = "Export the table as CSV or xlsx.";
    let start = &bytes[..bytes.len().min(512)];
    if let Some(other) = named.disguised(&encoding_rs::UTF_8.decode(start).0) {
        return Ok(other);
    }
    let start = &start.to_ascii_lowercase();
    let other = || {
        let signed = FORMATS.iter().find_map(|format| format.sign(start, false));
        signed.or_else(|| Sign { found: "a PDF document", remedy: EXPORT }.if_any(start, &[b"%pdf"])).or_else(|| {
            named.is_always_signed().then_some(match start.contains(&0) {
                true => Sign { found: "unknown binary data", remedy: EXPORT },
                false => Sign { found: "plain text", remedy: "If it is a table, rename it to end in .csv." },
            })
        })
    };
    match named.sign(start, true).map_or_else(other, |_| None) {
        Some(Sign { found, remedy }) => Err(ReadFault::WrongExtension { found, remedy }),
        None => Ok(named),
    }
}
