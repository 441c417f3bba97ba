//! Numbers whose unit is in another column, and numbers that are asked for in another unit.

use chalkline_spec::meaning::units::Unit;
use chalkline_spec::meaning::{Hint, UnitKind, Units};
use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, Dataset, Dimension, Length, Measure, NumberFormat, Operator,
    Query, RowValue, Test, TimeUnit, Value,
};

use super::measures;
use crate::builtin::english::words::name_words;

/// A unit that numbers may be in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Time(TimeUnit),
    Other(Unit),
}

impl Scale {
    pub fn named(word: &str) -> Option<Self> {
        let time = match word {
            "s" | "sec" | "secs" => Some(TimeUnit::Second),
            "min" | "mins" => Some(TimeUnit::Minute),
            "h" | "hr" | "hrs" => Some(TimeUnit::Hour),
            "yr" | "yrs" => Some(TimeUnit::Year),
            "night" | "nights" => Some(TimeUnit::Day),
            _ => TimeUnit::named(word),
        };
        time.map(Self::Time).or_else(|| Unit::named(word).map(Self::Other))
    }

    pub fn word(self) -> String {
        match self {
            Self::Time(unit) => format!("{}s", unit.noun()),
            Self::Other(unit) => unit.symbol.to_owned(),
        }
    }

    pub fn format(self) -> NumberFormat {
        NumberFormat::Unit(
            match self {
                Self::Time(unit) => unit.symbol(),
                Self::Other(unit) => unit.symbol,
            }
            .to_owned(),
        )
    }

