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

/// Why a query has no answer.
#[derive(Debug, Error)]
pub enum QueryError {
    #[error("The query is about the dataset “{asked}”, not “{given}”. Run it on its own dataset.")]
    OtherDataset { asked: String, given: String },
    #[error("“{dataset}” has no column “{column}”. The nearest is “{nearest}”.")]
    UnknownColumn { dataset: String, column: String, nearest: String },
    #[error("“{column}” holds {holds}, not numbers, so it cannot be {action}. Count it, or choose a number column.")]
    NotNumbers { column: String, holds: &'static str, action: &'static str },
    #[error("“{column}” holds {holds}, so its sum means nothing. Count it or group by it instead.")]
    NotAdditive { column: String, holds: &'static str },
    #[error("“{column}” holds {holds}, not dates, so it has no {unit}. Use its own values, or choose a date column.")]
    NotDates { column: String, holds: &'static str, unit: &'static str },
    #[error("“{column}” cannot be compared with “{value}”. Filter it by {expected}.")]
    WrongValue { column: String, value: String, expected: String },
    #[error("“{column}” cannot be put in bins {width:?} wide. Choose a width above zero that suits its range.")]
    BinWidth { column: String, width: f64 },
    #[error("Grouping {position} (counted from 0) cannot be folded. Fold each of the query's groupings at most once.")]
    FoldPosition { position: usize },
    #[error("The query has nothing to calculate or rank by. Add a measure.")]
    NoMeasure,
    #[error("The stored rows of “{dataset}” cannot be read ({cause}). Add the file again.")]
    RowsLost { dataset: String, cause: String },
    #[error("The query failed ({0}). Try a simpler one.")]
    Failed(String),
}

impl From<PolarsError> for QueryError {
    fn from(error: PolarsError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<PolarsError> for ReadFault {
    fn from(error: PolarsError) -> Self {
        Self::Failed(error.to_string())
    }
}
