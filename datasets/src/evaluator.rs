//! The engine's slow twin: a plain loop over rows, written from the definitions in `spec`.
//!
//! It is worth something only while it is independent, so it uses nothing from `query` and no cache.

mod order;
mod rows;
mod tally;

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Dataset, Dimension, Fold, Measure, Operator, Query, Sort, Table, Transform, Value};

use self::rows::Rows;
use crate::store::Store;
use crate::{MAX_FILLED_ROWS, QueryError};

/// The rows of each combination of keys.
type Groups = BTreeMap<Vec<Value>, Vec<usize>>;

pub fn evaluate(store: &Store, dataset: &Dataset, query: &Query) -> Result<Table, QueryError> {
    let rows = Rows::read(store, dataset, query)?;
    let passing: Vec<usize> = (0..dataset.rows as usize).filter(|&row| rows.passes(&query.filters, row)).collect();
    let total = |measure: &Measure| {
        measure.transform.map(|_: Transform| tally::calculate(&rows, &measure.calculation, &passing))
    };
    let totals: Vec<Option<Value>> = query.measures.iter().map(total).collect();
    let measure = |members: &[usize]| -> Vec<Value> {
        let values = query.measures.iter().map(|measure| tally::calculate(&rows, &measure.calculation, members));
        let shared = values.zip(&totals).map(|(value, total)| match total {
            Some(total) => rows::arithmetic(Operator::Divide, &value, total),
            None => value,
        });
        shared.collect()
    };
    let lines =
        |groups: Groups| groups.into_iter().map(|(keys, members)| (keys, measure(&members))).collect::<Vec<_>>();

    let mut folded: BTreeMap<usize, BTreeSet<Value>> = BTreeMap::new();
    for &Fold { dimension, keep } in &query.folds {
        let mut ranking = lines(group(&passing, |row| vec![rows.key(&query.dimensions[dimension], row)]));
        let direction = if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest };
        ranking.sort_by(|a, b| order::compare(direction, a, b));
        let tail: BTreeSet<Value> = ranking.into_iter().skip(keep as usize).flat_map(|(keys, _)| keys).collect();
        if tail.len() > 1 {
            folded.insert(dimension, tail);
        }
    }

    let mut groups = group(&passing, |row| {
        let keys = query.dimensions.iter().map(|dimension| rows.key(dimension, row)).enumerate();
        keys.map(|(position, key)| match folded.get(&position) {
            Some(tail) if tail.contains(&key) => Value::Other(tail.len() as u64),
            Some(_) | None => key,
        })
        .collect()
    });
    match (query.dimensions.first(), query.sort) {
        (None, _) => drop(groups.entry(Vec::new()).or_default()),
        (Some(first), Sort::KeysAscending | Sort::KeysDescending) if !folded.contains_key(&0) => {
            add_empty_groups(&mut groups, first);
        }
        (Some(_), Sort::KeysAscending | Sort::KeysDescending | Sort::Largest | Sort::Smallest) => {}
    }

    let mut lines = lines(groups);
    lines.sort_by(|a, b| order::compare(query.sort, a, b));
    let groups = lines.len() as u64;
    let shown = lines.into_iter().take(query.limit.map_or(usize::MAX, |limit| limit as usize));
    Ok(Table { rows: shown.map(|(keys, measures)| [keys, measures].concat()).collect(), groups, partial: Vec::new() })
}

fn group(members: &[usize], keys: impl Fn(usize) -> Vec<Value>) -> Groups {
    let mut groups = Groups::new();
    for &row in members {
        groups.entry(keys(row)).or_default().push(row);
    }
    groups
}

fn add_empty_groups(groups: &mut Groups, first: &Dimension) {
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
            Dimension::Period { grain, .. } => key.as_date().and_then(|start| grain.next(start)).map(Value::Date),
            Dimension::Bins { width, .. } => key.as_f64().map(|edge| rows::bin(edge + 1.5 * width, *width)),
            Dimension::Column { .. } | Dimension::Part { .. } => return,
        };
    }
    for keys in wanted {
        groups.entry(keys).or_default();
    }
}

pub fn answer(store: &Store, catalog: &chalkline_spec::Catalog, query: &Query) -> Result<Table, QueryError> {
    crate::check(catalog, query)?;
    let query = &catalog.current_query(query);
    let dataset = crate::check::dataset(catalog, &query.dataset)?;
    let table = evaluate(store, dataset, query)?;
    Ok(Table { partial: crate::partial::periods(dataset, query, &table.rows), ..table })
}
