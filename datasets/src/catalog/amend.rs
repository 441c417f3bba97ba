//! Applies one dataset's corrections and calculated columns.

mod columns;

use chalkline_spec::formula::row_formula;
use chalkline_spec::{CalculatedColumn, Column, Correction, Dataset, Definition, Model, NumberFormat, Problem, Role};

use self::columns::Homes;
use super::{Made, problem};
use crate::draft::{self, Draft, Fault, unfit};
use crate::engine::Shared;
use crate::store::made_name;
use crate::{formula, remote, reshaping, values};

/// The amended dataset, if the definitions leave its rows and its names alone.
pub fn without_rows(dataset: &Dataset, own: &Model) -> Option<Made> {
    let changes_rows = |correction: &Correction| {
        correction.name.is_some()
            || correction.scale.is_some()
            || correction.spellings.is_some()
            || !correction.earlier_names.is_empty()
    };
    if own.columns().next().is_some() || own.corrections().any(changes_rows) {
        return None;
    }
    let (mut dataset, mut problems) = (dataset.clone(), Vec::new());
    for correction in own.corrections() {
        let outcome = draft::position(&dataset, &correction.column)
            .map_err(Fault::from)
            .and_then(|position| reinterpret(&mut dataset.columns[position], correction));
        problems.extend(outcome.err().and_then(|fault| failed_correction(correction, &fault)));
    }
    Some((dataset, problems))
}

/// A column is corrected before any formula reads it, and a formula waits for the columns that it reads.
pub fn with_rows(shared: &Shared, dataset: &Dataset, own: &Model) -> Result<Made, Fault> {
    let (mut draft, mut homes) = (Draft::without_cells(shared, dataset)?, Homes::of(shared, dataset));
    follow_renames(&mut draft, own);
    let mut corrections: Vec<&Correction> = own.corrections().collect();
    let mut waiting: Vec<&CalculatedColumn> = own.columns().collect();
    let mut problems = Vec::new();
    loop {
        let due = corrections.extract_if(.., |correction| draft.dataset.column(&correction.column).is_some());
        for correction in due.collect::<Vec<_>>() {
            let outcome = correct(&mut draft, &mut homes, correction)?;
            problems.extend(outcome.err().and_then(|fault| failed_correction(correction, &fault)));
        }
        let is_ready = |column: &&CalculatedColumn| row_formula(&column.formula, &draft.dataset.columns).is_ok();
        let Some(next) = waiting.iter().position(is_ready) else { break };
        let column = waiting.remove(next);
        problems
            .extend(calculate(&mut draft, &mut homes, column).err().and_then(|fault| failed_column(column, &fault)));
    }
    for column in &waiting {
        problems.extend(failed_column(column, &obstacle(column, &draft.dataset, own)));
    }
    for correction in corrections {
        problems
            .extend(draft.position(&correction.column).err().and_then(|fault| failed_correction(correction, &fault)));
    }
    // In the order of their definitions, whichever had to be worked out first.
    let mut order: Vec<usize> = (0..draft.cells.len()).collect();
    order[dataset.columns.len()..].sort_by_key(|&position| {
        own.columns().position(|column| column.name == draft.dataset.columns[position].original_name())
    });
    draft.keep_columns(&order);
    if !order.is_sorted() {
        draft.record(&order)?;
    }
    Ok((homes.finish(draft, &order)?, problems))
}

/// A new file may call a column what the person had renamed it to. Its scale must not be lost then.
fn follow_renames(draft: &mut Draft, own: &Model) {
    for Correction { column: original, name, .. } in own.corrections() {
        let is_gone = draft.position(original).is_err() && own.columns().all(|column| column.name != *original);
        let is_unclaimed = |at: &usize| own.corrections().all(|other| draft.position(&other.column).ok() != Some(*at));
        let found = name.as_ref().filter(|_| is_gone).and_then(|name| draft.position(name).ok());
        if let Some(position) = found.filter(is_unclaimed) {
            let column = &mut draft.dataset.columns[position];
            column.aliases.insert(0, original.clone());
            let note = format!("There is no “{original}” now, so its corrections apply to “{}”.", column.name);
            draft.note(note);
        }
    }
}

fn calculate(draft: &mut Draft, homes: &mut Homes, column: &CalculatedColumn) -> Result<(), Fault> {
    draft.require_free(&column.name, None)?;
    let formula = formula::Formula { text: &column.formula, whole_days: column.whole_days };
    let (expression, _) = row_formula(formula.text, &draft.dataset.columns)?;
    let read: Vec<usize> = expression.names().into_iter().map(|name| draft.position(name)).collect::<Result<_, _>>()?;
    let (position, stored) = (draft.cells.len(), homes.name(&read, &formula.identity())?);
    let inputs: Vec<&Column> = read.iter().map(|&position| &draft.dataset.columns[position]).collect();
    let described = made_name(&(&stored, &column.name, formula.whole_days, inputs))?;
    let note = match homes.recall(draft, &described, &stored) {
        Some((made, note)) => draft.add(made.clone(), draft::no_cells(&made)).map(|()| note)?,
        None => {
            let before = draft.clone();
            let made = homes.with_cells(draft, &read, |draft| {
                let note = formula::calculate(draft, &column.name, formula, None)?;
                homes.store(draft, position, &stored).map(|()| note)
            });
            made.inspect(|note| homes.remember(draft, &described, note)).inspect_err(|_| *draft = before)?
        }
    };
    homes.set(draft, position, stored);
    draft.note(note);
    let aliases: Vec<_> = draft.dataset.columns.iter().map(|column| column.aliases.clone()).collect();
    draft.record(&("calculate", &column.name, formula.identity(), aliases))
}

