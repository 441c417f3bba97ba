//! How a column is grouped and summarised until someone says otherwise.

use crate::wording::phrase;
use crate::{
    Aggregate, Calculation, Column, Dataset, Dimension, Grain, Measure, NumberFormat, Role, RowValue, TimeUnit,
};

const BINS: f64 = 12.0;

impl Dimension {
    /// How a column is grouped until someone says otherwise.
    pub fn usual(column: &Column) -> Self {
        let days = column
            .profile
            .min
            .as_date()
            .zip(column.profile.max.as_date())
            .map(|(first, last)| (last - first).num_days());
        match days {
            Some(..=62) => Self::period(&column.name, Grain::Day),
            Some(..=1_830) => Self::period(&column.name, Grain::Month),
            Some(_) => Self::period(&column.name, Grain::Year),
            None if column.role == Role::Measure && column.profile.distinct > 30 => bins(column),
            None => Self::of(&column.name),
        }
    }

    /// [`Self::usual`], for a worked-out column too, whose profile says little.
    pub fn usual_in(dataset: &Dataset, column: &Column) -> Self {
        let Some(worked) = dataset.worked(&column.name) else { return Self::usual(column) };
        let width = match &worked.value {
            RowValue::Between { unit: TimeUnit::Second | TimeUnit::Minute, .. } => 15.0,
            RowValue::Between { unit: TimeUnit::Hour, .. } => 12.0,
            RowValue::Between { unit: TimeUnit::Day, .. } => 7.0,
            RowValue::Between { unit: TimeUnit::Week, .. } => 1.0,
            RowValue::Per { each, of } if let Some(size) = typical_size(dataset, each, of) => round_step(size / 2.0),
            _ => return Self::usual(column),
        };
        Self::Bins { column: column.name.clone(), width }
    }
}

/// Of a figure of some quantity for each key.
fn typical_size(dataset: &Dataset, each: &[String], of: &Calculation) -> Option<f64> {
    let Calculation::Aggregate { function, of, .. } = of else { return None };
    let sum = dataset.column(of.column()?)?.profile.sum.filter(|_| !function.is_count())?;
    let parts =
        if *function == Aggregate::Sum { dataset.column(each.first()?)?.profile.distinct } else { dataset.rows };
    Some(sum.abs() / parts as f64).filter(|size| size.is_normal())
}

pub(super) fn bins(column: &Column) -> Dimension {
    let span = column.profile.max.as_f64().zip(column.profile.min.as_f64()).map_or(0.0, |(max, min)| max - min);
    let width = round_step(if span.is_normal() { span / BINS } else { 1.0 });
    Dimension::Bins { column: column.name.clone(), width }
}

fn round_step(rough: f64) -> f64 {
    let unit = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * unit).into_iter().find(|width| *width >= rough).unwrap_or(10.0 * unit)
}

impl Calculation {
    /// The quantity that it is the usual summary of.
    pub fn usual_of<'a>(&self, dataset: &'a Dataset) -> Option<&'a Column> {
        dataset.all_columns().find(|column| column.role == Role::Measure && dataset.usual_summary(column) == *self)
    }
}

impl Measure {
    pub fn summarising(function: Aggregate, column: &Column) -> Self {
        let format = if function.is_count() { NumberFormat::Plain } else { column.summary_format() };
        Self::new(format!("{} {}", function.title(), phrase(&column.name)), column.summary(function), format)
    }

    /// A quantity is summarised as the semantic model says, and anything else is counted.
    pub fn usual(dataset: &Dataset, column: &Column) -> Self {
        if column.role != Role::Measure {
            return Self::summarising(Aggregate::DistinctCount, column);
        }
        let (calculation, noun) = (dataset.usual_summary(column), phrase(&column.name));
        let name = match calculation {
            Calculation::Aggregate { function, .. } => return Self::summarising(function, column),
            Calculation::Last { .. } => format!("Latest {noun}"),
            _ => format!("Overall {noun}"),
        };
        Self::new(name, calculation, column.summary_format())
    }

    /// The one column that it is a plain or a usual summary of.
    pub fn subject<'a>(&self, dataset: &'a Dataset) -> Option<&'a Column> {
        let usual = || self.calculation.usual_of(dataset).filter(|_| self.transform.is_none() && self.named.is_none());
        self.summary().and_then(|(_, name)| dataset.column(name)).or_else(usual)
    }

    /// Its function and its column, if it is no more than that.
    pub fn summary(&self) -> Option<(Aggregate, &str)> {
        let Calculation::Aggregate { function, of, only } = &self.calculation else {
            return None;
        };
        (only.is_empty() && self.transform.is_none() && self.named.is_none()).then_some((*function, of.column()?))
    }
}
