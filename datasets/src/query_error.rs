use polars::error::PolarsError;
use thiserror::Error;

use crate::DatabaseError;
use crate::memory::OverBudget;

/// Why a query has no answer.
#[derive(Debug, Error)]
pub enum QueryError {
    #[error("There is no dataset “{dataset}”. Add its file, or choose another dataset.")]
    UnknownDataset { dataset: String },
    #[error(
        "“{dataset}” has no column “{column}”. {}",
        nearest.as_ref().map_or("Choose the one to use in its place.".to_owned(), |name| format!("The nearest is “{name}”."))
    )]
    UnknownColumn { dataset: String, column: String, nearest: Option<String> },
    #[error("“{column}” holds {holds}, not numbers, so it cannot be {action}. Count it, or choose a number column.")]
    NotNumbers { column: String, holds: &'static str, action: &'static str },
    #[error("“{column}” holds {holds}, so its sum means nothing. Count it or group by it instead.")]
    NotAdditive { column: String, holds: &'static str },
    #[error("“{column}” holds {holds}, not dates, so it has no {unit}. Use its own values, or choose a date column.")]
    NotDates { column: String, holds: &'static str, unit: &'static str },
    #[error("“{column}” holds dates with no time of day, so it has no hours. Choose a column with times.")]
    NoTimes { column: String },
    #[error("“{column}” holds {holds}, not text, so it cannot be searched. Filter it by its values or by a range.")]
    NotText { column: String, holds: &'static str },
    #[error("The search in “{column}” is for empty text. Type what to look for, or remove the test.")]
    NothingSought { column: String },
    #[error("The groups to show cannot be chosen: {0}.")]
    Unkept(String),
    #[error("“{column}” cannot be compared with “{value}”. Filter it by {expected}.")]
    WrongValue { column: String, value: String, expected: String },
    #[error("“{column}” cannot be put in bins {width:?} wide. Choose a width above zero that suits its range.")]
    BinWidth { column: String, width: f64 },
    #[error("Grouping {position} (counted from 0) cannot be folded. Fold each of the query's groupings at most once.")]
    FoldPosition { position: usize },
    #[error("The query has nothing to calculate or rank by. Add a measure.")]
    NoMeasure,
    #[error("“{measure}” cannot be worked out: {reason}.")]
    Unsound { measure: String, reason: String },
    #[error(
        "“{dataset}” has no column that matches “{column}”, so its figures cannot be grouped or filtered by it. \
         Relate both datasets to one table, say which of its columns stands for it, or leave “{column}” out."
    )]
    NoCounterpart { dataset: String, column: String },
    #[error("“{dataset}” has one date for each {cadence}, so it cannot be matched more finely. Group by {cadence}.")]
    TooFine { dataset: String, cadence: &'static str },
    #[error("“{from}” does not look up “{to}”, so it cannot filter it. Relate the two, or clear the filter.")]
    Unrelated { from: String, to: String },
    #[error("“{column}” is not available. {cause}")]
    ColumnLost { column: String, cause: String },
    #[error("The dataset could not be made. {cause}")]
    DatasetLost { cause: String },
    #[error("{0}")]
    BrokenLink(String),
    #[error(
        "The stored rows of “{dataset}” cannot be read ({cause}). Read its file again in the Data view, or restore a backup."
    )]
    RowsLost { dataset: String, cause: String },
    #[error(transparent)]
    Database(#[from] DatabaseError),
    #[error("The rows of “{0}” stay in its database, so they cannot be combined with a file's. Aggregate them first.")]
    StaysInDatabase(String),
    #[error("{}. {}", .0, .0.remedy("Ask for fewer groups or fewer columns"))]
    OverBudget(#[from] OverBudget),
    #[error("Nobody is waiting for this answer any more.")]
    Abandoned,
    #[error("The query failed ({0}). Try a simpler one.")]
    Failed(String),
}

impl From<PolarsError> for QueryError {
    fn from(error: PolarsError) -> Self {
        Self::Failed(error.to_string())
    }
}