/// Why a formula never became ready.
fn obstacle(column: &CalculatedColumn, dataset: &Dataset, own: &Model) -> Fault {
    let names = chalkline_spec::formula::names(&column.formula);
    let mut missing = names.iter().filter(|name| dataset.column(name).is_none());
    let needed = missing.find_map(|name| own.columns().find(|other| other.name.to_lowercase() == name.to_lowercase()));
    match (needed, row_formula(&column.formula, &dataset.columns)) {
        (Some(needed), _) if needed == column => {
            Fault::Unfit("It uses itself. Write it with other columns.".to_owned())
        }
        (None, Err(error)) => error.into(),
        (needed, _) => Fault::Unfit(format!(
            "It uses “{}”, which does not work or uses it in turn. Repair that column first.",
            needed.unwrap_or(column).name
        )),
    }
}

/// Each part that fits is applied, so that a name that clashes does not lose the scale.
/// The inner fault is that of a correction which does not suit its column. The outer one is of cells that could not be
/// loaded or stored, and fails the dataset, since its uncorrected numbers would be wrong.
fn correct(draft: &mut Draft, homes: &mut Homes, correction: &Correction) -> Result<Result<(), Fault>, Fault> {
    let position = draft.position(&correction.column)?;
    let changes_cells = correction.scale.is_some() || correction.spellings.is_some();
    let stored = homes.name(&[position], &(correction.scale, &correction.spellings))?;
    let (before, read) = (draft.dataset.version.clone(), if changes_cells { vec![position] } else { Vec::new() });
    let changed = homes.with_cells(draft, &read, |draft| {
        let scaled = correction.scale.map_or(Ok(()), |factor| scale(draft, position, factor));
        let merged = correction.spellings.as_ref().map_or(Ok(()), |replace| {
            reshaping::merge_spellings(draft, &correction.column, replace)?;
            draft.record(&("spellings", position, replace))
        });
        if draft.dataset.version != before {
            homes.store(draft, position, &stored)?;
        }
        Ok(scaled.and(merged))
    })?;
    if draft.dataset.version != before {
        homes.set(draft, position, stored);
    }
    let renamed = rename(draft, position, correction);
    Ok(reinterpret(&mut draft.dataset.columns[position], correction).and(changed).and(renamed))
}

fn scale(draft: &mut Draft, position: usize, factor: f64) -> Result<(), Fault> {
    let Column { name, data_type, .. } = draft.dataset.columns[position].clone();
    if !data_type.is_number() {
        return unfit(format!(
            "“{name}” does not hold numbers, so it has no scale. Change its type, or clear the scale."
        ));
    }
    if !factor.is_normal() {
        return unfit("A scale must be a number other than zero. Use 1000 for a column in thousands.");
    }
    if factor == 1.0 {
        return Ok(());
    }
    let scaled = formula::scaled(&draft.cells[position], factor)?;
    if scaled.null_count() > draft.cells[position].null_count() {
        return unfit(format!("That scale makes “{name}” too large to hold. Choose a smaller one."));
    }
    if let Some(database) = draft.remote.clone() {
        let data_type = values::data_type(&scaled);
        let dialect = database.dialect();
        let [column, factor] = [remote::name(position), dialect.float(factor)].map(|sql| dialect.cast(&sql, data_type));
        draft.refill_in_database(&database, position, format!("({column} * {factor})"), data_type)?;
    } else {
        draft.refill(position, scaled)?;
    }
    draft.note(format!("Each value of “{name}” is multiplied by {}.", NumberFormat::Plain.full(factor)));
    draft.record(&("scale", position, factor))
}

fn rename(draft: &mut Draft, position: usize, correction: &Correction) -> Result<(), Fault> {
    let old = draft.dataset.columns[position].name.clone();
    let new = correction.name.as_ref().unwrap_or(&old);
    let outcome = if *new == old { Ok(()) } else { draft.require_free(new, Some(position)) };
    let is_renamed = *new != old && outcome.is_ok();
    // An earlier name that another column now has would hide that column.
    let earlier = correction.earlier_names.iter().filter(|name| draft.require_free(name, Some(position)).is_ok());
    let earlier: Vec<&String> = earlier.collect();
    let column = &mut draft.dataset.columns[position];
    if is_renamed || !earlier.is_empty() {
        for name in [&old].into_iter().chain(earlier) {
            if !column.aliases.contains(name) {
                column.aliases.push(name.clone());
            }
        }
    }
    if is_renamed {
        column.name.clone_from(new);
        draft.record(&("rename", position, new))?;
    }
    outcome
}

fn reinterpret(column: &mut Column, correction: &Correction) -> Result<(), Fault> {
    for synonym in &correction.synonyms {
        if !column.synonyms.contains(synonym) {
            column.synonyms.push(synonym.clone());
        }
    }
    if let Some(format) = &correction.format {
        column.format = format.clone();
    }
    let Some(role) = correction.role else { return Ok(()) };
    let (fits, needs) = match role {
        Role::Measure => (column.data_type.is_number(), "numbers"),
        Role::Time => (column.data_type.is_number() || column.data_type.is_date(), "dates or years"),
        Role::Dimension | Role::Identifier => (true, "anything"),
    };
    if !fits {
        let (name, role) = (&column.name, role.name());
        return unfit(format!("“{name}” does not hold {needs}, so its role cannot be {role}. Change its type first."));
    }
    column.role = role;
    Ok(())
}

fn failed_correction(correction: &Correction, fault: &Fault) -> Option<Problem> {
    let name = correction.name.as_ref().unwrap_or(&correction.column);
    problem(&Definition::Correction(correction.clone()), Some(name), fault)
}

fn failed_column(column: &CalculatedColumn, fault: &Fault) -> Option<Problem> {
    problem(&Definition::Column(column.clone()), Some(&column.name), fault)
}
