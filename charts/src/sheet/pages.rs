//! A dashboard on sheets of paper. No card is cut, and every row and column of a table is there.

use chalkline_spec::{Kind, Table, Widget};

use super::card::{CAPTION, NOTE, NOTE_LINE, table_body, write};
use super::table::{CELL, CELL_GAP, HEADING, TABLE_ROW, TOTAL, is_whole_in};
use super::{Band, GAP, MARGIN, Sheet};
use crate::card::{GRID_WIDTH, HEADER};
use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::Font;
use crate::{Colour, Grid, Scene, Size, footnote, svg, whole_grid};

const FOOT: f32 = 34.0;
/// Longer text wraps.
const WIDEST_COLUMN: f32 = 300.0;
const WIDEST_HEADING: f32 = 110.0;
const WRAPPED_LINE: f32 = 15.0;
/// No one cell takes more of a page.
const MOST_LINES: usize = 24;

struct Pages<'a> {
    sheet: &'a Sheet,
    height: f32,
    bodies: Vec<String>,
    y: f32,
}

impl Sheet {
    /// One picture for each page, whose height is `shape` times its width.
    pub fn pages(&self, widgets: &[(Widget, Table)], shape: f32) -> Vec<String> {
        let width = GRID_WIDTH + 2.0 * MARGIN;
        let (banner, y) = self.banner(GRID_WIDTH);
        let mut pages = Pages { sheet: self, height: width * shape, bodies: vec![banner], y };
        let bands = Band::all(widgets);
        for (place, band) in bands.iter().enumerate() {
            if place > 0 && band.cards.iter().any(|(widget, ..)| widget.starts_page()) {
                pages.turn();
            }
            // A heading stays with what it heads.
            if let ([(widget, ..)], Some(next)) = (&band.cards[..], bands.get(place + 1))
                && widget.is_heading()
            {
                pages.make_room(band.height() + GAP + next.height().min(pages.room() / 2.0));
            }
            pages.add_band(band.lowered_to(pages.left()).as_ref().unwrap_or(band));
        }
        let (size, count) = (Size { width, height: pages.height }, pages.bodies.len());
        let page = |(number, body): (usize, String)| {
            let (mut foot, y) = (Scene::new(size), size.height - MARGIN + 4.0);
            write(&mut foot, self.title.as_deref().unwrap_or_default(), (MARGIN, y), width / 2.0, NOTE, Colour::Muted);
            foot.labels.push(Label::new(format!("Page {number} of {count}"), (width - MARGIN, y), Align::End));
            self.document(size, Colour::Surface, widgets, &(body + &self.markup(&foot)))
        };
        (1..).zip(pages.bodies).map(page).collect()
    }
}

