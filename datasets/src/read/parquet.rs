//! Parquet → [`Sheet`]. Its columns have types already, which are narrowed to ours.

mod schema;

use std::fs::File;
use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use chalkline_spec::Reading;
use half::f16;
use polars::io::parquet::metadata::FileMetadata;
use polars::prelude::{
    ChunkApply, Column, DataFrame, DataType, Float64Chunked, IntoColumn, ParquetReader, PolarsError, PolarsResult,
    SerReader, StringChunked, TimeUnit,
};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use self::schema::{Restated, restated};
use super::format::{Format, Sign};
use super::grid::{Grid, Origin, quoted};
use super::opening::{Contents, LongFile, READING_WHOLE};
use super::{Part, ReadColumn, Sheet, Sink, chosen, limits, typing};
use crate::passing::Passing;
use crate::row_groups::RowGroups;
use crate::{ReadFault, values};

/// A decoded cell, and its copy in our own type.
const CELL_BYTES: u64 = 32;

pub struct Parquet;

impl Format for Parquet {
    fn name(&self) -> &'static str {
        "Parquet"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["parquet", "pq"]
    }

    /// A table of text may start with "PAR1" too.
    fn sign(&self, start: &[u8], is_named: bool) -> Option<Sign> {
        let opening: &[u8] = if is_named { b"par1" } else { b"par1\x15" };
        Sign { found: "Parquet data", remedy: "Rename it to end in .parquet." }.if_any(start, &[opening])
    }

    fn is_always_signed(&self) -> bool {
        true
    }

    fn one(&self, contents: Contents, reading: &Reading, _: Option<&str>) -> Result<Sheet, ReadFault> {
        read(contents, reading)
    }

    fn in_parts(&self, file: &LongFile, reading: &Reading, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
        // A chosen type is read by way of text, which takes the whole column.
        if file.is_packed || !reading.types.is_empty() { Ok(None) } else { in_parts(file, reading, sink) }
    }
}

fn read(Contents { bytes, memory }: Contents, reading: &Reading) -> Result<Sheet, ReadFault> {
    let mut reader = ParquetReader::new(Cursor::new(bytes));
    let Restated { metadata, positions, notes } = restated(reader.get_metadata().map_err(damaged)?).map_err(damaged)?;
    limits::check_width(positions.len())?;
    limits::check_parquet(metadata.num_rows.saturating_mul(positions.len()))?;
    if positions.is_empty() {
        return Err(ReadFault::Empty);
    }
    memory.hold(decoded_bytes(&metadata, 0..metadata.num_rows), READING_WHOLE)?;
    reader.set_metadata(Arc::new(metadata));
    sheet(&reader.with_projection(Some(positions)).finish().map_err(damaged)?, notes, reading)
}

fn decoded_bytes(metadata: &FileMetadata, rows: Range<usize>) -> u64 {
    let unpacked: usize = metadata.row_groups.iter().map(|group| group.total_byte_size()).sum();
    let row = (unpacked / metadata.num_rows.max(1)) as u64 + metadata.schema().fields().len() as u64 * CELL_BYTES;
    row.saturating_mul(rows.len() as u64)
}

fn damaged(error: PolarsError) -> ReadFault {
    ReadFault::Damaged(error.to_string())
}

/// Declines where the values of a later part call for another type or another note.
fn in_parts(
    &LongFile { path, memory, .. }: &LongFile,
    reading: &Reading,
    sink: Sink,
) -> Result<Option<Sheet>, ReadFault> {
    let file = RowGroups::open(path).map_err(damaged)?;
    let Restated { metadata, positions, notes } = restated(file.metadata()).map_err(damaged)?;
    let file = RowGroups::described(path, Arc::new(metadata)).map_err(damaged)?;
    limits::check_width(positions.len())?;
    if positions.is_empty() {
        return Ok(None);
    }
    let part = |span: &Range<usize>| sheet(&file.frame(&positions, span).map_err(damaged)?, notes.clone(), reading);
    let outline = |sheet: &Sheet| {
        (sheet.columns.iter().map(|column| column.values.dtype().clone()).collect::<Vec<_>>(), sheet.notes.clone())
    };
    let mut first: Option<Sheet> = None;
    let spans: Vec<_> = file.spans(file.rows).into_iter().filter(|span| !span.is_empty()).collect();
    spans.iter().try_for_each(|span| limits::check_parquet(span.len().saturating_mul(positions.len())))?;
    let longest = spans.iter().map(|span| decoded_bytes(file.metadata(), span.clone())).max().unwrap_or_default();
    let at_once = (memory.budget() / longest.max(1) / 4).clamp(1, rayon::current_num_threads() as u64);
    let _room = memory.claim(longest.saturating_mul(at_once + 1), "reading its row groups")?;
    sink(Part::Start)?;
    let mut source = Passing::from(File::open(path).map_err(ReadFault::Unopened)?);
    for wave in spans.chunks(at_once as usize) {
        for part in wave.par_iter().map(part).collect::<Result<Vec<_>, _>>()? {
            if first.as_ref().is_some_and(|first| outline(first) != outline(&part)) {
                return Ok(None);
            }
            sink(Part::Rows(part.columns.iter().map(|column| column.values.rechunk().into()).collect()))?;
            first.get_or_insert(part);
        }
        wave.iter().for_each(|span| source.pass(file.bytes(span)));
    }
    Ok(first)
}

