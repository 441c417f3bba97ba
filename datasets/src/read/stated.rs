//! Keeps the grand totals that a file states, so that the rows can be held against them.

use chalkline_spec::{Notation, NumberFormat, StatedTotal};

use super::ReadColumn;
use super::figures::{self, Figures};
use super::grid::Grid;
use super::number::MARKS;
use super::shape::Shape;
use super::totals::{self, Label};
use super::unseen::Amounts;

/// Which of the `sums` that were left out is of all the `rows`. Both ascend.
pub fn grand_total(grid: &Grid, shape: &Shape, rows: &[usize], sums: &[usize], is_statement: bool) -> Option<usize> {
    let (first, last) = (*rows.first()?, *rows.last()?);
    let sums = sums.iter().copied().filter(|&row| totals::label(grid, row) != Some(Label::Average));
    let (outer, inner): (Vec<usize>, Vec<usize>) = sums.partition(|row| !(first..last).contains(row));
    outer.first()?;
    let figures = Figures::new(grid, shape);
    let mut all = figures.none();
    rows.iter().for_each(|&row| all.add(&figures.of(row)));
    figures.unseen(first..=last).for_each(|(count, amounts)| all.add_unseen(count, &amounts));
    let agreeing =
        outer.iter().rfind(|&&row| totals::agrees(&figures.of(row), all.sums.iter().copied(), Some(Label::Total)));
    // One that does not agree must be the grand total by its place: alone, or beneath the last group's own.
    agreeing.copied().or(match outer[..] {
        _ if is_statement => None,
        [only] if inner.is_empty() => Some(only),
        [.., group, end] if group > last && totals::label(grid, end) == Some(Label::Total) => Some(end),
        _ => None,
    })
}

/// The figure in that `row`, for the `column` that was read from `position`.
pub fn total(grid: &Grid, shape: &Shape, (row, position): (usize, usize), column: &ReadColumn) -> Option<StatedTotal> {
    if !column.values.dtype().is_primitive_numeric() || column.format == NumberFormat::Percent || column.are_years {
        return None;
    }
    let all = Amounts::of_column(&column.values).ok()?.and(grid.unseen_amounts(position));
    let (sum, count) = (all.sum, all.count as f64);
    // Rows with no mark do not show which one the total has.
    let marks =
        MARKS.into_iter().filter(|mark| column.notation.is_none_or(|used| used.notation == Notation::Numbers(*mark)));
    let readings = marks.filter_map(|mark| figures::figure(grid, shape.annotation(position), (row, position), mark));
    // A formula that was never worked out is saved as 0.
    let total = readings.min_by(|a, b| (a - sum).abs().total_cmp(&(b - sum).abs())).filter(|total| *total != 0.0)?;
    // A total row holds averages and closing balances too, and no sum of amounts is among them.
    if all.lowest > 0.0 && (all.lowest..=all.highest).contains(&total) && count > 1.0 {
        return None;
    }
    let text = grid.cell(row, position);
    let own_step = match () {
        () if text.contains(':') => 1.0 / 60.0,
        () if text.ends_with(".00") || text.ends_with(",00") => 0.01,
        () => Amounts::of([total].into_iter()).step(),
    };
    // Rounding errors mostly cancel, so they grow with the root of their number.
    let rounding = all.step() * (count / 2.0).min(1.5 * count.sqrt()) + own_step / 2.0;
    Some(StatedTotal { total, rounding: rounding + all.size * 1e-12 })
}