impl Pages<'_> {
    /// Of an empty page.
    fn room(&self) -> f32 {
        self.height - MARGIN - FOOT
    }

    fn left(&self) -> f32 {
        self.height - FOOT - self.y
    }

    fn turn(&mut self) {
        if self.y > MARGIN {
            self.bodies.push(String::new());
            self.y = MARGIN;
        }
    }

    fn make_room(&mut self, height: f32) {
        if height > self.left() {
            self.turn();
        }
    }

    fn add(&mut self, markup: &str, height: f32) {
        let moved = svg::moved((MARGIN, self.y), markup);
        self.bodies.last_mut().into_iter().for_each(|body| *body += &moved);
        self.y += height;
    }

    fn add_band(&mut self, band: &Band) {
        let overflows = |(widget, table, place): &&(&Widget, &Table, Bounds)| {
            let body = table_body(Size { width: place.width(), height: place.height().min(self.room()) });
            matches!(widget.kind, Kind::Table | Kind::Pivot) && !is_whole_in(&whole_grid(widget, table), body)
        };
        let long: Vec<_> = band.cards.iter().filter(overflows).collect();
        if long.len() < band.cards.len() {
            let scale = (self.room() / band.height()).min(1.0);
            self.make_room(band.height() * scale);
            self.add(
                &format!(r#"<g transform="scale({scale})">{}</g>"#, self.sheet.band(band)),
                band.height() * scale + GAP,
            );
        }
        for (widget, table, _) in long {
            self.add_table(widget, table);
        }
    }

    /// Columns that do not fit go on in a further table, which repeats the first.
    fn add_table(&mut self, widget: &Widget, table: &Table) {
        let grid = whole_grid(widget, table);
        let width = |column: usize| {
            let cells = TOTAL.widest(grid.rows.iter().chain(&grid.total).map(|row| &row[column]));
            cells.max(HEADING.width(&grid.headings[column]).min(WIDEST_HEADING)).min(WIDEST_COLUMN) + 1.0 + CELL_GAP
        };
        let widths: Vec<f32> = (0..grid.headings.len()).map(width).collect();
        let repeated = if widget.lists_rows() { 1 } else { grid.key_columns.min(2) };
        let mut parts: Vec<Vec<usize>> = vec![Vec::new()];
        for column in 0..widths.len() {
            let used: f32 = parts.last().into_iter().flatten().map(|column| widths[*column]).sum();
            parts.extend((used + widths[column] > GRID_WIDTH + CELL_GAP).then(|| (0..repeated).collect()));
            parts.last_mut().into_iter().for_each(|part| part.push(column));
        }
        for (number, columns) in (1..).zip(&parts) {
            let title = match parts.len() {
                1 => widget.title.clone(),
                all => format!("{}, part {number} of {all}", widget.title),
            };
            let spare = GRID_WIDTH + CELL_GAP - columns.iter().map(|column| widths[*column]).sum::<f32>();
            let extra = (spare / columns.len() as f32).min(90.0);
            let columns: Vec<(usize, f32)> = columns.iter().map(|column| (*column, widths[*column] + extra)).collect();
            self.add_rows(&grid, &columns, [&title, &widget.subtitle()]);
        }
        // On paper a pivot table has all its columns.
        let note = footnote(&Widget { kind: Kind::Table, ..widget.clone() }, table).unwrap_or_default();
        for line in NOTE.lines(&note, GRID_WIDTH) {
            self.make_room(NOTE_LINE);
            self.add_line(line, NOTE, Colour::Muted, NOTE_LINE);
        }
        self.y += GAP;
    }

    fn add_line(&mut self, text: &str, font: Font, colour: Colour, height: f32) {
        let mut line = Scene::new(Size { width: GRID_WIDTH, height });
        write(&mut line, text, (0.0, height / 2.0), GRID_WIDTH, font, colour);
        self.add(&self.sheet.markup(&line), height);
    }

    fn add_rows(&mut self, grid: &Grid, columns: &[(usize, f32)], [title, subtitle]: [&str; 2]) {
        let (headings, depth) = self.row(grid, columns, None, &grid.headings);
        let head = |pages: &mut Self, title: &str| {
            pages.add_line(title, Font::strong(13.5), Colour::Text, HEADER / 2.0);
            pages.add_line(subtitle, CAPTION, Colour::Muted, HEADER / 2.0);
            pages.add(&headings, depth);
        };
        self.make_room(HEADER + depth + 3.0 * TABLE_ROW);
        head(self, title);
        for (place, cells) in grid.rows.iter().chain(&grid.total).enumerate() {
            let (markup, height) = self.row(grid, columns, Some(place), cells);
            if height > self.left() {
                self.turn();
                head(self, &format!("{title} (continued)"));
            }
            self.add(&markup, height);
        }
        self.y += GAP / 2.0;
    }

    /// With its height. The headings have no `place`.
    fn row(&self, grid: &Grid, columns: &[(usize, f32)], place: Option<usize>, cells: &[String]) -> (String, f32) {
        let (font, colour, rule) = match place {
            None => (HEADING, Colour::Muted, Colour::Axis),
            Some(place) if place == grid.rows.len() => (TOTAL, Colour::Text, Colour::Axis),
            Some(_) => (CELL, Colour::Text, Colour::Grid),
        };
        let (mut row, mut left, mut most) = (Scene::new(Size { width: GRID_WIDTH, height: 0.0 }), 0.0, 1);
        for (column, width) in columns.iter().copied() {
            let (room, text) = (width - CELL_GAP, cells[column].split_whitespace().collect::<Vec<_>>().join(" "));
            let (x, align) = if column < grid.key_columns { (left, Align::Start) } else { (left + room, Align::End) };
            let colour = place.and_then(|place| grid.mark(place, column)).map_or(colour, Colour::of);
            let mut lines: Vec<String> = font.lines(&text, room).into_iter().map(str::to_owned).collect();
            let rest = lines.split_off(lines.len().min(MOST_LINES - 1)).join(" ");
            lines.extend((!rest.is_empty()).then(|| font.shorten(&rest, room)));
            most = most.max(lines.len());
            for (down, line) in lines.into_iter().enumerate() {
                row.labels.push(Label::new(line, (x, 11.0 + down as f32 * WRAPPED_LINE), align).set_in(font, colour));
            }
            left += width;
        }
        let height = 22.0 + (most - 1) as f32 * WRAPPED_LINE;
        row.shapes.push(Bounds::at((0.0, height - 1.0), (left - CELL_GAP).max(0.0), 1.0).painted(Paint::fill(rule)));
        (self.sheet.markup(&row), height)
    }
}
