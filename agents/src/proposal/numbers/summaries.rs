//! One summary of some rows, for a measure or for a worked-out column.

use chalkline_spec::wording::phrase;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Condition, Dataset, Dimension, Measure, NumberFormat, Query,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::names::{amount, column, value};
use crate::builtin;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Summary {
    Usual,
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Distinct,
    Rows,
    Rate,
    Named,
    Count,
    StandardDeviation,
    Percentile,
    Correlation,
    WeightedMean,
}

/// What a summary may be given. Each is only for some of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Arguments<'a> {
    pub column: Option<&'a str>,
    pub equals: Option<&'a str>,
    pub with: Option<&'a str>,
    pub percentile: Option<u8>,
}

impl Summary {
    pub fn measure(self, dataset: &Dataset, arguments: Arguments) -> Result<Measure, String> {
        let Arguments { column: name, equals, with, percentile } = arguments;
        if equals.is_some() && self != Self::Rate {
            return Err("`equals` is only for a rate. To count or add up some rows, use `only`.".to_owned());
        }
        if with.is_some() && !matches!(self, Self::Correlation | Self::WeightedMean) {
            return Err("`with` is only for a correlation or a weighted_mean. Leave it out.".to_owned());
        }
        let name = name.ok_or("Name the column of each measure.");
        let summed = |function| Ok::<_, String>(builtin::literal(dataset, function, amount(dataset, name?)?));
        let extreme = |function, end: &str| {
            let dates = column(dataset, name?)?;
            let heading = format!("{end} {}", phrase(&dates.name));
            let of_dates = Measure::new(heading, Calculation::of(function, &dates.name), NumberFormat::Plain);
            if dates.data_type.is_date() { Ok(of_dates) } else { summed(function) }
        };
        let paired = |function| {
            let with = with.ok_or("A correlation or a weighted_mean needs a second column. Name it in `with`.")?;
            Ok::<_, String>(of_a_pair(function, amount(dataset, name?)?, amount(dataset, with)?))
        };
        match self {
            Self::Usual => Ok(builtin::usual(dataset, amount(dataset, name?)?)),
            Self::Sum => summed(Aggregate::Sum),
            Self::Mean => summed(Aggregate::Mean),
            Self::Median => summed(Aggregate::Median),
            Self::StandardDeviation => summed(Aggregate::StandardDeviation),
            Self::Percentile => summed(ranked(percentile)?),
            Self::Min => extreme(Aggregate::Min, "Earliest"),
            Self::Max => extreme(Aggregate::Max, "Latest"),
            Self::Correlation => paired(Aggregate::Correlation),
            Self::WeightedMean => paired(Aggregate::WeightedMean),
            Self::Count => Ok(builtin::literal(dataset, Aggregate::Count, column(dataset, name?)?)),
            Self::Distinct => Ok(builtin::aggregate(dataset, Aggregate::DistinctCount, column(dataset, name?)?)),
            Self::Rows => Ok(builtin::rows(dataset)),
            Self::Rate => {
                let (of, equals) = (column(dataset, name?)?, equals.ok_or("A rate needs `equals`.")?);
                Ok(builtin::rate(dataset, &Clause::one_of(Dimension::of(&of.name), vec![value(of, equals)?])))
            }
            Self::Named => {
                let (name, all) = (name?, || dataset.measures.iter());
                all().find(|measure| measure.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
                    let names: Vec<&String> = all().map(|it| &it.name).collect();
                    format!("There is no measure {name:?}. The named ones are {names:?}.")
                })
            }
        }
    }
}

pub(super) fn ranked(percentile: Option<u8>) -> Result<Aggregate, String> {
    Ok(Aggregate::Percentile(percentile.ok_or("Say which percentile, from 0 to 100, in a measure's `percentile`.")?))
}

fn of_a_pair(function: Aggregate, first: &Column, second: &Column) -> Measure {
    let calculation = Calculation::of_pair(function, [first, second]);
    let [own, other] = [first, second].map(|side| phrase(&side.name));
    if function == Aggregate::Correlation {
        Measure::new(format!("Correlation of {own} and {other}"), calculation, NumberFormat::Plain)
    } else {
        Measure::new(format!("Average {own} weighted by {other}"), calculation, first.summary_format())
    }
}

/// For a figure that the query's own filter on totals does not reach. `filters` may ask for a total by name.
pub(super) fn without_totals(calculation: Calculation, dataset: &Dataset, filters: &[Condition]) -> Calculation {
    let filters = filters.iter().chain(calculation.conditions()).cloned().collect();
    let mut query = Query { filters, ..Query::new(dataset.id.clone(), Vec::new(), Vec::new()) };
    dataset.leave_out_totals(&mut query);
    query.clauses().filter(|clause| dataset.only_leaves_out_totals(clause)).fold(calculation, Calculation::only)
}
