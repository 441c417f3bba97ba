//! Text in formulas, counted in characters. Empty text is blank.

use chalkline_spec::Value;
use polars::prelude::{BooleanChunked, Column, DataType, Int64Chunked, IntoColumn, PolarsResult, StringChunked};

use super::as_type;
use super::number::wholes;
use crate::draft::{Fault, unfit};
use crate::values;

/// Text that is joined to itself column after column would otherwise fill the memory.
const MAX_BYTES: usize = 100_000;

fn texts(cells: &Column) -> PolarsResult<StringChunked> {
    as_type(cells, &DataType::String)?.str().cloned()
}

fn column(texts: impl Iterator<Item = Option<String>>) -> Column {
    texts.map(|text| text.filter(|text| !text.is_empty())).collect::<StringChunked>().into_column()
}

/// Any column as text. Like a spreadsheet, it writes 15 digits of a fraction, so 0.1 + 0.2 is 0.3.
pub fn written(cells: &Column) -> Column {
    if cells.dtype().is_string() {
        return cells.clone();
    }
    column(values::all(cells).into_iter().map(|value| match value {
        Value::Null | Value::Other(_) => None,
        Value::Bool(flag) => Some(flag.to_string().to_uppercase()),
        Value::Float(number) => Some(format!("{number:.14e}").parse().unwrap_or(number).to_string()),
        Value::Date(_) | Value::DateTime(_) => value.as_date().map(|date| date.to_string()),
        Value::Int(_) | Value::Text(_) => Some(value.to_string()),
    }))
}

fn too_long<T>() -> Result<T, Fault> {
    unfit("It makes text of more than 100,000 bytes in one cell. Join or substitute less.")
}

pub fn join(left: &Column, right: &Column) -> Result<Column, Fault> {
    let (left, right) = (texts(&written(left))?, texts(&written(right))?);
    let pairs = || left.iter().zip(right.iter()).map(|(a, b)| [a.unwrap_or_default(), b.unwrap_or_default()]);
    if pairs().any(|[a, b]| a.len() + b.len() > MAX_BYTES) {
        return too_long();
    }
    Ok(column(pairs().map(|pair| Some(pair.concat()))))
}

pub fn map(cells: &Column, change: fn(&str) -> String) -> PolarsResult<Column> {
    Ok(column(texts(cells)?.iter().map(|text| text.map(change))))
}

pub fn length(cells: &Column) -> PolarsResult<Column> {
    let lengths: Int64Chunked = texts(cells)?.iter().map(|text| Some(text?.chars().count() as i64)).collect();
    Ok(lengths.into_column())
}

pub fn middle(cells: &Column, start: &Column, count: &Column) -> PolarsResult<Column> {
    let (texts, starts, counts) = (texts(cells)?, wholes(start)?, wholes(count)?);
    Ok(column(texts.iter().zip(starts.iter()).zip(counts.iter()).map(|((text, start), count)| {
        let skipped = usize::try_from(start?).ok()?.checked_sub(1)?;
        Some(text?.chars().skip(skipped).take(count?.try_into().ok()?).collect())
    })))
}

pub fn right(cells: &Column, count: &Column) -> PolarsResult<Column> {
    let (texts, counts) = (texts(cells)?, wholes(count)?);
    Ok(column(texts.iter().zip(counts.iter()).map(|(text, count)| {
        let skipped = text?.chars().count().saturating_sub(count?.try_into().ok()?);
        Some(text?.chars().skip(skipped).collect())
    })))
}

pub fn substitute(cells: &Column, old: &Column, new: &Column) -> Result<Column, Fault> {
    let (texts, olds, news) = (texts(cells)?, texts(old)?, texts(new)?);
    let rows = || {
        let rows = texts.iter().zip(olds.iter()).zip(news.iter());
        rows.map(|((text, old), new)| Some((text?, old?, new.unwrap_or_default())))
    };
    if rows().flatten().any(|(text, old, new)| text.matches(old).count() * new.len() > MAX_BYTES) {
        return too_long();
    }
    Ok(column(rows().map(|row| row.map(|(text, old, new)| text.replace(old, new)))))
}

/// In any case.
pub fn search(cells: &Column, part: &Column, finds: fn(&str, &str) -> bool) -> PolarsResult<Column> {
    let (texts, parts) = (texts(cells)?, texts(part)?);
    let found =
        texts.iter().zip(parts.iter()).map(|(text, part)| Some(finds(&text?.to_lowercase(), &part?.to_lowercase())));
    Ok(found.collect::<BooleanChunked>().into_column())
}
