//! Finds the rows that add up other rows, which would double every sum.
//!
//! A label alone is not enough, because a company can be called Total. The figures must agree too.

use std::sync::LazyLock;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::figures::{Figures, Running};
use super::grid::Grid;
use super::shape::{Kind, Shape};

const TOTALS: [&str; 29] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub-total",
    "sub total",
    "sum",
    "overall",
    "all",
    "gesamt",
    "zwischensumme",
    "gesamtsumme",
    "sous-total",
    "totaux",
    "totales",
    "suma",
    "summa",
    "razem",
    "celkem",
    "Итого",
    "总计",
    "合计",
    "summe",
    "insgesamt",
    "gesamtergebnis",
    "totale",
    "totaal",
    "totalt",
    "合計",
];
const AVERAGES: [&str; 3] = ["average", "mean", "avg"];
/// How many leading cells may hold the label.
pub const LABEL_COLUMNS: usize = 4;
/// How many earlier subtotals a higher one may reach back over.
pub const REACH: usize = 50;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Label {
    /// "North total", "Total 2024".
    Phrase,
    Average,
    Total,
}

pub fn is_labelled(grid: &Grid, row: usize) -> bool {
    label(grid, row).is_some()
}

/// The cell that labels a row like a total, or else its first.
pub fn name_of(grid: &Grid, row: usize) -> &str {
    let cells = || grid.filled(row).map(|(_, cell)| cell).take(LABEL_COLUMNS);
    cells().find(|cell| label_among([*cell].into_iter()).is_some()).or_else(|| cells().next()).unwrap_or_default()
}

pub fn label(grid: &Grid, row: usize) -> Option<Label> {
    label_among(grid.filled(row).map(|(_, cell)| cell))
}

