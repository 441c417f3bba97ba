use polars::error::PolarsError;
use thiserror::Error;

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
    #[error("“.{0}” files are not supported. Save it as CSV, TSV, xlsx, xls, ods or Parquet.")]
    Unsupported(String),
    #[error("it holds {found}, which does not match its extension. {remedy}")]
    WrongExtension { found: &'static str, remedy: &'static str },
    #[error("it holds binary data, not a table in text. Export it again as CSV in UTF-8, or as xlsx.")]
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
