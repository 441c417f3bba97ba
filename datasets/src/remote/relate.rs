//! Look-ups between tables of one database.

use chalkline_spec::{DataType, Value};
use polars::prelude::Column;

use super::{Remote, cast, name, whole};
use crate::look_up::{Hop, Stored};
use crate::relate::KEYS_SHOWN;
use crate::store::{Store, made_name};
use crate::{QueryError, values};

/// Comes back in the database's error when a key has come to repeat.
pub const REPEAT_SIGN: &str = "chalkline repeated key";

/// A look-up whose two ends are in one database.
pub struct Join<'a> {
    hop: Hop<'a>,
    from: Remote,
    to: Remote,
    key_type: DataType,
}

impl<'a> Join<'a> {
    /// Nothing, if both ends are stored here.
    pub fn of(store: &Store, hop: Hop<'a>) -> Result<Option<Self>, QueryError> {
        match (store.remote(hop.from.dataset)?, store.remote(hop.to.dataset)?, hop.key_type()) {
            (None, None, _) => Ok(None),
            (Some(from), Some(to), Some(key_type)) if from.login.name() == to.login.name() => {
                Ok(Some(Self { hop, from, to, key_type: values::data_type(&Column::new_empty("".into(), &key_type)) }))
            }
            _ => Err(QueryError::BrokenLink(format!(
                "“{}” and “{}” are not in the same database, so one cannot look up the other. Put both in one, or use files for both.",
                hop.from.dataset.name, hop.to.dataset.name
            ))),
        }
    }

    /// Joins the looked-up table, as `to`, to rows that go by `from`.
    pub fn sql(&self, from: &str, to: &str) -> String {
        left_join(&self.to, (self.hop.from.position, self.hop.to.position), self.key_type, [from, to])
    }

    pub fn repeated_keys(&self, store: &Store) -> Result<Vec<Value>, QueryError> {
        let Stored { position, .. } = self.hop.to;
        remembered(store, ("repeats", self.hop.to.cache_key()), || {
            repeated_keys(&self.to, position, self.hop.to.described().data_type)
        })
    }

    /// How many rows find nothing, and some of their keys.
    pub fn unmatched(&self, store: &Store) -> Result<(u64, Vec<Value>), QueryError> {
        let Hop { from, to } = self.hop;
        remembered(store, ("unmatched", from.cache_key(), to.cache_key()), || {
            let sides = [(&self.from, from.position), (&self.to, to.position)];
            unmatched(sides, [from.described().data_type, self.key_type])
        })
    }
}

/// The table can change after it was checked, so the join itself fails if a key repeats.
pub fn left_join(
    other: &Remote,
    (key, other_key): (usize, usize),
    key_type: DataType,
    [from, to]: [&str; 2],
) -> String {
    let [key, other_key] = [key, other_key].map(name);
    let counted = format!(
        "SELECT t.*, count(*) OVER (PARTITION BY {other_key}) AS n FROM ({}) t WHERE {other_key} IS NOT NULL",
        other.sql
    );
    let alarm = cast(&format!("'{REPEAT_SIGN} ' || {}", cast("n", DataType::Text)), DataType::Integer);
    let [near, far] = [format!("{from}.{key}"), format!("{to}.{other_key}")].map(|key| cast(&key, key_type));
    format!(
        "LEFT JOIN (SELECT * FROM ({counted}) t WHERE CASE WHEN n = 1 THEN true ELSE {alarm} = 0 END) {to} ON {near} = {far}"
    )
}

pub fn repeated_keys(table: &Remote, position: usize, data_type: DataType) -> Result<Vec<Value>, QueryError> {
    let repeats =
        table.counted(&name(position), data_type, &format!("HAVING count(*) > 1 ORDER BY 1 LIMIT {KEYS_SHOWN}"))?;
    Ok(repeats.into_iter().map(|(key, _)| key).collect())
}

/// Each side is a table and its key's position. The types are those of the first's key, and of the comparison.
pub fn unmatched(
    [(from, key), (to, other_key)]: [(&Remote, usize); 2],
    [own_type, key_type]: [DataType; 2],
) -> Result<(u64, Vec<Value>), QueryError> {
    let key = format!("t.{}", name(key));
    let held = to.select([cast(&name(other_key), key_type)], "GROUP BY 1");
    let lost = format!("LEFT JOIN ({}) o ON {} = o.c0 WHERE o.c0 IS NULL", held.sql, cast(&key, key_type));
    let keys = from
        .select([key, "sum(count(*)) OVER ()".to_owned()], &format!("{lost} GROUP BY 1 ORDER BY 1 LIMIT {KEYS_SHOWN}"));
    let rows = from.ask(&keys.sql, &[own_type, DataType::Integer])?;
    Ok((rows.first().map_or(0, |row| whole(&row[1])), rows.into_iter().map(|row| row[0].clone()).collect()))
}

/// So that a dashboard opens whole while its database is down.
fn remembered<T: serde::Serialize + serde::de::DeserializeOwned>(
    store: &Store,
    about: impl serde::Serialize,
    ask: impl FnOnce() -> Result<T, QueryError>,
) -> Result<T, QueryError> {
    let name = made_name(&about).map_err(|error| QueryError::Failed(error.to_string()))?;
    // If it cannot be kept, only time is lost.
    store.recall(&name).map_or_else(|| ask().inspect(|answer| drop(store.remember(&name, answer))), Ok)
}
