//! Gives each column the one type that fits all its cells.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use chalkline_spec::{DecimalMark, Doubt, Notation, Reading, UnreadCells, wording};
use polars::prelude::{BooleanChunked, Column, IntoColumn, NewChunkedArray, PlHashMap, PolarsResult, StringChunked};
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::date::Order;
use super::grid::{Grid, quoted};
use super::number::Mark;
use super::shape::Kind;
use super::{ReadColumn, annotated, chosen, date_column, epoch, flags, missing, number_column, period, units};
use crate::role;

const EXAMPLE_LENGTH: usize = 40;
const SAMPLED_CELLS: usize = 200;
const REMEMBERED_TEXTS: usize = 50_000;

/// One column's cells.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub grid: &'a Grid,
    pub rows: &'a [usize],
    pub column: usize,
    pub name: &'a str,
}

/// What the whole table does, which settles a doubt in one column. Each is worked out when first needed.
pub struct Habits<'a> {
    pub table: &'a [Cells<'a>],
    pub reading: &'a Reading,
    shown_marks: OnceLock<(usize, usize)>,
    shown_order: OnceLock<Option<Order>>,
    /// One guess serves every ambiguous column, so that they agree.
    pub guessed_order: OnceLock<Order>,
}

impl Habits<'_> {
    /// The decimal mark that most of the table's numbers show, if any, and whether some show the other.
    pub fn shown_mark(&self) -> Option<(DecimalMark, bool)> {
        let (points, commas) = *self.shown_marks.get_or_init(|| number_column::shown_marks(self.table));
        let mark = if points > commas { DecimalMark::Point } else { DecimalMark::Comma };
        (points != commas).then_some((mark, points.min(commas) > 0))
    }

    pub fn shown_order(&self) -> Option<Order> {
        *self.shown_order.get_or_init(|| date_column::shown_order(self.table))
    }
    /// Whether the table plainly writes its numbers or its dates otherwise than the dataset's earlier files did. It then
    /// comes from elsewhere, and they settle nothing for it.
    pub fn breaks_with_earlier(&self) -> bool {
        let mark = self.shown_mark().map(|(mark, _)| Notation::Numbers(mark));
        let shown = [mark, self.shown_order().map(|order| Notation::Dates(order.into()))];
        let had = |notation: Notation| self.reading.earlier.values().any(|earlier| *earlier == notation);
        shown.into_iter().flatten().any(|shown| had(shown.rival()) && !had(shown))
    }
}

/// A column that fits a type, and what was assumed to make it fit.
pub struct Typed {
    pub column: ReadColumn,
    pub remarks: Vec<String>,
}

impl Typed {
    pub fn plain(values: Column) -> Self {
        Self { column: ReadColumn::plain(values), remarks: Vec::new() }
    }
}

/// Why a column is not of a type.
pub enum Misfit {
    /// The row of a cell that is something else.
    Cell(usize),
    /// Each cell fits, but not all together.
    Whole(String),
    /// Nothing suggests the type.
    Unrelated,
}

impl<'a> Cells<'a> {
    pub fn iter(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.rows.iter().map(move |&row| (row, self.grid.cell(row, self.column)))
    }

    /// A number that the file stores as one has a decimal point, whatever the mark in the column's text.
    pub fn mark(self, row: usize, written: Mark) -> Mark {
        if self.grid.is_stored_number(row, self.column) { Mark::Point } else { written }
    }

