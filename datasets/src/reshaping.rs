//! Runs a derived dataset's steps. Each leaves a note that accounts for what it changed.

mod aggregate;
mod heading;
mod in_database;
mod look_up;
mod rows;
mod spellings;
mod split;
mod stack;
mod unpivot;

use chalkline_spec::{Dataset, DatasetId, Derived, Dimension, Model, NumberFormat, Reshape, Role, Transform, wording};
use polars::prelude::{Column, DataType, Int64Chunked, IntoColumn};

use crate::draft::{self, Draft, Fault, unfit};
use crate::engine::Shared;
use crate::formula::{self, Formula};
use crate::{import, values};

pub use self::spellings::{essence, merge as merge_spellings};
pub use self::split::answers;

/// Keeps a reshaping within memory, and its row numbers within 32 bits.
const MAX_ROWS: usize = 200_000_000;
const NAMES_LISTED: usize = 6;

/// The reshaping with the model's calendar, and the present formula of each named measure that it uses.
pub fn conformed(derived: &Derived, model: &Model) -> Result<Derived, Fault> {
    let mut derived = derived.clone();
    for step in &mut derived.steps {
        let Reshape::Aggregate { by, measures } = step else { continue };
        for dimension in by {
            if let Dimension::Period { calendar, .. } = dimension
                && calendar.is_standard()
            {
                *calendar = model.calendar();
            }
        }
        for measure in measures {
            let Some(name) = &measure.named else { continue };
            let Some(named) = model.measure(&derived.input, name) else {
                return unfit(format!("It uses the measure “{name}”, which is gone. Define that again."));
            };
            measure.calculation = chalkline_spec::formula::measure(named, model, None)?.calculation;
            if !matches!(measure.transform, Some(Transform::ShareOfTotal | Transform::Change { relative: true, .. })) {
                measure.format = named.format.clone();
            }
        }
    }
    Ok(derived)
}

/// `inputs` are the datasets of [`Derived::inputs`].
pub fn run(shared: &Shared, derived: &Derived, inputs: &[&Dataset]) -> Result<Dataset, Fault> {
    let input = |id: &DatasetId| inputs.iter().find(|input| input.id == *id).copied().unwrap_or(inputs[0]);
    let mut draft = Draft::load(shared, inputs[0])?;
    draft.dataset.notes = vec![format!("Made from “{}”, which has {}.", inputs[0].name, rows_of(draft.height()))];
    for (number, step) in (1..).zip(&derived.steps) {
        let read: Vec<_> = inputs.iter().copied().chain([&draft.dataset]).map(identity).collect();
        let version = crate::store::made_name(&(read, step_identity(step)))?;
        let outcome = match step {
            _ if let Some(remote) = draft.remote.clone() => in_database::run(shared, &mut draft, &remote, step, &input),
            Reshape::Unpivot { columns, key, value } => unpivot::run(&mut draft, columns, key, value),
            Reshape::Stack { others, source } => {
                stack::run(shared, &mut draft, &others.iter().map(input).collect::<Vec<_>>(), source)
            }
            Reshape::Filter { formula: text, whole_days } => {
                rows::filter(&mut draft, Formula { text, whole_days: *whole_days })
            }
            Reshape::Calculate { name, formula: text, whole_days } => {
                calculate(&mut draft, name, Formula { text, whole_days: *whole_days })
            }
            Reshape::MergeSpellings { column, replace } => spellings::merge(&mut draft, column, replace),
            Reshape::Split { column, separator, number } => split::run(&mut draft, column, separator, number),
            Reshape::RemoveDuplicates { columns } => rows::remove_duplicates(&mut draft, columns),
            Reshape::MakeDate { name, year, month, day } => make_date(&mut draft, name, year, month, day.as_deref()),
            Reshape::Aggregate { by, measures } => aggregate::run(shared, &mut draft, by, measures),
            Reshape::LookUp { dataset, key, other_key, columns } => {
                look_up::run(shared, &mut draft, input(dataset), key, other_key, columns)
            }
        };
        if let Err(fault) = outcome {
            return unfit(format!("Step {number} cannot {}. {fault}", step.describe(&|id| input(id).name.clone())));
        }
        draft.dataset.version = version;
    }
    let synthetic = inputs.iter().any(|input| input.synthetic);
    // How the files were read is asked about on their own datasets.
    (draft.dataset.doubts, draft.dataset.notations) = Default::default();
    let mut made = draft.store(shared)?;
    made.notes.extend(made.columns.iter().filter_map(import::rival_spellings));
    Ok(Dataset { id: derived.id.clone(), name: derived.name.clone(), sheet: None, sql: None, synthetic, ..made })
}

/// All of a dataset that can decide a step's rows.
fn identity(dataset: &Dataset) -> (&DatasetId, [&str; 3], Vec<&Vec<String>>) {
    let aliases = dataset.columns.iter().map(|column| &column.aliases).collect();
    (&dataset.id, [&dataset.version, &dataset.name, &dataset.file], aliases)
}

