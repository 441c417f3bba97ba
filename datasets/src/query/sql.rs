//! `Scan` → SQL, for a dataset that stays in a database. It aggregates there, and only the groups come back.

mod rows;

use chalkline_spec::{Aggregate, DataType, Value};

pub use self::rows::Source;
use super::scan::{Condition, Grouping, Owner, Scan, Summary};
use super::summary::{self, Lines};
use crate::remote::{Remote, cast, whole};
use crate::store::Store;
use crate::{QueryError, values};

pub fn lines(
    store: &Store,
    remote: &Remote,
    scan: &Scan,
    filters: &[&Condition],
    groupings: &[Grouping],
) -> Result<Lines, QueryError> {
    let source = Source::of(store, remote, scan)?;
    let passing = source.passing(filters)?;
    let mut keys: Vec<(String, DataType)> = Vec::new();
    for Grouping { key, fold } in groupings {
        let (sql, data_type) = (source.key(&scan.keys[*key]), scan.keys[*key].data_type);
        match fold.as_ref().map(|(kept, _)| source.is_one_of(&sql, data_type, kept)).transpose()? {
            Some(stays) => {
                keys.extend([(format!("CASE WHEN {stays} THEN {sql} END"), data_type), (stays, DataType::Boolean)])
            }
            None => keys.push((sql, data_type)),
        }
    }
    summary::by_grain(scan, !keys.is_empty(), |once_for, wanted| {
        let summaries: Vec<&Summary> = wanted.iter().map(|&index| &scan.summaries[index]).collect();
        let (sql, types) = statement(&source, &passing, &keys, once_for, &summaries)?;
        let line = |row: Vec<Value>| {
            let mut cells = row.into_iter();
            let mut next = || cells.next().unwrap_or(Value::Null);
            let key = |Grouping { fold, .. }: &Grouping| match (next(), fold) {
                (_, Some((_, others))) if next() == Value::Bool(false) => Value::Other(*others),
                (key, _) => key,
            };
            let keys = groupings.iter().map(key).collect();
            (keys, summaries.iter().map(|summary| finished(summary.function, &mut next)).collect())
        };
        Ok(remote.ask(&sql, &types)?.into_iter().map(line).collect())
    })
}

/// Each layer gives the keys as `k0`, `k1`… and what the summaries take as `o0`, `o1`…
fn statement(
    source: &Source,
    passing: &str,
    keys: &[(String, DataType)],
    once_for: Option<&Owner>,
    summaries: &[&Summary],
) -> Result<(String, Vec<DataType>), QueryError> {
    let names: Vec<String> = (0..keys.len()).map(|at| format!("k{at}")).collect();
    let layer = |columns: Vec<String>, below: &str| {
        format!("SELECT {} FROM ({below}) t", [names.clone(), columns].concat().join(", "))
    };
    let clause = |words: &str, names: &[String]| {
        if names.is_empty() { String::new() } else { format!(" {words} {}", names.join(", ")) }
    };
    let (group, each) = (clause("PARTITION BY", &names), || summaries.iter().enumerate());

    let mut columns: Vec<String> = keys.iter().zip(&names).map(|((sql, _), name)| format!("{sql} AS {name}")).collect();
    let mut operand_types = Vec::new();
    for (at, summary) in each() {
        let (operand, data_type) = source.operand(summary)?;
        columns.push(format!("{operand} AS o{at}"));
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
            Some(_) => format!(
                "CASE WHEN w{at} = max(CASE WHEN o{at} IS NOT NULL THEN w{at} END) OVER ({rivals}) THEN o{at} END AS o{at}"
            ),
            None => format!("o{at}"),
        };
        sql = layer(each().map(latest).chain(owners).collect(), &sql);
    }
    if once_for.is_some() {
        // An owner's rows hold its value, or a blank where they fail a condition.
        let by = clause("GROUP BY", &finer);
        sql = layer(each().map(|(at, _)| format!("min(o{at}) AS o{at}")).collect(), &sql) + &by;
    }
    // Trino has only approximate percentiles, so the neighbours are found by rank.
    let ranks = each().filter(|(_, summary)| rank(summary.function).is_some()).map(|(at, _)| {
        format!(", row_number() OVER ({group} ORDER BY o{at} NULLS LAST) - 1 AS r{at}, count(o{at}) OVER ({group}) - 1 AS n{at}")
    });
    sql = format!("SELECT t.*{} FROM ({sql}) t", ranks.collect::<String>());

    let parts = each().zip(operand_types).flat_map(|((at, summary), data_type)| parts(at, summary.function, data_type));
    let (parts, part_types): (Vec<String>, Vec<DataType>) = parts.unzip();
    let types = keys.iter().map(|(_, data_type)| *data_type).chain(part_types).collect();
    Ok((layer(parts, &sql) + &clause("GROUP BY", &names), types))
}

fn rank(function: Aggregate) -> Option<u64> {
    match function {
        Aggregate::Median => Some(50),
        Aggregate::Percentile(rank) => Some(rank.into()),
        Aggregate::Sum
        | Aggregate::Mean
        | Aggregate::Min
        | Aggregate::Max
        | Aggregate::Count
        | Aggregate::DistinctCount => None,
    }
}

fn parts(at: usize, function: Aggregate, data_type: DataType) -> Vec<(String, DataType)> {
    let (count, number) = ((format!("count(o{at})"), DataType::Integer), cast(&format!("o{at}"), DataType::Float));
    match function {
        Aggregate::Sum | Aggregate::Mean => {
            let exact =
                if data_type == DataType::Integer { format!("CAST(o{at} AS DECIMAL(38, 0))") } else { number.clone() };
            vec![(format!("sum({exact})"), data_type), count, (format!("sum(abs({number}))"), DataType::Float)]
        }
        Aggregate::Median | Aggregate::Percentile(_) => {
            let rank = rank(function).unwrap_or_default();
            let neighbour = |up: u8| {
                (format!("max(CASE WHEN r{at} = (n{at} * {rank} + {up}) / 100 THEN {number} END)"), DataType::Float)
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
