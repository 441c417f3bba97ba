//! The engine's slow twin: a plain loop over rows, written from the definitions in `spec`. It reads them a stretch at a
//! time, so its memory follows the groups. Only a median or the like keeps something of every row.
//!
//! It is worth something only while it is independent, so it uses nothing from `query` or `look_up`, and no cache.

mod calculated;
mod earlier;
mod figures;
mod follow;
mod formula;
mod keeping;
mod order;
mod rows;
mod running;
mod side;
mod stretch;
mod tally;
mod trailing;
mod within_row;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Catalog, Dataset, Dimension, Fold, Query, Sort, Table, Transform, Value};
use polars::prelude::PlHashSet;

pub use self::calculated::difference as calculated_difference;
use self::figures::Figures;
use self::side::{Chosen, Sides};
use self::tally::Groups;
use crate::store::Store;
use crate::{MAX_FILLED_ROWS, QueryError, check, partial};

const RECOMPUTING: &str = "Working it out again";

/// For each folded dimension, the keys that stay and the number that go.
type Folded = BTreeMap<usize, (PlHashSet<Value>, u64)>;

pub fn answer(store: &Store, catalog: &Catalog, query: &Query) -> Result<Table, QueryError> {
    let catalog = &*catalog.extended(query);
    let query = &check::checked(catalog, query)?;
    let catalog = &*recounted(store, catalog, query)?;
    let chosen = query.among.iter().enumerate().map(|(position, among)| {
        let kept = answer(store, catalog, &among.query(query, position))?.rows;
        Ok(kept.into_iter().map(|row| row[..among.dimensions.len()].to_vec()).collect())
    });
    let chosen: Vec<Chosen> = chosen.collect::<Result<_, QueryError>>()?;
    let sides = Sides::read(store, catalog, (query, &chosen), query.all_measures().map(|it| &it.calculation))?;

    let whole = Figures { store, catalog, query, sides: &sides, folded: &Folded::new() };
    let folded = folded(whole)?;
    let mut groups = sides.groups(0, |keys| fold(&folded, keys))?;
    match (query.dimensions.first(), query.sort) {
        (None, _) => drop(groups.entry(Vec::new()).or_default()),
        (Some(first), Sort::KeysAscending | Sort::KeysDescending) if !folded.contains_key(&0) => {
            add_empty_groups(&mut groups, first);
        }
        (Some(_), Sort::KeysAscending | Sort::KeysDescending | Sort::Largest | Sort::Smallest) => {}
    }

    let figures = Figures { folded: &folded, ..whole };
    for keys in figures.gone_members(&groups)? {
        groups.entry(keys).or_default();
    }
    let mut transforms = query.all_measures().filter_map(|measure| measure.transform);
    if transforms.any(|it| matches!(it, Transform::RunningTotal | Transform::CumulativeShare { .. })) {
        groups.sort_unstable_keys();
    }
    let each = query.all_measures().map(|measure| Ok(figures.of(measure, &groups)?.into_iter()));
    let mut each: Vec<_> = each.collect::<Result<_, QueryError>>()?;
    let lines = groups.into_keys().map(|keys| (keys, each.iter_mut().filter_map(Iterator::next).collect()));
    let lines = keeping::kept(query, lines.collect());
    let (groups, limit) = (lines.len() as u64, query.limit.map_or(usize::MAX, |limit| limit as usize));
    let has_own_order = query.top.is_some() || !query.order.is_empty();
    let mut lines = order::first(lines, query.sort, if has_own_order { usize::MAX } else { limit });
    if has_own_order {
        lines.sort_by(|a, b| keeping::compare(query, a, b));
    }
    let row = |(keys, all): order::Line| keys.into_iter().chain(all.into_iter().take(query.measures.len())).collect();
    let rows: Vec<Vec<Value>> = lines.into_iter().take(limit).map(row).collect();
    let partial = partial::periods(query, sides.all.iter().filter_map(|side| side.dates.as_ref()), &rows);
    Ok(Table { rows, groups, partial, ..Table::default() })
}

