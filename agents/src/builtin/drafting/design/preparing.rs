//! Columns that a design needs and the file does not quite have.

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{CalculatedColumn, Column, Dashboard, DataType, Dataset, Definition, Role};
use chrono::Month;

use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::name_words;
use crate::builtin::schema::columns;

/// Ends the name of a column that holds the figures of one that was read as text.
pub const AS_NUMBER: &str = " as a number";

pub fn wanted(dataset: &Dataset) -> Vec<Definition> {
    let is_money = |column: &&Column| dataset.has_figures_as_text(column) && columns::is(&column.name, Trait::Money);
    let figures = dataset.columns.iter().filter(is_money);
    let figures = figures
        .map(|column| (format!("{}{AS_NUMBER}", column.name), format!("IFERROR(VALUE({}), BLANK())", cell(column))));
    let new = date_from_parts(dataset)
        .into_iter()
        .chain(figures)
        .filter(|(name, _)| !dataset.live && dataset.column(name).is_none());
    let column = |(name, formula)| {
        Definition::Column(CalculatedColumn { dataset: dataset.id.clone(), name, formula, whole_days: false })
    };
    new.map(column).collect()
}

/// Whether anything on the dashboard reads it.
pub fn is_used(definition: &Definition, dashboard: &Dashboard) -> bool {
    let Definition::Column(CalculatedColumn { name, .. }) = definition else { return true };
    let is_it = |read: &&str| read.ends_with(name.as_str());
    dashboard.filters.iter().any(|filter| filter.column == *name)
        || dashboard.widgets.iter().any(|widget| widget.query.columns_read().iter().any(is_it))
}

fn cell(column: &Column) -> String {
    format!("[{}]", column.name.replace(']', "]]"))
}

/// A year, a month and perhaps a day, in columns that are named alike.
fn date_from_parts(dataset: &Dataset) -> Option<(String, String)> {
    let subject = |column: &Column| {
        let words = name_words(&column.name).into_iter();
        words
            .filter(|word| !matches!(&**word, "year" | "month" | "day" | "of" | "date" | "name" | "number"))
            .collect::<Vec<_>>()
    };
    let says = |column: &Column, part: &str| name_words(&column.name).iter().any(|word| word == part);
    let within = |column: &Column, low: f64, high: f64| {
        let ends = [&column.profile.min, &column.profile.max];
        column.data_type == DataType::Integer
            && ends.iter().all(|end| end.as_f64().is_some_and(|end| (low..=high).contains(&end)))
    };
    let year =
        dataset.columns.iter().find(|it| it.role == Role::Time && says(it, "year") && within(it, 1900.0, 2200.0))?;
    let alike = || dataset.columns.iter().filter(|column| subject(column) == subject(year));
    let is_named = |column: &Column| {
        column.data_type == DataType::Text
            && column.profile.common.iter().all(|it| it.value.to_string().parse::<Month>().is_ok())
    };
    let month = alike().find(|it| says(it, "month") && !says(it, "day") && (within(it, 1.0, 12.0) || is_named(it)))?;
    let is_there =
        |column: &Column| column.data_type.is_date() && (subject(year).is_empty() || subject(column) == subject(year));
    if dataset.columns.iter().any(is_there) {
        return None;
    }
    let day = alike().find(|it| says(it, "day") && within(it, 1.0, 31.0) && it.profile.distinct > 7);
    let number = match month.data_type {
        DataType::Text => {
            (1..=12_u8).rev().filter_map(|it| Month::try_from(it).ok()).fold("BLANK()".to_owned(), |rest, it| {
                format!("IF(STARTSWITH({}, \"{}\"), {}, {rest})", cell(month), &it.name()[..3], it.number_from_month())
            })
        }
        _ => cell(month),
    };
    let name = capitalised(&phrase(&[subject(year), vec!["date".to_owned()]].concat().join(" ")));
    Some((name, format!("DATE({}, {number}, {})", cell(year), day.map_or_else(|| "1".to_owned(), cell))))
}
