//! Aggregates rows into groups with polars. It answers every scan that no quicker way takes.

mod nested;

use chalkline_spec::{Aggregate, Pick, Relation, Value};
use polars::prelude::{DataFrame, DataType, Expr, IntoLazy, LazyFrame, PolarsResult, QuantileMethod, col, lit, when};

pub use self::nested::{FIGURE, across_lines, across_rows, in_each_row};
use super::scan::{Condition, Grouping, Owner, Scan};
use super::summary::{self, Lines};
use super::{cube, load, lower};
use crate::engine::Shared;
use crate::{QueryError, values};

pub fn lines(
    shared: &Shared,
    scan: &Scan,
    filters: &[&Condition],
    groupings: &[Grouping],
) -> Result<Lines, QueryError> {
    let (rows, keys) = keyed(scan, passing(shared, scan, filters)?, groupings)?;
    summary::by_grain(scan, !keys.is_empty(), |grain, wanted| {
        let frame = aggregated(scan, rows.clone(), &keys, grain, wanted)?.collect()?;
        summary::hold_rows(shared, frame.height(), frame.width())?;
        let mut lines: Lines = keys_of(&frame, groupings)?.into_iter().map(|keys| (keys, Vec::new())).collect();
        for &index in wanted {
            let column = finish(&frame, &lower::operand_name(index), scan.summaries[index].function)?;
            lines.iter_mut().zip(column).for_each(|((_, values), value)| values.push(value));
        }
        Ok(lines)
    })
}

fn passing(shared: &Shared, scan: &Scan, filters: &[&Condition]) -> Result<LazyFrame, QueryError> {
    // Its keys and operands as they are worked out, and the list of each group's rows.
    let working = (scan.keys.len() + scan.summaries.len() + 2) * size_of::<u128>();
    shared.store.memory.hold((scan.height * working) as u64, "Grouping these rows")?;
    Ok(match cube::passing(shared, scan, filters)? {
        Some(passes) => {
            let frame = load::inputs(shared, scan, |input| scan.reads_past_filters(input))?;
            lower::rows(frame.filter(&passes)?.lazy(), scan, [])?
        }
        None => lower::rows(load::frame(shared, scan)?.lazy(), scan, filters.iter().copied())?,
    })
}

fn stays_name(key: usize) -> String {
    format!("stays{key}")
}

/// The rows with their keys folded, and the columns to group them by.
fn keyed(scan: &Scan, mut rows: LazyFrame, groupings: &[Grouping]) -> PolarsResult<(LazyFrame, Vec<Expr>)> {
    let mut keys = Vec::new();
    for Grouping { key, fold } in groupings {
        let name = lower::key_name(*key);
        if let Some((kept, _)) = fold {
            let stays = lower::is_one_of(col(&name), scan.keys[*key].data_type, kept)?;
            let folded = lower::only_where(stays.clone(), col(&name)).alias(&name);
            rows = rows.with_columns([folded, stays.alias(stays_name(*key))]);
            keys.push(col(stays_name(*key)));
        }
        keys.push(col(name));
    }
    Ok((rows, keys))
}

fn aggregated(
    scan: &Scan,
    mut rows: LazyFrame,
    keys: &[Expr],
    once_for: Option<&Owner>,
    wanted: &[usize],
) -> PolarsResult<LazyFrame> {
    let summaries = || wanted.iter().map(|&index| (lower::operand_name(index), &scan.summaries[index]));
    let owners = once_for.into_iter().flat_map(|owner| &owner.inputs).map(|input| col(lower::input_name(*input)));
    let finer: Vec<Expr> = keys.iter().cloned().chain(owners).collect();
    let rivals = if once_for.is_some_and(|owner| owner.has_own_latest) { &finer } else { keys };
    for (name, order) in summaries().filter_map(|(name, summary)| Some((name, summary.at_latest?))) {
        let order = col(lower::input_name(order));
        let latest = lower::only_where(col(&name).is_not_null(), order.clone()).max();
        let latest = if rivals.is_empty() { latest } else { latest.over(rivals)? };
        rows = rows.with_column(lower::only_where(order.eq(latest), col(&name)).alias(&name));
    }
    if let Some(owner) = once_for {
        // An owner's rows hold its value, or a blank where they fail a condition.
        let picked = |name: String| match owner.pick {
            Pick::Lowest => col(name).min(),
            Pick::First => col(name).drop_nulls().first(),
            Pick::Last => col(name).drop_nulls().last(),
        };
        let partners = summaries().filter(|(_, it)| it.with.is_some()).map(|(name, _)| lower::partner_name(&name));
        let values: Vec<Expr> = summaries().map(|(name, _)| name).chain(partners).map(picked).collect();
        rows = if finer.is_empty() { rows.select(values) } else { rows.group_by(finer).agg(values) };
    }
    let parts: Vec<Expr> = summaries().flat_map(|(name, summary)| parts(&name, summary.function)).collect();
    Ok(grouped(rows, keys, parts))
}

