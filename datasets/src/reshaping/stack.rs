//! Puts datasets one beneath another.

use std::collections::BTreeMap;

use chalkline_spec::{self as spec, Dataset, NumberFormat, Role, wording};
use polars::prelude::{Column, DataType, PlSmallStr};

use super::{common_type, end_to_end, named, require_room, rows_of, some_of};
use crate::draft::{self, Draft, Fault, unfit};
use crate::engine::Shared;
use crate::formula;

/// A column of the result, with its position in each part that has it.
pub struct Slot {
    pub column: spec::Column,
    pub positions: Vec<Option<usize>>,
}

/// The draft, then the others, which must all be in one place.
pub fn parts(shared: &Shared, draft: &Draft, others: &[&Dataset]) -> Result<Vec<Draft>, Fault> {
    let mut parts = vec![draft.clone()];
    for other in others {
        if parts.iter().any(|part| part.dataset.id == other.id) {
            return unfit(format!("“{}” is named twice, which would count its rows twice. Name it once.", other.name));
        }
        parts.push(draft.load_beside(shared, other)?);
    }
    Ok(parts)
}

pub fn run(shared: &Shared, draft: &mut Draft, others: &[&Dataset], source: &str) -> Result<(), Fault> {
    let parts = parts(shared, draft, others)?;
    let height = parts.iter().map(Draft::height).sum();
    require_room(height)?;
    draft.make_room(height)?;
    let labels = labels(&parts);
    let sizes =
        parts.iter().zip(&labels).map(|(part, label)| format!("“{label}” ({})", wording::number(part.dataset.rows)));
    draft.clear(height);
    draft.note(format!(
        "Stacked {} into {}. “{source}” says where each came from.",
        some_of(sizes.collect()),
        rows_of(height)
    ));
    let slots = slots(&parts);
    note_absences(draft, &slots, &labels)?;
    for slot in &slots {
        let (column, cells) = stacked(draft, slot, &parts, &labels)?;
        draft.add(column, cells)?;
    }
    let label = |(part, label): (&Draft, &String)| {
        Column::new_scalar("".into(), PlSmallStr::from(label.as_str()).into(), part.height())
    };
    let cells = end_to_end(&parts.iter().zip(&labels).map(label).collect::<Vec<_>>(), &DataType::String)?;
    draft.add(draft::describe(source, &cells, NumberFormat::Plain, Some(Role::Dimension))?, cells)
}

/// Each part's name, with its file's where that is needed to tell them apart, and then with its number.
pub fn labels(parts: &[Draft]) -> Vec<String> {
    let label = |(number, Draft { dataset, .. }): (usize, &Draft)| {
        let namesakes = parts.iter().map(|part| &part.dataset).filter(|other| other.name == dataset.name);
        match (namesakes.clone().count(), namesakes.filter(|other| other.file == dataset.file).count()) {
            (1, _) => dataset.name.clone(),
            (_, 1) => format!("{} ({})", dataset.name, dataset.file),
            _ => format!("{} ({number})", dataset.name),
        }
    };
    (1..).zip(parts).map(label).collect()
}

/// Names match exactly first, then by earlier names, then whatever their case and spacing.
pub fn slots(parts: &[Draft]) -> Vec<Slot> {
    let plain = |name: &String| name.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_' || c == '-', "");
    let names = |column: &spec::Column| column.aliases.iter().chain([&column.name]).cloned().collect::<Vec<_>>();
    let is_match = |round: usize, a: &spec::Column, b: &spec::Column| match round {
        0 => a.name == b.name,
        1 => names(a).iter().any(|name| names(b).contains(name)),
        _ => names(a).iter().any(|name| names(b).iter().any(|other| plain(name) == plain(other))),
    };
    let mut slots: Vec<Slot> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let mut unplaced: Vec<_> = part.dataset.columns.iter().enumerate().collect();
        for round in 0..3 {
            unplaced.retain(|(position, column)| {
                let slot = slots
                    .iter_mut()
                    .find(|slot| slot.positions[index].is_none() && is_match(round, &slot.column, column));
                slot.map(|slot| slot.positions[index] = Some(*position)).is_none()
            });
        }
        for (position, column) in unplaced {
            let positions = (0..parts.len()).map(|other| (other == index).then_some(position)).collect();
            slots.push(Slot { column: column.clone(), positions });
        }
    }
    slots
}

