//! Some of a table's rows, coded so that they are quick to compare.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Column, DataType, Dataset, Role, Value};
use polars::prelude::{self as pl, BooleanChunked, NewChunkedArray};

use crate::store::Store;
use crate::{QueryError, values};

pub const MOST_ROWS: usize = 20_000;
const MOST_CELLS: usize = 400_000;
const LEAST_ROWS: usize = 500;
/// Rows are taken in stretches, since neighbours show what scattered rows cannot.
const STRETCHES: usize = 4;
const DATES_CROSSED: usize = 6;
/// Several tests try every pair or triple of these.
const MOST_QUANTITIES: usize = 40;

pub struct Sample<'a> {
    pub dataset: &'a Dataset,
    pub rows: usize,
    /// One for each stored column.
    pub cells: Vec<Cells>,
}

pub struct Cells {
    /// For each row, a place in `values`.
    pub codes: Vec<u32>,
    /// In order of first appearance, a blank among them if there is one.
    pub values: Vec<Value>,
    /// How many rows have each.
    pub counts: Vec<usize>,
    /// For numbers, and for dates as days. A blank is not a number.
    pub numbers: Vec<f64>,
}

impl Cells {
    fn of(all: Vec<Value>) -> Self {
        let number = |value: &Value| match value {
            Value::Date(date) => f64::from(values::days(*date)),
            Value::DateTime(moment) => moment.and_utc().timestamp() as f64 / 86_400.0,
            other => other.as_f64().unwrap_or(f64::NAN),
        };
        let mut cells = Self {
            numbers: all.iter().map(number).collect(),
            codes: Vec::new(),
            values: Vec::new(),
            counts: Vec::new(),
        };
        let mut known: pl::PlHashMap<Value, u32> = pl::PlHashMap::default();
        for value in all {
            let code = *known.entry(value).or_insert_with_key(|value| {
                cells.values.push(value.clone());
                cells.counts.push(0);
                cells.counts.len() as u32 - 1
            });
            cells.counts[code as usize] += 1;
            cells.codes.push(code);
        }
        cells
    }

    pub fn value(&self, row: usize) -> &Value {
        &self.values[self.codes[row] as usize]
    }

    /// Each different text, with its number of rows.
    pub fn texts(&self) -> impl Iterator<Item = (&str, usize)> + Clone {
        let counted = self.values.iter().zip(&self.counts);
        counted.filter_map(
            |(value, count)| if let Value::Text(text) = value { Some((text.as_str(), *count)) } else { None },
        )
    }

    pub fn filled(&self) -> impl Iterator<Item = f64> + Clone {
        self.numbers.iter().copied().filter(|number| !number.is_nan())
    }

    pub fn are_whole(&self) -> bool {
        self.filled().all(|number| number.fract() == 0.0)
    }

    /// Half of the last decimal place in use: how far rounding may have moved a number.
    pub fn rounding(&self) -> f64 {
        let fits = |scale: &f64| {
            self.filled().take(500).all(|number| ((number * scale).round() - number * scale).abs() < 1e-6)
        };
        (0..7).map(|places| 10_f64.powi(places)).find(fits).map_or(1e-7, |scale| 0.5 / scale)
    }

    /// The standard deviation as a share of the mean.
    pub fn spread(&self) -> Option<f64> {
        let count = self.filled().count() as f64;
        let mean = self.filled().sum::<f64>() / count;
        let variance = self.filled().map(|number| (number - mean).powi(2)).sum::<f64>() / count;
        Some(variance.sqrt() / mean.abs()).filter(|spread| spread.is_finite() && count > 2.0)
    }
}

impl<'a> Sample<'a> {
    pub fn spread(store: &Store, dataset: &'a Dataset) -> Result<Self, QueryError> {
        let (room, height) = (room(dataset), dataset.rows as usize);
        if let Some(remote) = store.remote(dataset)? {
            let types: Vec<DataType> = dataset.columns.iter().map(|column| column.data_type).collect();
            let rows = remote.ask(&format!("SELECT * FROM ({}) t LIMIT {room}", remote.sql), &types)?;
            return Ok(Self::of(dataset, (0..types.len()).map(|at| rows.iter().map(|row| row[at].clone()).collect())));
        }
        let stretches: Vec<_> = if height <= room {
            vec![0..height; 1]
        } else {
            let length = room / STRETCHES;
            (0..STRETCHES)
                .map(|at| (height - length) * at / (STRETCHES - 1))
                .map(|start| start..start + length)
                .collect()
        };
        let stored = store.rows(dataset)?;
        let frames = stretches.iter().map(|rows| stored.frame(rows)).collect::<Result<Vec<_>, _>>()?;
        Ok(Self::of_frames(dataset, &frames))
    }

    pub fn empty(dataset: &'a Dataset) -> Self {
        Self::of_frames(dataset, &[])
    }

