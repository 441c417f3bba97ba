//! Reads a long text file block by block, on every core.
//!
//! The general reader sees only the two ends. Every row between them must be regular, and every cell written as those
//! at the start are, so that seeing it too would have changed no type and no note. Otherwise this declines.

mod habit;
mod records;

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use chalkline_spec::Reading;
use memchr::{memchr, memchr_iter};
use polars::prelude::{Column, DataFrame};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use self::habit::{Cells, Habit};
use self::records::{Blocks, Records, whole_records};
use super::format::Format;
use super::grid::{self, Grid};
use super::number_column::STAND_INS;
use super::shape::Shape;
use super::{Sheet, Sink, delimited, subtotals, text, totals};
use crate::ReadFault;

const HEAD_BYTES: usize = 1 << 19;
const TAIL_BYTES: usize = 1 << 17;
const BLOCK_BYTES: usize = 8 << 20;
/// The general reader settles some doubts from this many rows.
const LEAST_HEAD_ROWS: usize = 1000;

/// What the general reader makes of some whole records.
struct Sample {
    sheet: Sheet,
    grid: Grid,
    /// The sheet's rows in the grid, if none beneath the first was left out.
    rows: Range<usize>,
}

struct Table {
    separator: u8,
    habits: Vec<Habit>,
    names: Vec<String>,
}

pub fn read(file: impl Read, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
    read_blocks(Blocks { file, carried: Vec::new() }, [HEAD_BYTES, BLOCK_BYTES], sink)
}

fn read_blocks(
    mut blocks: Blocks<impl Read>,
    [head, block]: [usize; 2],
    sink: Sink,
) -> Result<Option<Sheet>, ReadFault> {
    let head = blocks.next(head)?;
    let Some(sample) = Sample::of(&head) else { return Ok(None) };
    let Some(table) = Table::learnt(&sample) else { return Ok(None) };
    let first: Vec<Column> = sample.sheet.columns.iter().map(|column| column.values.rechunk()).collect();
    let mut lowest: Vec<Option<f64>> = first.iter().map(lowest_number).collect();
    let lowest_noted = lowest.clone();
    sink(DataFrame::new_infer_height(first)?)?;
    let mut last = Vec::new();
    loop {
        let wave = (0..rayon::current_num_threads()).map(|_| blocks.next(block));
        let mut wave: Vec<Vec<u8>> = wave.collect::<Result<_, _>>()?;
        wave.retain(|block| !block.is_empty());
        let Some(parts) = wave.par_iter().map(|block| table.columns(block)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        for columns in parts {
            for (lowest, column) in lowest.iter_mut().zip(&columns) {
                *lowest = lowest.iter().copied().chain(lowest_number(column)).reduce(f64::min);
            }
            sink(DataFrame::new_infer_height(columns)?)?;
        }
        let Some(block) = wave.pop() else { break };
        last = block;
    }
    let stand_ins =
        |ends: &[Option<f64>]| Vec::from_iter(ends.iter().map(|end| end.filter(|it| STAND_INS.contains(it))));
    let tail = &last[whole_records(&last[..last.len().saturating_sub(TAIL_BYTES)])..];
    let ends_alike = Sample::of(&[&head, tail].concat()).is_some_and(|ends| {
        ends.rows.start == sample.rows.start && ends.sheet.notes == sample.sheet.notes && !ends.may_hold_sums()
    });
    Ok((ends_alike && stand_ins(&lowest) == stand_ins(&lowest_noted)).then_some(sample.sheet))
}

fn has_tidy_ends(cell: &str) -> bool {
    matches!(cell.as_bytes(), [] | [b'#'..=b'~'] | [b'#'..=b'~', .., b'#'..=b'~'])
}

fn lowest_number(column: &Column) -> Option<f64> {
    column.dtype().is_primitive_numeric().then(|| column.as_materialized_series().min().ok()).flatten().flatten()
}

impl Sample {
    fn of(bytes: &[u8]) -> Option<Self> {
        let (reading, mut notes) = (Reading::default(), Vec::new());
        let grid = delimited::read(&text::decode(bytes, &reading, &mut notes).ok()?, None).ok()?;
        let sheet = super::single(Format::Delimited, bytes.to_vec(), &reading, None).ok()?;
        let rows = grid.height().checked_sub(sheet.columns.first()?.values.len())?..grid.height();
        // More rows could settle a doubt.
        // And only all of them give the count of unread cells.
        let is_settled = notes.is_empty()
            && sheet.columns.iter().all(|column| column.unread.count == 0)
            && !sheet.notes.iter().any(|note| note.contains("could be"));
        (is_settled && rows.len() >= LEAST_HEAD_ROWS).then_some(Self { sheet, grid, rows })
    }

    /// Only all the rows can show whether a row without a label is their sum.
    fn may_hold_sums(&self) -> bool {
        let Self { grid, rows, .. } = self;
        Shape::of(grid, 0).is_none_or(|shape| {
            totals::ends_unlabelled(grid, &shape, rows.start, rows.end - 1)
                || subtotals::show_at_an_end(grid, &shape, rows.clone())
        })
    }
}

impl Table {
    fn learnt(Sample { sheet, grid, rows }: &Sample) -> Option<Self> {
        let learn = |(position, column)| {
            Habit::learnt(column, &rows.clone().map(|row| grid.cell(row, position)).collect::<Vec<_>>())
        };
        let table = Self {
            separator: grid.separator()?,
            habits: sheet.columns.iter().enumerate().map(learn).collect::<Option<_>>()?,
            names: sheet.columns.iter().map(|column| column.values.name().to_string()).collect(),
        };
        let is_data =
            |row| grid.fields(row) == table.habits.len() && table.is_data(|| grid.filled(row).map(|(_, cell)| cell));
        rows.clone().all(is_data).then_some(table)
    }

    /// Whether it cannot be a remark, a ruled line, a repeated header or a total.
    fn is_data<'a, Filled: Iterator<Item = &'a str>>(&self, filled: impl Fn() -> Filled) -> bool {
        filled().nth(1).is_some()
            && filled().next() != Some(&self.names[0])
            && !grid::is_ruled_or_empty(filled())
            && totals::label_among(filled()).is_none()
    }

    fn columns(&self, block: &[u8]) -> Option<Vec<Column>> {
        let text = str::from_utf8(block).ok().filter(|_| memchr(0, block).is_none())?;
        let (height, is_ascii) = (memchr_iter(b'\n', block).count(), block.is_ascii());
        let mut columns: Vec<Cells> = self.habits.iter().map(|habit| Cells::new(habit, height)).collect();
        let (mut records, mut cells) = (Records { rest: text, separator: self.separator }, Vec::new());
        while !records.rest.is_empty() {
            records.next(&mut cells, self.habits.len())?;
            for cell in cells.iter_mut().filter(|cell| !(has_tidy_ends(cell) && (is_ascii || cell.is_ascii()))) {
                *cell = match &*cell {
                    Cow::Borrowed(field) => grid::tidied(delimited::unwrapped(field)),
                    Cow::Owned(field) => grid::tidied(delimited::unwrapped(field)).into_owned().into(),
                };
            }
            self.is_data(|| cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())).then_some(())?;
            columns.iter_mut().zip(&cells).try_for_each(|(column, cell)| column.push(cell))?;
        }
        columns.into_iter().zip(&self.names).map(|(cells, name)| cells.finish(name)).collect()
    }
}

#[cfg(test)]
mod tests;
