//! Gathers what a table's values show about its meaning, from a sample of bounded size. `spec` decides what follows.

mod answers;
mod course;
mod gazetteer;
mod grain;
mod parents;
mod ratios;
mod sample;
mod totals;
mod units;

use std::sync::Arc;

use chalkline_spec::meaning::{ColumnEvidence, Evidence, Known, RowGrain, RowMeaning};
use chalkline_spec::wording::{listed, number};
use chalkline_spec::{Dataset, Role};
use polars::prelude::DataType;

use self::sample::Sample;
use crate::QueryError;
use crate::cache::Weighed;
use crate::engine::Shared;
use crate::look_up::{Hop, Stored};

const BYTES_FOR_A_COLUMN: usize = 1000;
/// So many rows are enough to see one column follow another.
const FOLLOWED_ROWS: usize = 2000;

impl Weighed for Evidence {
    fn bytes(&self) -> usize {
        self.columns.len() * BYTES_FOR_A_COLUMN
    }
}

impl Weighed for Option<String> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, String::len)
    }
}

pub fn of(shared: &Shared, dataset: &Dataset) -> Result<Arc<Evidence>, QueryError> {
    let key = format!("evidence of {} {}", identity(dataset), is_withheld(shared, dataset));
    let gathered = shared.cache.kept(key, || Ok(Some(Arc::new(gather(shared, dataset)?))))?;
    Ok(gathered.unwrap_or_default())
}

fn is_withheld(shared: &Shared, dataset: &Dataset) -> bool {
    dataset.live && !shared.samples_databases
}

/// All that evidence depends on.
fn identity(dataset: &Dataset) -> String {
    let headings: Vec<_> = dataset.columns.iter().map(|column| (&column.name, column.role, &column.format)).collect();
    format!("{} {:?} {} {headings:?}", dataset.version, dataset.name, dataset.rows)
}

fn gather(shared: &Shared, dataset: &Dataset) -> Result<Evidence, QueryError> {
    let sample =
        if is_withheld(shared, dataset) { Sample::empty(dataset) } else { Sample::spread(&shared.store, dataset)? };
    let name = |position: &usize| dataset.columns[*position].name.clone();
    let (key, panel) = (grain::key(&sample), grain::panel(&sample));
    let key = panel.as_ref().map(|panel| panel.columns()).or(key);
    let mut columns = vec![ColumnEvidence::default(); dataset.columns.len()];
    for (position, seen) in columns.iter_mut().enumerate() {
        seen.found = answers::of(&sample, position);
        seen.found.place = gazetteer::place(&sample, position);
    }
    for position in sample.quantities() {
        let seen = &mut columns[position];
        seen.spread = sample.cells[position].spread();
        seen.clues.extend(parents::clue(&sample, position, panel.as_ref().map_or(&[], |panel| &panel.members)));
        seen.clues.extend(ratios::clue(&sample, position));
        seen.clues.extend(course::clues(&sample, panel.as_ref(), position));
        seen.clues.extend(ratios::bounded(&sample, position));
        seen.found.units = units::of(&sample, position, key.as_deref().unwrap_or_default());
    }
    // A sample of a long panel may hold few of its members, and every member is needed to see a total.
    let crossing =
        panel.as_ref().filter(|_| !sample.is_whole()).map(|panel| sample.at_dates(&shared.store, panel.time));
    let crossing = crossing.transpose()?.flatten();
    for (position, totals) in totals::of(crossing.as_ref().unwrap_or(&sample), key.as_deref()) {
        // "Revenue" among indicators may be the sum of two others, and is still no subtotal.
        let names_units = |seen: &ColumnEvidence| seen.found.units().is_some_and(|units| units.by == name(&position));
        columns[position].found.totals = Some(totals).filter(|_| !columns.iter().any(names_units));
    }
    let rows = if sample.is_whole() {
        "rows".to_owned()
    } else {
        format!("of {} rows that were sampled", number(sample.rows as u64))
    };
    let grain = key.map(|key| {
        let key: Vec<String> = key.iter().map(name).collect();
        let evidence = format!("No two {rows} have the same {}.", listed(&key, "and"));
        Known::shown(RowGrain { key, noun: None }, evidence)
    });
    let rows = RowMeaning {
        grain,
        series: panel.as_ref().map(|panel| panel.told(&sample)),
        hierarchies: grain::hierarchies(&sample).iter().map(|pair| pair.each_ref().map(name)).collect(),
        spans: grain::spans(&sample).iter().map(|pair| pair.each_ref().map(name)).collect(),
        sides: units::sides(&sample).map(|pair| pair.each_ref().map(name)),
        short_periods: panel.as_ref().and_then(|panel| grain::short_periods(&sample, panel.time)),
    };
    Ok(Evidence { rows, columns, visits: panel.is_none().then(|| grain::visits(&sample)).flatten() })
}

/// One of a dataset's own measures that stays near a looked-up number, as what a deal closed for does to a list price.
pub fn follower(
    shared: &Shared,
    dataset: &Dataset,
    path: &[Hop],
    source: Stored,
) -> Result<Option<String>, QueryError> {
    // Following a longer table's keys would take a pass over all of them.
    if dataset.live || dataset.rows > sample::MOST_ROWS as u64 * 10 || source.dataset.rows * 2 > dataset.rows {
        return Ok(None);
    }
    let key = format!("follower of {} in {}", crate::look_up::column_key(path, source), identity(dataset));
    shared.cache.kept(key, || {
        let height = FOLLOWED_ROWS.min(dataset.rows as usize);
        let looked_up = crate::look_up::column(shared, path, source)?.head(Some(height)).cast(&DataType::Float64)?;
        for (position, own) in dataset.columns.iter().enumerate().filter(|(_, own)| own.role == Role::Measure) {
            let cells = shared.store.head(dataset, position, height)?.cast(&DataType::Float64)?;
            let pairs = cells.f64()?.iter().zip(looked_up.f64()?.iter()).filter_map(|(own, other)| Some(own? / other?));
            let ratios: Vec<f64> = pairs.filter(|ratio| ratio.is_normal()).collect();
            let near = ratios.iter().filter(|ratio| (0.7..=1.3).contains(*ratio)).count();
            let range = source.described().profile.max.as_f64().zip(source.described().profile.min.as_f64());
            if ratios.len() >= 20 && near * 10 >= ratios.len() * 9 && range.is_some_and(|(max, min)| max > min * 3.0) {
                return Ok(Some(own.name.clone()));
            }
        }
        Ok(None)
    })
}