/// All of a step that decides its rows, and no more.
fn step_identity(step: &Reshape) -> Reshape {
    let mut step = step.clone();
    if let Reshape::Aggregate { measures, .. } = &mut step {
        measures.iter_mut().for_each(|measure| (measure.format, measure.format_chosen) = (NumberFormat::Plain, false));
    } else if let Reshape::Filter { formula, whole_days } | Reshape::Calculate { formula, whole_days, .. } = &mut step {
        *formula = Formula { text: formula, whole_days: std::mem::take(whole_days) }.identity();
    }
    step
}

fn calculate(draft: &mut Draft, name: &str, formula: Formula) -> Result<(), Fault> {
    let replaced = draft.position(name).ok();
    let note = formula::calculate(draft, name, formula, replaced)?;
    draft.note(if replaced.is_some() { format!("{note} It replaces the column of that name.") } else { note });
    Ok(())
}

fn make_date(draft: &mut Draft, name: &str, year: &str, month: &str, day: Option<&str>) -> Result<(), Fault> {
    let part = |name: &str, read: fn(&str) -> Option<u32>| -> Result<Column, Fault> {
        let cells = &draft.cells[draft.position(name)?];
        if cells.dtype().is_primitive_numeric() {
            return Ok(cells.clone());
        }
        let texts = formula::written(cells);
        Ok(texts.str()?.iter().map(|text| read(text?.trim()).map(i64::from)).collect::<Int64Chunked>().into_column())
    };
    let (years, months) = (part(year, |text| text.parse().ok())?, part(month, heading::month_in_cell)?);
    let first = || Ok(Column::new_scalar("".into(), 1_i64.into(), draft.height()));
    let days = day.map_or_else(first, |day| part(day, |text| text.parse().ok()))?;
    let short =
        values::all(&years).into_iter().find(|year| year.as_f64().is_some_and(|year| (1.0..100.0).contains(&year)));
    if let Some(short) = short {
        return unfit(format!(
            "“{year}” holds {short}, which has no century. First calculate the year in four digits."
        ));
    }
    let dates = formula::dates_from_parts(&years, &months, &days)?;
    let parts = named([year, month].into_iter().chain(day));
    if dates.null_count() == dates.len() && !dates.is_empty() {
        return unfit(format!("No row of {parts} makes a date. Choose a year, and a month as a number or a name."));
    }
    let blanks = match dates.null_count() {
        0 => String::new(),
        blanks => format!(" It is blank in {}, where a part is blank or there is no such date.", rows_of(blanks)),
    };
    draft.add(draft::describe(name, &dates, NumberFormat::Plain, None)?, dates)?;
    let first = if day.is_none() { ", on the first of each month" } else { "" };
    draft.note(format!("“{name}” is made from {parts}{first}.{blanks}"));
    Ok(())
}

/// Quantities that are copied into several rows would be counted in each, so they stop being measures.
fn demote_repeated(draft: &mut Draft, positions: impl IntoIterator<Item = usize>) {
    let mut names = Vec::new();
    for position in positions {
        let column = &mut draft.dataset.columns[position];
        if column.role == Role::Measure {
            column.role = Role::Dimension;
            names.push(column.name.clone());
        }
    }
    if !names.is_empty() {
        draft.note(format!(
            "The values of {} now repeat over several rows, so a sum would be too large. They are not treated as measures.",
            named(names)
        ));
    }
}

/// The type that holds all these columns' values, if they are of one kind. Columns of blanks have no say.
fn common_type<'a>(columns: impl IntoIterator<Item = &'a Column> + Clone) -> Option<DataType> {
    let filled = columns.clone().into_iter().filter(|cells| cells.null_count() < cells.len());
    let mut types = filled.map(|cells| cells.dtype().clone());
    let first = types.next().or_else(|| Some(columns.into_iter().next()?.dtype().clone()))?;
    types.try_fold(first, |all, next| match (all, next) {
        (all, next) if all == next => Some(all),
        (all, next) if all.is_primitive_numeric() && next.is_primitive_numeric() => Some(DataType::Float64),
        (all, next) => (all.is_temporal() && next.is_temporal()).then_some(values::MOMENT),
    })
}

fn end_to_end<'a>(columns: impl IntoIterator<Item = &'a Column>, common: &DataType) -> Result<Column, Fault> {
    let mut all = Column::new_empty("".into(), common);
    for cells in columns {
        all.append(&formula::as_type(cells, common)?)?;
    }
    Ok(all.rechunk())
}

fn require_room(rows: usize) -> Result<(), Fault> {
    if rows > MAX_ROWS {
        return unfit(format!("That makes {}, and the most is {}. Filter first.", rows_of(rows), rows_of(MAX_ROWS)));
    }
    Ok(())
}

fn rows_of(count: usize) -> String {
    wording::counted(count, "row")
}

/// "“a”, “b” and 3 more".
fn named(names: impl IntoIterator<Item = impl ToString>) -> String {
    some_of(names.into_iter().map(|name| format!("“{}”", name.to_string())).collect())
}

fn some_of(mut items: Vec<String>) -> String {
    if items.len() > NAMES_LISTED + 1 {
        let rest = items.split_off(NAMES_LISTED).len();
        items.push(format!("{} more", wording::number(rest as u64)));
    }
    wording::listed(items, "and")
}
