//! Finds subtotals that no word marks: rows that carry only their group's name, or no name at all.
//!
//! Only the figures can tell, so the pattern must hold throughout the table, and be too exact for chance.

use std::ops::Range;

use super::figures::{Figures, Running};
use super::grid::Grid;
use super::shape::{Kind, Shape};
use super::totals::{self, LABEL_COLUMNS, REACH};

/// The search ends at a longer group, which keeps it short in a large table that has none.
const MAX_GROUP_ROWS: usize = 1000;
const GROUPS_AT_AN_END: usize = 5;
/// How many digits must agree in all, where a blank label sets the rows apart and where nothing does.
const DIGITS_WITH_GAPS: f64 = 2.0;
const DIGITS_WITHOUT: f64 = 3.0;

/// Gives a row that is kept although it may be a total.
pub fn remove(grid: &Grid, shape: &Shape, rows: &mut Vec<usize>, notes: &mut Vec<String>) -> Option<usize> {
    let figures = Figures::new(grid, shape);
    let is_label = |column: &usize| matches!(shape.kind(*column), Kind::Word | Kind::Date);
    let labels: Vec<usize> = (0..LABEL_COLUMNS).filter(is_label).collect();
    // A subtotal may stand above its group or below it.
    let walk = |is_upward: bool| {
        let at = move |index: usize, count: usize| if is_upward { count - 1 - index } else { index };
        let rows = rows.as_slice();
        (0..rows.len()).map(move |index| rows[at(index, rows.len())]).filter(|&row| !totals::is_labelled(grid, row))
    };
    // A name of its own would make it one more row of data.
    let names_group = |row: usize, member: usize| {
        labels.iter().all(|&column| {
            let (name, beneath) = (grid.cell(row, column), grid.cell(member, column));
            name.is_empty() || beneath.is_empty() || labels.iter().any(|&other| grid.cell(member, other) == name)
        })
    };
    let by_gaps = |&column: &usize| {
        [false, true]
            .into_iter()
            .find_map(|way| with_gaps(&figures, walk(way), |row| grid.cell(row, column).is_empty(), names_group))
    };
    let by_sums = || [false, true].into_iter().find_map(|way| heading_groups(&figures, walk(way), usize::MAX));
    if figures.is_empty() || !labels.iter().any(|&column| shape.kind(column) == Kind::Word) {
        return None;
    }
    let Some(mut found) = labels.iter().rev().find_map(by_gaps).or_else(by_sums) else {
        return overall(grid, &figures, rows, notes);
    };
    found.sort_unstable();
    rows.retain(|row| found.binary_search(row).is_err());
    notes.extend(grid.left_out(&found, "subtotal row").map(|note| note + " Each is the sum of the rows next to it."));
    None
}

/// Whether the rows at either end of a table fall into groups that each have their sum.
pub fn show_at_an_end(grid: &Grid, shape: &Shape, rows: Range<usize>) -> bool {
    let figures = Figures::new(grid, shape);
    heading_groups(&figures, rows.clone(), GROUPS_AT_AN_END)
        .or(heading_groups(&figures, rows.rev(), GROUPS_AT_AN_END))
        .is_some()
}

/// A last row that sums all the others is their total, whatever it is called. A first row may instead be revenue,
/// with the costs and the profit that it divides into, so that one stays.
fn overall(grid: &Grid, figures: &Figures, rows: &mut Vec<usize>, notes: &mut Vec<String>) -> Option<usize> {
    let [first, _, _, .., last] = rows[..] else { return None };
    let digits = |row: usize, others: &[usize]| {
        let (mut running, start) = (figures.none(), figures.none());
        let members = others.iter().map(|&other| figures.of(other));
        members.filter(|own| has_figures(own)).for_each(|own| running.add(&own));
        agreed(&figures.of(row), &running, &start).filter(|_| running.rows > 2 && !totals::is_labelled(grid, row))
    };
    if rows.len() > MAX_GROUP_ROWS {
        return None;
    }
    if digits(last, &rows[..rows.len() - 1]).is_some_and(|digits| digits >= DIGITS_WITH_GAPS) {
        rows.pop();
        notes.extend(grid.left_out(&[last], "total row").map(|note| note + " It is the sum of the rows above it."));
    } else if digits(first, &rows[1..]).is_some_and(|digits| digits >= DIGITS_WITH_GAPS) {
        let place = grid.place(&[first]);
        notes.push(format!("Kept {place}, which is the sum of the rows below it. Filter it out if it is their total."));
        return Some(first);
    }
    None
}

