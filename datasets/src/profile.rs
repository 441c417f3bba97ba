//! Statistics of a whole column, which may be handed over a part at a time.

mod keys;
mod near;
mod piles;
mod text;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use chalkline_spec::{DataType, Grain, Profile, Value, ValueCount};
use chrono::{Datelike, NaiveDate, NaiveTime};
use polars::prelude::{self as pl, AnyValue, ChunkAgg, Column, PolarsResult, TimeUnit};

use self::keys::Keys;
pub use self::keys::Spill;
use self::near::Scale;
use crate::piece::Piece;
use crate::values::{self, MICROS_PER_DAY};

pub const COMMON_VALUES: usize = 50;
const HISTOGRAM_STEPS: f64 = 20.0;

/// A profile, and whether no number in the column has a fraction.
pub struct Statistics {
    pub profile: Profile,
    pub are_whole: bool,
}

pub fn profile(column: &Column) -> PolarsResult<Profile> {
    Ok(statistics(column)?.profile)
}

pub fn statistics(column: &Column) -> PolarsResult<Statistics> {
    let mut profiler = Profiler::new(values::data_type(column), None);
    profiler.add(&column.clone().into())?;
    profiler.finish([Ok(column.clone())].into_iter())
}

pub struct Profiler {
    data_type: DataType,
    rows: u64,
    keys: Keys,
    /// The least and the greatest of each part.
    ends: Vec<Value>,
    sum: f64,
}

impl Profiler {
    /// With nowhere to spill, it holds up to eight bytes for each row.
    pub fn new(data_type: DataType, spill: Option<Spill>) -> Self {
        let scale = if data_type == DataType::Float { Scale::Hundredths } else { Scale::Whole };
        Self { data_type, rows: 0, keys: Keys::new(scale, spill), ends: Vec::new(), sum: 0.0 }
    }

    pub fn has_few_values(&self) -> bool {
        self.keys.are_few()
    }

    pub fn add(&mut self, piece: &Piece) -> PolarsResult<()> {
        self.rows += piece.height() as u64;
        let (part, counts) = (&piece.values, piece.counts());
        let mut keys = Vec::with_capacity(part.len());
        if self.data_type == DataType::Text {
            let part = part.cast(&pl::DataType::String)?;
            self.ends.extend(text::hash_all(part.str()?, &mut keys).into_iter().flatten().map(Value::from));
            return Ok(self.keys.add(&keys, counts.as_deref())?);
        }
        let filled = part.drop_nulls().to_physical_repr();
        if let Ok(numbers) = filled.f64() {
            let key = |number: &f64| flipped((number + 0.0).to_bits() as i64);
            numbers.data_views().for_each(|numbers| keys.extend(numbers.iter().map(key)));
        } else {
            filled.cast(&pl::DataType::Int64)?.i64()?.data_views().for_each(|whole| keys.extend_from_slice(whole));
        }
        if self.data_type.is_number() {
            let numbers = part.cast(&pl::DataType::Float64)?;
            self.sum += match &counts {
                Some(counts) => numbers.f64()?.iter().flatten().zip(counts).map(|(it, count)| it * *count as f64).sum(),
                None => numbers.f64()?.sum().unwrap_or_default(),
            };
        }
        let ends = [keys.iter().copied().min(), keys.iter().copied().max()];
        self.ends.extend(ends.into_iter().flatten().map(Value::Int));
        Ok(self.keys.add(&keys, counts.as_deref())?)
    }