    /// How many of `other` it makes, if they measure the same thing.
    pub fn in_terms_of(self, other: Self) -> Option<f64> {
        match (self, other) {
            (Self::Other(own), Self::Other(other)) => own.in_terms_of(other),
            (Self::Time(own), Self::Time(other)) => match (own.length(), other.length()) {
                (Length::Seconds(a), Length::Seconds(b)) | (Length::Months(a), Length::Months(b)) => {
                    Some(f64::from(a) / f64::from(b))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

/// The unit of a column's numbers, and how many of it each 1 is. Its format says so, or else its name.
pub fn scale_of(column: &Column) -> Option<(Scale, f64)> {
    let stated = match column.summary_format() {
        NumberFormat::Unit(symbol) => Scale::named(&symbol),
        NumberFormat::Duration(unit) => Some(Scale::Time(unit)),
        NumberFormat::Plain => None,
        NumberFormat::Percent | NumberFormat::Currency(_) => return None,
    };
    let words = name_words(&column.name);
    let named = |(place, word): (usize, &String)| match &**word {
        "ms" | "millis" | "milliseconds" => Some((Scale::Time(TimeUnit::Second), 1e-3)),
        // "min price" is no time.
        _ if place == 0 && word.len() <= 3 && words.len() > 1 || place > 0 && words[place - 1] == "per" => None,
        _ => Scale::named(word).map(|scale| (scale, 1.0)),
    };
    stated.map(|scale| (scale, 1.0)).or_else(|| words.iter().enumerate().rev().find_map(named))
}

/// [`scale_of`] or, where nothing says, a guess: a duration that runs into the hundreds is in seconds, and any other
/// column is in the unit that it was spoken of in.
pub fn assumed_scale(column: &Column, spoken: Scale) -> (Scale, f64) {
    let is_short = matches!(spoken, Scale::Time(TimeUnit::Minute | TimeUnit::Hour))
        && column.name.to_lowercase().contains("duration");
    let middle = column.profile.common.first().and_then(|common| common.value.as_f64()).unwrap_or_default();
    let guess = if middle > 100.0 { TimeUnit::Second } else { TimeUnit::Minute };
    scale_of(column).unwrap_or((if is_short { Scale::Time(guess) } else { spoken }, 1.0))
}

/// The unit for the time between two dates, where none is asked for.
pub fn usual_between(from: &Column, to: &Column) -> TimeUnit {
    let are_moments = [from, to].iter().all(|column| column.data_type == DataType::DateTime);
    if are_moments { TimeUnit::Hour } else { TimeUnit::Day }
}

/// Multiplies what a measure takes from each row.
pub fn convert(measure: &mut Measure, factor: f64, to: Scale) {
    if factor == 1.0 {
        return;
    }
    measure.calculation.change_parts(&mut |part| {
        let (Calculation::Aggregate { of, .. } | Calculation::Last { of, .. }) = part else { return };
        let of = if let RowValue::Once { of, .. } | RowValue::EveryRow(of) | RowValue::Pair(of, _) = of {
            &mut **of
        } else {
            of
        };
        if let RowValue::Converted { factors, unit, .. } = of {
            factors.values_mut().for_each(|own| *own *= factor);
            *unit = to.word();
        } else {
            // Whole divisors read better than their fractions.
            let (operator, by) = if factor < 1.0 && (1.0 / factor - (1.0 / factor).round()).abs() < 1e-6 {
                (Operator::Divide, (1.0 / factor).round())
            } else {
                (Operator::Multiply, factor)
            };
            *of = RowValue::Formula { operator, left: of.clone().into(), right: RowValue::Number(by).into() };
        }
    });
    (measure.format, measure.format_chosen) = (to.format(), true);
}

/// What says the unit of a column's numbers, unless they can all be put into one.
pub fn kept_apart(column: &Column) -> Option<&Units> {
    column.meaning.units().filter(|units| !matches!(units.kind, UnitKind::Convertible { .. }))
}

/// The first column that a query would add up across its units, and those units.
pub fn mixed<'a>(dataset: &'a Dataset, query: &Query) -> Option<(&'a Column, &'a Units)> {
    query
        .measures
        .iter()
        .filter(|measure| measure.named.is_none())
        .flat_map(|measure| measure.calculation.parts())
        .find_map(|part| {
            let is_count =
                matches!(part, Calculation::Aggregate { function: Aggregate::Count | Aggregate::DistinctCount, .. });
            let of =
                part.row_value().filter(|of| !is_count && !matches!(of.in_each_row(), RowValue::Converted { .. }))?;
            let only: Vec<_> = part.conditions().into_iter().cloned().collect();
            let mut used = of.columns().into_iter().filter_map(|name| dataset.column(name));
            used.find_map(|column| {
                Some((column, kept_apart(column).filter(|units| !dataset.keeps_apart(query, &only, units))?))
            })
        })
}

/// The one indicator of a column that some conditions pick.
pub fn picked<'a>(column: &Column, conditions: impl IntoIterator<Item = &'a Clause>) -> Option<&'a Value> {
    let units = kept_apart(column).filter(|units| units.kind != UnitKind::Currency)?;
    conditions.into_iter().find_map(|clause| match &clause.test {
        Test::OneOf(keys) if keys.len() == 1 && clause.field.column() == units.by => keys.first(),
        _ => None,
    })
}

/// An indicator's label says how it adds up, as a column's name would.
pub fn of_indicator(dataset: &Dataset, column: &Column, label: &Value) -> Measure {
    let hint = Some(Hint::of(&label.to_string())).filter(|_| !column.meaning.is_chosen());
    let by_label = match hint {
        Some(hint) if hint.is_averaged() => Some(measures::aggregate(dataset, Aggregate::Mean, column)),
        Some(Hint::Level | Hint::Cumulative) => measures::last(dataset, column),
        _ => None,
    };
    by_label.unwrap_or_else(|| measures::usual(dataset, column))
}

/// Whether some of a column's indicators are named as things that do not add up over its rows.
pub fn has_readings(dataset: &Dataset, column: &Column) -> bool {
    let by = kept_apart(column)
        .filter(|units| units.kind == UnitKind::Indicator)
        .and_then(|units| dataset.column(&units.by));
    by.into_iter().flat_map(|by| &by.profile.common).any(|common| Hint::of(&common.value.to_string()) == Hint::Rate)
}

/// One measure for each of a column's commonest units or indicators.
pub fn each(dataset: &Dataset, column: &Column) -> Option<Vec<Measure>> {
    let units = kept_apart(column)?;
    let of = |label: &Value| {
        let measure = of_indicator(dataset, column, label);
        let name = match units.kind {
            UnitKind::Currency => format!("{} in {label}", measure.name),
            _ if measures::function(&measure) == Some(Aggregate::Mean) => format!("Average {label}"),
            _ => capitalised(&label.to_string()),
        };
        let calculation =
            measure.calculation.clone().only(&Clause::one_of(Dimension::of(&units.by), vec![label.clone()]));
        Measure { name, calculation, ..measure }
    };
    Some(dataset.column(&units.by)?.profile.common.iter().take(4).map(|common| of(&common.value)).collect())
}
