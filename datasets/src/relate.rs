//! Relationships between datasets: proposed from names and values, and validated on every version of the rows.

mod composite;
mod names;
mod near;
mod propose;
mod related;

use std::collections::{BTreeSet, HashSet};

use chalkline_spec::{DataType, Dataset, Link, Relationship, Value, wording};
use polars::prelude::{Column, DataFrame, Expr, IntoLazy, LazyFrame, col, len, lit};

use crate::engine::Shared;
use crate::look_up::{Hop, Stored};
use crate::remote::relate::Join;
use crate::{Engine, QueryError, check, values};

pub(crate) const KEYS_SHOWN: usize = 5;

/// Gives one link for each relationship, and fills [`Dataset::related`] along those that are not broken.
pub(crate) fn link(shared: &Shared, datasets: &mut [Dataset], relationships: &[Relationship]) -> Vec<Link> {
    let links: Vec<Link> = relationships.iter().map(|relationship| validated(shared, datasets, relationship)).collect();
    // A renamed column can be related twice, once under each name.
    let mut seen = HashSet::new();
    let is_new = |relationship: &&Relationship| {
        let ends = |pair: Hop| [pair.from, pair.to].map(|end| (end.dataset.id.clone(), end.position));
        Hop::of(datasets, relationship).is_ok_and(|hop| seen.insert(hop.pairs().map(ends).collect::<BTreeSet<_>>()))
    };
    let sound = links.iter().filter(|link| link.broken.is_none()).map(|link| &link.relationship);
    let sound: Vec<&Relationship> = sound.filter(is_new).collect();
    let related: Vec<_> = datasets.iter().map(|dataset| related::columns(dataset, datasets, &sound)).collect();
    datasets.iter_mut().zip(related).for_each(|(dataset, related)| dataset.related = related);
    links
}

impl Engine {
    /// The look-ups that names and values bear out, at most one for each key. Rows that cannot be read give none.
    pub async fn propose(&self, datasets: &[Dataset]) -> Vec<Relationship> {
        let datasets = datasets.to_vec();
        let work = move |shared: &Shared| {
            let mut found = propose::relationships(shared, &datasets);
            composite::propose(shared, &datasets, &mut found);
            Ok(found)
        };
        self.run(QueryError::Failed, work).await.unwrap_or_default()
    }
}

fn validated(shared: &Shared, datasets: &[Dataset], relationship: &Relationship) -> Link {
    let outcome = Hop::of(datasets, relationship).and_then(|hop| {
        can_be_followed(shared, hop)?;
        unmatched(shared, hop)
    });
    let broken = outcome.as_ref().err().map(QueryError::to_string);
    let (unmatched_rows, unmatched_keys) = outcome.unwrap_or_default();
    let hop = Hop::of(datasets, relationship).ok().filter(|_| unmatched_rows > 0 && relationship.also.is_empty());
    let near_keys = hop.and_then(|hop| near::keys(shared, hop).ok()).unwrap_or_default();
    Link { relationship: relationship.clone(), unmatched_rows, unmatched_keys, near_keys, broken }
}

fn can_be_followed(shared: &Shared, hop: Hop) -> Result<(), QueryError> {
    let dataset = &hop.to.dataset.name;
    if hop.from.dataset.id == hop.to.dataset.id {
        return Err(QueryError::BrokenLink(format!(
            "“{dataset}” cannot look up its own rows. Make a copy of it, and relate it to that."
        )));
    }
    if let Some(pair) = hop.pairs().find(|pair| pair.key_type().is_none()) {
        let (from, to) = (pair.from.described(), pair.to.described());
        return Err(QueryError::BrokenLink(format!(
            "“{}” of “{}” holds {}, but “{}” of “{dataset}” holds {}. Give them the same type.",
            from.name,
            hop.from.dataset.name,
            check::contents(from.data_type),
            to.name,
            check::contents(to.data_type),
        )));
    }
    let join = Join::of(&shared.store, hop)?;
    match join.map_or_else(|| repeated_keys(shared, hop), |join| join.repeated_keys(&shared.store))?.as_slice() {
        [] => Ok(()),
        keys => Err(QueryError::BrokenLink(format!(
            "“{}” of “{dataset}” repeats ({}), so a look-up would count rows twice. \
             Remove its duplicates, or relate another column.",
            hop.pairs().map(|pair| &*pair.to.described().name).collect::<Vec<_>>().join(" + "),
            wording::listed(keys, "and"),
        ))),
    }
}

/// A key as a link shows it.
pub(crate) fn shown_key(parts: &[Value]) -> Value {
    match parts {
        [only] => only.clone(),
        several => Value::Text(several.iter().map(Value::to_string).collect::<Vec<_>>().join(" + ")),
    }
}

/// A key's different values, with how many rows have each, in the order in which they come.
fn counted(key: Vec<Column>) -> Result<LazyFrame, QueryError> {
    let named = key.into_iter().enumerate().map(|(place, part)| part.with_name(format!("key{place}").into()));
    let frame = DataFrame::new_infer_height(named.collect())?;
    let by: Vec<Expr> = frame.columns().iter().map(|part| col(part.name().clone())).collect();
    Ok(frame.lazy().group_by_stable(by).agg([len().alias("rows")]))
}

fn first_keys(counted: LazyFrame) -> Result<Vec<Value>, QueryError> {
    let first = counted.limit(KEYS_SHOWN as _).collect()?.drop("rows")?;
    let parts: Vec<Vec<Value>> = first.columns().iter().map(values::all).collect();
    Ok((0..first.height()).map(|row| shown_key(&Vec::from_iter(parts.iter().map(|part| part[row].clone())))).collect())
}

fn loaded(shared: &Shared, key: &[Stored]) -> Result<Vec<Column>, QueryError> {
    key.iter().map(|part| part.load(shared)).collect()
}

/// In words.
fn repeated_keys(shared: &Shared, hop: Hop) -> Result<Vec<Value>, QueryError> {
    let repeats = shared.cache.kept(format!("repeats of {}", hop.cache_keys()[1]), || {
        let repeats = counted(loaded(shared, &hop.keys()[1])?)?.drop_nulls(None).filter(col("rows").gt(lit(1)));
        let words: Vec<Value> = first_keys(repeats)?.iter().map(|key| Value::Text(key.to_string())).collect();
        Ok(Column::from(values::series(DataType::Text, &words)?))
    })?;
    Ok(values::all(&repeats))
}

/// How many rows find nothing, and their first keys.
fn unmatched(shared: &Shared, hop: Hop) -> Result<(u64, Vec<Value>), QueryError> {
    if let Some(join) = Join::of(&shared.store, hop)? {
        return join.unmatched(&shared.store);
    }
    let rows = hop.rows(shared)?;
    if rows.null_count() == 0 {
        return Ok((0, Vec::new()));
    }
    let is_lost = rows.is_null();
    let lost = loaded(shared, &hop.keys()[0])?.iter().map(|part| part.filter(&is_lost)).collect::<Result<_, _>>()?;
    Ok((rows.null_count() as u64, first_keys(counted(lost)?)?))
}
