//! `Scan` → SQL, for a dataset that stays in a database. It aggregates there, and only the groups come back.

mod figures;
mod rows;
mod seeking;
mod source;
mod working;

use chalkline_spec::{Aggregate, DataType, Relation, Value};

use self::rows::Row;
pub use self::source::Source;
use self::working::compared;
pub use self::working::time_between;
use super::scan::{Condition, Grouping, Owner, Scan, Summary};
use super::summary::{self, Lines};
use crate::remote::{Dialect, Remote, whole};
use crate::store::Store;
use crate::{QueryError, values};

/// An expression, and the type of its values.
type Typed = (String, DataType);

/// With a nest, `groupings` end with its own keys, which the lines leave out.
pub fn lines(
    store: &Store,
    remote: &Remote,
    scan: &Scan,
    filters: &[&Condition],
    groupings: &[Grouping],
) -> Result<Lines, QueryError> {
    let (source, dialect) = (Source::of(store, remote, scan)?, remote.dialect());
    let (passing, keys) = (source.passing(filters)?, keys(&source.row, groupings)?);
    let Some(nest) = &scan.nest else {
        return summary::by_grain(scan, !keys.is_empty(), |once_for, wanted| {
            let summaries: Vec<&Summary> = wanted.iter().map(|&index| &scan.summaries[index]).collect();
            let (sql, types) = operands((&source, &passing), &keys, once_for, &summaries)?;
            let functions: Vec<_> = summaries.iter().map(|summary| summary.function).zip(types).collect();
            summarised(remote, &sql, (groupings, &keys), &functions)
        });
    };
    let figures = figures::of_groups((&source, &passing), &keys, &nest.figure, DataType::Float)?;
    let tests = nest
        .keep
        .iter()
        .map(|cutoff| format!(" AND {}", compared(dialect, "o0", cutoff.is, &dialect.float(cutoff.than))));
    let kept = format!("SELECT * FROM ({figures}) t WHERE true{}", tests.collect::<String>());
    let outer = (&groupings[..groupings.len() - nest.keys.len()], &keys[..keys.len() - nest.keys.len()]);
    summarised(remote, &kept, outer, &[(nest.function, DataType::Float)])
}

/// A folded grouping takes two: its key, and whether that stays.
fn keys(row: &Row, groupings: &[Grouping]) -> Result<Vec<Typed>, QueryError> {
    let mut keys = Vec::new();
    for Grouping { key, fold } in groupings {
        let (sql, data_type) = (row.key(&row.scan.keys[*key]), row.scan.keys[*key].data_type);
        match fold.as_ref().map(|(kept, _)| row.is_one_of(&sql, data_type, kept)).transpose()? {
            Some(stays) => {
                keys.extend([(format!("CASE WHEN {stays} THEN {sql} END"), data_type), (stays, DataType::Boolean)])
            }
            None => keys.push((sql, data_type)),
        }
    }
    Ok(keys)
}

fn key_names(count: usize) -> Vec<String> {
    (0..count).map(|at| format!("k{at}")).collect()
}

fn clause(words: &str, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!(" {words} {}", names.join(", ")) }
}

/// Asks for the summaries of rows that [`operands`] or the like gives. `functions` come with their operands' types.
fn summarised(
    remote: &Remote,
    rows: &str,
    (groupings, keys): (&[Grouping], &[Typed]),
    functions: &[(Aggregate, DataType)],
) -> Result<Lines, QueryError> {
    let (names, dialect) = (key_names(keys.len()), remote.dialect());
    let parts =
        functions.iter().enumerate().flat_map(|(at, &(function, data_type))| parts(dialect, at, function, data_type));
    let named = names.iter().cloned().zip(keys.iter().map(|(_, data_type)| *data_type));
    let (columns, types): (Vec<String>, Vec<DataType>) = named.chain(parts).unzip();
    let below = ranked(dialect, rows, &names, functions.iter().map(|(function, _)| *function));
    let sql = format!("SELECT {} FROM ({below}) t{}", columns.join(", "), clause("GROUP BY", &names));
    let line = |row: Vec<Value>| {
        let mut cells = row.into_iter();
        let mut next = || cells.next().unwrap_or(Value::Null);
        let key = |Grouping { fold, .. }: &Grouping| match (next(), fold) {
            (_, Some((_, others))) if next() == Value::Bool(false) => Value::Other(*others),
            (key, _) => key,
        };
        let keys = groupings.iter().map(key).collect();
        (keys, functions.iter().map(|(function, _)| finished(*function, &mut next)).collect())
    };
    Ok(remote.ask(&sql, &types)?.into_iter().map(line).collect())
}

