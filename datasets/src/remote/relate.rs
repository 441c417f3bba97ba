//! Look-ups between tables of one database.

use std::collections::BTreeSet;

use chalkline_spec::{DataType, Value};
use polars::prelude::Column;

use super::{Remote, cast, name, whole};
use crate::look_up::Hop;
use crate::relate::{KEYS_SHOWN, shown_key};
use crate::store::{Store, made_name};
use crate::{QueryError, values};

/// Comes back in the database's error when a key has come to repeat.
pub const REPEAT_SIGN: &str = "chalkline repeated key";

/// One column of a key, on the side that looks up and on the other.
#[derive(Clone, Copy)]
pub struct KeyPart {
    pub positions: [usize; 2],
    pub types: [DataType; 2],
    pub compared_as: DataType,
}

/// A look-up whose two ends are in one database.
pub struct Join<'a> {
    hop: Hop<'a>,
    from: Remote,
    to: Remote,
    key: Vec<KeyPart>,
}

impl<'a> Join<'a> {
    /// Nothing, if both ends are stored here.
    pub fn of(store: &Store, hop: Hop<'a>) -> Result<Option<Self>, QueryError> {
        let part = |pair: Hop| {
            Some(KeyPart {
                positions: [pair.from.position, pair.to.position],
                types: [pair.from, pair.to].map(|end| end.described().data_type),
                compared_as: values::data_type(&Column::new_empty("".into(), &pair.key_type()?)),
            })
        };
        match (store.remote(hop.from.dataset)?, store.remote(hop.to.dataset)?, hop.pairs().map(part).collect()) {
            (None, None, _) => Ok(None),
            (Some(from), Some(to), Some(key)) if from.login.name() == to.login.name() => {
                Ok(Some(Self { hop, from, to, key }))
            }
            _ => Err(QueryError::BrokenLink(format!(
                "“{}” and “{}” are not in the same database, so one cannot look up the other. Put both in one, or use files for both.",
                hop.from.dataset.name, hop.to.dataset.name
            ))),
        }
    }

    /// Joins the looked-up table, as `to`, to rows that go by `from`.
    pub fn sql(&self, from: &str, to: &str) -> String {
        left_join(&self.to, &self.key, [from, to])
    }

    pub fn repeated_keys(&self, store: &Store) -> Result<Vec<Value>, QueryError> {
        let key: Vec<_> = self.key.iter().map(|part| (part.positions[1], part.types[1])).collect();
        remembered(store, ("repeats", &self.hop.cache_keys()[1]), || repeated_keys(&self.to, &key))
    }

    /// How many rows find nothing, and some of their keys.
    pub fn unmatched(&self, store: &Store) -> Result<(u64, Vec<Value>), QueryError> {
        let [from, to] = self.hop.cache_keys();
        remembered(store, ("unmatched", from, to), || unmatched(&self.from, &self.to, &self.key))
    }
}

/// One value that tells apart the rows that a hop looks up, which go by `table`. It is blank if a part of the key is.
pub fn row_key(hop: Hop, table: &str) -> String {
    let parts: Vec<String> = hop.pairs().map(|pair| format!("{table}.{}", name(pair.to.position))).collect();
    if let [only] = &parts[..] {
        return only.clone();
    }
    // Each part follows its length, since any sign between them could also be in them.
    let spelt = |part: &String| {
        let text = cast(part, DataType::Text);
        format!("{} || ':' || {text}", cast(&format!("length({text})"), DataType::Text))
    };
    format!("({})", parts.iter().map(spelt).collect::<Vec<_>>().join(" || "))
}

fn all_filled(columns: &[String]) -> String {
    columns.iter().map(|column| format!("{column} IS NOT NULL")).collect::<Vec<_>>().join(" AND ")
}

fn all_equal(key: &[KeyPart], tables: [&str; 2]) -> String {
    let is_equal = |part: &KeyPart| {
        [0, 1]
            .map(|side| cast(&format!("{}.{}", tables[side], name(part.positions[side])), part.compared_as))
            .join(" = ")
    };
    key.iter().map(is_equal).collect::<Vec<_>>().join(" AND ")
}

/// The table can change after it was checked, so the join itself fails if a key repeats.
pub fn left_join(other: &Remote, key: &[KeyPart], [from, to]: [&str; 2]) -> String {
    let columns: Vec<String> = key.iter().map(|part| name(part.positions[1])).collect();
    let counted = format!(
        "SELECT t.*, count(*) OVER (PARTITION BY {}) AS n FROM ({}) t WHERE {}",
        columns.join(", "),
        other.sql,
        all_filled(&columns)
    );
    let alarm = cast(&format!("'{REPEAT_SIGN} ' || {}", cast("n", DataType::Text)), DataType::Integer);
    format!(
        "LEFT JOIN (SELECT * FROM ({counted}) t WHERE CASE WHEN n = 1 THEN true ELSE {alarm} = 0 END) {to} ON {}",
        all_equal(key, [from, to])
    )
}

/// Groups by the first columns, and keeps the first groups that pass.
fn first_groups(columns: usize, having: &str) -> String {
    let places = (1..=columns).map(|place| place.to_string()).collect::<Vec<_>>().join(", ");
    format!("GROUP BY {places} {having} ORDER BY {places} LIMIT {KEYS_SHOWN}")
}

/// `key` has each column's position and type.
pub fn repeated_keys(table: &Remote, key: &[(usize, DataType)]) -> Result<Vec<Value>, QueryError> {
    let (columns, types): (Vec<String>, Vec<DataType>) = key.iter().map(|&(at, kind)| (name(at), kind)).unzip();
    let rest = format!("WHERE {} {}", all_filled(&columns), first_groups(key.len(), "HAVING count(*) > 1"));
    Ok(table.ask(&table.select(columns, &rest).sql, &types)?.iter().map(|parts| shown_key(parts)).collect())
}

pub fn unmatched(from: &Remote, to: &Remote, key: &[KeyPart]) -> Result<(u64, Vec<Value>), QueryError> {
    let lost = format!(
        "LEFT JOIN ({}) o ON {} WHERE o.{} IS NULL {}",
        distinct_keys(to, key),
        all_equal(key, ["t", "o"]),
        name(key[0].positions[1]),
        first_groups(key.len(), "")
    );
    let own = key.iter().map(|part| (format!("t.{}", name(part.positions[0])), part.types[0]));
    let (columns, types): (Vec<String>, Vec<DataType>) =
        own.chain([("sum(count(*)) OVER ()".to_owned(), DataType::Integer)]).unzip();
    let rows = from.ask(&from.select(columns, &lost).sql, &types)?;
    let count = rows.first().map_or(0, |row| whole(&row[key.len()]));
    Ok((count, rows.iter().map(|row| shown_key(&row[..key.len()])).collect()))
}

fn distinct_keys(table: &Remote, key: &[KeyPart]) -> String {
    let columns: BTreeSet<String> = key.iter().map(|part| name(part.positions[1])).collect();
    format!("SELECT DISTINCT {} FROM ({}) t", Vec::from_iter(columns).join(", "), table.sql)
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
