//! Statistics of a whole column.

use chalkline_spec::{Grain, Profile, Value, ValueCount};
use chrono::{Datelike, NaiveDate, NaiveTime};
use polars::prelude::{ChunkAgg, Column, DataType, IntoLazy, PolarsResult, SortMultipleOptions, col, len};

use crate::values;

const COMMON_VALUES: u32 = 50;
const HISTOGRAM_STEPS: f64 = 20.0;

pub fn profile(column: &Column) -> PolarsResult<Profile> {
    let data_type = values::data_type(column);
    let filled = column.drop_nulls().with_name("value".into());
    let counts = filled.into_frame().lazy().group_by([col("value")]).agg([len().alias("count")]).collect()?;
    let distinct = counts.column("value")?.clone();
    let histogram = histogram(&distinct, counts.column("count")?)?;
    let order = SortMultipleOptions::default().with_order_descending_multi([true, false]);
    let common = counts.lazy().sort(["count", "value"], order).limit(COMMON_VALUES).collect()?;
    let common = values::all(common.column("value")?)
        .into_iter()
        .zip(values::all(common.column("count")?))
        .map(|(value, count)| ValueCount { value, count: count.as_f64().unwrap_or_default() as u64 });
    let sum = if data_type.is_number() && !distinct.is_empty() {
        values::value(column.cast(&DataType::Float64)?.sum_reduce()?.into_value()).as_f64()
    } else {
        None
    };
    Ok(Profile {
        nulls: column.null_count() as u64,
        distinct: distinct.len() as u64,
        min: values::value(distinct.min_reduce()?.into_value()),
        max: values::value(distinct.max_reduce()?.into_value()),
        sum,
        common: common.collect(),
        histogram,
        cadence: data_type.is_date().then(|| cadence(&distinct)).flatten(),
    })
}

/// Whole numbers and dates that span few values get a step each, so that no step is empty only for being narrow.
fn histogram(distinct: &Column, counts: &Column) -> PolarsResult<Vec<u64>> {
    let data_type = values::data_type(distinct);
    if !(data_type.is_number() || data_type.is_date()) || distinct.is_empty() {
        return Ok(Vec::new());
    }
    let (places, counts) = (distinct.to_physical_repr().cast(&DataType::Float64)?, counts.cast(&DataType::Int64)?);
    let (min, max) = places.f64()?.min_max().unwrap_or_default();
    let is_stepped = min == max || matches!(distinct.dtype(), DataType::Int64 | DataType::Date);
    let steps = if is_stepped { (max - min + 1.0).min(HISTOGRAM_STEPS) } else { HISTOGRAM_STEPS };
    let mut histogram = vec![0; steps as usize];
    for (place, count) in places.f64()?.into_no_null_iter().zip(counts.i64()?.into_no_null_iter()) {
        // The allowance keeps a value on an edge, such as 0.3, in the step that starts there.
        let step = (place - min) / (max - min) * steps + 1e-9;
        histogram[(step as usize).min(steps as usize - 1)] += count as u64;
    }
    Ok(histogram)
}

/// A time of day stands for no period.
fn cadence(distinct: &Column) -> Option<Grain> {
    let whole_day = |value: Value| {
        let has_time = matches!(value, Value::DateTime(moment) if moment.time() != NaiveTime::MIN);
        value.as_date().filter(|_| !has_time)
    };
    let series = distinct.as_materialized_series().rechunk();
    let dates: Vec<NaiveDate> = series.iter().map(values::value).map(whole_day).collect::<Option<_>>()?;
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