/// Gives the keys as `k0`, `k1`…, what the summaries take as `o0`, `o1`… and the second of a pair as `q0`…, with the
/// types of the `o`s.
fn operands(
    (source, passing): (&Source, &str),
    keys: &[Typed],
    once_for: Option<&Owner>,
    summaries: &[&Summary],
) -> Result<(String, Vec<DataType>), QueryError> {
    let (source, names) = (&source.row, key_names(keys.len()));
    let layer = |columns: Vec<String>, below: &str| {
        format!("SELECT {} FROM ({below}) t", [names.clone(), columns].concat().join(", "))
    };
    let each = || summaries.iter().enumerate();
    let partners = || each().filter(|(_, summary)| summary.with.is_some()).map(|(at, _)| format!("q{at}"));

    let mut columns: Vec<String> = keys.iter().zip(&names).map(|((sql, _), name)| format!("{sql} AS {name}")).collect();
    let mut operand_types = Vec::new();
    for (at, summary) in each() {
        let ((operand, data_type), partner) = source.operand(summary)?;
        columns.push(format!("{operand} AS o{at}"));
        columns.extend(partner.map(|partner| format!("{partner} AS q{at}")));
        columns.extend(summary.at_latest.map(|order| format!("{} AS w{at}", source.inputs[order])));
        operand_types.push(data_type);
    }
    let inputs = once_for.map_or(&[][..], |owner| &owner.inputs);
    let owners: Vec<String> = (0..inputs.len()).map(|at| format!("u{at}")).collect();
    columns.extend(inputs.iter().zip(&owners).map(|(input, name)| format!("{} AS {name}", source.inputs[*input])));
    let finer = [names.clone(), owners.clone()].concat();
    let rivals =
        clause("PARTITION BY", if once_for.is_some_and(|owner| owner.has_own_latest) { &finer } else { &names });
    let mut sql = format!("SELECT {} {passing}", columns.join(", "));

    if summaries.iter().any(|summary| summary.at_latest.is_some()) {
        let latest = |(at, summary): (usize, &&Summary)| match summary.at_latest {
            Some(_) => {
                let last = source.dialect.highest_over(&format!("CASE WHEN o{at} IS NOT NULL THEN w{at} END"), &rivals);
                format!("CASE WHEN w{at} = {last} THEN o{at} END AS o{at}")
            }
            None => format!("o{at}"),
        };
        sql = layer(each().map(latest).chain(partners()).chain(owners).collect(), &sql);
    }
    if once_for.is_some() {
        // An owner's rows hold its value, or a blank where they fail a condition.
        let by = clause("GROUP BY", &finer);
        let taken = each().map(|(at, _)| format!("o{at}")).chain(partners());
        sql = layer(taken.map(|name| format!("min({name}) AS {name}")).collect(), &sql) + &by;
    }
    Ok((sql, operand_types))
}

