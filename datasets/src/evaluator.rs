//! The engine's slow twin: a plain loop over rows, written from the definitions in `spec`.
//!
//! It is worth something only while it is independent, so it uses nothing from `query` or `look_up`, and no cache.

mod calculated;
mod earlier;
mod follow;
mod formula;
mod order;
mod rows;
mod side;
mod tally;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Catalog, Dataset, Dimension, Fold, Measure, Operator, Query, Sort, Table, Transform, Value};

pub use self::calculated::difference as calculated_difference;
use self::side::{Groups, Members, Sides};
use crate::store::Store;
use crate::{MAX_FILLED_ROWS, QueryError, check, partial};

/// For each folded dimension, the keys that stay and the number that go.
type Folded = BTreeMap<usize, (BTreeSet<Value>, u64)>;

pub fn answer(store: &Store, catalog: &Catalog, query: &Query) -> Result<Table, QueryError> {
    let query = &check::checked(catalog, query)?;
    let catalog = &*recounted(store, catalog, query)?;
    let sides = Sides::read(store, catalog, query)?;
    let passing: Members = sides.0.iter().map(|side| side.passing(&side.asked.filters)).collect();

    let folded = folded(query, &sides, &passing);
    let mut groups = sides.group(&passing, |keys| fold(&folded, keys));
    let no_rows = vec![Vec::new(); passing.len()];
    match (query.dimensions.first(), query.sort) {
        (None, _) => drop(groups.entry(Vec::new()).or_insert(no_rows)),
        (Some(first), Sort::KeysAscending | Sort::KeysDescending) if !folded.contains_key(&0) => {
            add_empty_groups(&mut groups, first, &no_rows);
        }
        (Some(_), Sort::KeysAscending | Sort::KeysDescending | Sort::Largest | Sort::Smallest) => {}
    }

    let mut lines: Vec<_> = groups.keys().map(|keys| (keys.clone(), Vec::new())).collect();
    for measure in &query.measures {
        let figures = figures(measure, &sides, &groups, &passing, &folded);
        lines.iter_mut().zip(figures).for_each(|((_, measures), figure)| measures.push(figure));
    }
    lines.sort_by(|a, b| order::compare(query.sort, a, b));
    let shown = lines.into_iter().take(query.limit.map_or(usize::MAX, |limit| limit as usize));
    let rows: Vec<Vec<Value>> = shown.map(|(keys, measures)| [keys, measures].concat()).collect();
    let partial = partial::periods(query, sides.0.iter().filter_map(|side| side.dates.as_ref()), &rows);
    Ok(Table { rows, groups: groups.len() as u64, partial, also: Vec::new() })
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

/// One for each group, in order.
fn figures(measure: &Measure, sides: &Sides, groups: &Groups, passing: &Members, folded: &Folded) -> Vec<Value> {
    let over = |members: &Members| {
        sides.calculate(&measure.calculation, &mut |at, leaf| tally::summarise(&sides.0[at].rows, leaf, &members[at]))
    };
    match measure.transform {
        None => groups.values().map(over).collect(),
        Some(Transform::ShareOfTotal) => {
            let total = over(passing);
            groups.values().map(|members| rows::arithmetic(Operator::Divide, &over(members), &total)).collect()
        }
        Some(Transform::RunningTotal) => {
            let mut sums: BTreeMap<(&[Value], usize), tally::Sum> = BTreeMap::new();
            let so_far = groups.iter().map(|(keys, members)| {
                let mut position = 0;
                let total = sides.calculate(&measure.calculation, &mut |at, leaf| {
                    position += 1;
                    let sum = sums.entry((&keys[1..], position)).or_default();
                    sum.add(&tally::summarise(&sides.0[at].rows, leaf, &members[at]));
                    sum.total()
                });
                if keys[0].is_null() { Value::Null } else { total }
            });
            so_far.collect()
        }
        Some(Transform::Change { against, relative }) => {
            let periods: BTreeSet<_> = groups.keys().filter_map(|keys| keys[0].as_date()).collect();
            let compared = sides.0.iter().map(|side| earlier::Compared::new(side, &periods, against, folded));
            let compared: Vec<_> = compared.collect();
            let changes = groups.iter().map(|(keys, members)| {
                let before = sides.calculate(&measure.calculation, &mut |at, leaf| match compared[at].rows(keys) {
                    Some(members) => tally::summarise(&sides.0[at].rows, leaf, members),
                    None => Value::Null,
                });
                let difference = tally::settled(Operator::Subtract, &over(members), &before);
                let size = Value::Float(before.as_f64().unwrap_or_default().abs());
                if relative { rows::arithmetic(Operator::Divide, &difference, &size) } else { difference }
            });
            changes.collect()
        }
    }
}

fn folded(query: &Query, sides: &Sides, passing: &Members) -> Folded {
    let mut folded = Folded::new();
    for &Fold { dimension, keep } in &query.folds {
        let first = &query.measures[0];
        let by = Measure { transform: first.transform.filter(|it| *it == Transform::ShareOfTotal), ..first.clone() };
        let groups = sides.group(passing, |keys| vec![keys[dimension].clone()]);
        let figures = figures(&by, sides, &groups, passing, &Folded::new());
        let mut ranking: Vec<_> = groups.into_keys().zip(figures.into_iter().map(|figure| vec![figure])).collect();
        let direction = if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest };
        ranking.sort_by(|a, b| order::compare(direction, a, b));
        let tail = ranking.split_off(ranking.len().min(keep as usize));
        if tail.len() > 1 {
            folded.insert(dimension, (ranking.into_iter().flat_map(|(keys, _)| keys).collect(), tail.len() as u64));
        }
    }
    folded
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