pub fn label_among<'a>(filled: impl Iterator<Item = &'a str>) -> Option<Label> {
    let is_figure = |cell: &str| matches!(cell.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', .., b'0'..=b'9']);
    let labels = filled.take(LABEL_COLUMNS).filter(|cell| !is_figure(cell)).filter_map(|cell| {
        let text = cell.trim_matches([':', '*', ' ', '(', ')']);
        if !text.starts_with(char::is_alphabetic) && !text.ends_with(char::is_alphabetic) {
            None
        } else if let Some(label) = word_label(text) {
            Some(label)
        } else {
            let is_space = |byte: u8| byte == b' ';
            let ends = [&text[..text.bytes().position(is_space)?], &text[text.bytes().rposition(is_space)? + 1..]];
            ends.iter().any(|word| word_label(word) == Some(Label::Total)).then_some(Label::Phrase)
        }
    });
    labels.reduce(|a, b| if b > a { b } else { a })
}

/// Every row of a long file is asked, and most texts are ruled out by their first byte and their length.
#[inline(always)]
fn word_label(text: &str) -> Option<Label> {
    const WORDS: [(&[&str], Label); 2] = [(&TOTALS, Label::Total), (&AVERAGES, Label::Average)];
    static LENGTHS: LazyLock<[u64; 256]> = LazyLock::new(|| {
        let mut lengths = [0; 256];
        for word in WORDS.iter().flat_map(|(words, _)| *words) {
            lengths[usize::from(word.as_bytes()[0])] |= 1 << word.len();
        }
        lengths
    });
    let lengths = text.bytes().next().map_or(0, |first| LENGTHS[usize::from(first.to_ascii_lowercase())]);
    (lengths >> text.len().min(63) & 1 == 1).then_some(())?;
    WORDS.iter().find(|(words, _)| words.iter().any(|word| word.eq_ignore_ascii_case(text))).map(|(_, label)| *label)
}

/// Ratios and averages in a total row are not sums, so only some of its figures need agree.
pub fn agrees(figures: &[Option<f64>], expected: impl Iterator<Item = f64>, label: Option<Label>) -> bool {
    // Published figures are rounded one by one, so their total can be a little out.
    let slack = if label == Some(Label::Total) { 2e-3 } else { 1e-5 };
    let pairs = figures.iter().zip(expected).filter_map(|(figure, sum)| Some((figure.filter(|f| *f != 0.0)?, sum)));
    let checks: Vec<bool> = pairs.map(|(figure, sum)| (figure - sum).abs() <= 0.006 + slack * sum.abs()).collect();
    let agreed = checks.iter().filter(|agrees| **agrees).count();
    agreed > 0 && (label == Some(Label::Total) || agreed * 2 >= checks.len())
}

/// How many of a row's cells are filled, in the columns of the `first` row that do not hold numbers.
fn words(grid: &Grid, shape: &Shape, first: usize, row: usize) -> usize {
    let labelling = (0..grid.fields(first)).filter(|&column| !matches!(shape.kind(column), Kind::Number | Kind::Year));
    labelling.filter(|&column| !grid.cell(row, column).is_empty()).count()
}

/// Whether the last row has figures and no name.
pub fn ends_unlabelled(grid: &Grid, shape: &Shape, first: usize, last: usize) -> bool {
    words(grid, shape, first, last) == 0 && (words(grid, shape, first, first) > 0 || grid.cell(last, 0).is_empty())
}

/// Gives the rows that are kept although they may be totals.
pub fn remove(grid: &Grid, shape: &Shape, rows: &mut Vec<usize>, notes: &mut Vec<String>) -> Vec<usize> {
    let Some((&first, &last)) = rows.first().zip(rows.last()) else { return Vec::new() };
    let words = |row: usize| words(grid, shape, first, row);
    let is_unlabelled_end = ends_unlabelled(grid, shape, first, last);
    let labels: Vec<Option<Label>> = rows.par_iter().map(|&row| label(grid, row)).collect();
    if !is_unlabelled_end && labels.iter().all(Option::is_none) {
        return Vec::new();
    }
    let figures = Figures::new(grid, shape);
    let start = figures.none();
    let (mut running, mut subtotals) = (start.clone(), Vec::<Running>::new());
    let (mut removed, mut doubted) = (Vec::new(), Vec::new());
    let mut largest = start.sums.clone();
    for (index, &row) in rows.iter().enumerate() {
        for (count, amounts) in figures.unseen(rows[index.saturating_sub(1)]..=row) {
            running.add_unseen(count, &amounts);
            largest.iter_mut().zip(amounts).for_each(|(largest, amounts)| *largest = largest.max(amounts.highest));
        }
        let (label, own) = (labels[index], figures.of(row));
        let is_near_end = index + 3 >= rows.len() && rows[index + 1..].iter().all(|&below| is_labelled(grid, below));
        let sums_since = |since: &Running| {
            let is_plain = label == Some(Label::Total) && (is_near_end || words(row) <= 1) || !removed.is_empty();
            let sums = running.sums.iter().zip(&since.sums).map(|(now, then)| now - then);
            running.rows - since.rows >= if is_plain { 1 } else { 2 } && agrees(&own, sums, label)
        };
        let is_summary = match label {
            Some(Label::Average) => {
                let means = running.sums.iter().map(|sum| sum / running.rows as f64);
                let follows_total = index > 0 && removed.last() == rows.get(index - 1);
                is_near_end && running.rows > 1 && (follows_total || agrees(&own, means, Some(Label::Total)))
            }
            Some(Label::Total | Label::Phrase) => subtotals.iter().rev().take(REACH).chain([&start]).any(sums_since),
            None => row == last && is_unlabelled_end && running.rows > 2 && sums_since(&start),
        };
        // A total of a longer list, or of formulas that were never worked out, still ends the table.
        let is_stale_total = !is_summary
            && label == Some(Label::Total)
            && is_near_end
            && running.rows > 1
            && !own.is_empty()
            && words(row) <= 1
            && doubted.is_empty()
            && (own.iter().flatten().all(|figure| *figure == 0.0)
                || own.iter().zip(&largest).any(|(figure, largest)| figure.is_some_and(|figure| figure > *largest)));
        if is_stale_total {
            notes.push(format!("The total in {} is not the sum of the rows above it.", grid.place(&[row])));
        }
        if is_summary || is_stale_total {
            removed.push(row);
            subtotals.push(running.clone());
        } else {
            let ends_in_total = || grid.filled(row).any(|(_, cell)| cell.to_lowercase().ends_with(" total"));
            doubted.extend((label == Some(Label::Total) || (label.is_some() && ends_in_total())).then_some(row));
            running.add(&own);
            largest
                .iter_mut()
                .zip(&own)
                .for_each(|(largest, figure)| *largest = largest.max(figure.unwrap_or_default()));
        }
    }
    // A total may also stand above its rows.
    let own = figures.of(first);
    let below = running.sums.iter().zip(&own).map(|(sum, figure)| sum - figure.unwrap_or_default());
    if running.rows > 2 && label(grid, first).is_some_and(|label| agrees(&own, below, Some(label))) {
        removed.insert(0, first);
        doubted.retain(|&row| row != first);
    }
    // Where most such rows are not sums, the label is a category and the rest agreed by chance.
    if doubted.len() > 2 * removed.len() {
        doubted.extend(removed.extract_if(.., |row| *row != last));
        doubted.sort_unstable();
    }
    rows.retain(|row| removed.binary_search(row).is_err());
    notes.extend(grid.left_out(&removed, "total row"));
    doubted.retain(|_| !figures.is_empty());
    if !doubted.is_empty() {
        let place = grid.place(&doubted);
        notes.push(format!(
            "Kept {place}: labelled like a total, but not the sum of the rows above. Filter out any that is one."
        ));
    }
    doubted
}
