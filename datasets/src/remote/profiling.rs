//! Profiles columns where they are.

use chalkline_spec::{DataType, Profile, Value, ValueCount};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::{Remote, name, whole};
use crate::QueryError;
use crate::profile::{self, COMMON_VALUES, Statistics};

const COLUMNS_AT_ONCE: usize = 4;
const SECONDS_PER_DAY: f64 = 86_400.0;

impl Remote {
    pub fn all_statistics(&self, types: &[DataType], rows: u64) -> Result<Vec<Statistics>, QueryError> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(COLUMNS_AT_ONCE).build();
        let all =
            || types.par_iter().enumerate().map(|(position, kind)| self.statistics(position, *kind, rows)).collect();
        threads.map_err(|error| QueryError::Failed(error.to_string()))?.install(all)
    }

    pub fn statistics(&self, position: usize, data_type: DataType, rows: u64) -> Result<Statistics, QueryError> {
        let (column, dialect) = (name(position), self.dialect());
        // PostgreSQL has no lowest or highest truth value.
        let ordered = if data_type == DataType::Boolean { dialect.small_whole(&column) } else { column.clone() };
        let number = dialect.cast(if data_type.is_number() { &column } else { "NULL" }, DataType::Float);
        let figures = self.summarise(&[
            (format!("count({column})"), DataType::Integer),
            (format!("count(DISTINCT {column})"), DataType::Integer),
            (format!("min({ordered})"), data_type),
            (format!("max({ordered})"), data_type),
            (format!("sum({number})"), DataType::Float),
            (format!("count(CASE WHEN {number} <> floor({number}) THEN 1 END)"), DataType::Integer),
        ])?;
        let order = format!("ORDER BY 2 DESC, 1 LIMIT {COMMON_VALUES}");
        let common =
            self.counted(&column, data_type, &order)?.into_iter().map(|(value, count)| ValueCount { value, count });
        let profile = Profile {
            nulls: rows.saturating_sub(whole(&figures[0])),
            distinct: whole(&figures[1]),
            histogram: self.histogram(&column, data_type, [&figures[2], &figures[3]])?,
            min: figures[2].clone(),
            max: figures[3].clone(),
            sum: figures[4].as_f64(),
            common: common.collect(),
            cadence: if data_type.is_date() { days(self, position, data_type)?.cadence } else { None },
        };
        Ok(Statistics { profile, are_whole: whole(&figures[5]) == 0 })
    }

    /// Each value of `key` but the blank, with its number of rows. `rest` orders or limits them.
    pub fn counted(&self, key: &str, data_type: DataType, rest: &str) -> Result<Vec<(Value, u64)>, QueryError> {
        let counts =
            self.select([key.to_owned(), "count(*)".to_owned()], &format!("WHERE {key} IS NOT NULL GROUP BY 1 {rest}"));
        let rows = self.ask(&counts.sql, &[data_type, DataType::Integer])?;
        Ok(rows.into_iter().map(|row| (row[0].clone(), whole(&row[1]))).collect())
    }

    fn histogram(&self, column: &str, data_type: DataType, ends: [&Value; 2]) -> Result<Vec<u64>, QueryError> {
        let place = |end: &Value| match end {
            Value::Date(date) => Some(f64::from(crate::values::days(*date))),
            Value::DateTime(moment) => Some(moment.and_utc().timestamp_micros() as f64 / 1e6 / SECONDS_PER_DAY),
            other => other.as_f64(),
        };
        let [Some(min), Some(max)] = ends.map(place) else { return Ok(Vec::new()) };
        let dialect = self.dialect();
        let place = match data_type.is_date() {
            true => format!("{} / {}", dialect.seconds(column), dialect.float(SECONDS_PER_DAY)),
            false => dialect.cast(column, DataType::Float),
        };
        let steps = profile::histogram_steps(data_type, min, max);
        let span = dialect.float(if max > min { max - min } else { 1.0 });
        let step = format!("floor(({place} - {}) / {span} * {steps} + {})", dialect.float(min), dialect.float(1e-9));
        let mut histogram = vec![0; steps];
        for (step, count) in self.counted(&step, DataType::Float, "")? {
            histogram[(step.as_f64().unwrap_or_default() as usize).min(steps - 1)] += count;
        }
        Ok(histogram)
    }
}

/// The ends, the number and the cadence of a column's different dates.
pub fn days(remote: &Remote, position: usize, data_type: DataType) -> Result<Profile, QueryError> {
    let (column, dialect) = (name(position), remote.dialect());
    let by_day = format!("WHERE {column} IS NOT NULL GROUP BY {} ORDER BY 1", dialect.cast(&column, DataType::Date));
    let lasts = remote.select([format!("max({column})"), format!("count(DISTINCT {column})")], &by_day);
    let rows = remote.ask(&lasts.sql, &[data_type, DataType::Integer])?;
    let end = |row: Option<&Vec<Value>>| row.map_or(Value::Null, |row| row[0].clone());
    Ok(Profile {
        nulls: 0,
        distinct: rows.iter().map(|row| whole(&row[1])).sum(),
        min: end(rows.first()),
        max: end(rows.last()),
        sum: None,
        common: Vec::new(),
        histogram: Vec::new(),
        cadence: profile::cadence(rows.iter().map(|row| row[0].clone())),
    })
}
