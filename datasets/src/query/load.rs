//! Gathers a scan's inputs from the cache.

use polars::prelude::{BooleanChunked, DataFrame, IdxCa, IdxSize, IntoColumn, IntoLazy, NewChunkedArray, col};

use super::lower;
use super::scan::{Bridge, Input, Scan};
use super::sql::Source;
use crate::engine::Shared;
use crate::partial::Dates;
use crate::{QueryError, look_up};

/// Every row of those inputs that are wanted.
pub fn inputs(shared: &Shared, scan: &Scan, is_wanted: impl Fn(usize) -> bool) -> Result<DataFrame, QueryError> {
    let load = |(index, input): (usize, &Input)| {
        let column = match input {
            Input::Values(path, source) => look_up::column(shared, path, *source)?,
            Input::RowNumbers(path) if path.is_empty() => {
                IdxCa::from_vec("".into(), (0..scan.height as IdxSize).collect()).into_column()
            }
            Input::RowNumbers(path) => look_up::rows(shared, path)?,
        };
        Ok((index, column.head(Some(scan.height))))
    };
    let wanted = scan.inputs.iter().enumerate().filter(|(index, _)| is_wanted(*index));
    Ok(lower::frame(scan.height, wanted.map(load).collect::<Result<_, QueryError>>()?)?)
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
    if let (Some(remote), Input::Values(path, source)) = (shared.store.remote(scan.dataset)?, &scan.inputs[input]) {
        let data_type = source.described().data_type;
        if path.is_empty() {
            return remote.dates(source.position, data_type);
        }
        let joined = Source::of(&shared.store, &remote, scan)?;
        let in_use = format!("SELECT DISTINCT {} AS c0 {}", joined.inputs[input], joined.from);
        return remote.with_sql(in_use).dates(0, data_type);
    }
    match &scan.inputs[input] {
        Input::RowNumbers(_) => Ok(None),
        Input::Values(path, source) if path.is_empty() => Ok(Dates::of(source.described())),
        Input::Values(path, source) => {
            Ok(Dates::among(&look_up::column(shared, path, *source)?.head(Some(scan.height)))?)
        }
    }
}
