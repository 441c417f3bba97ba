use chalkline_spec::wording::{counted, number};
use polars::error::PolarsError;
use thiserror::Error;

use crate::format_names;
use crate::memory::OverBudget;

/// Why a file was refused.
#[derive(Debug, Error)]
#[error("Cannot read “{file}”: {fault}")]
pub struct ReadError {
    pub file: String,
    pub fault: ReadFault,
}

#[derive(Debug, Error)]
pub enum ReadFault {
    #[error("{0}. Check that the file exists and can be opened.")]
    Unopened(std::io::Error),
    #[error("it is empty. Choose a file with a header and at least one row.")]
    Empty,
    #[error("it has a header but no rows. Export it again with its data.")]
    NoRows,
    #[error("“.{}” files are not supported. Save it as {}.", .0, format_names())]
    Unsupported(String),
    #[error(
        "it is a SQLite database, which is read where it is. Name it on the command line, or choose Connect a database \
         and give its path on the machine that runs Chalkline, as in sqlite:///path/to/file.db."
    )]
    Database,
    #[error("it holds {found}, which does not match its extension. {remedy}")]
    WrongExtension { found: &'static str, remedy: &'static str },
    #[error(
        "it holds binary data, or text in UTF-16 with no byte-order mark. Export it again as CSV in UTF-8, or as xlsx."
    )]
    Binary,
    #[error("it is damaged or cut short ({0}). Export or download it again.")]
    Damaged(String),
    #[error("a quotation mark on line {line} is never closed. Close or remove it, or export the file again.")]
    OpenQuote { line: usize },
    #[error(
        "it seems cut short: it ends on line {line} after {found} of {expected} values. \
         Complete or remove that line, or export the file again."
    )]
    CutShort { line: usize, found: usize, expected: usize },
    #[error(
        "line {line} has {found} values but the header has {expected}, so they cannot be matched to columns. \
         Put quotation marks around any value that holds the separator."
    )]
    LongRow { line: usize, found: usize, expected: usize },
    #[error("it is not valid JSON ({0}). Correct it there, or export it again.")]
    Json(String),
    #[error("item {number} is not a row like {{\"name\": \"value\"}}. Export the rows as a list of such objects.")]
    NotRecord { number: usize },
    #[error("it is over the limit of {} columns. Export only those that you need, with one row for each record.", number(*.0 as u64))]
    TooWide(usize),
    #[error("a cell in {column} is over the limit of {} bytes. Shorten it, or leave that column out.", number(*most))]
    LongCell { column: String, most: u64 },
    #[error("it unpacks to more than {} MB, the limit for a file of its size. Split it, or export it as plain CSV.", number(*.0))]
    TooLarge(u64),
    #[error("{problem}. It has {sheets}. Rename the sheet to read, or save it as a file of its own.")]
    WhichSheet { problem: String, sheets: String },
    #[error(
        "{place} has no table {number} beside another. Leave a blank column between the tables, or add the file as new data."
    )]
    NoSuchTable { place: String, number: usize },
    #[error("row {0} was chosen as its header, but is blank or past the end. Choose another header row.")]
    NoSuchHeader(u32),
    #[error("“{0}” cannot separate its values. Choose a tab or a sign such as a comma, a semicolon or a bar.")]
    Separator(char),
    #[error("“{0}” is not a known encoding. Name one such as utf-8 or windows-1250.")]
    Encoding(String),
    #[error("{}. {}", .0, .0.remedy("Split it, export it as Parquet or as a CSV of one table with no subtotals, errors or ambiguous dates"))]
    OverBudget(#[from] OverBudget),
    #[error("its rows could not be stored ({0}). Check that the data folder is writable and has space.")]
    Unstored(String),
    #[error("the reader failed ({0}). Export the file again, as CSV if you can.")]
    Failed(String),
}

impl From<PolarsError> for ReadFault {
    fn from(error: PolarsError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Why nothing was appended.
#[derive(Debug, Error)]
pub enum AppendError {
    #[error(
        "“{dataset}” already has {} of the {} in {file}, so nothing was appended. \
         Skip the repeated rows to add only the new ones, keep them if they are separate events, or replace the data.{}",
        number(*repeated),
        counted(*rows, "row"),
        if *has_key { "" } else { " No key tells its rows apart, so a row that has changed would count as new." }
    )]
    Repeats { file: String, dataset: String, repeated: u64, rows: u64, has_key: bool },
    #[error(
        "Going by {key}, “{dataset}” already has {} of the {} in {file}, and {} of those {} in {columns}. \
         Nothing was appended. Keep the newer rows, add only the new ones, or add them all if they are separate events.",
        number(*repeated),
        counted(*rows, "row"),
        number(*changed),
        if *changed == 1 { "differs" } else { "differ" }
    )]
    Changes { file: String, dataset: String, key: String, columns: String, changed: u64, repeated: u64, rows: u64 },
    #[error(
        "Cannot append {file}: it shares too few columns with “{dataset}”, and has no {lacking}. \
         Check its header, or add it as a dataset of its own."
    )]
    OtherTable { file: String, dataset: String, lacking: String },
    #[error("Cannot append {file}: “{column}” {problem}. {remedy}")]
    Clash { file: String, column: String, problem: String, remedy: &'static str },
    #[error(
        "Cannot append {file}: “{column}” was read as {after} there and as {before} in the earlier rows, and one of the \
         two is a guess. Choose the {choice} in the Data view, then append again."
    )]
    Notations { file: String, column: String, before: &'static str, after: &'static str, choice: &'static str },
    #[error("{}. {}", .0, .0.remedy("Join the files before you add them"))]
    OverBudget(#[from] OverBudget),
    #[error("The rows could not be appended ({0}). Check that the data folder is writable and has space.")]
    Failed(String),
}

impl From<PolarsError> for AppendError {
    fn from(error: PolarsError) -> Self {
        Self::Failed(error.to_string())
    }
}
