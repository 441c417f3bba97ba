//! A reshaping's steps on a table in a database.
//! Each wraps its `SELECT` in another, and only an aggregate brings rows here.

use chalkline_spec::formula::reference;
use chalkline_spec::{Column, DataType, Dataset, DatasetId, NumberFormat, Reshape, Role, wording};
use polars::prelude::{IdxCa, IdxSize};

use super::unpivot::choice::Choice;
use super::{aggregate, calculate, demote_repeated, named, rows, rows_of, spellings, stack, unpivot};
use crate::draft::{Draft, Fault, unfit};
use crate::engine::Shared;
use crate::formula::{self, Formula};
use crate::remote::{Remote, name, relate};
use crate::values;

pub fn run<'a>(
    shared: &Shared,
    draft: &mut Draft,
    remote: &Remote,
    step: &Reshape,
    input: &dyn Fn(&DatasetId) -> &'a Dataset,
) -> Result<(), Fault> {
    match step {
        Reshape::Unpivot { columns, key, value } => turn(draft, remote, columns, key, value),
        Reshape::Stack { others, source } => {
            let parts = stack::parts(shared, draft, &others.iter().map(input).collect::<Vec<_>>())?;
            pile(draft, remote, &parts, source)
        }
        Reshape::Filter { formula: text, whole_days } => rows::filter(draft, Formula { text, whole_days: *whole_days }),
        Reshape::Calculate { name, formula: text, whole_days } => {
            calculate(draft, name, Formula { text, whole_days: *whole_days })
        }
        Reshape::Split { .. } => unfit("Cells are not split in a database. Split them in a view there."),
        Reshape::MergeSpellings { column, replace } => spellings::merge(draft, column, replace),
        Reshape::RemoveDuplicates { columns } if columns.is_empty() => {
            let before = draft.height();
            draft.move_to(remote.with_sql(format!("SELECT DISTINCT * FROM ({}) t", remote.sql)))?;
            let (removed, left) = (rows_of(before.saturating_sub(draft.height())), rows_of(draft.height()));
            draft.note(format!("Removed {removed} that repeated another in every column, leaving {left}."));
            Ok(())
        }
        Reshape::RemoveDuplicates { .. } => {
            unfit("A table in a database has no first row to keep. Compare every column, or aggregate instead.")
        }
        Reshape::MakeDate { name, year, month, day } => {
            draft.require_free(name, None)?;
            if draft.dataset.columns[draft.position(year)?].profile.min.as_f64().is_some_and(|year| year < 100.0) {
                return unfit(format!("“{year}” has years with no century. First calculate the year in four digits."));
            }
            let day = day.as_deref().map_or_else(|| "1".to_owned(), reference);
            let text = &format!("DATE({}, {}, {day})", reference(year), reference(month));
            calculate(draft, name, Formula { text, whole_days: false })
        }
        Reshape::Aggregate { by, measures } => aggregate::run(shared, draft, by, measures),
        Reshape::LookUp { dataset, key, other_key, columns } => {
            let other = draft.load_beside(shared, input(dataset))?;
            look_up(draft, remote, &other, [key, other_key], columns)
        }
    }
}

/// The type that holds the values of all these columns.
fn one_type<'a>(columns: impl Iterator<Item = &'a Column> + Clone) -> Result<DataType, Fault> {
    formula::common(columns.clone().map(|column| column.data_type)).map_or_else(
        || unfit(format!("{} hold different kinds of value. Give them one type.", named(columns.map(|it| &it.name)))),
        Ok,
    )
}

fn union(remote: &Remote, parts: impl Iterator<Item = Remote>) -> Remote {
    remote.with_sql(parts.map(|part| part.sql).collect::<Vec<_>>().join(" UNION ALL "))
}

/// Describes and adds the next column of the draft's rows.
fn add_next(
    draft: &mut Draft,
    remote: &Remote,
    heading: (&str, DataType, NumberFormat),
    role: Option<Role>,
) -> Result<(), Fault> {
    draft.add_in_database(draft.describe_in_database(remote, &name(draft.cells.len()), heading, role)?)
}