/// One note for all the columns that the same parts lack.
pub fn note_absences(draft: &mut Draft, slots: &[Slot], labels: &[String]) -> Result<(), Fault> {
    let is_shared = |slot: &&Slot| slot.positions.iter().flatten().count() > 1;
    let is_alone = |part: &usize| slots.iter().filter(is_shared).all(|slot| slot.positions[*part].is_none());
    if let Some(alone) = (0..labels.len()).rev().find(is_alone).filter(|_| labels.len() > 1) {
        let label = &labels[alone];
        return unfit(format!(
            "“{label}” shares no column with the others. Leave it out, or rename its columns to match."
        ));
    }
    let mut absences: BTreeMap<Vec<&String>, Vec<&String>> = BTreeMap::new();
    for slot in slots {
        let lacking = labels.iter().zip(&slot.positions).filter(|(_, at)| at.is_none()).map(|(label, _)| label);
        absences.entry(lacking.collect()).or_default().push(&slot.column.name);
    }
    for (lacking, names) in absences.into_iter().filter(|(lacking, _)| !lacking.is_empty()) {
        let (are, they) = if names.len() == 1 { ("is", "it") } else { ("are", "they") };
        draft.note(format!("{} {are} not in {}, so {they} {are} blank in those rows.", named(names), named(lacking)));
    }
    Ok(())
}

fn stacked(
    draft: &mut Draft,
    slot: &Slot,
    parts: &[Draft],
    labels: &[String],
) -> Result<(spec::Column, Column), Fault> {
    let name = &slot.column.name;
    let placed = || parts.iter().zip(&slot.positions);
    let blanks = |part: &Draft| Column::full_null("".into(), part.height(), &DataType::String);
    let mut pieces: Vec<Column> =
        placed().map(|(part, at)| at.map_or_else(|| blanks(part), |at| part.cells[at].clone())).collect();
    let labelled = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<&String> {
        labels.iter().enumerate().filter(|(index, _)| is_wanted(*index)).map(|(_, label)| label).collect()
    };
    let is_filled = |cells: &Column| cells.null_count() < cells.len();
    let common = common_type(&pieces);
    if common.is_none() {
        let odd = labelled(&|index| is_filled(&pieces[index]) && !pieces[index].dtype().is_primitive_numeric());
        draft.note(format!(
            "“{name}” holds different kinds of value, so it became text. To change that, look at its type in {}.",
            named(odd)
        ));
        pieces = pieces.iter().map(formula::written).collect();
    }
    let cells = end_to_end(&pieces, common.as_ref().unwrap_or(&DataType::String))?;

    let filled =
        placed().filter_map(|(part, at)| Some((part, (*at)?))).filter(|(part, at)| is_filled(&part.cells[*at]));
    let originals: Vec<&spec::Column> = filled.map(|(part, at)| &part.dataset.columns[at]).collect();
    let first = originals.first().copied().unwrap_or(&slot.column);
    let has_one_format = originals.iter().all(|other| other.format == first.format);
    if !has_one_format && common.is_some() {
        draft.note(format!("“{name}” does not have the same unit in every part. Check that its values can be added."));
    }
    let format = if has_one_format && common.is_some() { first.format.clone() } else { NumberFormat::Plain };
    // Small parts can each be guessed differently, and then the whole column decides.
    let role = (common.is_some() && originals.iter().all(|other| other.role == first.role)).then_some(first.role);
    let (aliases, synonyms) = (slot.column.aliases.clone(), slot.column.synonyms.clone());
    Ok((spec::Column { aliases, synonyms, ..draft::describe(name, &cells, format, role)? }, cells))
}