    /// `parts` are the column once more, of which only text needs any.
    pub fn finish(self, parts: impl Iterator<Item = PolarsResult<Column>>) -> PolarsResult<Statistics> {
        let Self { data_type, rows, keys, ends, sum } = self;
        let [min, max] = [ends.iter().min(), ends.iter().max()].map(|end| end.cloned().unwrap_or(Value::Null));
        let (nulls, mut distinct) = (rows - keys.total, 0);
        if data_type == DataType::Text {
            let mut contenders = text::Contenders::default();
            keys.visit(|hash, count| {
                distinct += 1;
                contenders.add(hash, count);
            })?;
            let common = contenders.common(parts)?;
            let profile =
                Profile { nulls, distinct, min, max, sum: None, common, histogram: Vec::new(), cadence: None };
            return Ok(Statistics { profile, are_whole: true });
        }
        let ends = if let (Value::Int(min), Value::Int(max)) = (min, max) { Some([min, max]) } else { None };
        let [lowest, highest] = ends.unwrap_or_default().map(|key| place(data_type, key));
        let has_steps = ends.is_some() && data_type != DataType::Boolean;
        let mut histogram = vec![0; if has_steps { histogram_steps(data_type, lowest, highest) } else { 0 }];
        let (mut commonest, mut are_whole, mut days) = (Commonest::default(), true, data_type.is_date().then(Vec::new));
        keys.visit(|key, count| {
            let place = place(data_type, key);
            (distinct, are_whole) = (distinct + 1, are_whole && place.fract() == 0.0);
            commonest.add(key, count);
            if let Some(last) = histogram.len().checked_sub(1) {
                // The allowance keeps a value on an edge, such as 0.3, in the step that starts there.
                let step = (place - lowest) / (highest - lowest) * (last + 1) as f64 + 1e-9;
                histogram[(step as usize).min(last)] += count;
            }
            days.take_if(|_| data_type == DataType::DateTime && key % MICROS_PER_DAY != 0);
            days.iter_mut().for_each(|days| days.push(key));
        })?;
        let value = |key: i64| value(data_type, key);
        let common = commonest.0.into_sorted_vec().into_iter();
        let profile = Profile {
            nulls,
            distinct,
            min: ends.map_or(Value::Null, |[min, _]| value(min)),
            max: ends.map_or(Value::Null, |[_, max]| value(max)),
            sum: values::float(sum).as_f64().filter(|_| data_type.is_number() && distinct > 0),
            common: common.map(|(Reverse(count), key)| ValueCount { value: value(key), count }).collect(),
            histogram,
            cadence: days.and_then(|days| cadence(days.into_iter().map(value))),
        };
        Ok(Statistics { profile, are_whole })
    }
}

/// The most frequent keys. Of those that tie, the lower stay.
#[derive(Default)]
struct Commonest(BinaryHeap<(Reverse<u64>, i64)>);

impl Commonest {
    fn add(&mut self, key: i64, count: u64) {
        if self.0.len() < COMMON_VALUES {
            self.0.push((Reverse(count), key));
        } else if let Some(mut last) = self.0.peek_mut().filter(|last| (Reverse(count), key) < **last) {
            *last = (Reverse(count), key);
        }
    }

    /// The count that a key must reach to be among them.
    fn least(&self) -> u64 {
        self.0.peek().filter(|_| self.0.len() == COMMON_VALUES).map_or(1, |(Reverse(count), _)| *count)
    }
}

fn value(data_type: DataType, key: i64) -> Value {
    values::value(match data_type {
        DataType::Float => AnyValue::Float64(place(data_type, key)),
        DataType::Boolean => AnyValue::Boolean(key != 0),
        DataType::Date => AnyValue::Date(key as i32),
        DataType::DateTime => AnyValue::Datetime(key, TimeUnit::Microseconds, None),
        DataType::Integer | DataType::Text => AnyValue::Int64(key),
    })
}

/// Where a key lies on its column's scale.
fn place(data_type: DataType, key: i64) -> f64 {
    if data_type == DataType::Float { f64::from_bits(flipped(key) as u64) } else { key as f64 }
}

/// Whole numbers and dates that span few values get a step each, so that no step is empty only for being narrow.
pub fn histogram_steps(data_type: DataType, min: f64, max: f64) -> usize {
    let is_stepped = min == max || matches!(data_type, DataType::Integer | DataType::Date);
    (if is_stepped { (max - min + 1.0).min(HISTOGRAM_STEPS) } else { HISTOGRAM_STEPS }) as usize
}

/// Turns a float's bits into a whole number with the same order, and back.
fn flipped(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// A time of day stands for no period.
pub fn cadence(distinct: impl Iterator<Item = Value>) -> Option<Grain> {
    let whole_day = |value: Value| {
        let has_time = matches!(value, Value::DateTime(moment) if moment.time() != NaiveTime::MIN);
        value.as_date().filter(|_| !has_time)
    };
    let dates: Vec<NaiveDate> = distinct.map(whole_day).collect::<Option<_>>()?;
    let first = dates.first()?;
    let marks = |grain: Grain| {
        dates.iter().all(|date| grain.start(*date) == *date) || dates.iter().all(|date| grain.end(*date) == *date)
    };
    let months_apart =
        |step: u32| dates.len() > 1 && dates.iter().all(|date| date.month() % step == first.month() % step);
    Some(if !marks(Grain::Month) {
        let is_weekly = dates.len() > 3 && dates.iter().all(|date| date.weekday() == first.weekday());
        if is_weekly { Grain::Week } else { Grain::Day }
    } else if months_apart(12) {
        Grain::Year
    } else if months_apart(3) {
        Grain::Quarter
    } else {
        Grain::Month
    })
}
