//! Gathers a scan's inputs from the cache.

use polars::prelude::{BooleanChunked, Column, DataFrame, IdxCa, IdxSize, IntoColumn, IntoLazy, NewChunkedArray, col};

use super::resolve::Term;
use super::scan::{Bridge, Input, Operand, Scan, Worked, Working};
use super::sql::Source;
use super::{lower, plain};
use crate::engine::Shared;
use crate::partial::Dates;
use crate::{QueryError, look_up, values};

/// Every row of those inputs that are wanted.
pub fn inputs(shared: &Shared, scan: &Scan, is_wanted: impl Fn(usize) -> bool) -> Result<DataFrame, QueryError> {
    let load = |(index, of): (usize, &Input)| Ok((index, input(shared, of, scan.height)?.head(Some(scan.height))));
    let wanted = scan.inputs.iter().enumerate().filter(|(index, _)| is_wanted(*index));
    // Each column, and its copy under a filter.
    let row: u64 = wanted.clone().map(|(_, input)| input.cell_bytes()).sum();
    shared.store.memory.hold(scan.height as u64 * row * 2, "Loading these columns")?;
    Ok(lower::frame(scan.height, wanted.map(load).collect::<Result<_, QueryError>>()?)?)
}

/// At least its first `height` rows.
pub fn input(shared: &Shared, input: &Input, height: usize) -> Result<Column, QueryError> {
    match input {
        Input::Values(path, source) => look_up::column(shared, path, *source),
        Input::RowNumbers(path) if path.is_empty() => {
            Ok(IdxCa::from_vec("".into(), (0..height as IdxSize).collect()).into_column())
        }
        Input::RowNumbers(path) => look_up::rows(shared, path),
        Input::Worked(worked) => shared.cache.kept(worked.name.clone(), || worked_out(&shared.for_part(), worked)),
    }
}

fn worked_out(shared: &Shared, Worked { scan, working, data_type, .. }: &Worked) -> Result<Column, QueryError> {
    let rows = match working {
        Working::Matched(bridge) => return Ok(reached(shared, bridge, scan.height)?.into_column()),
        Working::Per(figure) => plain::in_each_row(shared, scan, figure)?,
        _ => frame(shared, scan)?.lazy().with_column(lower::working(scan, working, *data_type)?.alias(plain::FIGURE)),
    };
    let cells = rows.select([col(plain::FIGURE).cast(values::stored_type(*data_type))]).collect()?;
    Ok(cells.column(plain::FIGURE)?.as_materialized_series().rechunk().into_column())
}

/// The rows that its bridges keep, before its own filters.
pub fn frame(shared: &Shared, scan: &Scan) -> Result<DataFrame, QueryError> {
    let frame = inputs(shared, scan, |_| true)?;
    let kept = scan.bridges.iter().map(|bridge| reached(shared, bridge, scan.height)).collect::<Result<Vec<_>, _>>()?;
    Ok(match kept.into_iter().reduce(|a, b| a & b) {
        Some(kept) => frame.filter(&kept)?,
        None => frame,
    })
}

fn reached(shared: &Shared, Bridge { scan, ends }: &Bridge, height: usize) -> Result<BooleanChunked, QueryError> {
    let passing = lower::rows(frame(shared, scan)?.lazy(), scan, &scan.filters)?;
    let numbers = passing.select(ends.iter().map(|&end| col(lower::input_name(end))).collect::<Vec<_>>()).collect()?;
    let mut is_reached = vec![false; height];
    for column in numbers.columns() {
        for row in column.idx()?.iter().flatten().filter(|&row| (row as usize) < height) {
            is_reached[row as usize] = true;
        }
    }
    Ok(BooleanChunked::from_slice("reached".into(), &is_reached))
}

/// The dates of an input. A calendar table runs past the data, so of looked-up dates only those in use count.
pub fn dates(shared: &Shared, scan: &Scan, input: usize) -> Result<Option<Dates>, QueryError> {
    let (of, remote) = (&scan.inputs[input], shared.store.remote(scan.dataset)?);
    // The data runs on after the last customer's first order.
    if let Input::Worked(worked) = of
        && let Working::Per(Term::Summary { index, .. }) = worked.working
        && let Operand::Column(source) = worked.scan.summaries[index].of
        && worked.scan.inputs[source].data_type().is_date()
    {
        return dates(shared, &worked.scan, source);
    }
    match (of, remote) {
        (Input::Values(path, source), Some(remote)) if path.is_empty() => remote.dates(source.position, of.data_type()),
        (Input::Values(path, source), None) if path.is_empty() => Ok(Dates::of(source.described())),
        (_, Some(remote)) => {
            let joined = Source::of(&shared.store, &remote, scan)?;
            let in_use = format!("SELECT DISTINCT {} AS c0 {}", joined.row.inputs[input], joined.from(&[]));
            remote.with_sql(in_use).dates(0, of.data_type())
        }
        (_, None) => Ok(Dates::among(&self::input(shared, of, scan.height)?.head(Some(scan.height)))?),
    }
}
