//! A table in a picture, which cannot scroll.

use chalkline_spec::wording;

use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::Font;
use crate::{Colour, Grid, Scene};

pub(crate) const CELL: Font = Font::regular(12.5);
pub(crate) const HEADING: Font = Font::strong(12.0);
pub(crate) const TABLE_ROW: f32 = 25.0;
const SHORTEST_TABLE_ROW: f32 = 19.0;
pub(crate) const CELL_GAP: f32 = 16.0;
const NARROWEST_KEY: f32 = 70.0;
pub(crate) const TOTAL: Font = Font::strong(12.5);

/// Whether every row and column has room, with nothing shortened.
pub(super) fn is_whole_in(grid: &Grid, body: Bounds) -> bool {
    let rows = grid.rows.len() + 1 + usize::from(grid.total.is_some());
    let width = |(column, heading): (usize, &String)| {
        let cells = CELL.widest(grid.rows.iter().map(|row| &row[column]));
        cells.max(TOTAL.widest(grid.total.iter().map(|row| &row[column]))).max(HEADING.width(heading)) + CELL_GAP
    };
    rows as f32 * SHORTEST_TABLE_ROW <= body.height()
        && grid.headings.iter().enumerate().map(width).sum::<f32>() <= body.width() + CELL_GAP
}

/// Writes the rows and columns that fit, and gives notes of those that do not.
pub(crate) fn write_grid(card: &mut Scene, grid: &Grid, body: Bounds) -> Vec<String> {
    let fixed = 1 + usize::from(grid.total.is_some());
    let rows = &grid.rows[..grid.rows.len().min(((body.height() / SHORTEST_TABLE_ROW) as usize).saturating_sub(fixed))];
    let pitch = (body.height() / (rows.len() + fixed) as f32).floor().clamp(SHORTEST_TABLE_ROW, TABLE_ROW);
    let widths = column_widths(grid, rows, body.width());
    let spare = body.width() - widths.iter().sum::<f32>();
    let gap = spare / widths.len().saturating_sub(1).max(1) as f32;
    for (index, cells) in [&grid.headings].into_iter().chain(rows).chain(&grid.total).enumerate() {
        let (font, colour, rule) = match index {
            0 => (HEADING, Colour::Muted, Colour::Axis),
            _ if index > rows.len() => (TOTAL, Colour::Text, Colour::Surface),
            _ if index == rows.len() && grid.total.is_some() => (CELL, Colour::Text, Colour::Axis),
            _ => (CELL, Colour::Text, Colour::Grid),
        };
        let top = body.top + index as f32 * pitch;
        card.shapes
            .push(Bounds::at((body.left, top + pitch - 1.0), body.width().max(0.0), 1.0).painted(Paint::fill(rule)));
        let mut left = body.left;
        for (column, (cell, width)) in cells.iter().zip(&widths).enumerate() {
            if let Some(bar) =
                index.checked_sub(1).filter(|row| *row < rows.len()).and_then(|row| grid.bar(row, column))
            {
                let lead = if column > 0 { (gap - CELL_GAP).max(0.0) } else { 0.0 };
                let (start, room) = (left - lead, width + lead + 4.0);
                let bounds = Bounds::at((start + room * bar.from, top + 3.0), room * (bar.to - bar.from), pitch - 7.0);
                card.shapes.push(bounds.painted(Paint::fill(bar.colour).faded(0.2).rounded(2.0)));
            }
            let (x, align) = if column < grid.key_columns { (left, Align::Start) } else { (left + width, Align::End) };
            let row = index.checked_sub(1).map(|row| if row < rows.len() { row } else { grid.rows.len() });
            let colour = row.and_then(|row| grid.mark(row, column)).map_or(colour, Colour::of);
            card.labels
                .push(Label::new(font.shorten(cell, *width), (x, top + pitch / 2.0), align).set_in(font, colour));
            left += width + gap;
        }
    }
    let note = |(shown, all, noun): (usize, usize, &str)| {
        (shown < all).then(|| format!("Showing {} of {}", wording::number(shown as u64), wording::counted(all, noun)))
    };
    [(rows.len(), grid.rows.len(), "row"), (widths.len(), grid.headings.len(), "column")]
        .into_iter()
        .filter_map(note)
        .collect()
}

/// Keys and headings may be shortened, but numbers never are: a column that cannot hold them is left out.
fn column_widths(grid: &Grid, rows: &[Vec<String>], room: f32) -> Vec<f32> {
    let mut columns = Vec::new();
    let mut spare = room + CELL_GAP;
    for (column, heading) in grid.headings.iter().enumerate() {
        let cells = CELL
            .widest(rows.iter().map(|row| &row[column]))
            .max(TOTAL.widest(grid.total.iter().map(|row| &row[column])));
        let wanted = cells.max(HEADING.width(heading));
        let least = wanted.min(NARROWEST_KEY).max(if column < grid.key_columns { 0.0 } else { cells });
        if least + CELL_GAP > spare {
            break;
        }
        spare -= least + CELL_GAP;
        columns.push((least, wanted - least));
    }
    // A long name gives way before a heading does.
    let keys = grid.key_columns.min(columns.len());
    let headings: f32 = columns[keys..].iter().map(|(_, lacking)| lacking).sum();
    if spare - headings >= NARROWEST_KEY * keys as f32 {
        spare -= headings;
        columns[keys..].iter_mut().for_each(|column| *column = (column.0 + column.1, 0.0));
    }
    let lacking: f32 = columns.iter().map(|(_, lacking)| lacking).sum();
    let granted = if lacking > spare { spare / lacking } else { 1.0 };
    columns.into_iter().map(|(least, lacking)| least + lacking * granted).collect()
}
