//! Pre-aggregates. One pass over dictionary-coded columns adds the rows up into cells, one for each combination of
//! several keys. Any query that groups and filters by those keys is then answered from the cells.
//!
//! ```text
//! Scan → Need → (merged with others) Design → build → Cube → Lines
//! ```
//!
//! It declines what cannot be merged (medians, distinct counts, last values, rows counted once). Very many keys are for [`Many`].

mod build;
mod coded;
mod columns;
mod design;
mod layout;
mod many;
mod need;
pub mod nested;
mod partial;

use std::sync::{Arc, PoisonError};

use chalkline_spec::Value;
use polars::prelude::{BooleanChunked, NewChunkedArray};

use self::coded::{Block, Coded};
use self::columns::Columns;
use self::design::Design;
use self::layout::Layout;
pub use self::many::Many;
use self::need::{Field, Filter, Need};
use self::partial::Partial;
use super::scan::{Condition, Grouping, Scan};
use super::summary::Lines;
use crate::cache::Weighed;
use crate::engine::Shared;
use crate::{QueryError, Shortcuts};

/// A pass over fewer rows is quicker than waiting for another's.
const LONG_ROWS: usize = 1_000_000;

/// Only the cells that have rows.
pub struct Cube {
    design: Design,
    /// For each axis, each cell's key.
    keys: Vec<Arc<Coded>>,
    /// For each tally, each cell's part of it.
    partials: Vec<Vec<Partial>>,
}

impl Weighed for Cube {
    fn bytes(&self) -> usize {
        let partials = self.partials.iter().map(|cells| size_of_val(cells.as_slice()));
        partials.chain(self.keys.iter().map(|keys| keys.bytes())).sum()
    }
}

/// Cubes for those of the scans that can use one, built in as few passes as will do.
pub fn prepare<'a>(shared: &Shared, scans: impl Iterator<Item = &'a Scan<'a>>) -> Result<Vec<Arc<Cube>>, QueryError> {
    let mut columns = Columns::new(shared);
    let needs: Vec<Need> =
        scans.filter_map(|scan| Need::of(scan, &scan.all_filters(&scan.filters), &mut columns)).collect();
    serving(shared, &columns, &needs)
}

pub fn lines(
    shared: &Shared,
    in_hand: &[Arc<Cube>],
    scan: &Scan,
    filters: &[&Condition],
    groupings: &[Grouping],
) -> Result<Option<Lines>, QueryError> {
    let mut columns = Columns::new(shared);
    let Some(need) = Need::of(scan, filters, &mut columns) else { return Ok(None) };
    let cube = match in_hand.iter().filter(|cube| cube.design.serves(&need)).min_by_key(|cube| cube.partials[0].len()) {
        Some(cube) => Some(cube.clone()),
        None => serving(shared, &columns, std::slice::from_ref(&need))?.pop(),
    };
    Ok(cube.and_then(|cube| cube.lines(&need, groupings)))
}

/// Which rows pass the filters, found from their codes. It spares polars reading the columns that only filter.
pub fn passing(shared: &Shared, scan: &Scan, filters: &[&Condition]) -> Result<Option<BooleanChunked>, QueryError> {
    if shared.shortcuts == Shortcuts::None || filters.is_empty() || !scan.bridges.is_empty() {
        return Ok(None);
    }
    let mut columns = Columns::new(shared);
    let names: Vec<String> = scan.inputs.iter().map(|input| columns.name(input)).collect();
    let filters: Vec<Filter> = filters.iter().map(|condition| Filter::of(condition, &names)).collect();
    let (layout, mut passes) = (build::keeping(&filters, &columns)?, Vec::with_capacity(scan.height));
    for start in (0..scan.height).step_by(build::BLOCK) {
        let places = &mut [0; build::BLOCK][..build::BLOCK.min(scan.height - start)];
        layout.place(Block::From(start), places);
        passes.extend(places.iter().map(|place| *place == 0));
    }
    Ok(Some(BooleanChunked::from_slice("".into(), &passes)))
}

fn serving(shared: &Shared, columns: &Columns, needs: &[Need]) -> Result<Vec<Arc<Cube>>, QueryError> {
    let keeps = shared.shortcuts == Shortcuts::PreAggregates;
    let kept = |need: &Need| shared.cache.smallest(&need.table, |cube: &Cube| keeps && cube.design.serves(need));
    if let Some(cubes) = needs.iter().map(kept).collect() {
        return Ok(cubes);
    }
    let is_long = needs.iter().any(|need| need.height >= LONG_ROWS);
    let _turn = is_long.then(|| shared.passing.lock().unwrap_or_else(PoisonError::into_inner));
    let (mut cubes, mut designs) = (Vec::new(), Vec::<Design>::new());
    for need in needs {
        if shared.is_abandoned() {
            return Err(QueryError::Abandoned);
        } else if let Some(cube) = kept(need) {
            cubes.push(cube);
        } else if let Some(design) = Design::of(need, columns)?
            && !designs.iter_mut().any(|other| other.absorb(&design))
        {
            designs.push(design);
        }
    }
    for design in designs {
        let cube = Arc::new(build::cube(design, columns)?);
        if keeps {
            shared.cache.keep(cube.design.table.clone(), cube.clone());
        }
        cubes.push(cube);
    }
    Ok(cubes)
}

impl Cube {
    /// The keys of the axis that gives a field's.
    fn axis<'a>(&'a self, field: &'a Field) -> Option<(&'a Arc<Coded>, impl Fn(&Value) -> Value + 'a)> {
        let (axis, keys) = self.design.axes.iter().zip(&self.keys).find(|(axis, _)| axis.field.gives(field))?;
        Some((keys, move |key: &Value| field.key_from(&axis.field, key)))
    }

    fn lines(&self, need: &Need, groupings: &[Grouping]) -> Option<Lines> {
        let mut layout = Layout::default();
        for filter in need.filters.iter().filter(|filter| !self.design.fixed.contains(filter)) {
            let (keys, key_of) = self.axis(&filter.field)?;
            layout.keep(keys, filter.passing(keys.values.iter().map(key_of)));
        }
        for grouping in groupings {
            let (keys, key_of) = self.axis(&need.keys[grouping.key])?;
            layout.split(keys, keys.values.iter().map(|key| grouping.folded(key_of(key))))?;
        }
        let mut places = vec![0; self.partials[0].len()];
        layout.place(Block::From(0), &mut places);
        let passing: Vec<(usize, usize)> =
            places.into_iter().map(|place| place as usize).enumerate().filter(|(_, to)| *to < layout.cells()).collect();
        let mut has_rows = vec![false; layout.cells()];
        passing.iter().for_each(|&(_, group)| has_rows[group] = true);
        let groups: Vec<usize> = (0..layout.cells()).filter(|&group| has_rows[group]).collect();
        let mut lines: Lines = groups.iter().map(|&group| (layout.keys(group), Vec::new())).collect();
        for summary in &need.summaries {
            let cells = &self.partials[self.design.tallies.iter().position(|tally| *tally == summary.tally)?];
            let mut merged = vec![Partial::default(); layout.cells()];
            passing.iter().for_each(|&(cell, group)| merged[group].merge(summary.tally.kind, &cells[cell]));
            lines.iter_mut().zip(&groups).for_each(|((_, values), &group)| {
                values.push(merged[group].value(summary.function, summary.data_type))
            });
        }
        Some(lines)
    }
}