/// A table in a database may have grown since it was profiled.
fn recounted<'a>(store: &Store, catalog: &'a Catalog, query: &Query) -> Result<Cow<'a, Catalog>, QueryError> {
    let mut current = Cow::Borrowed(catalog);
    let apart =
        catalog.datasets_read(query).into_iter().chain(query.within.iter().map(|within| within.dataset.clone()));
    let starts: Vec<&Dataset> = apart.filter_map(|id| catalog.dataset(&id)).collect();
    for (position, dataset) in catalog.datasets.iter().enumerate() {
        let is_in_reach = starts.iter().any(|start| start.id == dataset.id || start.path_to(&dataset.id).is_some());
        if is_in_reach && let Some(remote) = store.remote(dataset)? {
            current.to_mut().datasets[position].rows = remote.count()?;
        }
    }
    Ok(current)
}

fn folded(whole: Figures) -> Result<Folded, QueryError> {
    let (Figures { query, sides, .. }, mut folded) = (whole, Folded::new());
    for &Fold { dimension, keep } in &query.folds {
        let first = &query.measures[0];
        let groups = sides.groups(known_groups(whole, &query.dimensions[dimension]), |keys| {
            keys.swap(0, dimension);
            keys.truncate(1);
        })?;
        let mut figures = whole.plain(first, &groups, &[dimension])?;
        if first.transform == Some(Transform::ShareOfTotal) {
            figures = figures::shares(figures, whole.overall((&first.calculation, &[], &[]), &groups, &[dimension])?);
        }
        let ranking = groups.into_keys().zip(figures.into_iter().map(|figure| vec![figure]));
        let direction = if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest };
        if let others @ 2.. = ranking.len().saturating_sub(keep as usize) {
            let leading = order::first(ranking, direction, keep as usize).into_iter().flat_map(|(keys, _)| keys);
            folded.insert(dimension, (leading.collect(), others as u64));
        }
    }
    Ok(folded)
}

/// How many to make room for, since a table that grows to a million is copied many times. A wrong number costs only time.
fn known_groups(Figures { store, query, sides, .. }: Figures, by: &Dimension) -> usize {
    let takes_every_value = matches!(by, Dimension::Column { .. }) && query.filters.is_empty() && query.slice.is_none();
    let distinct = sides.all[0].dataset.column(by.column()).filter(|_| takes_every_value).map(|it| it.profile.distinct);
    let fits = |groups: &u64| store.memory.claim(groups * tally::entry_bytes(&[], 0) as u64, RECOMPUTING).is_ok();
    distinct.map(|values| values + 1).filter(fits).unwrap_or_default() as usize
}

fn fold(folded: &Folded, keys: &mut [Value]) {
    for (&position, (leading, others)) in folded {
        if !leading.contains(&keys[position]) {
            keys[position] = Value::Other(*others);
        }
    }
}

fn add_empty_groups(groups: &mut Groups, first: &Dimension) {
    if matches!(first, Dimension::Column { .. } | Dimension::Part { .. }) {
        return;
    }
    let firsts: BTreeSet<Value> = groups.keys().map(|keys| keys[0].clone()).filter(|key| !key.is_null()).collect();
    let others: BTreeSet<Vec<Value>> = groups.keys().map(|keys| keys[1..].to_vec()).collect();
    let mut wanted = Vec::new();
    let mut current = firsts.first().cloned();
    while let Some(key) = current.filter(|key| Some(key) <= firsts.last()) {
        wanted.extend(others.iter().map(|others| [vec![key.clone()], others.clone()].concat()));
        if wanted.len() > MAX_FILLED_ROWS {
            return;
        }
        current = match first {
            Dimension::Period { grain, calendar, .. } => {
                key.as_date().and_then(|start| calendar.next(*grain, start)).map(Value::Date)
            }
            Dimension::Bins { width, .. } => key.as_f64().map(|edge| stretch::bin(edge + 1.5 * width, *width)),
            Dimension::Column { .. } | Dimension::Part { .. } => return,
        };
    }
    for keys in wanted {
        groups.entry(keys).or_default();
    }
}
