//! Look-ups between tables of one database.

use chalkline_spec::{DataType, Value};
use polars::prelude::Column;

use super::failure::REPEAT_SIGN;
use super::{Dialect, Remote, name, whole};
use crate::look_up::Hop;
use crate::relate::{KEYS_SHOWN, shown_key};
use crate::store::{Store, made_name};
use crate::{QueryError, values};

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
pub fn row_key(dialect: Dialect, hop: Hop, table: &str) -> String {
    let parts: Vec<String> = hop.pairs().map(|pair| format!("{table}.{}", name(pair.to.position))).collect();
    if let [only] = &parts[..] {
        return dialect.join_key(only, hop.to.described().data_type);
    }
    // Each part follows its length, since any sign between them could also be in them.
    let spelt = |part: &String| {
        let text = dialect.cast(part, DataType::Text);
        dialect.joined(&[&dialect.cast(&format!("length({text})"), DataType::Text), "':'", &text])
    };
    let spelt: Vec<String> = parts.iter().map(spelt).collect();
    dialect.join_key(&dialect.joined(&spelt.iter().map(String::as_str).collect::<Vec<_>>()), DataType::Text)
}

fn all_filled(columns: &[String]) -> String {
    columns.iter().map(|column| format!("{column} IS NOT NULL")).collect::<Vec<_>>().join(" AND ")
}

/// Whether `key` is among the values of `found` in some rows, which `rows` gives from its `FROM` on. They are listed as a
/// table of their own, or MySQL may seek them again for each key.
pub fn is_among(key: &str, found: &str, rows: &str) -> String {
    format!("{key} IN (SELECT k FROM (SELECT DISTINCT {found} AS k {rows}) t)")
}

impl KeyPart {
    /// `side` is 0 for the table that looks up.
    fn compared(&self, dialect: Dialect, table: &str, side: usize) -> String {
        let column = format!("{table}.{}", name(self.positions[side]));
        let alike = if self.types[side] == self.compared_as { column } else { dialect.cast(&column, self.compared_as) };
        dialect.join_key(&alike, self.compared_as)
    }
}

/// The key of looked-up rows that go by `t`, as `j0`, `j1`… MySQL and SQLite index such rows only by bare columns.
fn looked_up_key(dialect: Dialect, key: &[KeyPart]) -> String {
    let named = key.iter().enumerate().map(|(at, part)| format!("{} AS j{at}", part.compared(dialect, "t", 1)));
    named.collect::<Vec<_>>().join(", ")
}

/// `to` has the columns of [`looked_up_key`].
fn all_equal(dialect: Dialect, key: &[KeyPart], [from, to]: [&str; 2]) -> String {
    let tests = key.iter().enumerate().map(|(at, part)| format!("{} = {to}.j{at}", part.compared(dialect, from, 0)));
    tests.collect::<Vec<_>>().join(" AND ")
}

/// The table can change after it was checked, so the join itself fails if a key repeats.
pub fn left_join(other: &Remote, key: &[KeyPart], [from, to]: [&str; 2]) -> String {
    let columns: Vec<String> = key.iter().map(|part| name(part.positions[1])).collect();
    let counted = format!(
        "SELECT t.*, {}, count(*) OVER (PARTITION BY {}) AS n FROM ({}) t WHERE {}",
        looked_up_key(other.dialect(), key),
        columns.join(", "),
        other.sql,
        all_filled(&columns)
    );
    let alarm = other.dialect().failure(REPEAT_SIGN, "n");
    format!(
        "LEFT JOIN (SELECT * FROM ({counted}) t WHERE CASE WHEN n = 1 THEN true ELSE {alarm} = 0 END) {to} ON {}",
        all_equal(other.dialect(), key, [from, to])
    )
}

/// Groups by these columns, and keeps the first groups that pass.
fn first_groups(dialect: Dialect, columns: &[String], having: &str) -> String {
    let order: Vec<String> = columns.iter().map(|column| dialect.ordered(column, "ASC")).collect();
    format!("GROUP BY {} {having} ORDER BY {} LIMIT {KEYS_SHOWN}", columns.join(", "), order.join(", "))
}

/// `key` has each column's position and type.
pub fn repeated_keys(table: &Remote, key: &[(usize, DataType)]) -> Result<Vec<Value>, QueryError> {
    let (columns, types): (Vec<String>, Vec<DataType>) =
        key.iter().map(|&(at, kind)| (format!("t.{}", name(at)), kind)).unzip();
    let rest =
        format!("WHERE {} {}", all_filled(&columns), first_groups(table.dialect(), &columns, "HAVING count(*) > 1"));
    Ok(table.ask(&table.select(columns, &rest).sql, &types)?.iter().map(|parts| shown_key(parts)).collect())
}

pub fn unmatched(from: &Remote, to: &Remote, key: &[KeyPart]) -> Result<(u64, Vec<Value>), QueryError> {
    let own = key.iter().map(|part| (format!("t.{}", name(part.positions[0])), part.types[0]));
    let (mut columns, mut types): (Vec<String>, Vec<DataType>) = own.unzip();
    let lost = format!(
        "LEFT JOIN (SELECT DISTINCT {} FROM ({}) t) o ON {} WHERE o.j0 IS NULL {}",
        looked_up_key(to.dialect(), key),
        to.sql,
        all_equal(to.dialect(), key, ["t", "o"]),
        first_groups(from.dialect(), &columns, "")
    );
    columns.push("sum(count(*)) OVER ()".to_owned());
    types.push(DataType::Integer);
    let rows = from.ask(&from.select(columns, &lost).sql, &types)?;
    let count = rows.first().map_or(0, |row| whole(&row[key.len()]));
    Ok((count, rows.iter().map(|row| shown_key(&row[..key.len()])).collect()))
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
