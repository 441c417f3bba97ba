//! Relationships between datasets: proposed from names and values, and validated on every version of the rows.

mod names;
mod near;
mod propose;
mod related;

use std::collections::HashSet;

use chalkline_spec::{Dataset, Link, Relationship, Value, wording};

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
        Hop::of(datasets, relationship)
            .is_ok_and(|hop| seen.insert([hop.from, hop.to].map(|end| (&end.dataset.id, end.position))))
    };
    let sound = links.iter().filter(|link| link.broken.is_none()).map(|link| &link.relationship);
    let sound: Vec<&Relationship> = sound.filter(is_new).collect();
    let related: Vec<_> = datasets.iter().map(|dataset| related::columns(dataset, datasets, &sound)).collect();
    datasets.iter_mut().zip(related).for_each(|(dataset, related)| dataset.related = related);
    links
}

impl Engine {
    /// The look-ups that names and values bear out, at most one for each column. Rows that cannot be read give none.
    pub async fn propose(&self, datasets: &[Dataset]) -> Vec<Relationship> {
        let datasets = datasets.to_vec();
        let work = move |shared: &Shared| Ok(propose::relationships(shared, &datasets));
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
    let hop = Hop::of(datasets, relationship).ok().filter(|_| unmatched_rows > 0);
    let near_keys = hop.and_then(|hop| near::keys(shared, hop).ok()).unwrap_or_default();
    Link { relationship: relationship.clone(), unmatched_rows, unmatched_keys, near_keys, broken }
}

fn can_be_followed(shared: &Shared, hop: Hop) -> Result<(), QueryError> {
    let (from, to) = (hop.from.described(), hop.to.described());
    let dataset = &hop.to.dataset.name;
    if hop.from.dataset.id == hop.to.dataset.id {
        return Err(QueryError::BrokenLink(format!(
            "“{dataset}” cannot look up its own rows. Make a copy of it, and relate it to that."
        )));
    }
    if hop.key_type().is_none() {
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
    match join.map_or_else(|| repeated_keys(shared, hop.to), |join| join.repeated_keys(&shared.store))?.as_slice() {
        [] => Ok(()),
        keys => Err(QueryError::BrokenLink(format!(
            "“{}” of “{dataset}” repeats ({}), so a look-up would count rows twice. \
             Remove its duplicates, or relate another column.",
            to.name,
            wording::listed(keys, "and"),
        ))),
    }
}

fn repeated_keys(shared: &Shared, key: Stored) -> Result<Vec<Value>, QueryError> {
    use polars::prelude::{IntoLazy, col, len, lit};
    let repeats = shared.cache.kept(format!("repeats of {}", key.cache_key()), || {
        let keys = key.load(shared)?.drop_nulls().with_name("key".into()).into_frame().lazy();
        let repeats = keys.group_by_stable([col("key")]).agg([len().alias("rows")]).filter(col("rows").gt(lit(1)));
        Ok(repeats.collect()?.column("key")?.head(Some(KEYS_SHOWN)))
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
    let keys = hop.from.load(shared)?.filter(&rows.is_null())?.as_materialized_series().unique_stable()?;
    Ok((rows.null_count() as u64, values::all(&keys.head(Some(KEYS_SHOWN)).into())))
}
