//! How rows are grouped, and how the rest of a query names a grouping.

use chalkline_spec::{DataType, Dataset, DatePart, Dimension, Grain, Positions, RowValue};
use schemars::JsonSchema;
use serde::Deserialize;

use super::names::column;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Grouping {
    column: String,
    /// For dates only.
    period: Option<Period>,
    /// For numbers only.
    bin_width: Option<f64>,
    /// Each number or date by itself, and not in bins or periods.
    exact: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Period {
    Day,
    Week,
    Month,
    Quarter,
    Year,
    Weekday,
    MonthOfYear,
    Hour,
}

impl Period {
    /// A stretch of the calendar, or else a place in a cycle.
    pub fn grain(self) -> Result<Grain, DatePart> {
        match self {
            Self::Day => Ok(Grain::Day),
            Self::Week => Ok(Grain::Week),
            Self::Month => Ok(Grain::Month),
            Self::Quarter => Ok(Grain::Quarter),
            Self::Year => Ok(Grain::Year),
            Self::Weekday => Err(DatePart::Weekday),
            Self::MonthOfYear => Err(DatePart::MonthOfYear),
            Self::Hour => Err(DatePart::Hour),
        }
    }
}

pub(super) fn dimensions(groupings: &[Grouping], dataset: &Dataset) -> Result<Vec<Dimension>, String> {
    groupings.iter().map(|grouping| grouping.dimension(dataset, false)).collect()
}

/// For points and for rows, which have their own values.
pub(super) fn exact_dimensions(groupings: &[Grouping], dataset: &Dataset) -> Result<Vec<Dimension>, String> {
    groupings.iter().map(|grouping| grouping.dimension(dataset, true)).collect()
}

impl Grouping {
    fn dimension(&self, dataset: &Dataset, is_usually_exact: bool) -> Result<Dimension, String> {
        let column = column(dataset, &self.column)?;
        let name = column.name.clone();
        Ok(match (self.period, self.bin_width.filter(|width| *width != 0.0)) {
            (None, None) if self.exact.unwrap_or(is_usually_exact) => Dimension::of(name),
            _ if self.exact == Some(true) => {
                return Err(format!("`exact` goes with no `period` or `bin_width`. Leave it out for {name:?}."));
            }
            (None, None) => match dataset.worked(&name).map(|worked| &worked.value) {
                Some(RowValue::Start { grain, .. }) => Dimension::period(name, *grain),
                _ => Dimension::usual_in(dataset, column),
            },
            (None, Some(width)) if column.data_type.is_number() => Dimension::Bins { column: name, width },
            (_, Some(_)) => {
                return Err(format!("`bin_width` is for numbers, with no `period`. Leave it out for {name:?}."));
            }
            (Some(Period::Year), None) if column.data_type == DataType::Integer => Dimension::of(name),
            (Some(_), None) if !column.data_type.is_date() => {
                return Err(format!("{name:?} does not hold dates. Leave out `period`."));
            }
            (Some(period), None) => match period.grain() {
                Ok(grain) => Dimension::period(name, grain),
                Err(part) => Dimension::Part { column: name, part },
            },
        })
    }
}

/// A grouping goes by its column or, where a column is grouped twice, by its period.
pub(super) fn position(name: &str, dimensions: &[Dimension], dataset: &Dataset) -> Result<usize, String> {
    let is_on_it = |by: &Dimension| dataset.column(name).is_some_and(|it| Some(it) == dataset.column(by.column()));
    let is_called_so =
        |by: &Dimension| [by.describe(), by.noun()].iter().any(|own| own.to_lowercase() == name.to_lowercase());
    let only = |test: &dyn Fn(&Dimension) -> bool| {
        let mut found = dimensions.iter().enumerate().filter(|(_, by)| test(by)).map(|(at, _)| at);
        found.next().filter(|_| found.next().is_none())
    };
    only(&is_on_it).or_else(|| only(&is_called_so)).ok_or_else(|| {
        let names: Vec<String> = dimensions.iter().map(Dimension::describe).collect();
        format!("{name:?} names no single grouping. Add it to `group_by`, or use one of {names:?}.")
    })
}

pub(super) fn positions(names: &[String], dimensions: &[Dimension], dataset: &Dataset) -> Result<Positions, String> {
    names.iter().map(|name| position(name, dimensions, dataset)).collect::<Result<Vec<_>, _>>().map(Positions::of)
}