    /// Every row on a few of this sample's dates, if they fit.
    pub fn at_dates(&self, store: &Store, time: usize) -> Result<Option<Self>, QueryError> {
        let (dataset, cells) = (self.dataset, &self.cells[time]);
        if dataset.live {
            return Ok(None);
        }
        let mut dates: Vec<&Value> = cells.values.iter().filter(|date| !date.is_null()).collect();
        dates.sort();
        let each = (dataset.rows / dataset.columns[time].profile.distinct.max(1)).max(1) as usize;
        let wanted = (room(dataset) / each / 2).min(DATES_CROSSED).min(dates.len());
        // Early dates often have few members, and little to add up.
        let dates: Vec<&Value> =
            (0..wanted).map(|at| dates[dates.len() - 1 - at * dates.len() / (wanted * 2)]).collect();
        let stored = store.rows(dataset)?;
        let wanted = values::series(dataset.columns[time].data_type, &Vec::from_iter(dates.into_iter().cloned()))?;
        let wanted = wanted.to_physical_repr().cast(&pl::DataType::Float64)?;
        let wanted: Vec<f64> = wanted.f64()?.iter().flatten().collect();
        let mut frames: Vec<pl::DataFrame> = Vec::new();
        for span in stored.spans(stored.rows) {
            let days = stored.column(time, &span)?.to_physical_repr().cast(&pl::DataType::Float64)?;
            let is_wanted = days.f64()?.iter().map(|day| day.is_some_and(|day| wanted.contains(&day)));
            let passes = BooleanChunked::from_iter_values("".into(), is_wanted);
            if passes.any() {
                frames.push(stored.frame(&span)?.filter(&passes)?);
            }
            if frames.iter().map(pl::DataFrame::height).sum::<usize>() > MOST_ROWS * 2 {
                return Ok(None);
            }
        }
        Ok((!frames.is_empty()).then(|| Self::of_frames(dataset, &frames)))
    }

    fn of_frames(dataset: &'a Dataset, frames: &[pl::DataFrame]) -> Self {
        let column = |at: usize| frames.iter().flat_map(|frame| values::all(&frame.columns()[at])).collect();
        Self::of(dataset, (0..dataset.columns.len()).map(column))
    }

    fn of(dataset: &'a Dataset, columns: impl Iterator<Item = Vec<Value>>) -> Self {
        let cells: Vec<Cells> = columns.map(Cells::of).collect();
        Self { dataset, rows: cells.first().map_or(0, |first| first.codes.len()), cells }
    }

    pub fn is_whole(&self) -> bool {
        self.rows as u64 >= self.dataset.rows
    }

    pub fn column(&self, position: usize) -> &'a Column {
        &self.dataset.columns[position]
    }

    pub fn name(&self, position: usize) -> &'a str {
        &self.column(position).name
    }

    pub fn hint(&self, position: usize) -> Hint {
        self.column(position).hint(&self.dataset.name)
    }

    /// With a blank as one more.
    pub fn distinct(&self, position: usize) -> usize {
        self.cells[position].values.len()
    }

    pub fn positions(&self, test: impl Fn(&Column) -> bool) -> Vec<usize> {
        (0..self.cells.len()).filter(|position| test(self.column(*position))).collect()
    }

    /// The numbers that could be added up or averaged. A short scale may be a small count.
    pub fn quantities(&self) -> Vec<usize> {
        let mut found = self.positions(|column| {
            column.data_type.is_number()
                && matches!(column.role, Role::Measure | Role::Dimension)
                && column.profile.distinct > 0
        });
        found.truncate(MOST_QUANTITIES);
        found
    }

    pub fn measures(&self) -> Vec<usize> {
        self.quantities().into_iter().filter(|position| self.column(*position).role == Role::Measure).collect()
    }

    /// Dates and years that vary, the finest first.
    pub fn times(&self) -> Vec<usize> {
        let mut found = self.positions(|column| column.role == Role::Time && column.profile.distinct > 1);
        found.sort_by_key(|position| !self.column(*position).data_type.is_date());
        found
    }

    /// The columns that say what a row is about, and that vary.
    pub fn labels(&self) -> Vec<usize> {
        let found = self.positions(|column| {
            matches!(column.role, Role::Dimension | Role::Identifier) && column.data_type != DataType::Float
        });
        found.into_iter().filter(|position| self.distinct(*position) > 1).take(MOST_QUANTITIES).collect()
    }

    /// The rows that agree in these columns, set by set, each in file order.
    pub fn groups(&self, by: &[usize]) -> Vec<Vec<usize>> {
        let (mut places, mut groups) = (pl::PlHashMap::default(), Vec::<Vec<usize>>::new());
        for row in 0..self.rows {
            let place = *places.entry(self.code(by, row)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(row);
        }
        groups
    }

    /// The same for rows that agree in these columns. Eight of them fit.
    pub fn code(&self, by: &[usize], row: usize) -> u128 {
        by.iter().fold(0, |code, position| code << 16 | u128::from(self.cells[*position].codes[row]))
    }

    /// Whether rows that agree in `finer` always agree in `coarser`.
    pub fn decides(&self, finer: usize, coarser: usize) -> bool {
        let mut seen = vec![None; self.distinct(finer)];
        let mut pairs = self.cells[finer].codes.iter().zip(&self.cells[coarser].codes);
        pairs.all(|(fine, coarse)| seen[*fine as usize].get_or_insert(coarse) == &coarse)
    }
}

fn room(dataset: &Dataset) -> usize {
    (MOST_CELLS / dataset.columns.len().max(1)).clamp(LEAST_ROWS, MOST_ROWS)
}

pub fn median(mut numbers: Vec<f64>) -> Option<f64> {
    let middle = numbers.len().checked_sub(1)? / 2;
    Some(*numbers.select_nth_unstable_by(middle, f64::total_cmp).1)
}
