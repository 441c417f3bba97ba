//! Puts a later file's rows beneath a dataset's.

mod clash;
mod filed;
mod overlap;

use std::collections::HashSet;

use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{Column, Dataset, Doubt, Grounds, Repeats, Ruling};
use polars::prelude::{self as pl, DataFrame, IdxCa, IdxSize};

use self::overlap::{Overlap, Shared};
use crate::read::{ReadColumn, quoted};
use crate::store::Store;
use crate::{AppendError, Engine, import, memory};

#[derive(Debug)]
pub struct Appended {
    pub dataset: Dataset,
    /// What became of the rows that were already there, as sentences that each start with a space.
    pub outcome: String,
}

impl Engine {
    /// Stores the rows of `old` and then of `later` as the version `{key}-1`, under the id, name and roles of `old`.
    /// Columns are matched by name, and one that either lacks is blank in its rows. Neither input is changed.
    pub async fn append(
        &self,
        old: &Dataset,
        later: &Dataset,
        key: &str,
        repeats: Repeats,
    ) -> Result<Appended, AppendError> {
        let (old, later, version) = (old.clone(), later.clone(), format!("{key}-1"));
        self.run(AppendError::Failed, move |shared| append(&shared.store, &old, &later, version, repeats)).await
    }
}

fn append(
    store: &Store,
    old: &Dataset,
    later: &Dataset,
    version: String,
    repeats: Repeats,
) -> Result<Appended, AppendError> {
    let partners = partners(old, later)?;
    clash::notations(old, later)?;
    // Both tables, the two end to end, and the keys that their rows are matched by.
    let row = memory::row_bytes(&old.columns).max(memory::row_bytes(&later.columns));
    store.memory.hold((old.rows + later.rows) * (row * 3 + 32), "Appending")?;
    let mut notes = old.notes.clone();
    notes.extend(later.notes.iter().map(|note| format!("In {}: {note}", later.file)));
    let mut stacked = stack(store, old, later, &partners, &mut notes)?;

    let both = old.columns.iter().zip(&partners).zip(&stacked).filter_map(|((before, partner), column)| {
        Some(Shared { before, after: &later.columns[(*partner)?], values: &column.values })
    });
    let overlap = Overlap::find(&both.collect::<Vec<_>>(), old.rows as usize)?;
    let outcome = outcome(&overlap, repeats, old, later)?;
    if repeats != Repeats::Keep && overlap.count() > 0 {
        let [earlier, newer] = [false, true].map(|takes_newer| rows_kept(&overlap, old.rows + later.rows, takes_newer));
        for (position, column) in stacked.iter_mut().enumerate() {
            // A column that the later file lacks keeps its earlier values.
            let takes_newer = repeats == Repeats::Update && partners.get(position).is_none_or(Option::is_some);
            column.values = column.values.take(if takes_newer { &newer } else { &earlier })?;
        }
    }
    let rows = stacked.first().map_or(0, |column| column.values.len() as u64);
    let (new_rows, old_rows) = (counted(rows - old.rows, "row"), counted(old.rows, "earlier row"));
    notes.push(format!("Appended {new_rows} from {} to {old_rows}.{outcome}", later.file));

    let mut columns = import::describe_all(&stacked)?;
    for (column, before) in columns.iter_mut().zip(&old.columns).filter(|(_, before)| before.profile.distinct > 0) {
        *column = Column { data_type: column.data_type, profile: column.profile.clone(), ..before.clone() };
    }
    let rivals = columns.iter().filter_map(import::rival_spellings).filter(|note| !old.notes.contains(note));
    notes.extend(rivals);
    let frame = DataFrame::new_infer_height(stacked.into_iter().map(|column| column.values).collect())?;
    store.write(vec![(version.clone(), frame)]).map_err(|error| AppendError::Failed(error.to_string()))?;
    let as_filed = filed::of_both(old, later, &partners, rows == old.rows + later.rows);
    Ok(Appended {
        dataset: Dataset { version, rows, columns, notes, as_filed, ..with_doubts_of_both(old, later) },
        outcome,
    })
}

fn outcome(overlap: &Overlap, repeats: Repeats, old: &Dataset, later: &Dataset) -> Result<String, AppendError> {
    let (repeated, changed) = (overlap.count() as u64, overlap.changed.len() as u64);
    let (file, dataset, rows) = (later.file.clone(), old.name.clone(), later.rows);
    let [key, columns] =
        [&overlap.key, &overlap.differing].map(|names| listed(names.iter().map(|it| quoted(it)), "and"));
    let left_out = |count: u64| format!(" Left out {} already there.", counted(count, "row"));
    let changed_rows = counted(changed, "changed row");
    Ok(match repeats {
        _ if repeated == 0 => String::new(),
        Repeats::Refuse if changed == 0 => {
            return Err(AppendError::Repeats { file, dataset, repeated, rows, has_key: !overlap.key.is_empty() });
        }
        Repeats::Refuse => return Err(AppendError::Changes { file, dataset, key, columns, changed, repeated, rows }),
        Repeats::Keep => format!(" They include {} already there.", counted(repeated, "row")),
        Repeats::Skip | Repeats::Update if changed == 0 => left_out(repeated),
        Repeats::Skip => format!("{} Kept the earlier values of {changed_rows}, matched by {key}.", left_out(repeated)),
        Repeats::Update => {
            let same = if repeated > changed { left_out(repeated - changed) } else { String::new() };
            format!(" Took the newer values of {changed_rows}, matched by {key}.{same}")
        }
    })
}

