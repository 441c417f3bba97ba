//! Copies columns from the row of another dataset that has the same key.

use std::collections::{BTreeSet, HashMap, HashSet};

use chalkline_spec::{Column, Dataset, Value, wording};
use polars::prelude::{IdxCa, IdxSize};

use super::{common_type, demote_repeated, named, rows_of};
use crate::draft::{self, Draft, Fault, unfit};
use crate::engine::Shared;
use crate::{formula, profile, values};

/// With no column named, it copies all but the key.
pub fn run(
    shared: &Shared,
    draft: &mut Draft,
    other: &Dataset,
    key: &str,
    other_key: &str,
    columns: &[String],
) -> Result<(), Fault> {
    let load = |position| shared.cache.column(&shared.store, other, position);
    let key_position = draft::position(other, other_key)?;
    let mut wanted: Vec<usize> = columns.iter().map(|name| draft::position(other, name)).collect::<Result<_, _>>()?;
    if columns.is_empty() {
        wanted.extend((0..other.columns.len()).filter(|position| *position != key_position));
    }
    let sides = [draft.cells[draft.position(key)?].clone(), load(key_position)?];
    let common = common_type(&sides);
    let [keys, other_keys] = sides.map(|cells| match &common {
        Some(common) => formula::as_type(&cells, common).map(|cells| values::all(&cells)),
        None => Ok(values::all(&formula::written(&cells))),
    });
    let (keys, other_keys) = (keys?, other_keys?);

    let mut rows: HashMap<&Value, IdxSize> = HashMap::new();
    for (row, value) in (0..).zip(&other_keys).filter(|(_, value)| !value.is_null()) {
        if rows.insert(value, row).is_some() {
            return unfit(format!(
                "“{value}” is in “{other_key}” of “{}” more than once, so there is no one row to copy from. \
                 Remove its duplicates or aggregate it first.",
                other.name
            ));
        }
    }
    let found: IdxCa = keys.iter().map(|value| rows.get(value).copied()).collect();
    let first_new = draft.cells.len();
    for position in wanted {
        let cells = load(position)?.take(&found)?;
        let column = Column { profile: profile::profile(&cells)?, ..other.columns[position].clone() };
        draft.add(named_apart(draft, column, &other.name), cells)?;
    }

    let unmatched: BTreeSet<&Value> = keys.iter().filter(|value| !rows.contains_key(value)).collect();
    let outcome = match found.null_count() {
        0 => "Every row found a match.".to_owned(),
        count => format!(
            "{} of {} found no match and got blanks: {}.",
            wording::number(count as u64),
            rows_of(keys.len()),
            named(unmatched)
        ),
    };
    let as_text = if common.is_none() { " The keys have different types, so they were matched as text." } else { "" };
    let copied = named(draft.dataset.columns[first_new..].iter().map(|column| &column.name));
    draft.note(format!("Looked up {copied} in “{}” by “{key}”. {outcome}{as_text}", other.name));
    let mut seen = HashSet::new();
    if !found.iter().flatten().all(|row| seen.insert(row)) {
        demote_repeated(draft, first_new..draft.cells.len());
    }
    Ok(())
}

/// A copied column gives up any name that the draft already has.
pub fn named_apart(draft: &Draft, mut column: Column, dataset: &str) -> Column {
    column.aliases.retain(|alias| draft.require_free(alias, None).is_ok());
    if draft.require_free(&column.name, None).is_err() {
        column.name = format!("{} ({dataset})", column.name);
    }
    column
}