fn has_figures(own: &[Option<f64>]) -> bool {
    own.iter().flatten().any(|figure| *figure != 0.0)
}

/// Rows that lack a label, if nearly all are the sum of the rows since an earlier one.
fn with_gaps(
    figures: &Figures,
    rows: impl Iterator<Item = usize>,
    has_gap: impl Fn(usize) -> bool,
    names_group: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    let mut running = figures.none();
    let (mut earlier, mut group) = (vec![running.clone()], Vec::new());
    let (mut found, mut misses, mut digits) = (Vec::new(), 0, 0.0);
    for row in rows {
        if !has_gap(row) {
            group.push(row);
            if group.len() > MAX_GROUP_ROWS {
                return None;
            }
            continue;
        }
        let is_named_well = group.iter().all(|&member| names_group(row, member));
        group.drain(..).for_each(|member| running.add(&figures.of(member)));
        let own = figures.of(row);
        match earlier
            .iter()
            .rev()
            .take(REACH)
            .chain(earlier.first())
            .find_map(|since| agreed(&own, &running, since))
            .filter(|_| is_named_well)
        {
            Some(agreed) => {
                digits += agreed;
                found.push(row);
            }
            // A section's heading has no figures to check.
            None if !has_figures(&own) => {}
            None if misses > found.len() => return None,
            None => {
                misses += 1;
                running.add(&own);
            }
        }
        earlier.push(running.clone());
    }
    // Each row that agrees after the first is worth a digit.
    (digits + found.len() as f64 - 1.0 >= DIGITS_WITH_GAPS && misses * 3 <= found.len()).then_some(found)
}

/// The first row of each group, if the whole table falls into groups that each start with their sum.
/// It looks no further than `most` groups.
fn heading_groups(figures: &Figures, rows: impl Iterator<Item = usize>, most: usize) -> Option<Vec<usize>> {
    let mut rows = rows.map(|row| (row, figures.of(row))).filter(|(_, own)| has_figures(own));
    let (start, mut found, mut full_groups, mut digits) = (figures.none(), Vec::new(), 0, 0.0);
    while let Some((row, own)) = rows.next().filter(|_| found.len() < most) {
        let mut running = start.clone();
        digits += rows.by_ref().take(MAX_GROUP_ROWS).find_map(|(_, member)| {
            running.add(&member);
            agreed(&own, &running, &start)
        })?;
        full_groups += usize::from(running.rows > 1);
        found.push(row);
    }
    (digits >= DIGITS_WITHOUT && full_groups > 1 && full_groups * 2 > found.len()).then_some(found)
}

/// If a row is the sum of those between two points, roughly how many digits agree. A copy of one row proves nothing.
fn agreed(own: &[Option<f64>], now: &Running, since: &Running) -> Option<f64> {
    let sums = || now.sums.iter().zip(&since.sums).map(|(now, then)| now - then);
    let digits = |(figure, sum): (&Option<f64>, f64)| {
        let figure = figure.filter(|figure| (figure - sum).abs() < 0.006)?;
        Some(figure.abs().max(1.0).log10() + f64::from(figure.fract() != 0.0))
    };
    let count = now.rows - since.rows;
    (count > 0 && totals::agrees(own, sums(), None))
        .then(|| if count > 1 { own.iter().zip(sums()).filter_map(digits).sum() } else { 0.0 })
}