/// Each earlier row, or its newer state in its place, and then the new rows.
fn rows_kept(overlap: &Overlap, height: u64, takes_newer: bool) -> IdxCa {
    let mut rows: Vec<Option<IdxSize>> = (0..height as IdxSize).map(Some).collect();
    for &(earlier, later) in overlap.same.iter().chain(&overlap.changed) {
        rows[later as usize] = None;
        rows[earlier as usize] = Some(if takes_newer { later } else { earlier });
    }
    IdxCa::from_vec("".into(), rows.into_iter().flatten().collect())
}

/// A later file that shows its notation settles the same guess about the earlier rows.
fn with_doubts_of_both(old: &Dataset, later: &Dataset) -> Dataset {
    let mut both = old.clone();
    both.notations.extend(later.notations.clone());
    let is_settled = |doubt: &Doubt| {
        let used = doubt.column.as_ref().and_then(|column| later.notations.get(column));
        used.is_some_and(|it| {
            it.grounds != Grounds::Guessed && doubt.rulings.last() == Some(&Ruling::Notation(it.notation))
        })
    };
    both.doubts.retain(|doubt| !is_settled(doubt));
    let is_new =
        |doubt: &&Doubt| old.doubts.iter().all(|old| (&old.column, &old.rulings) != (&doubt.column, &doubt.rulings));
    both.doubts.extend(later.doubts.iter().filter(is_new).cloned());
    both
}

/// For each old column, the position of the later one with its name, or else its name but for case and spacing.
fn partners(old: &Dataset, later: &Dataset) -> Result<Vec<Option<usize>>, AppendError> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "");
    let exact = |column: &Column| later.columns.iter().position(|other| other.name == column.name);
    let mut taken: HashSet<usize> = old.columns.iter().filter_map(exact).collect();
    let mut alike = |column: &Column| {
        (0..later.columns.len()).find(|&at| plain(&later.columns[at].name) == plain(&column.name) && taken.insert(at))
    };
    let partners: Vec<_> = old.columns.iter().map(|column| exact(column).or_else(|| alike(column))).collect();
    let kinds = |dataset: &Dataset| {
        let kind = |column: &Column| (column.data_type.is_number(), column.data_type.is_date());
        let mut kinds: Vec<_> = dataset.columns.iter().map(kind).collect();
        kinds.sort_unstable();
        kinds
    };
    // Most of a narrow table's columns may have been renamed at once.
    let shared = partners.iter().flatten().count();
    if shared * 2 >= old.columns.len().min(later.columns.len()) || (shared > 0 && kinds(old) == kinds(later)) {
        return Ok(partners);
    }
    let lacking = old.columns.iter().zip(&partners).filter(|(_, partner)| partner.is_none());
    let lacking = listed(lacking.take(5).map(|(column, _)| quoted(&column.name)), "or");
    Err(AppendError::OtherTable { file: later.file.clone(), dataset: old.name.clone(), lacking })
}

/// The old columns and then the new ones, each with every row.
fn stack(
    store: &Store,
    old: &Dataset,
    later: &Dataset,
    partners: &[Option<usize>],
    notes: &mut Vec<String>,
) -> Result<Vec<ReadColumn>, AppendError> {
    let load =
        |dataset, position| store.column(dataset, position).map_err(|lost| AppendError::Failed(lost.to_string()));
    let blanks = |like: &pl::Column, rows: u64| pl::Column::full_null(like.name().clone(), rows as usize, like.dtype());
    let mut stacked = Vec::new();
    for (position, (column, partner)) in old.columns.iter().zip(partners).enumerate() {
        let mut values = load(old, position)?;
        let mut format = column.format.clone();
        if let Some(partner) = *partner {
            let other = &later.columns[partner];
            let kind = clash::common_type(column, other, &later.file, notes)?;
            values = clash::widened(&values, column, kind)?;
            values.append(&clash::widened(&load(later, partner)?, other, kind)?)?;
            if column.profile.distinct == 0 {
                format = other.format.clone();
            }
        } else {
            notes.push(format!("{} has no {}, so it is blank in those rows.", later.file, quoted(&column.name)));
            values.append(&blanks(&values, later.rows))?;
        }
        stacked.push(ReadColumn::new(values, format));
    }
    for (position, column) in later.columns.iter().enumerate().filter(|(at, _)| !partners.contains(&Some(*at))) {
        notes.push(format!("{} is new in {}, so it is blank in the earlier rows.", quoted(&column.name), later.file));
        let below = load(later, position)?;
        let mut values = blanks(&below, old.rows);
        values.append(&below)?;
        stacked.push(ReadColumn::new(values, column.format.clone()));
    }
    Ok(stacked)
}
