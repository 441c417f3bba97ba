//! Loads the columns that cubes are built from, a part at a time, into their smallest form.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use chalkline_spec::{DataType, Value};
use polars::prelude::{self as pl, ChunkCompareEq, Column, Expr, IntoLazy, PolarsResult};
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::coded::{self, Coded, MOST_VALUES};
use super::need::{Field, Filter};
use crate::cache::Weighed;
use crate::engine::Shared;
use crate::look_up::Stored;
use crate::query::scan::{Condition, Input, Key, Step};
use crate::query::{load, lower};
use crate::{QueryError, look_up, store};

const LOADING: &str = "Loading these columns";
/// Rows of a looked-up column that are in memory at once.
const LOOKED_UP_AT_ONCE: usize = 1 << 18;
/// For each different key, its entry in a hash table as that grows.
const ENTRY_BYTES: u64 = 80;

pub struct Columns<'a> {
    pub shared: &'a Shared,
    sources: HashMap<String, &'a Input<'a>>,
}

/// A blank is not a number.
pub enum Numbers {
    Coded(Arc<Coded>, Vec<f64>),
    Plain(Arc<Vec<f64>>),
}

impl Weighed for Arc<Vec<f64>> {
    fn bytes(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

/// A number for each row, which rows with the same key share.
#[derive(Default)]
pub struct Numbering {
    pub numbers: Vec<u32>,
    /// The first row with each.
    pub firsts: Vec<u32>,
}

impl Weighed for Arc<Numbering> {
    fn bytes(&self) -> usize {
        size_of_val(self.numbers.as_slice()) + size_of_val(self.firsts.as_slice())
    }
}

impl Weighed for (Arc<Numbering>, Column) {
    fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}

/// A table's rows, gathered by the value in one column.
pub struct Members {
    pub rows: Vec<u32>,
    /// Where each value's rows start, and last where they all end.
    pub starts: Vec<u32>,
}

impl Weighed for Arc<Members> {
    fn bytes(&self) -> usize {
        size_of_val(self.rows.as_slice()) + size_of_val(self.starts.as_slice())
    }
}

type Parts<'a> = (Vec<Range<usize>>, Box<dyn Fn(&Range<usize>) -> Result<Column, QueryError> + Sync + 'a>);

impl<'a> Columns<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self { shared, sources: HashMap::new() }
    }

    pub fn name(&mut self, input: &'a Input<'a>) -> String {
        let name = input.name();
        self.sources.insert(name.clone(), input);
        name
    }

    /// No cube reads row numbers, which alone need a height.
    fn cells(&self, column: &str) -> Result<Column, QueryError> {
        load::input(self.shared, self.sources[column], 0)
    }

    /// Nothing, if it has too many keys.
    pub fn coded(&self, field: &Field) -> Result<Option<Arc<Coded>>, QueryError> {
        let input = self.sources[&field.column];
        let step =
            if field.step == Step::DAY && input.data_type() == DataType::Date { Step::Itself } else { field.step };
        let has_many = matches!(input, Input::Values(_, it) if it.described().profile.distinct >= MOST_VALUES as u64);
        if step == Step::Itself && has_many {
            return Ok(None);
        }
        self.shared.cache.kept(format!("{} coded by {step:?}", field.column), || {
            let (spans, read) = self.parts(&field.column)?;
            // Its codes in parts, and then end to end.
            self.hold(&spans, 2 * size_of::<u16>())?;
            let keys =
                |cells| if step == Step::Itself { Ok(cells) } else { worked_out(cells, lower::key(&key(field))) };
            let parts = spans.par_iter().map(|span| Ok(Coded::of(&keys(read(span)?)?)?));
            let parts: Option<Vec<Coded>> = parts.collect::<Result<_, QueryError>>()?;
            Ok(parts.and_then(Coded::joined).map(Arc::new))
        })
    }

    /// The numbers of the first `height` rows, and the key that each stands for.
    pub fn numbered(&self, field: &Field, height: usize) -> Result<(Arc<Numbering>, Column), QueryError> {
        self.shared.cache.kept(format!("{height} rows of {} numbered by {:?}", field.column, field.step), || {
            let (memory, input) = (&self.shared.store.memory, self.sources[&field.column]);
            let keys = if let Input::Values(..) = input { self.variety(&field.column) } else { u64::MAX };
            let (rows, keys) = (height as u64, keys.min(height as u64));
            memory.hold(rows * size_of::<u32>() as u64 + keys * input.cell_bytes(), LOADING)?;
            let _room = memory.claim(rows * input.cell_bytes() * 2 + keys * ENTRY_BYTES, LOADING)?;
            let (spans, read) = self.parts(&field.column)?;
            let mut cells = read(&spans[0])?;
            for span in spans[1..].iter().take_while(|span| span.start < height) {
                cells.append_owned(read(span)?)?;
            }
            let cells = cells.head(Some(height)).rechunk();
            let cells = if field.step == Step::Itself { cells } else { worked_out(cells, lower::key(&key(field)))? };
            let known = if field.step == Step::Itself { self.variety(&field.column).min(rows) } else { 0 };
            let numbering = coded::numbering(&cells, known as usize..=usize::MAX)?.unwrap_or_default();
            let keys = cells.take_slice(&numbering.firsts)?.rechunk();
            Ok((Arc::new(numbering), keys))
        })
    }

    fn hold(&self, spans: &[Range<usize>], row_bytes: usize) -> Result<(), QueryError> {
        Ok(self.shared.store.memory.hold((spans.iter().map(Range::len).sum::<usize>() * row_bytes) as u64, LOADING)?)
    }

    /// Some coded column, and whether each of its values passes.
    pub fn passing(&self, filter: &Filter) -> Result<(Arc<Coded>, Vec<bool>), QueryError> {
        let base = filter.field.base();
        if let Some(coded) = self.coded(&base)? {
            let passes = filter.passing(coded.values.iter().map(|key| filter.field.key_from(&base, key)));
            return Ok((coded, passes));
        }
        let test = lower::passes(&Condition { key: key(&filter.field), test: filter.test.clone() })?;
        let passes = worked_out(self.cells(&base.column)?, test)?;
        let codes = passes.bool()?.iter().map(|passes| u16::from(passes == Some(true))).collect();
        Ok((Arc::new(Coded::new(vec![Value::Bool(false), Value::Bool(true)], codes)), vec![false, true]))
    }

    pub fn numbers(&self, column: &str) -> Result<Numbers, QueryError> {
        let data_type = self.sources[column].data_type();
        if let Some(coded) = self.coded(&Field { column: column.to_owned(), step: Step::Itself, data_type })? {
            let number = |value: &Value| match value {
                Value::Null => f64::NAN,
                Value::Date(date) => date.to_epoch_days().into(),
                other => other.as_f64().unwrap_or(1.0),
            };
            let table = coded.values.iter().map(number).collect();
            return Ok(Numbers::Coded(coded, table));
        }
        let numbers = self.shared.cache.kept(format!("{column} as numbers"), || {
            let (spans, read) = self.parts(column)?;
            self.hold(&spans, size_of::<f64>())?;
            let mut numbers = vec![0.0; spans.iter().map(Range::len).sum()];
            let mut rest = numbers.as_mut_slice();
            let rooms: Vec<&mut [f64]> = spans.iter().filter_map(|span| rest.split_off_mut(..span.len())).collect();
            rooms
                .into_par_iter()
                .zip(&spans)
                .try_for_each(|(room, span)| Ok::<_, QueryError>(fill(room, &read(span)?)?))?;
            Ok(Arc::new(numbers))
        });
        numbers.map(Numbers::Plain)
    }

    /// About how many values it has. One that is worked out has no profile, and is taken to have few.
    pub fn variety(&self, column: &str) -> u64 {
        if let Input::Values(_, stored) = self.sources[column] { stored.described().profile.distinct } else { 0 }
    }

    /// Of the first `height` rows.
    pub fn members(&self, column: &str, height: usize) -> Result<Arc<Members>, QueryError> {
        self.shared.cache.kept(format!("{height} rows gathered by {column}"), || {
            // The column as it is and in order, and the order.
            let row = self.sources[column].cell_bytes() * 3 + 16;
            let _room = self.shared.store.memory.claim(height as u64 * row, LOADING)?;
            let cells = self.cells(column)?.head(Some(height)).rechunk();
            let order = cells.arg_sort(pl::SortOptions::default());
            let sorted = cells.take(&order)?;
            let differs = sorted.slice(1, height).not_equal_missing(&sorted.head(Some(height.saturating_sub(1))))?;
            let later = (1..).zip(differs.iter()).filter_map(|(start, differs)| differs?.then_some(start));
            let starts = (height > 0).then_some(0).into_iter().chain(later).chain([height as u32]).collect();
            Ok(Arc::new(Members { rows: order.into_no_null_iter().collect(), starts }))
        })
    }

    fn parts(&self, column: &str) -> Result<Parts<'a>, QueryError> {
        if let &Input::Values(ref path, Stored { dataset, position }) = self.sources[column]
            && path.is_empty()
        {
            let rows = self.shared.store.rows(dataset)?;
            let spans = rows.spans(rows.rows);
            return Ok((
                spans,
                Box::new(move |span| rows.column(position, span).map_err(|why| store::lost(dataset, why))),
            ));
        }
        if let Input::Values(path, source) = self.sources[column] {
            let (cells, rows) = (source.load(self.shared)?, look_up::rows(self.shared, path)?);
            let starts = (0..rows.len().max(1)).step_by(LOOKED_UP_AT_ONCE);
            let spans = starts.map(|start| start..rows.len().min(start + LOOKED_UP_AT_ONCE)).collect();
            return Ok((
                spans,
                Box::new(move |span| Ok(look_up::picked(&cells, &rows.slice(span.start as i64, span.len()))?)),
            ));
        }
        let cells = self.cells(column)?;
        Ok((Vec::from_iter(std::iter::once(0..cells.len())), Box::new(move |_| Ok(cells.clone()))))
    }
}

fn key(field: &Field) -> Key {
    Key { input: 0, data_type: field.data_type, step: field.step }
}

pub fn worked_out(cells: Column, expression: Expr) -> PolarsResult<Column> {
    let frame = lower::frame(cells.len(), vec![(0, cells)])?.lazy().with_column(expression.alias("result"));
    frame.collect()?.column("result").cloned()
}

fn fill(room: &mut [f64], cells: &Column) -> PolarsResult<()> {
    if cells.dtype().is_primitive_numeric() || cells.dtype().is_date() {
        let numbers = cells.to_physical_repr().cast(&pl::DataType::Float64)?;
        room.iter_mut().zip(numbers.f64()?.iter()).for_each(|(slot, number)| *slot = number.unwrap_or(f64::NAN));
    } else {
        let filled = cells.is_not_null();
        room.iter_mut().zip(filled.iter()).for_each(|(slot, is)| *slot = if is == Some(true) { 1.0 } else { f64::NAN });
    }
    Ok(())
}