fn grouped(rows: LazyFrame, keys: &[Expr], parts: Vec<Expr>) -> LazyFrame {
    if keys.is_empty() { rows.select(parts) } else { rows.group_by(keys).agg(parts) }
}

fn keys_of(frame: &DataFrame, groupings: &[Grouping]) -> PolarsResult<Vec<Vec<Value>>> {
    let mut groups = vec![Vec::new(); frame.height()];
    for Grouping { key, fold } in groupings {
        let mut keys = cells(frame, &lower::key_name(*key))?;
        if let Some((_, folded)) = fold {
            let marked = keys.iter_mut().zip(cells(frame, &stays_name(*key))?);
            marked.filter(|(_, stays)| *stays == Value::Bool(false)).for_each(|(key, _)| *key = Value::Other(*folded));
        }
        groups.iter_mut().zip(keys).for_each(|(group, key)| group.push(key));
    }
    Ok(groups)
}

fn cells(frame: &DataFrame, name: &str) -> PolarsResult<Vec<Value>> {
    frame.column(name).map(values::all)
}

fn parts(name: &str, function: Aggregate) -> Vec<Expr> {
    let operand = col(name);
    let main = match function {
        Aggregate::Sum | Aggregate::Mean | Aggregate::WeightedMean => {
            return vec![
                operand.clone().sum(),
                operand.clone().count().alias(format!("{name} count")),
                operand.cast(DataType::Float64).abs().sum().alias(format!("{name} size")),
            ];
        }
        Aggregate::Median => operand.cast(DataType::Float64).median(),
        Aggregate::Percentile(rank) => {
            operand.cast(DataType::Float64).quantile(lit(f64::from(rank) / 100.0), QuantileMethod::Linear)
        }
        Aggregate::Min => operand.min(),
        Aggregate::Max => operand.max(),
        Aggregate::Count => operand.count(),
        Aggregate::DistinctCount => operand.drop_nulls().n_unique(),
        Aggregate::StandardDeviation => {
            let number = operand.cast(DataType::Float64);
            let spread = when(varies(&number)).then(number.clone().std(1)).otherwise(lower::float(0.0));
            lower::only_where(number.count().gt(lit(1)), spread)
        }
        Aggregate::Correlation => {
            let pair = [operand, col(lower::partner_name(name))].map(|side| side.cast(DataType::Float64));
            let [x, y] = pair.clone().map(|side| side.clone() - side.mean());
            let [x_size, y_size] = [&x, &y].map(|side| (side.clone() * side.clone()).sum().sqrt());
            lower::only_where(varies(&pair[0]).and(varies(&pair[1])), (x * y).sum() / (x_size * y_size))
        }
    };
    vec![main.alias(name)]
}

/// By more than rounding error.
fn varies(number: &Expr) -> Expr {
    lower::compared(number.clone().max(), Relation::Greater, number.clone().min())
}

fn finish(frame: &DataFrame, name: &str, function: Aggregate) -> PolarsResult<Vec<Value>> {
    let main = cells(frame, name)?;
    if !matches!(function, Aggregate::Sum | Aggregate::Mean) {
        return Ok(main);
    }
    let (counts, sizes) = (cells(frame, &format!("{name} count"))?, cells(frame, &format!("{name} size"))?);
    let parts = main.into_iter().zip(counts).zip(sizes);
    Ok(parts.map(|((sum, count), size)| summary::of_sum(function, sum, &count, &size)).collect())
}
