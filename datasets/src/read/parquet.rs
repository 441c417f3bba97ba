//! Parquet → [`Sheet`]. Its columns have types already, which are narrowed to ours.

use std::io::Cursor;

use polars::prelude::{ChunkApply, Column, DataType, IntoColumn, ParquetReader, PolarsResult, SerReader, TimeUnit};

use super::grid::quoted;
use super::{ReadColumn, Sheet};
use crate::{ReadFault, values};

pub fn read(bytes: Vec<u8>) -> Result<Sheet, ReadFault> {
    let frame =
        ParquetReader::new(Cursor::new(bytes)).finish().map_err(|error| ReadFault::Damaged(error.to_string()))?;
    let (mut columns, mut notes) = (Vec::new(), Vec::new());
    for column in frame.columns() {
        let name = quoted(column.name());
        let Some(values) = narrowed(column)? else {
            notes.push(format!("Left out {name}, because values of type {} cannot be charted.", column.dtype()));
            continue;
        };
        if values.null_count() > column.null_count() && column.dtype().is_float() {
            notes.push(format!("{name}: values that are infinite or not a number were read as blank."));
        }
        if matches!(column.dtype(), DataType::Datetime(_, Some(_))) {
            notes.push(format!("{name}: times are in UTC."));
        }
        columns.push(ReadColumn::plain(values.with_name(column.name().clone())));
    }
    if columns.is_empty() || frame.height() == 0 {
        return Err(if columns.is_empty() { ReadFault::Empty } else { ReadFault::NoRows });
    }
    Ok(Sheet { name: None, columns, notes })
}

fn narrowed(column: &Column) -> PolarsResult<Option<Column>> {
    let finite = |column: Column| {
        Ok(column
            .f64()?
            .apply(|cell| cell.filter(|number| number.is_finite()).map(|number| number + 0.0))
            .into_column())
    };
    match column.dtype() {
        DataType::Boolean | DataType::Date => Ok(column.clone()),
        DataType::String => {
            Ok(column.str()?.apply(|cell| cell.filter(|text| !text.is_empty()).map(Into::into)).into_column())
        }
        DataType::Categorical(..) | DataType::Enum(..) | DataType::Time | DataType::Null => {
            column.cast(&DataType::String)
        }
        // By way of its digits, so that 0.1 does not become 0.10000000149.
        DataType::Float32 => finite(column.cast(&DataType::String)?.cast(&DataType::Float64)?),
        kind if kind.is_float() || kind.is_decimal() => finite(column.cast(&DataType::Float64)?),
        kind if kind.is_integer() => column.strict_cast(&DataType::Int64).or_else(|_| column.cast(&DataType::String)),
        DataType::Datetime(_, zone) => {
            let micros = column.cast(&DataType::Datetime(TimeUnit::Microseconds, zone.clone()))?;
            values::dates_or_moments(micros.cast(&DataType::Int64)?.i64()?.clone())
        }
        _ => return Ok(None),
    }
    .map(Some)
}
