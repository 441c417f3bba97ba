//! Decides whether an old column and a later one can be one column without changing what either says.

use chalkline_spec::{Column, DataType, Dataset, Grounds, Notation, NumberFormat, Role, Value};
use polars::prelude::{self as pl, PolarsResult};

use crate::AppendError;
use crate::read::{self, quoted};
use crate::values::{self, EXACT};

/// The type that holds both.
pub fn common_type(old: &Column, later: &Column, file: &str, notes: &mut Vec<String>) -> Result<DataType, AppendError> {
    use DataType::{Date, DateTime, Float, Integer, Text};
    let clash =
        |problem: String, remedy| AppendError::Clash { file: file.into(), column: old.name.clone(), problem, remedy };
    let within = |column: &Column, limit: f64| {
        [&column.profile.min, &column.profile.max].iter().all(|end| end.as_f64().is_some_and(|end| end.abs() <= limit))
    };
    let kind = match (old.data_type, later.data_type) {
        (before, after) if before == after => before,
        (before, _) if says_nothing(later) => {
            if later.profile.distinct > 0 {
                notes.push(format!("{} has only marks for no value in {file}, read as blank.", quoted(&old.name)));
            }
            return Ok(before);
        }
        (_, after) if says_nothing(old) => return Ok(after),
        (Integer, Float) if within(old, EXACT) => Float,
        (Float, Integer) if within(later, EXACT) => Float,
        (Date, DateTime) | (DateTime, Date) => DateTime,
        // Codes are all digits in one month and not in the next.
        (Text, Integer) => Text,
        (Integer, Text) if matches!(old.role, Role::Identifier | Role::Dimension) => Text,
        (before, after) => {
            let problem = format!("holds {} there, but {} in the earlier rows", plural(after), plural(before));
            return Err(clash(problem, "Correct the file, or choose the column's type in the Data view."));
        }
    };
    let are_compatible = match (&old.format, &later.format) {
        (before, after) if before == after || !kind.is_number() => true,
        // 0.2 beside 20% is the same figure, and 20 may or may not be.
        (NumberFormat::Percent, NumberFormat::Plain) => within(later, 1.0),
        (NumberFormat::Plain, NumberFormat::Percent) => within(old, 1.0),
        (before, after) => [before, after].contains(&&NumberFormat::Plain),
    };
    if !are_compatible {
        let example = |column: &Column| column.format.full(column.profile.max.as_f64().unwrap_or_default());
        let problem =
            format!("is written like {} there, but like {} in the earlier rows", example(later), example(old));
        return Err(clash(problem, "Convert it to the same unit, or add the file as a dataset of its own."));
    }
    if kind != old.data_type {
        notes.push(format!("{} now holds {}, to take the values in {file}.", quoted(&old.name), plural(kind)));
    }
    Ok(kind)
}

pub fn widened(cells: &pl::Column, column: &Column, kind: DataType) -> PolarsResult<pl::Column> {
    if column.data_type != kind && says_nothing(column) {
        return Ok(pl::Column::full_null(cells.name().clone(), cells.len(), &values::stored_type(kind)));
    }
    cells.strict_cast(&values::stored_type(kind))
}

/// A month's file may be too short to show its notation, and a guess must not differ from the other file's.
pub fn notations(old: &Dataset, later: &Dataset) -> Result<(), AppendError> {
    for (column, before) in &old.notations {
        let Some(after) = later.notations.get(column).filter(|after| after.notation == before.notation.rival()) else {
            continue;
        };
        if [before.grounds, after.grounds].contains(&Grounds::Guessed) {
            let choice = if matches!(after.notation, Notation::Dates(_)) { "date order" } else { "decimal mark" };
            let (file, column) = (later.file.clone(), column.clone());
            let (before, after) = (before.notation.name(), after.notation.name());
            return Err(AppendError::Notations { file, column, before, after, choice });
        }
    }
    Ok(())
}

/// With only blanks and marks such as "n/a", a column has no type of its own.
fn says_nothing(column: &Column) -> bool {
    let is_mark = |value: &Value| matches!(value, Value::Text(text) if read::is_missing(text));
    column.profile.common.iter().all(|common| is_mark(&common.value))
}

fn plural(kind: DataType) -> &'static str {
    match kind {
        DataType::Integer => "whole numbers",
        DataType::Float => "decimal numbers",
        DataType::Text => "text",
        DataType::Boolean => "true and false",
        DataType::Date => "dates",
        DataType::DateTime => "dates with times",
    }
}
