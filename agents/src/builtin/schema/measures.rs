//! Builds measures from columns, and names them.

use chalkline_spec::meaning::{Hint, Nature};
use chalkline_spec::wording::{capitalised, lowered, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Dataset, Dimension, Measure, NumberFormat, Pick, Role, RowValue, Test,
    Value,
};

use super::columns;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::{ordinal, plural};

/// What people mean by the function: the total of a level is taken at its last date, and the average of a proportion
/// is that of the whole.
pub fn aggregate(dataset: &Dataset, function: Aggregate, column: &Column) -> Measure {
    match function {
        Aggregate::Sum if column.meaning.nature().and_then(Nature::time).is_some() => usual(dataset, column),
        Aggregate::Mean if column.is_proportion() => usual(dataset, column),
        _ => literal(dataset, function, column),
    }
}

/// That very function.
pub fn literal(dataset: &Dataset, function: Aggregate, column: &Column) -> Measure {
    let mut noun = phrase(&column.name);
    if columns::is_headed_by_year(column) && column.adds_up() {
        noun = format!("{noun} {}", phrase(&dataset.name));
    }
    let prefixed = |prefix: &str| {
        let is_said = noun.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(prefix));
        if is_said { capitalised(&noun) } else { format!("{prefix} {noun}") }
    };
    let (name, format) = match function {
        Aggregate::Sum => (prefixed("Total"), column.summary_format()),
        Aggregate::Mean => (prefixed("Average"), column.summary_format()),
        Aggregate::Median => (prefixed("Median"), column.summary_format()),
        Aggregate::Percentile(rank) => (format!("{} percentile of {noun}", ordinal(rank)), column.summary_format()),
        Aggregate::Min if column.data_type.is_date() => (prefixed("Earliest"), column.summary_format()),
        Aggregate::Max if column.data_type.is_date() => (prefixed("Latest"), column.summary_format()),
        Aggregate::Min => (prefixed("Lowest"), column.summary_format()),
        Aggregate::Max => (prefixed("Highest"), column.summary_format()),
        Aggregate::StandardDeviation | Aggregate::Correlation | Aggregate::WeightedMean => {
            (prefixed(&function.title()), column.summary_format())
        }
        Aggregate::Count => (format!("Rows with {noun}"), NumberFormat::Plain),
        Aggregate::DistinctCount => {
            (capitalised(&plural(&columns::entity(column).unwrap_or(noun))), NumberFormat::Plain)
        }
    };
    Measure::new(name, column.summary(function), format)
}

/// The column as the semantic model summarises it.
pub fn usual(dataset: &Dataset, column: &Column) -> Measure {
    match dataset.usual_summary(column) {
        Calculation::Aggregate { function, .. } => literal(dataset, function, column),
        last @ Calculation::Last { .. } => latest(column, last),
        ratio => Measure::new(format!("Overall {}", phrase(&column.name)), ratio, column.format.clone()),
    }
}

/// The column's total at the last date of each group, if its things are listed date after date.
pub fn last(dataset: &Dataset, column: &Column) -> Option<Measure> {
    if column.meaning.nature().and_then(Nature::time).is_some() {
        return Some(usual(dataset, column));
    }
    let by = dataset.meaning.series.as_ref().filter(|_| columns::hops(dataset, column) == 0)?.time.clone();
    Some(latest(column, Calculation::Last { of: column.row_value(), by, only: Vec::new() }))
}

fn latest(column: &Column, calculation: Calculation) -> Measure {
    let noun = phrase(&column.name);
    let name = match column.meaning.nature() {
        _ if noun.starts_with("closing") || Hint::of(&noun) == Hint::Cumulative => capitalised(&noun),
        Some(Nature::RunningTotal { pick: Pick::Lowest, .. }) => {
            format!("Cumulative {}", noun.trim_start_matches("total "))
        }
        _ => format!("Latest {noun}"),
    };
    Measure::new(name, calculation, column.summary_format())
}

/// The count of rows, named for what a row is where the data says.
pub fn rows(dataset: &Dataset) -> Measure {
    let named = |noun: &str| Measure { name: capitalised(&plural(noun)), ..Measure::row_count() };
    let noun = dataset.meaning.noun().map(str::to_owned).or_else(|| super::names::row_noun(dataset));
    noun.as_deref().map_or_else(Measure::row_count, named)
}