fn turn(draft: &mut Draft, remote: &Remote, columns: &[String], key: &str, value: &str) -> Result<(), Fault> {
    draft.refresh_profiles(remote)?;
    let choice = if columns.is_empty() { Choice::of_periods(draft)? } else { Choice::of_names(draft, columns)? };
    let turned: Vec<Column> = choice.turned.iter().map(|&position| draft.dataset.columns[position].clone()).collect();
    let (names, data_type) = (turned.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), one_type(turned.iter())?);
    let each = IdxCa::from_vec("".into(), (0..names.len() as IdxSize).collect());
    let (keys, role, reading) = unpivot::keys(draft, &names, choice.periods.as_deref(), &each)?;
    let (dialect, key_type) = (remote.dialect(), values::data_type(&keys));
    let part = |(&position, key)| {
        let key = dialect.literal(&key);
        let key = if key_type == DataType::Text { dialect.as_text(&key) } else { key };
        let columns = choice.kept.iter().copied().map(name).chain([key, dialect.cast(&name(position), data_type)]);
        remote.select(columns, &format!("WHERE {} IS NOT NULL", name(position)))
    };
    let (long, before) = (union(remote, choice.turned.iter().zip(values::all(&keys)).map(part)), draft.height());
    draft.keep_columns(&choice.kept);
    draft.move_to(long.clone())?;
    add_next(draft, &long, (key, key_type, NumberFormat::Plain), Some(role))?;
    let format = Some(&turned[0].format).filter(|first| turned.iter().all(|other| other.format == **first));
    add_next(
        draft,
        &long,
        (value, data_type, format.cloned().unwrap_or_default()),
        data_type.is_number().then_some(Role::Measure),
    )?;
    let (before, after) = (rows_of(before), wording::number(draft.dataset.rows));
    draft.note(format!(
        "Turned {} into “{key}” and “{value}”: {before} became {after}. A blank cell gives no row.{reading}",
        named(&names)
    ));
    draft.dataset.notes.extend(choice.notes);
    if names.len() > 1 {
        demote_repeated(draft, 0..choice.kept.len());
    }
    Ok(())
}

fn pile(draft: &mut Draft, remote: &Remote, parts: &[Draft], source: &str) -> Result<(), Fault> {
    let (labels, slots, dialect) = (stack::labels(parts), stack::slots(parts), remote.dialect());
    let merged = |slot: &stack::Slot| {
        let placed = parts.iter().zip(&slot.positions).filter_map(|(part, at)| Some(&part.dataset.columns[(*at)?]));
        Ok(Column { data_type: one_type(placed)?, ..slot.column.clone() })
    };
    let columns: Vec<Column> = slots.iter().map(merged).collect::<Result<_, Fault>>()?;
    let part = |(index, part): (usize, &Draft)| {
        let own = slots.iter().zip(&columns).map(|(slot, column)| {
            dialect.cast(&slot.positions[index].map_or_else(|| "NULL".to_owned(), name), column.data_type)
        });
        Some(part.remote.as_ref()?.select(own.chain([dialect.as_text(&dialect.text(&labels[index]))]), ""))
    };
    let all = union(remote, parts.iter().enumerate().filter_map(part));
    draft.keep_columns(&[]);
    draft.move_to(all.clone())?;
    draft.note(format!(
        "Stacked {} into {}. “{source}” says where each came from.",
        named(&labels),
        rows_of(draft.height())
    ));
    stack::note_absences(draft, &slots, &labels)?;
    columns.into_iter().try_for_each(|column| draft.add_in_database(column))?;
    add_next(draft, &all, (source, DataType::Text, NumberFormat::Plain), Some(Role::Dimension))
}

fn look_up(
    draft: &mut Draft,
    remote: &Remote,
    other: &Draft,
    [key, other_key]: [&str; 2],
    columns: &[String],
) -> Result<(), Fault> {
    let (other_remote, other_name) = (other.remote.as_ref().unwrap_or(remote), &other.dataset.name);
    let keys = (draft.position(key)?, other.position(other_key)?);
    let ends = [&draft.dataset.columns[keys.0], &other.dataset.columns[keys.1]];
    let (types, compared_as) = (ends.map(|end| end.data_type), one_type(ends.into_iter())?);
    let parts = [relate::KeyPart { positions: keys.into(), types, compared_as }];
    if let Some(value) = relate::repeated_keys(other_remote, &[(keys.1, types[1])])?.first() {
        return unfit(format!(
            "“{value}” is in “{other_key}” of “{other_name}” more than once, so there is no one row to copy from. \
             Remove its duplicates first."
        ));
    }
    let mut wanted: Vec<usize> = columns.iter().map(|name| other.position(name)).collect::<Result<_, _>>()?;
    if columns.is_empty() {
        wanted.extend((0..other.cells.len()).filter(|position| *position != keys.1));
    }
    let (unmatched, lost) = relate::unmatched(remote, other_remote, &parts)?;
    let key_repeats = !relate::repeated_keys(remote, &[(keys.0, types[0])])?.is_empty();
    let first_new = draft.cells.len();
    let own = (0..first_new).map(|at| format!("t.{}", name(at)));
    let copied = wanted.iter().map(|&at| format!("o.{}", name(at)));
    draft.move_to(remote.by_row(own.chain(copied), &relate::left_join(other_remote, &parts, ["t", "o"])))?;
    for position in wanted {
        draft.add_in_database(super::look_up::named_apart(
            draft,
            other.dataset.columns[position].clone(),
            other_name,
        ))?;
    }
    let outcome = match unmatched {
        0 => "Every row found a match.".to_owned(),
        count => format!("{} found no match and got blanks, such as {}.", wording::counted(count, "row"), named(lost)),
    };
    let copied = named(draft.dataset.columns[first_new..].iter().map(|column| &column.name));
    draft.note(format!("Looked up {copied} in “{other_name}” by “{key}”. {outcome}"));
    if key_repeats {
        demote_repeated(draft, first_new..draft.cells.len());
    }
    Ok(())
}
