//! Statistics of a whole column. It is read in parts, and at most eight bytes are held for each row.

mod keys;
mod text;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use chalkline_spec::{DataType, Grain, Profile, Value, ValueCount};
use chrono::{Datelike, NaiveDate, NaiveTime};
use polars::prelude::{self as pl, AnyValue, ChunkAgg, Column, PolarsResult, TimeUnit};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use self::keys::{Gathering, Keys, Part};
use crate::values;

pub const COMMON_VALUES: usize = 50;
const HISTOGRAM_STEPS: f64 = 20.0;

/// A column that is read a stretch of rows at a time.
pub struct Parts<'a> {
    pub data_type: DataType,
    pub spans: &'a [Range<usize>],
    pub read: &'a (dyn Fn(&Range<usize>) -> PolarsResult<Column> + Sync),
}

/// A profile, and whether no number in the column has a fraction.
pub struct Statistics {
    pub profile: Profile,
    pub are_whole: bool,
}

pub fn profile(column: &Column) -> PolarsResult<Profile> {
    Ok(statistics(column)?.profile)
}

pub fn statistics(column: &Column) -> PolarsResult<Statistics> {
    let all = 0..column.len();
    Parts { data_type: values::data_type(column), spans: std::slice::from_ref(&all), read: &|_| Ok(column.clone()) }
        .statistics()
}

impl Parts<'_> {
    pub fn statistics(&self) -> PolarsResult<Statistics> {
        if self.data_type == DataType::Text {
            return Ok(Statistics { profile: text::profile(self)?, are_whole: true });
        }
        let (keys, sums) = self.keys(|part| {
            let keys = match part.f64() {
                Ok(numbers) => {
                    numbers.iter().flatten().map(|number| flipped((number + 0.0).to_bits() as i64)).collect()
                }
                Err(_) => part.to_physical_repr().cast(&pl::DataType::Int64)?.i64()?.iter().flatten().collect(),
            };
            let is_number = self.data_type.is_number();
            Ok((keys, if is_number { part.cast(&pl::DataType::Float64)?.f64()?.sum() } else { None }))
        })?;
        let value = |key: i64| {
            values::value(match self.data_type {
                DataType::Float => AnyValue::Float64(self.place(key)),
                DataType::Boolean => AnyValue::Boolean(key != 0),
                DataType::Date => AnyValue::Date(key as i32),
                DataType::DateTime => AnyValue::Datetime(key, TimeUnit::Microseconds, None),
                DataType::Integer | DataType::Text => AnyValue::Int64(key),
            })
        };
        let common = keys.commonest().into_iter().map(|(key, count)| ValueCount { value: value(key), count });
        let has_sum = self.data_type.is_number() && keys.total > 0;
        let profile = Profile {
            nulls: self.rows() as u64 - keys.total,
            distinct: keys.runs().count() as u64,
            min: keys.ends().map_or(Value::Null, |(min, _)| value(min)),
            max: keys.ends().map_or(Value::Null, |(_, max)| value(max)),
            sum: values::float(sums.into_iter().flatten().sum()).as_f64().filter(|_| has_sum),
            common: common.collect(),
            histogram: self.histogram(&keys),
            cadence: self.data_type.is_date().then(|| cadence(keys.runs().map(|(key, _)| value(key)))).flatten(),
        };
        Ok(Statistics { profile, are_whole: keys.runs().all(|(key, _)| self.place(key).fract() == 0.0) })
    }

    fn rows(&self) -> usize {
        self.spans.iter().map(Range::len).sum()
    }

    /// `of` gives a key for each value of a part, and whatever else is wanted of it.
    fn keys<T: Send>(
        &self,
        of: impl Fn(&Column) -> PolarsResult<(Vec<i64>, T)> + Sync,
    ) -> PolarsResult<(Keys, Vec<T>)> {
        let all = Mutex::new(Gathering::for_rows(self.rows()));
        let extras = self.spans.par_iter().map(|span| {
            let (keys, extra) = of(&(self.read)(span)?)?;
            let part = Part::of(keys);
            all.lock().unwrap_or_else(PoisonError::into_inner).add(part);
            Ok(extra)
        });
        let extras = extras.collect::<PolarsResult<_>>()?;
        Ok((all.into_inner().unwrap_or_else(PoisonError::into_inner).finish(), extras))
    }

    /// Where a key lies on the column's scale.
    fn place(&self, key: i64) -> f64 {
        if self.data_type == DataType::Float { f64::from_bits(flipped(key) as u64) } else { key as f64 }
    }

    fn histogram(&self, keys: &Keys) -> Vec<u64> {
        let ends = keys.ends().filter(|_| self.data_type != DataType::Boolean);
        let Some((min, max)) = ends.map(|(min, max)| (self.place(min), self.place(max))) else { return Vec::new() };
        let steps = histogram_steps(self.data_type, min, max);
        let mut histogram = vec![0; steps];
        for (key, count) in keys.runs() {
            // The allowance keeps a value on an edge, such as 0.3, in the step that starts there.
            let step = (self.place(key) - min) / (max - min) * steps as f64 + 1e-9;
            histogram[(step as usize).min(steps - 1)] += count;
        }
        histogram
    }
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
