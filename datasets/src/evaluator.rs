//! The engine's slow twin: a plain loop over rows, written from the definitions in `spec`.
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
mod side;
mod tally;
mod trailing;
mod within_row;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Catalog, Dataset, Dimension, Fold, Query, Sort, Table, Transform, Value};

pub use self::calculated::difference as calculated_difference;
use self::figures::Figures;
use self::side::{Chosen, Groups, Members, Sides};
use crate::store::Store;
use crate::{MAX_FILLED_ROWS, QueryError, check, partial};

/// For each folded dimension, the keys that stay and the number that go.
type Folded = BTreeMap<usize, (BTreeSet<Value>, u64)>;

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
    let passing = sides.passing();

    let whole = Figures { store, catalog, query, sides: &sides, folded: &Folded::new() };
    let folded = folded(whole, &passing)?;
    let mut groups = sides.group(&passing, |keys| fold(&folded, keys));
    let no_rows = vec![Vec::new(); passing.len()];
    match (query.dimensions.first(), query.sort) {
        (None, _) => drop(groups.entry(Vec::new()).or_insert(no_rows.clone())),
        (Some(first), Sort::KeysAscending | Sort::KeysDescending) if !folded.contains_key(&0) => {
            add_empty_groups(&mut groups, first, &no_rows);
        }
        (Some(_), Sort::KeysAscending | Sort::KeysDescending | Sort::Largest | Sort::Smallest) => {}
    }

    let figures = Figures { folded: &folded, ..whole };
    for keys in figures.gone_members(&groups) {
        groups.entry(keys).or_insert_with(|| no_rows.clone());
    }
    let mut lines: Vec<_> = groups.keys().map(|keys| (keys.clone(), Vec::new())).collect();
    for measure in query.all_measures() {
        lines.iter_mut().zip(figures.of(measure, &groups)?).for_each(|((_, measures), figure)| measures.push(figure));
    }
    let mut lines = keeping::kept(query, lines);
    lines.sort_by(|a, b| keeping::compare(query, a, b).then_with(|| order::compare(query.sort, a, b)));
    let groups = lines.len() as u64;
    let shown = lines.into_iter().take(query.limit.map_or(usize::MAX, |limit| limit as usize));
    let rows: Vec<Vec<Value>> = shown.map(|(keys, all)| [&keys, &all[..query.measures.len()]].concat()).collect();
    let partial = partial::periods(query, sides.0.iter().filter_map(|side| side.dates.as_ref()), &rows);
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

fn folded(whole: Figures, passing: &Members) -> Result<Folded, QueryError> {
    let (Figures { query, sides, .. }, mut folded) = (whole, Folded::new());
    for &Fold { dimension, keep } in &query.folds {
        let first = &query.measures[0];
        let groups = sides.group(passing, |keys| vec![keys[dimension].clone()]);
        let mut figures = whole.plain(first, &groups, &[dimension])?;
        if first.transform == Some(Transform::ShareOfTotal) {
            figures = figures::shares(figures, whole.overall((&first.calculation, &[], &[]), &groups, &[dimension])?);
        }
        let mut ranking: Vec<_> = groups.into_keys().zip(figures.into_iter().map(|figure| vec![figure])).collect();
        let direction = if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest };
        ranking.sort_by(|a, b| order::compare(direction, a, b));
        let tail = ranking.split_off(ranking.len().min(keep as usize));
        if tail.len() > 1 {
            folded.insert(dimension, (ranking.into_iter().flat_map(|(keys, _)| keys).collect(), tail.len() as u64));
        }
    }
    Ok(folded)
}

fn fold(folded: &Folded, mut keys: Vec<Value>) -> Vec<Value> {
    for (&position, (leading, others)) in folded {
        if !leading.contains(&keys[position]) {
            keys[position] = Value::Other(*others);
        }
    }
    keys
}

fn add_empty_groups(groups: &mut Groups, first: &Dimension, no_rows: &Members) {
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
            Dimension::Bins { width, .. } => key.as_f64().map(|edge| rows::bin(edge + 1.5 * width, *width)),
            Dimension::Column { .. } | Dimension::Part { .. } => return,
        };
    }
    for keys in wanted {
        groups.entry(keys).or_insert_with(|| no_rows.clone());
    }
}