/// How many different things the column names, by their key where there is one, since names can be shared.
pub fn how_many(dataset: &Dataset, column: &Column) -> Measure {
    let thing = columns::entity(column);
    let is_key = |other: &&Column| {
        other.role != Role::Measure && columns::is(&other.name, Trait::Key) && columns::entity(other) == thing
    };
    let key = thing.as_ref().and_then(|_| dataset.columns.iter().find(is_key)).unwrap_or(column);
    let different = aggregate(dataset, Aggregate::DistinctCount, key);
    if columns::is_unique(dataset, key) { Measure { calculation: Calculation::rows(), ..different } } else { different }
}

/// The share of rows that pass `clause`, among those with a value in its column.
pub fn rate(dataset: &Dataset, clause: &Clause) -> Measure {
    let name = clause.field.column();
    let column = dataset.column(name);
    let answered = not_blank(name);
    let asks_for_blanks = matches!(&clause.test, Test::OneOf(keys) | Test::NoneOf(keys) if keys.contains(&Value::Null));
    let has_blanks = column.is_some_and(|column| column.profile.nulls > 0) && !asks_for_blanks;
    let base = if has_blanks { Calculation::rows().only(&answered) } else { Calculation::rows() };
    let is_yes = column.and_then(columns::yes).is_some_and(|yes| clause.test == Test::OneOf(vec![yes]));
    let heading = match is_yes {
        true if name.contains('?') => format!("Yes to “{name}”"),
        true => format!("{} rate", capitalised(phrase(name).trim_start_matches("is "))),
        false => format!("Share where {}", clause.describe()),
    };
    Measure::new(heading, base.clone().only(clause).divided_by(base), NumberFormat::Percent)
}

/// The rate of a final value, such as "won", among the rows that have ended. Otherwise it is [`rate`].
pub fn outcome_rate(dataset: &Dataset, clause: &Clause) -> Measure {
    let outcome = dataset.column(clause.field.column()).and_then(|column| column.meaning.outcome.clone());
    let finals =
        outcome.filter(|outcome| !outcome.is_flag).map(|outcome| vec![outcome.yes, outcome.no]).unwrap_or_default();
    let Test::OneOf(keys) = &clause.test else { return rate(dataset, clause) };
    let [key] = &keys[..] else { return rate(dataset, clause) };
    if !finals.contains(key) {
        return rate(dataset, clause);
    }
    let name = format!("{} rate", capitalised(&key.to_string().to_lowercase()));
    let ended = Calculation::rows().only(&Clause::one_of(clause.field.clone(), finals));
    Measure::new(name, Calculation::rows().only(clause).divided_by(ended), NumberFormat::Percent)
}

pub fn not_blank(column: &str) -> Clause {
    Clause { field: Dimension::of(column), test: Test::NoneOf(vec![Value::Null]) }
}

/// The rows where a column of yes and no says yes.
pub fn says_yes(column: &Column) -> Option<Clause> {
    columns::yes(column).map(|yes| Clause::one_of(Dimension::of(&column.name), vec![yes]))
}

/// One total over another, both taken over the rows that have both, so that a blank does not tilt the ratio.
pub fn ratio(dataset: &Dataset, numerator: &Measure, denominator: &Measure) -> Calculation {
    let ratio = numerator.calculation.clone().divided_by(denominator.calculation.clone());
    let mut used: Vec<&str> = ratio.columns();
    used.dedup();
    let gappy = used.into_iter().filter(|name| dataset.column(name).is_some_and(|column| column.profile.nulls > 0));
    gappy.fold(ratio.clone(), |ratio, name| ratio.only(&not_blank(name)))
}

/// How it reads inside a sentence, where "total" goes without saying: "sales", "average price".
pub fn noun(measure: &Measure) -> String {
    lowered(measure.name.strip_prefix("Total ").unwrap_or(&measure.name))
}

/// Whether a part of it can be stated as a share of the whole.
pub fn has_shares(measure: &Measure) -> bool {
    let is_level = matches!(measure.calculation, Calculation::Last { .. });
    measure.calculation.is_additive() || is_level || function(measure) == Some(Aggregate::DistinctCount)
}

/// Its aggregate, if it is a plain summary.
pub fn function(measure: &Measure) -> Option<Aggregate> {
    if let Calculation::Aggregate { function, .. } = measure.calculation { Some(function) } else { None }
}

/// The column that it summarises, if it is a plain summary of one.
pub fn summarised<'a>(dataset: &'a Dataset, measure: &Measure) -> Option<&'a Column> {
    let Calculation::Aggregate { of, only, .. } = &measure.calculation else { return None };
    let is_plain = only.is_empty() && (of.column().is_some() || matches!(of.in_each_row(), RowValue::Formula { .. }));
    match of.columns()[..] {
        [name] if is_plain => dataset.column(name),
        _ => None,
    }
}