    /// Reads a copy of the column that holds what `rewrite` gives for each cell.
    pub fn rewritten<S: AsRef<str>, T>(
        self,
        rewrite: impl Fn(usize, &'a str) -> S,
        read: impl FnOnce(Cells) -> T,
    ) -> T {
        let mut grid = Grid::new(self.grid.origin);
        for (row, text) in self.iter() {
            grid.start_row(self.grid.line(row));
            grid.push(rewrite(row, text).as_ref(), self.grid.is_stored_number(row, self.column));
        }
        let rows: Vec<usize> = (0..grid.height()).collect();
        read(Cells { grid: &grid, rows: &rows, column: 0, name: self.name })
    }

    /// Reads every cell, and stops at the first that is neither a value nor a blank.
    /// `read` may be called only once for each different text.
    pub fn parse<T: Copy>(self, mut read: impl FnMut(usize, &'a str) -> Option<T>) -> Result<Vec<Option<T>>, Misfit> {
        let mut known = PlHashMap::default();
        let cell = |(row, text): (usize, &'a str)| {
            let key = (text, self.grid.is_stored_number(row, self.column));
            if let Some(&value) = known.get(&key) {
                return Ok(value);
            }
            let value = read(row, text);
            if value.is_none() && !text.is_empty() && !missing::among_values(text) {
                return Err(Misfit::Cell(row));
            }
            if known.len() < REMEMBERED_TEXTS {
                known.insert(key, value);
            }
            Ok(value)
        };
        let values: Vec<Option<T>> = self.iter().map(cell).collect::<Result<_, _>>()?;
        if values.iter().any(Option::is_some) { Ok(values) } else { Err(Misfit::Unrelated) }
    }
}

/// `named` gives each column's position and its name in the file.
pub fn columns(
    grid: &Grid,
    rows: &[usize],
    named: Vec<(usize, String)>,
    reading: &Reading,
    notes: &mut Vec<String>,
) -> PolarsResult<Vec<ReadColumn>> {
    let (positions, mut names): (Vec<usize>, Vec<String>) = named.into_iter().unzip();
    chosen::rename(&mut names, &reading.renames, notes);
    let all: Vec<Cells> =
        positions.iter().zip(&names).map(|(&column, name)| Cells { grid, rows, column, name }).collect();
    let (shown_marks, shown_order, guessed_order) = Default::default();
    let habits = Habits { table: &all, reading, shown_marks, shown_order, guessed_order };
    // In order, because the first column of ambiguous dates sets the guess for the rest.
    let first_tries = all.iter().map(|&cells| match reading.types.get(cells.name) {
        Some(&kind) => Ok(chosen::read(cells, &habits, kind)),
        None => date_column::read(cells, &habits, false).or_else(|not_dates| {
            period::read(cells, false).or_else(|_| epoch::read(cells, &habits, false)).map_err(|_| not_dates)
        }),
    });
    let typed = first_tries.collect::<Vec<_>>().into_par_iter().zip(&all).map(|(first_try, &cells)| {
        let mut typed = first_try.unwrap_or_else(|not_dates| {
            number_column::read(cells, &habits)
                .or_else(|not_numbers| truths(cells).map_err(|_| not_numbers))
                .or_else(|not_numbers| match annotated::read(cells, &habits, false) {
                    Err(Misfit::Cell(_) | Misfit::Unrelated) => Err(not_numbers),

                    settled => settled,
                })
                .map_or_else(|not_numbers| text(cells, not_dates, not_numbers), Ok)
        })?;
        typed.remarks.extend(markers(cells, &typed.column));
        typed.column.doubts.extend(unsaved_formulas(cells));
        typed.column.unread = unread(cells, &typed.column);
        Ok(typed)
    });
    let mut columns = Vec::new();
    let mut remarks: Vec<(String, Vec<String>)> = Vec::new();
    for (mut typed, cells) in typed.collect::<PolarsResult<Vec<Typed>>>()?.into_iter().zip(&all) {
        for remark in typed.remarks {
            match remarks.iter_mut().find(|(known, _)| *known == remark) {
                Some((_, names)) => names.push(quoted(cells.name)),
                None => remarks.push((remark, vec![quoted(cells.name)])),
            }
        }
        typed.column.values.rename(cells.name.into());
        columns.push(typed.column);
    }
    notes.extend(remarks.into_iter().map(|(remark, names)| format!("{}: {remark}.", super::some_of(names))));
    Ok(columns)
}

fn truths(cells: Cells) -> Result<Typed, Misfit> {
    let truth =
        |text: &str| [false, true].into_iter().zip(["false", "true"]).find(|(_, word)| word.eq_ignore_ascii_case(text));
    let truths = cells.parse(|_, text| truth(text).map(|(truth, _)| truth))?;
    let values = BooleanChunked::from_iter_options("".into(), truths.into_iter()).into_column();
    Ok(Typed::plain(values))
}

pub fn texts(cells: Cells) -> PolarsResult<Column> {
    let texts = cells.grid.column(cells.rows, cells.column)?;
    if !texts.iter().flatten().any(missing::in_text) {
        return Ok(texts.into_column());
    }
    Ok(texts.iter().map(|cell| cell.filter(|text| !missing::in_text(text))).collect::<StringChunked>().into_column())
}

/// Says why, where most of the column looks like dates or numbers.
fn text(cells: Cells, not_dates: Misfit, not_numbers: Misfit) -> PolarsResult<Typed> {
    let kinds = cells.iter().map(|(_, text)| Kind::of(text)).filter(|kind| *kind != Kind::Blank);
    let kinds: Vec<Kind> = kinds.take(SAMPLED_CELLS).collect();
    let is_mostly = |wanted: &[Kind]| kinds.iter().filter(|kind| wanted.contains(kind)).count() * 2 > kinds.len();
    let reason = |misfit: Misfit, noun: &str| match misfit {
        Misfit::Cell(row) => {
            let (text, place) = (cells.grid.cell(row, cells.column), cells.grid.place(&[row]));
            Some(if text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()) {
                "leading zeros would be lost".to_owned()
            } else {
                format!("{} in {place} is not a {noun} like the others", quoted(text))
            })
        }
        Misfit::Whole(reason) => Some(reason),
        Misfit::Unrelated => None,
    };
    let has_unit = |(_, text): (usize, &str)| {
        let (figure, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        (units::is_unit(unit) || ["CR", "DR"].contains(&unit)) && Kind::of(figure.trim_end()) == Kind::Number
    };
    let filled = || cells.iter().take(SAMPLED_CELLS).filter(|(_, text)| !text.is_empty());
    let is_figure = |cell: &(usize, &str)| {
        let is_padded = cell.1.len() > 1 && cell.1.starts_with('0') && !cell.1.contains(['.', ',']);
        has_unit(*cell) || (matches!(Kind::of(cell.1), Kind::Number | Kind::Year) && !is_padded && cell.1.len() <= 15)
    };
    let has_figures_as_text =
        filled().filter(is_figure).count() * 2 > kinds.len().min(filled().count()) && !role::is_named_label(cells.name);
    let reason = if filled().next().is_some() && filled().all(has_unit) {
        Some("the numbers have letters after them".to_owned())
    } else if let Misfit::Whole(reason) = not_numbers {
        Some(reason)
    } else if is_mostly(&[Kind::Date]) {
        reason(not_dates, "date")
    } else {
        reason(not_numbers, "number").filter(|_| is_mostly(&[Kind::Number, Kind::Year]))
    };
    let remarks = reason.into_iter().map(|reason| format!("kept as text, because {reason}")).collect();
    Ok(Typed { remarks, column: ReadColumn { has_figures_as_text, ..ReadColumn::plain(texts(cells)?) } })
}

fn unsaved_formulas(cells: Cells) -> Option<Doubt> {
    let is_own = |(row, column): &&(usize, usize)| *column == cells.column && cells.rows.binary_search(row).is_ok();
    let count = Some(cells.grid.unsaved.iter().filter(is_own).count()).filter(|count| *count > 0)?;
    let message = format!(
        "{} has {} with no saved result, read as blank. Open the workbook in a spreadsheet, save it, and replace the file.",
        quoted(cells.name),
        wording::counted(count, "formula")
    );
    Some(Doubt { column: Some(cells.name.to_owned()), message, rulings: Vec::new() })
}

fn unread(cells: Cells, column: &ReadColumn) -> UnreadCells {
    let mut unread = UnreadCells::default();
    if column.values.null_count() > 0 {
        let is_lost = |text: &str| {
            missing::is_broken_formula(text)
                || !(text.is_empty() || missing::among_values(text) || flags::is_withheld(text))
        };
        let blanks = column.values.is_null();
        let lost =
            cells.iter().zip(blanks.iter()).filter(|((_, text), is_blank)| *is_blank == Some(true) && is_lost(text));
        lost.for_each(|((_, text), _)| unread.add(1, [wording::clipped(text, EXAMPLE_LENGTH)]));
    }
    unread
}

/// Names the words that were read as blanks.
fn markers(cells: Cells, column: &ReadColumn) -> Option<String> {
    if column.values.null_count() == 0 {
        return None;
    }
    let blanks = column.values.is_null();
    let marked = cells
        .iter()
        .zip(blanks.iter())
        .filter(|((_, text), is_blank)| *is_blank == Some(true) && !text.is_empty() && missing::among_values(text));
    let markers: BTreeSet<&str> = marked.map(|((_, text), _)| text).collect();
    (!markers.is_empty()).then(|| format!("read {} as blank", wording::listed(markers.into_iter().map(quoted), "and")))
}
