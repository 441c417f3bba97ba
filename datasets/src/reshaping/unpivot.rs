//! Turns columns into rows.

pub mod choice;

use chalkline_spec::wording::{self, counted};
use chalkline_spec::{NumberFormat, Role};
use chrono::Datelike;
use polars::prelude::{Column, DataType, IdxCa, IdxSize, IntoColumn, NamedFrom, Series};

use self::choice::Choice;
use super::heading::{self, Kind, Period};
use super::{common_type, demote_repeated, end_to_end, named, require_room, rows_of};
use crate::draft::{self, Draft, Fault, unfit};
use crate::{formula, values};

pub fn run(draft: &mut Draft, columns: &[String], key: &str, value: &str) -> Result<(), Fault> {
    let choice = if columns.is_empty() { Choice::of_periods(draft)? } else { Choice::of_names(draft, columns)? };
    let height = draft.height();
    require_room(height * choice.turned.len())?;
    // Each new row has the columns that stay, and two more.
    draft.make_room(height * choice.turned.len() * (choice.kept.len() + 2) / draft.cells.len())?;
    let turned: Vec<_> = choice.turned.iter().map(|&position| draft.dataset.columns[position].clone()).collect();
    let names: Vec<&str> = turned.iter().map(|column| column.name.as_str()).collect();
    let cells = cells(draft, &choice.turned)?;
    let is_filled = cells.is_not_null().rechunk().iter().map(|filled| filled == Some(true)).collect::<Vec<_>>();
    let places = || {
        let all = (0..height).flat_map(|row| (0..names.len()).map(move |column| (row, column)));
        all.filter(|(row, column)| is_filled[column * height + row])
    };
    let indices = |of: &dyn Fn(usize, usize) -> usize| {
        IdxCa::from_vec("".into(), places().map(|(row, column)| of(row, column) as IdxSize).collect())
    };
    let blanks = cells.null_count();
    let cells = cells.take(&indices(&|row, column| column * height + row))?;

    draft.keep_columns(&choice.kept);
    draft.take_rows(&indices(&|row, _| row))?;
    let (keys, role, reading) = keys(draft, &names, choice.periods.as_deref(), &indices(&|_, column| column))?;
    draft.add(draft::describe(key, &keys, NumberFormat::Plain, Some(role))?, keys)?;
    let mut formats: Vec<_> = turned.iter().filter(|one| one.profile.distinct > 0).map(|one| &one.format).collect();
    formats.dedup();
    let format = if let [only] = formats[..] { only.clone() } else { NumberFormat::Plain };
    let role = cells.dtype().is_primitive_numeric().then_some(Role::Measure);
    draft.add(draft::describe(value, &cells, format, role)?, cells)?;

    let which = match names[..] {
        [first, _, _, .., last] if columns.is_empty() => format!("“{first}” to “{last}”"),
        _ => named(&names),
    };
    let skipped = if blanks == 0 { String::new() } else { format!(" {} gave no row.", counted(blanks, "blank cell")) };
    draft.note(format!(
        "Turned {} ({which}) into “{key}” and “{value}”: {} became {}.{skipped}{reading}",
        counted(names.len(), "column"),
        rows_of(height),
        wording::number(draft.dataset.rows)
    ));
    if formats.len() > 1 {
        draft.note(format!("The columns that went into “{value}” have different units. Check that they can be added."));
    }
    draft.dataset.notes.extend(choice.notes);
    if names.len() > 1 {
        demote_repeated(draft, 0..choice.kept.len());
    }
    Ok(())
}

/// The turned columns, end to end.
fn cells(draft: &Draft, turned: &[usize]) -> Result<Column, Fault> {
    let columns = turned.iter().map(|&position| &draft.cells[position]);
    if let Some(common) = common_type(columns.clone()) {
        return end_to_end(columns, &common);
    }
    let filled = turned.iter().map(|&position| &draft.dataset.columns[position]).filter(|one| one.profile.distinct > 0);
    let others = filled.filter(|column| !column.data_type.is_number()).map(|column| &column.name);
    unfit(format!(
        "The columns hold different kinds of value: look at {}. Give them one type, or name the columns to turn.",
        named(others)
    ))
}

/// Each new row's key, the keys' role, and what was assumed. `turned` is the column that each row came from.
pub fn keys(
    draft: &Draft,
    names: &[&str],
    periods: Option<&[Period]>,
    turned: &IdxCa,
) -> Result<(Column, Role, String), Fault> {
    let spread = |keys: Series| keys.into_column().take(turned);
    let as_written = || Ok((spread(Series::new("".into(), names))?, Role::Dimension, String::new()));
    let Some(periods @ [first, ..]) = periods else { return as_written() };
    let numbers = |of: fn(&Period) -> i64| spread(Series::new("".into(), periods.iter().map(of).collect::<Vec<_>>()));
    match first.kind {
        Kind::Year => Ok((numbers(|period| period.start.year().into())?, Role::Time, String::new())),
        Kind::Quarter | Kind::Month | Kind::Day => {
            let days = numbers(|period| values::days(period.start).into())?;
            let reading = format!(" “{}” is read as {}.", names[0], chalkline_spec::Value::Date(first.start));
            Ok((days.cast(&DataType::Int32)?.cast(&DataType::Date)?, Role::Time, reading))
        }
        Kind::QuarterOfYear => as_written(),
        Kind::MonthOfYear => match calendar_year(draft).filter(|_| periods.is_sorted_by_key(|period| period.start)) {
            Some(year) => {
                let first = Column::new_scalar("".into(), 1_i64.into(), turned.len());
                let months = numbers(|period| period.start.month().into())?;
                let reading = format!(" Each month is dated in the year of “{}”.", draft.dataset.columns[year].name);
                Ok((formula::dates_from_parts(&draft.cells[year], &months, &first)?, Role::Time, reading))
            }
            None => {
                let labels: Vec<String> = periods.iter().map(|period| heading::month_label(period.start)).collect();
                let reading = " The months have no year, so they are numbered to keep their order.".to_owned();
                Ok((spread(Series::new("".into(), labels))?, Role::Dimension, reading))
            }
        },
    }
}

/// A column that is plainly the year of each row. "Fiscal year" and "Year opened" are not.
fn calendar_year(draft: &Draft) -> Option<usize> {
    draft.remote.is_none().then_some(())?;
    let position = ["year", "yr", "calendar year"].iter().find_map(|name| draft.position(name).ok())?;
    let years = draft.cells[position].i64().ok()?;
    years.iter().all(|year| year.is_some_and(|year| (1000..=9999).contains(&year))).then_some(position)
}
