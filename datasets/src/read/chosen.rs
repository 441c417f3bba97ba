//! Applies the names and types that a person chose for columns.

use std::collections::BTreeMap;

use chalkline_spec::{DataType, wording};
use polars::prelude::{BooleanChunked, Float64Chunked, Int64Chunked, IntoColumn, NewChunkedArray, PolarsResult};

use super::date::{self, Order};
use super::grid::quoted;
use super::number::{self, Mark};
use super::typing::{self, Cells, Habits, Misfit, Typed};
use super::{ReadColumn, annotated, date_column, epoch, missing, number_column, period};
use crate::values;

const MISFITS_QUOTED: usize = 3;

/// No two columns end up with one name.
pub fn rename(names: &mut [String], renames: &BTreeMap<String, String>, notes: &mut Vec<String>) {
    let wanted = |name: &String| renames.get(name).filter(|new| !new.trim().is_empty()).unwrap_or(name).clone();
    let mut new: Vec<String> = names.iter().map(wanted).collect();
    let is_clash =
        |new: &[String], at: usize| new[at] != names[at] && new.iter().filter(|n| **n == new[at]).count() > 1;
    while let Some(at) = (0..new.len()).rfind(|&at| is_clash(&new, at)) {
        notes.push(format!("Kept the name {}, because another column is {}.", quoted(&names[at]), quoted(&new[at])));
        new[at].clone_from(&names[at]);
    }
    for (name, new) in names.iter_mut().zip(new).filter(|(name, new)| *name != new) {
        notes.push(format!("Read {} as {}.", quoted(name), quoted(&new)));
        *name = new;
    }
}

/// Cells that do not fit become blank, and a remark counts and quotes them.
pub fn read(cells: Cells, habits: &Habits, kind: DataType) -> PolarsResult<Typed> {
    let mut typed = match kind {
        DataType::Text => Typed::plain(typing::texts(cells)?),
        DataType::Boolean => {
            let truths = cells.iter().map(|(_, text)| truth(text));
            Typed::plain(BooleanChunked::from_iter_options("".into(), truths).into_column())
        }
        DataType::Integer => whole(cells, numbers(cells, habits))?,
        DataType::Float => numbers(cells, habits),
        DataType::Date | DataType::DateTime => dates(cells, habits)?,
    };
    if kind == DataType::Date && values::data_type(&typed.column.values) == DataType::DateTime {
        typed.remarks.push("dropped the times of day".to_owned());
    }
    typed.column.values = typed.column.values.cast(&values::stored_type(kind))?;
    let blanks = typed.column.values.is_null();
    let lost = cells.iter().zip(blanks.iter()).filter(|(_, is_blank)| *is_blank == Some(true)).map(|(cell, _)| cell);
    let (rows, texts): (Vec<usize>, Vec<&str>) =
        lost.filter(|(_, text)| !text.is_empty() && !missing::among_values(text)).unzip();
    if !rows.is_empty() {
        let mut examples: Vec<String> = texts.iter().take(MISFITS_QUOTED).map(|text| quoted(text)).collect();
        examples.dedup();
        typed.remarks.push(format!(
            "read {} as blank for not fitting the chosen type, {} ({}): {}{}",
            wording::counted(rows.len(), "value"),
            kind.name(),
            cells.grid.place(&rows),
            examples.join(", "),
            if rows.len() > MISFITS_QUOTED { " and others" } else { "" },
        ));
    }
    Ok(typed)
}

fn truth(text: &str) -> Option<bool> {
    let is_in = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_in(["true", "yes", "y", "t", "1"]).then_some(true).or(is_in(["false", "no", "n", "f", "0"]).then_some(false))
}

fn numbers(cells: Cells, habits: &Habits) -> Typed {
    if let Ok(typed) = annotated::read(cells, habits, true) {
        return typed;
    }
    if let Ok(Ok(typed)) = period::read(cells, true)
        && typed.column.are_years
    {
        return typed;
    }
    let parse = |row: usize, text: &str, mark: Mark| number::parse(unpadded(text), cells.mark(row, mark));
    let fitting = |mark: Mark| cells.iter().filter(|(row, text)| parse(*row, text, mark).is_some()).count();
    let prefers_comma = habits.reading.decimal_mark == Some(Mark::Comma);
    let is_comma = fitting(Mark::Comma) + usize::from(prefers_comma) > fitting(Mark::Point);
    let mark = if is_comma { Mark::Comma } else { Mark::Point };
    let kept = |row: usize, text| parse(row, text, mark).map_or("", |_| unpadded(text));
    cells.rewritten(kept, |fitting| number_column::read(fitting, habits)).unwrap_or_else(|misfit| {
        let numbers = cells.iter().map(|(row, text)| parse(row, text, mark).map(|number| number.value));
        let mut typed = Typed::plain(Float64Chunked::from_iter_options("".into(), numbers).into_column());
        if let Misfit::Whole(reason) = misfit {
            typed.remarks.push(format!("read as numbers as chosen, although {reason}"));
        }
        typed
    })
}

/// `007` as `7`.
fn unpadded(text: &str) -> &str {
    let zeros = text.as_bytes().windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count();
    &text[zeros..]
}

/// A fraction does not fit, and long digits are taken from the text, because a float would round them.
fn whole(cells: Cells, typed: Typed) -> PolarsResult<Typed> {
    let Ok(numbers) = typed.column.values.f64() else { return Ok(typed) };
    let integers = cells.iter().zip(numbers.iter()).map(|((_, text), number)| {
        text.parse().ok().or(number.filter(|number| number.fract() == 0.0 && number.abs() < 9e15).map(|n| n as i64))
    });
    let values = Int64Chunked::from_iter_options("".into(), integers).into_column();
    Ok(Typed { column: ReadColumn { values, ..typed.column }, ..typed })
}

fn dates(cells: Cells, habits: &Habits) -> PolarsResult<Typed> {
    if let Ok(typed) = period::read(cells, true).or_else(|_| epoch::read(cells, habits, true))
        && !typed.as_ref().is_ok_and(|typed| typed.column.are_years)
    {
        return typed;
    }
    let fits = |text: &str, order: Order| date::parse(text, order).or(date::from_serial(text, false)).is_some();
    let fitting = |order: &Order| cells.iter().filter(|(_, text)| fits(text, *order)).count();
    let likeliest = || [Order::Ymd, Order::Mdy, Order::Dmy].into_iter().max_by_key(fitting);
    let order = habits.reading.date_order.map(Order::from).or_else(likeliest).unwrap_or(Order::Dmy);
    cells
        .rewritten(
            |_, text| if fits(text, order) { text } else { "" },
            |fitting| date_column::read(fitting, habits, true),
        )
        .unwrap_or_else(|_| {
            Ok(Typed::plain(Int64Chunked::from_iter_options("".into(), cells.iter().map(|_| None)).into_column()))
        })
}