fn sheet(frame: &DataFrame, mut notes: Vec<String>, reading: &Reading) -> Result<Sheet, ReadFault> {
    let mut columns = Vec::new();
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
    let mut names: Vec<String> = columns.iter().map(|column| column.values.name().to_string()).collect();
    chosen::rename(&mut names, &reading.renames, &mut notes);
    for (column, name) in columns.iter_mut().zip(names) {
        column.values.rename(name.as_str().into());
        if reading.types.get(&name).is_some_and(|kind| *kind != values::data_type(&column.values)) {
            *column = retyped(&column.values, reading, &mut notes)?;
        }
    }
    Ok(Sheet::unnamed(columns, notes))
}

/// By way of text, so that a chosen type means the same in every format.
fn retyped(column: &Column, reading: &Reading, notes: &mut Vec<String>) -> PolarsResult<ReadColumn> {
    let mut grid = Grid::new(Origin::Records);
    for (line, text) in (1..).zip(column.cast(&DataType::String)?.str()?.iter()) {
        grid.start_row(line);
        grid.push(text.unwrap_or_default(), column.dtype().is_primitive_numeric());
    }
    let (rows, named): (Vec<usize>, _) = ((0..grid.height()).collect(), vec![(0, column.name().to_string())]);
    let reading = Reading { renames: Default::default(), ..reading.clone() };
    Ok(typing::columns(&grid, &rows, named, &reading, notes)?.remove(0))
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
        DataType::String if !column.str()?.iter().flatten().any(str::is_empty) => Ok(column.clone()),
        DataType::String => {
            Ok(column.str()?.apply(|cell| cell.filter(|text| !text.is_empty()).map(Into::into)).into_column())
        }
        DataType::Categorical(..) | DataType::Enum(..) | DataType::Time | DataType::Null => {
            column.cast(&DataType::String)
        }
        // By way of its digits, so that 0.1 does not become 0.10000000149.
        DataType::Float32 => finite(column.cast(&DataType::String)?.cast(&DataType::Float64)?),
        DataType::Decimal(..) => decimals(column),
        kind if kind.is_float() => finite(column.cast(&DataType::Float64)?),
        kind if kind.is_integer() => integers_or_digits(column),
        // The schema lets through no bytes but a UUID's and a half float's.
        DataType::Binary if column.binary()?.iter().flatten().any(|bytes| half_float(bytes).is_some()) => {
            finite(column.binary()?.iter().map(|cell| half_float(cell?)).collect::<Float64Chunked>().into_column())
        }
        DataType::Binary => {
            Ok(column.binary()?.iter().map(|cell| cell.map(uuid)).collect::<StringChunked>().into_column())
        }
        DataType::Datetime(_, zone) => {
            let micros = column.cast(&DataType::Datetime(TimeUnit::Microseconds, zone.clone()))?;
            values::dates_or_moments(micros.cast(&DataType::Int64)?.i64()?.clone())
        }
        _ => return Ok(None),
    }
    .map(Some)
}

fn integers_or_digits(column: &Column) -> PolarsResult<Column> {
    column.strict_cast(&DataType::Int64).or_else(|_| column.cast(&DataType::String))
}

/// Long whole numbers are identifiers, which a float would merge.
fn decimals(column: &Column) -> PolarsResult<Column> {
    let floats = column.cast(&DataType::Float64)?;
    let has_no_scale = matches!(column.dtype(), DataType::Decimal(_, 0));
    if !has_no_scale && floats.f64()?.iter().flatten().all(|number| number.abs() < values::EXACT) {
        return Ok(floats);
    }
    let whole = column.cast(&DataType::Decimal(38, 0))?;
    if whole.cast(column.dtype())?.equals_missing(column) { integers_or_digits(&whole) } else { Ok(floats) }
}

/// With the fewest digits that stand for it, so that 0.1 does not become 0.09998.
fn half_float(bytes: &[u8]) -> Option<f64> {
    let stored = f16::from_le_bytes(bytes.try_into().ok()?);
    let mut rounded = (0..5).filter_map(|digits| format!("{:.digits$e}", stored.to_f64()).parse().ok());
    Some(rounded.find(|number| f16::from_f64(*number) == stored).unwrap_or(stored.to_f64()))
}

fn uuid(bytes: &[u8]) -> String {
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex::encode(bytes.get(group).unwrap_or_default())).join("-")
}
