//! Figures that stay in polars, because there may be millions: to be summarised again, or given to each row.

use std::collections::HashMap;

use chalkline_spec::{Aggregate, Operator, Value};
use polars::prelude::{
    Column, DataFrame, DataType, Expr, IntoLazy, JoinArgs, JoinType, LazyFrame, MaintainOrderJoin, NULL, PolarsResult,
    col, lit, when,
};

use super::{aggregated, cells, finish, grouped, keyed, keys_of, parts, passing};
use crate::QueryError;
use crate::engine::Shared;
use crate::query::figure::{self, CANCELLED};
use crate::query::lower::{self, float};
use crate::query::resolve::Term;
use crate::query::scan::{Condition, Grouping, Nest, Scan};
use crate::query::summary::{self, Lines};

pub const FIGURE: &str = "figure";
const GROUP: &str = "group";

/// The scan's rows in order, each with the figure of its keys.
pub fn in_each_row(shared: &Shared, scan: &Scan, term: &Term) -> Result<LazyFrame, QueryError> {
    let groupings: Vec<Grouping> = (0..scan.keys.len()).map(Grouping::whole).collect();
    let (rows, keys) = keyed(scan, passing(shared, scan, &[])?, &groupings)?;
    let figures = figures(scan, &rows, &keys, term)?;
    if keys.is_empty() {
        let only = figures.collect()?.column(FIGURE)?.new_from_index(0, scan.height);
        return Ok(only.into_frame().lazy());
    }
    let in_order = JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(JoinType::Left) };
    Ok(rows.select(&keys).join(figures, &keys, &keys, in_order))
}

/// `finest` ends with the nest's own keys.
pub fn across_rows(
    shared: &Shared,
    (scan, nest): (&Scan, &Nest),
    filters: &[&Condition],
    finest: &[Grouping],
) -> Result<Lines, QueryError> {
    let (rows, keys) = keyed(scan, passing(shared, scan, filters)?, finest)?;
    let figures = figures(scan, &rows, &keys, &nest.figure)?;
    let frame = across(nest, figures, &keys[..keys.len() - nest.keys.len()])?;
    let groups = keys_of(&frame, &finest[..finest.len() - nest.keys.len()])?;
    Ok(groups.into_iter().zip(finish(&frame, FIGURE, nest.function)?).map(|(keys, it)| (keys, vec![it])).collect())
}

/// From the finer groups' summaries, where a pre-aggregate had them.
pub fn across_lines(nest: &Nest, finest: Lines) -> PolarsResult<Lines> {
    let (mut places, mut groups) = (HashMap::new(), Vec::new());
    let (mut numbers, mut figures) = (Vec::new(), Vec::new());
    for (mut keys, summaries) in finest {
        keys.truncate(keys.len() - nest.keys.len());
        numbers.push(*places.entry(keys).or_insert_with_key(|keys: &Vec<Value>| {
            groups.push(keys.clone());
            groups.len() as u32 - 1
        }));
        figures.push(figure::alone(&nest.figure, &[summaries]).as_f64());
    }
    let columns = vec![Column::new(GROUP.into(), &numbers), Column::new(FIGURE.into(), figures)];
    let frame = across(nest, DataFrame::new(numbers.len(), columns)?.lazy(), &[col(GROUP)])?;
    let keys =
        cells(&frame, GROUP)?.into_iter().map(|number| groups[number.as_f64().unwrap_or_default() as usize].clone());
    Ok(keys.zip(finish(&frame, FIGURE, nest.function)?).map(|(keys, figure)| (keys, vec![figure])).collect())
}

fn across(nest: &Nest, figures: LazyFrame, keys: &[Expr]) -> PolarsResult<DataFrame> {
    let figure = col(FIGURE).cast(DataType::Float64);
    let tests = nest.keep.iter().map(|cutoff| lower::compared(figure.clone(), cutoff.is, float(cutoff.than)));
    let kept = tests.fold(figures.with_column(figure.clone()), LazyFrame::filter);
    grouped(kept, keys, parts(FIGURE, nest.function)).collect()
}

/// The keys of each group, and its figure.
fn figures(scan: &Scan, rows: &LazyFrame, keys: &[Expr], term: &Term) -> PolarsResult<LazyFrame> {
    // Every way of counting the rows finds the same groups.
    let by = if keys.is_empty() { vec![col(GROUP)] } else { keys.to_vec() };
    let mut all: Option<LazyFrame> = None;
    for (grain, wanted) in summary::grains(scan, true) {
        let summaries = aggregated(scan, rows.clone(), keys, grain, &wanted)?;
        let summaries = if keys.is_empty() { summaries.with_column(lit(true).alias(GROUP)) } else { summaries };
        all = Some(match all {
            Some(all) => {
                all.join(summaries, &by, &by, JoinArgs { nulls_equal: true, ..JoinArgs::new(JoinType::Inner) })
            }
            None => summaries,
        });
    }
    let columns: Vec<Expr> = keys.iter().cloned().chain([worked_out(scan, term).alias(FIGURE)]).collect();
    Ok(all.unwrap_or_default().select(columns))
}

/// As [`figure::work_out`] does for one group.
fn worked_out(scan: &Scan, term: &Term) -> Expr {
    let settled = |sum: Expr, is_residue: Expr| when(is_residue).then(float(0.0)).otherwise(sum);
    match term {
        Term::Summary { index, .. } => {
            let (name, function) = (lower::operand_name(*index), scan.summaries[*index].function);
            if !matches!(function, Aggregate::Sum | Aggregate::Mean) {
                return col(name);
            }
            let [sum, count, size] =
                ["", " count", " size"].map(|part| col(name.clone() + part).cast(DataType::Float64));
            let sum = settled(sum.clone(), sum.abs().lt_eq(size * float(CANCELLED)));
            let figure = if function == Aggregate::Mean { sum / count.clone() } else { sum };
            lower::only_where(count.gt(float(0.0)), figure)
        }
        Term::Number(number) => float(*number),
        Term::Formula(operator, left, right) => {
            let [left, right] = [left, right].map(|side| worked_out(scan, side).cast(DataType::Float64));
            let added = |sum: Expr| {
                let is_slight = sum.clone().abs().lt_eq(left.clone().abs() * float(CANCELLED));
                settled(sum.clone(), sum.abs().lt(float(1.0)).and(is_slight))
            };
            match operator {
                Operator::Add => added(left.clone() + right),
                Operator::Subtract => added(left.clone() - right),
                Operator::Multiply => lower::finite(left.clone() * right),
                Operator::Divide => lower::finite(left.clone() / right),
            }
        }
        Term::If(..) | Term::Overall(_) | Term::OrZero { .. } => lit(NULL),
    }
}
