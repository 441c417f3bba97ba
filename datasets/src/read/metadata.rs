//! Rows beneath the names that describe the columns: a survey's questions and import ids, or a logger's settings.

use std::collections::HashSet;
use std::ops::Range;

use super::grid::Grid;
use super::shape::{Kind, Shape};
use super::units;

const MAX_ROWS: usize = 5;
const SENTENCE_WORDS: usize = 5;

/// They may start among the rows that were `found` as the header, which then ends there.
pub fn rows(grid: &Grid, shape: &Shape, found: &Range<usize>) -> Range<usize> {
    let none = found.end..found.end;
    if found.is_empty() {
        return none;
    }
    let cells = |row: usize| grid.filled(row).map(|(_, cell)| cell);
    let beneath = |row: usize| shape.sample.iter().copied().filter(move |&below| below > row);
    let is_json = |row: usize| {
        let objects = cells(row).filter(|cell| cell.starts_with("{\"") && cell.ends_with('}')).count();
        objects > 1 && objects * 2 > cells(row).count()
    };
    let holds_ids = |row: usize| row + 1 < grid.height() && is_json(row) && !beneath(row).any(is_json);
    let has_no_values = |row: usize| cells(row).all(|cell| !Kind::of(cell).is_value()) && !shape.has_data(grid, row);
    let is_new = |row: usize| grid.filled(row).all(|(at, cell)| beneath(row).all(|below| grid.cell(below, at) != cell));
    let asks = |row: usize| {
        let is_question = |(at, cell): &(usize, &str)| {
            cell.contains(' ') && cell.contains('?') && beneath(row).all(|below| !grid.cell(below, *at).contains('?'))
        };
        let questions: Vec<_> = grid.filled(row).filter(is_question).collect();
        questions.len() > 1 && beneath(row).count() > 2 || questions.iter().any(|(at, _)| shape.kind(*at).is_value())
    };
    let is_wordy =
        |row: usize| found.contains(&row) && cells(row).any(|cell| cell.split(' ').count() >= SENTENCE_WORDS);
    let follows_units =
        |row: usize| row == found.start + 2 && found.contains(&row) && cells(row - 1).any(units::is_unit);
    let are_names_whole = cells(found.start).collect::<HashSet<_>>().len() >= shape.width;
    let describes = |row: usize| {
        let is_told = beneath(row).next().is_some_and(holds_ids) || asks(row) || is_wordy(row) || follows_units(row);
        holds_ids(row) || (are_names_whole && has_no_values(row) && is_told)
    };
    let Some(start) = (found.start + 1..=found.end).find(|&row| row + 1 < grid.height() && describes(row)) else {
        return none;
    };
    let goes_on = |row: usize| {
        let is_all_words = shape.words_among_values(grid, row) >= shape.value_columns().count().max(2);
        row < found.end
            || holds_ids(row)
            || (grid.is_blank(row) && beneath(row).next().is_some_and(holds_ids))
            || (is_all_words && has_no_values(row) && is_new(row))
    };
    let more = (start + 1..grid.height() - 1).take(MAX_ROWS).take_while(|&row| goes_on(row)).count();
    start..start + 1 + more
}
