//! Aggregates rows into groups with polars, and works measures out from the aggregates.

use chalkline_spec::{Aggregate, Operator, Value};
use polars::prelude::{DataFrame, DataType, Expr, LazyFrame, PolarsResult, col};

use super::lower::{self, Grouping};
use super::resolve::{ResolvedQuery, Term};
use crate::values;

/// A sum this small beside the sizes of its terms is rounding error: 0.1 + 0.2 − 0.3 is zero.
const CANCELLED: f64 = 1e-14;

#[derive(Clone, Default)]
pub struct Group {
    pub keys: Vec<Value>,
    /// One for each of the query's summaries.
    pub summaries: Vec<Value>,
}

/// With no grouping there is exactly one group.
pub fn groups(rows: &LazyFrame, groupings: &[Grouping], resolved: &ResolvedQuery) -> PolarsResult<Vec<Group>> {
    let mut keys = Vec::new();
    for grouping in groupings {
        let name = lower::key_name(grouping.key);
        match &grouping.fold {
            None => keys.push(col(name)),
            Some((kept, _)) => {
                let stays = lower::is_one_of(col(&name), resolved.keys[grouping.key].data_type, kept)?;
                keys.push(lower::only_where(stays.clone(), col(&name)).alias(&name));
                keys.push(stays.alias(format!("{name} stays")));
            }
        }
    }
    let summaries =
        || resolved.summaries.iter().enumerate().map(|(index, of)| (lower::operand_name(index), of.function));
    let parts: Vec<Expr> = summaries().flat_map(|(name, function)| parts(&name, function)).collect();
    let rows = rows.clone();
    let frame = if keys.is_empty() { rows.select(parts) } else { rows.group_by(keys).agg(parts) }.collect()?;

    let mut groups = vec![Group::default(); frame.height()];
    for grouping in groupings {
        let name = lower::key_name(grouping.key);
        let mut keys = cells(&frame, &name)?;
        if let Some((_, folded)) = grouping.fold {
            let marked = keys.iter_mut().zip(cells(&frame, &format!("{name} stays"))?);
            marked.filter(|(_, stays)| *stays == Value::Bool(false)).for_each(|(key, _)| *key = Value::Other(folded));
        }
        groups.iter_mut().zip(keys).for_each(|(group, key)| group.keys.push(key));
    }
    for (name, function) in summaries() {
        groups.iter_mut().zip(finish(&frame, &name, function)?).for_each(|(group, value)| group.summaries.push(value));
    }
    Ok(groups)
}

fn cells(frame: &DataFrame, name: &str) -> PolarsResult<Vec<Value>> {
    frame.column(name).map(values::all)
}

fn parts(name: &str, function: Aggregate) -> Vec<Expr> {
    let operand = col(name);
    let main = match function {
        Aggregate::Sum | Aggregate::Mean => {
            return vec![
                operand.clone().sum(),
                operand.clone().count().alias(format!("{name} count")),
                operand.cast(DataType::Float64).abs().sum().alias(format!("{name} size")),
            ];
        }
        Aggregate::Median | Aggregate::Percentile(_) => operand.cast(DataType::Float64).median(),
        Aggregate::Min => operand.min(),
        Aggregate::Max => operand.max(),
        Aggregate::Count => operand.count(),
        Aggregate::DistinctCount => operand.drop_nulls().n_unique(),
    };
    vec![main]
}

fn finish(frame: &DataFrame, name: &str, function: Aggregate) -> PolarsResult<Vec<Value>> {
    let main = cells(frame, name)?;
    if !matches!(function, Aggregate::Sum | Aggregate::Mean) {
        return Ok(main);
    }
    let (counts, sizes) = (cells(frame, &format!("{name} count"))?, cells(frame, &format!("{name} size"))?);
    let finished = main.into_iter().zip(counts).zip(sizes).map(|((sum, count), size)| {
        let is_cancelled =
            matches!((&sum, size), (Value::Float(sum), Value::Float(size)) if sum.abs() <= size * CANCELLED);
        let sum = if is_cancelled { Value::Float(0.0) } else { sum };
        if count == Value::Int(0) {
            Value::Null
        } else if function == Aggregate::Mean {
            combine(Operator::Divide, &sum, &count)
        } else {
            sum
        }
    });
    Ok(finished.collect())
}

/// The summaries of no rows.
pub fn of_nothing(resolved: &ResolvedQuery) -> Vec<Value> {
    let nothing = |function| match function {
        Aggregate::Count | Aggregate::DistinctCount => Value::Int(0),
        Aggregate::Sum
        | Aggregate::Mean
        | Aggregate::Median
        | Aggregate::Percentile(_)
        | Aggregate::Min
        | Aggregate::Max => Value::Null,
    };
    resolved.summaries.iter().map(|summary| nothing(summary.function)).collect()
}

/// `totals` are the summaries of all the filtered rows, which only shares need.
pub fn measures(resolved: &ResolvedQuery, summaries: &[Value], totals: &[Value]) -> Vec<Value> {
    let measures = resolved.measures.iter().map(|measure| {
        let value = work_out(&measure.term, summaries);
        if measure.is_share { combine(Operator::Divide, &value, &work_out(&measure.term, totals)) } else { value }
    });
    measures.collect()
}

fn work_out(term: &Term, summaries: &[Value]) -> Value {
    match term {
        Term::Summary(index) => summaries[*index].clone(),
        Term::Formula(operator, left, right) => {
            combine(*operator, &work_out(left, summaries), &work_out(right, summaries))
        }
    }
}

fn combine(operator: Operator, left: &Value, right: &Value) -> Value {
    let (Some(left), Some(right)) = (left.as_f64(), right.as_f64()) else { return Value::Null };
    let settled = |sum: f64| if sum.abs() < 1.0 && sum.abs() <= left.abs() * CANCELLED { 0.0 } else { sum };
    values::float(match operator {
        Operator::Add => settled(left + right),
        Operator::Subtract => settled(left - right),
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
    })
}
