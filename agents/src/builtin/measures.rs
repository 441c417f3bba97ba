//! Builds measures from columns, and names them.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Dataset, Dimension, Measure, NumberFormat, Role, RowValue, Test, Value,
};

use super::columns;
use super::vocabulary::Trait;
use super::words::{name_words, ordinal, plural, stem};

pub fn aggregate(dataset: &Dataset, function: Aggregate, column: &Column) -> Measure {
    let mut noun = phrase(&column.name);
    if columns::is_headed_by_year(column) && columns::adds_up(dataset, column) {
        noun = format!("{noun} {}", phrase(&dataset.name));
    }
    let prefixed = |prefix: &str| {
        let is_said = noun.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(prefix));
        if is_said { capitalised(&noun) } else { format!("{prefix} {noun}") }
    };
    let (name, format) = match function {
        Aggregate::Sum => (prefixed("Total"), column.format.clone()),
        Aggregate::Mean => (prefixed("Average"), column.format.clone()),
        Aggregate::Median => (prefixed("Median"), column.format.clone()),
        Aggregate::Percentile(rank) => (format!("{} percentile of {noun}", ordinal(rank)), column.format.clone()),
        Aggregate::Min => (prefixed("Lowest"), column.format.clone()),
        Aggregate::Max => (prefixed("Highest"), column.format.clone()),
        Aggregate::Count => (format!("Rows with {noun}"), NumberFormat::Plain),
        Aggregate::DistinctCount => {
            (capitalised(&plural(&columns::entity(column).unwrap_or(noun))), NumberFormat::Plain)
        }
    };
    Measure::new(name, Calculation::of(function, &column.name), format)
}

/// The column summed if it adds up, at its last date if it is a balance, and otherwise averaged.
pub fn usual(dataset: &Dataset, column: &Column) -> Measure {
    let balance = || last(dataset, column).filter(|_| columns::is_standing(column));
    balance().unwrap_or_else(|| aggregate(dataset, columns::usual_aggregate(dataset, column), column))
}

/// The column's total at the last date of each group.
pub fn last(dataset: &Dataset, column: &Column) -> Option<Measure> {
    let by = columns::snapshot_time(dataset, column)?.name.clone();
    let calculation = Calculation::Last { of: RowValue::Column(column.name.clone()), by, only: Vec::new() };
    let noun = phrase(&column.name);
    let name = if noun.starts_with("closing") { capitalised(&noun) } else { format!("Latest {noun}") };
    Some(Measure::new(name, calculation, column.format.clone()))
}

/// The count of rows, named for what a row is where the data says.
pub fn rows(dataset: &Dataset) -> Measure {
    let keys = columns::own(dataset).iter().filter(|column| column.role == Role::Identifier);
    let mut things = keys.filter(|column| column.profile.distinct == dataset.rows).filter_map(columns::entity);
    let from_file = || {
        let last = name_words(&dataset.name).pop()?;
        let is_topic = [Trait::Money, Trait::Averaged, Trait::Topic].iter().any(|list| list.has(&stem(&last)));
        let is_repeated = columns::own(dataset).iter().filter_map(columns::entity).any(|thing| plural(&thing) == last);
        let is_container = matches!(&*last, "sheets" | "files");
        (!is_container && last.ends_with('s') && !last.ends_with("ss") && last.len() > 3 && !is_topic && !is_repeated)
            .then_some(last)
    };
    let noun = things.find(|thing| thing != "row").map(|thing| plural(&thing)).or_else(from_file);
    noun.map_or_else(Measure::row_count, |noun| Measure { name: capitalised(&noun), ..Measure::row_count() })
}

/// How many different things the column names, by their key where there is one, since names can be shared.
pub fn how_many(dataset: &Dataset, column: &Column) -> Measure {
    let thing = columns::entity(column);
    let is_key = |other: &&Column| columns::is(&other.name, Trait::Key) && columns::entity(other) == thing;
    let key = dataset.columns.iter().find(is_key).filter(|_| thing.is_some()).unwrap_or(column);
    let different = aggregate(dataset, Aggregate::DistinctCount, key);
    if key.profile.distinct == dataset.rows && columns::hops(dataset, key) == 0 {
        Measure { calculation: Calculation::rows(), ..different }
    } else {
        different
    }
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
    let name = measure.name.strip_prefix("Total ").unwrap_or(&measure.name);
    let mut letters = name.chars();
    match (letters.next(), letters.as_str()) {
        (Some(first), rest) if !rest.starts_with(char::is_uppercase) => format!("{}{rest}", first.to_lowercase()),
        _ => name.to_owned(),
    }
}

/// Whether a part of it can be stated as a share of the whole.
pub fn has_shares(measure: &Measure) -> bool {
    measure.calculation.is_additive() || function(measure) == Some(Aggregate::DistinctCount)
}

/// Its aggregate, if it is a plain summary.
pub fn function(measure: &Measure) -> Option<Aggregate> {
    if let Calculation::Aggregate { function, .. } = measure.calculation { Some(function) } else { None }
}

/// The column that it summarises, if it is a plain summary of one.
pub fn summarised<'a>(dataset: &'a Dataset, measure: &Measure) -> Option<&'a Column> {
    match (function(measure), &measure.calculation.columns()[..]) {
        (Some(_), [name]) => dataset.column(name),
        _ => None,
    }
}