/// Adds what summaries need to know of a row's group. No database has exact percentiles that all the others have, so the
/// neighbours are found by rank. A spread is taken about the mean, since sums of squares would cancel.
fn ranked(dialect: Dialect, rows: &str, keys: &[String], functions: impl Iterator<Item = Aggregate>) -> String {
    let group = clause("PARTITION BY", keys);
    let off_mean = |column: String| {
        let number = dialect.cast(&column, DataType::Float);
        format!(", {number} - avg({number}) OVER ({group}) AS d{column}")
    };
    let added = functions.enumerate().map(|(at, function)| match function {
        Aggregate::StandardDeviation if !dialect.has_statistics() => off_mean(format!("o{at}")),
        Aggregate::Correlation if !dialect.has_statistics() => off_mean(format!("o{at}")) + &off_mean(format!("q{at}")),
        _ if rank(function).is_some() => {
            let order = dialect.ordered(&format!("o{at}"), "ASC");
            format!(
                ", row_number() OVER ({group} ORDER BY {order}) - 1 AS r{at}, count(o{at}) OVER ({group}) - 1 AS n{at}"
            )
        }
        _ => String::new(),
    });
    format!("SELECT t.*{} FROM ({rows}) t", added.collect::<String>())
}

fn rank(function: Aggregate) -> Option<u64> {
    match function {
        Aggregate::Median => Some(50),
        Aggregate::Percentile(rank) => Some(rank.into()),
        _ => None,
    }
}

fn parts(dialect: Dialect, at: usize, function: Aggregate, data_type: DataType) -> Vec<Typed> {
    let (count, number) =
        ((format!("count(o{at})"), DataType::Integer), dialect.cast(&format!("o{at}"), DataType::Float));
    let varies =
        |number: &str| compared(dialect, &format!("max({number})"), Relation::Greater, &format!("min({number})"));
    match function {
        Aggregate::StandardDeviation => {
            let deviation = match dialect.has_statistics() {
                true => format!("stddev_samp({number})"),
                false => format!("sqrt(sum(do{at} * do{at}) / NULLIF(count(o{at}) - 1, 0))"),
            };
            let spread = format!("WHEN {} THEN {deviation} WHEN count(o{at}) > 1 THEN 0", varies(&number));
            vec![(format!("CASE {spread} END"), DataType::Float)]
        }
        Aggregate::Correlation => {
            let partner = dialect.cast(&format!("q{at}"), DataType::Float);
            let both_vary = format!("{} AND {}", varies(&number), varies(&partner));
            let correlation = match dialect.has_statistics() {
                true => format!("corr({number}, {partner})"),
                false => {
                    format!("sum(do{at} * dq{at}) / NULLIF(sqrt(sum(do{at} * do{at})) * sqrt(sum(dq{at} * dq{at})), 0)")
                }
            };
            vec![(format!("CASE WHEN {both_vary} THEN {correlation} END"), DataType::Float)]
        }
        Aggregate::Sum | Aggregate::Mean | Aggregate::WeightedMean => {
            let sum = if data_type == DataType::Integer {
                dialect.exact_sum(&format!("o{at}"))
            } else {
                format!("sum({number})")
            };
            vec![(sum, data_type), count, (format!("sum(abs({number}))"), DataType::Float)]
        }
        Aggregate::Median | Aggregate::Percentile(_) => {
            let rank = rank(function).unwrap_or_default();
            let neighbour = |up: u8| {
                let place = dialect.quotient(&format!("n{at} * {rank} + {up}"), 100);
                (format!("max(CASE WHEN r{at} = {place} THEN {number} END)"), DataType::Float)
            };
            vec![neighbour(0), neighbour(99), count]
        }
        Aggregate::Min => vec![(format!("min(o{at})"), data_type)],
        Aggregate::Max => vec![(format!("max(o{at})"), data_type)],
        Aggregate::Count => vec![count],
        Aggregate::DistinctCount => vec![(format!("count(DISTINCT o{at})"), DataType::Integer)],
    }
}

/// Takes as many cells as [`parts`] asked for.
fn finished(function: Aggregate, next: &mut impl FnMut() -> Value) -> Value {
    if let Some(rank) = rank(function) {
        let (neighbours, count) = (next().as_f64().zip(next().as_f64()), whole(&next()));
        let share = (count.saturating_sub(1) * rank % 100) as f64 / 100.0;
        neighbours.map_or(Value::Null, |(below, above)| values::float(below + (above - below) * share))
    } else if matches!(function, Aggregate::Sum | Aggregate::Mean) {
        summary::of_sum(function, next(), &next(), &next())
    } else {
        next()
    }
}
