//! Finds the rows in a file that is one JSON object.

use chalkline_spec::wording;
use serde_json::Value;
use serde_json::value::RawValue;

use super::tree::{flatten, items, members};
use crate::read::grid::quoted;
use crate::read::some_of;

/// The longest list of rows inside an object.
pub fn wrapped<'a>(object: &'a RawValue, notes: &mut Vec<String>) -> Option<Vec<&'a RawValue>> {
    let mut leaves = Vec::new();
    flatten("", object, 0, &mut leaves);
    let lists = leaves.iter().enumerate().filter_map(|(at, (_, value))| Some((at, items(value)?)));
    let tables = lists.filter(|(_, rows)| rows.first().is_none_or(|row| row.get().starts_with(['{', '['])));
    let (at, rows) = tables.rev().max_by_key(|(_, rows)| rows.len())?;
    let (name, _) = leaves.remove(at);
    let others = leaves.iter().map(|(name, value)| match items(value) {
        Some(list) => format!("{} ({})", quoted(name), wording::counted(list.len(), "item")),
        None => quoted(name),
    });
    let rest = if leaves.is_empty() { String::new() } else { format!(", and left out {}", some_of(others.collect())) };
    notes.push(format!("Read the rows in {}{rest}.", quoted(&name)));
    Some(rows)
}

/// The same table as JSON Lines, if it is laid out as data frames and key-value stores write theirs.
pub fn as_lines(object: &RawValue) -> Option<String> {
    let parts = members(object).filter(|parts| !parts.is_empty())?;
    let rows = with_names_apart(&parts).or_else(|| by_column(&parts)).or_else(|| by_key(&parts))?;
    Some(rows.into_iter().map(|members| format!("{{{}}}\n", members.join(","))).collect())
}

type Parts<'a> = [(String, &'a RawValue)];

fn member(name: &str, value: &str) -> String {
    format!("{}:{value}", Value::from(name))
}

/// `{"columns": ["a"], "data": [[1], [2]]}`, perhaps with an index that only counts the rows.
fn with_names_apart(parts: &Parts) -> Option<Vec<Vec<String>>> {
    let part = |names: &[&str]| parts.iter().find(|(name, _)| names.contains(&name.as_str())).map(|(_, value)| *value);
    let names: Vec<String> = serde_json::from_str(part(&["columns", "headers", "fields"])?.get()).ok()?;
    let index = part(&["index"]).and_then(items).filter(|keys| !counts_rows(keys.iter().map(|key| key.get())));
    let row = |(at, row): (usize, &RawValue)| {
        let cells = items(row).filter(|cells| cells.len() == names.len())?;
        let key = index.as_ref().and_then(|keys| keys.get(at)).map(|key| member("key", key.get()));
        Some(key.into_iter().chain(names.iter().zip(cells).map(|(name, cell)| member(name, cell.get()))).collect())
    };
    items(part(&["data", "rows", "values"])?)?.into_iter().enumerate().map(row).collect()
}

/// `{"a": [1, 2]}` or `{"a": {"0": 1, "1": 2}}`.
fn by_column(parts: &Parts) -> Option<Vec<Vec<String>>> {
    let numbered = |value| members(value).filter(|cells| counts_rows(cells.iter().map(|(key, _)| key.as_str())));
    let cells = |value| items(value).or_else(|| Some(numbered(value)?.into_iter().map(|(_, cell)| cell).collect()));
    let columns: Vec<Vec<&RawValue>> = parts.iter().map(|(_, value)| cells(value)).collect::<Option<_>>()?;
    let height = columns.first()?.len();
    let is_column =
        |cells: &Vec<&RawValue>| cells.len() == height && !cells.iter().any(|cell| cell.get().starts_with(['{', '[']));
    let row = |at: usize| parts.iter().zip(&columns).map(|((name, _), cells)| member(name, cells[at].get())).collect();
    columns.iter().all(is_column).then(|| (0..height).map(row).collect())
}

/// `{"k1": {"a": 1}, "k2": {"a": 2}}`, where the objects have a name in common.
fn by_key(parts: &Parts) -> Option<Vec<Vec<String>>> {
    let rows: Vec<_> = parts.iter().map(|(_, value)| members(value)).collect::<Option<_>>()?;
    let is_shared = |name: &String| rows.iter().all(|row| row.iter().any(|(other, _)| other == name));
    let row = |((key, _), row): (&(String, &RawValue), &Vec<(String, &RawValue)>)| {
        let key = member("key", &Value::from(key.as_str()).to_string());
        [key].into_iter().chain(row.iter().map(|(name, cell)| member(name, cell.get()))).collect()
    };
    (rows.len() > 1 && rows[0].iter().any(|(name, _)| is_shared(name)))
        .then(|| parts.iter().zip(&rows).map(row).collect())
}

fn counts_rows<'a>(keys: impl Iterator<Item = &'a str>) -> bool {
    keys.enumerate().all(|(at, key)| key.parse() == Ok(at))
}
