//! One widget's card in a picture.

use chalkline_spec::{Kind, Table, Widget};

use super::Sheet;
use super::prose::set_prose;
use super::table::{HEADING, TABLE_ROW, write_grid};
use crate::card::{HEADER, INSET, LEGEND_FONT, LEGEND_INDENT, LEGEND_ROW, card_bounds, flow};
use crate::shape::{Align, Bounds, Label, Paint, Point};
use crate::text::Font;
use crate::{Colour, Colours, Scene, Size, draw, footnote, grid, headline, legend, plot_size, prose, sparkline, svg};

pub(super) const CAPTION: Font = Font::regular(12.0);
pub(super) const NOTE: Font = Font::regular(11.0);
pub(super) const NOTE_LINE: f32 = 14.0;
const MOST_NOTE_LINES: usize = 4;
/// A table that has its rows of the grid to itself is as long as it needs for this many, because a picture cannot scroll.
const MOST_TABLE_ROWS: usize = 100;

pub(super) fn table_body(Size { width, height }: Size) -> Bounds {
    Bounds { left: INSET, top: INSET + HEADER, right: width - INSET, bottom: height - INSET - NOTE_LINE }
}

/// The height that would show all of a table or a text.
pub(super) fn wanted_height(widget: &Widget, table: &Table, width: f32) -> Option<f32> {
    match widget.kind {
        Kind::Table | Kind::Pivot => {
            let grid = grid(widget, table);
            let rows = (grid.rows.len().min(MOST_TABLE_ROWS) + 1 + usize::from(grid.total.is_some())) as f32;
            Some(2.0 * INSET + HEADER + rows.max(2.0) * TABLE_ROW + NOTE_LINE)
        }
        Kind::Text if !widget.is_heading() => {
            let body = Bounds { left: INSET, top: INSET + 22.0, right: width - INSET, bottom: f32::MAX };
            set_prose(&prose(widget, table), body).0.last().map(|line| line.at.1 + 22.0)
        }
        _ => None,
    }
}

impl Sheet {
    pub(super) fn card(&self, widget: &Widget, table: &Table, size: Size) -> String {
        let mut card = Scene::new(size);
        let (room, height) = (card.size.width - 2.0 * INSET, card.size.height);
        if widget.is_heading() {
            write(&mut card, &widget.title, (2.0, height - 16.0), size.width, Font::strong(17.0), Colour::Text);
            return self.markup(&card);
        }
        let border = Bounds::at((0.5, 0.5), (card.size.width - 1.0).max(0.0), (height - 1.0).max(0.0));
        card.shapes.push(border.painted(Paint::fill(Colour::Surface).edged(Colour::Grid, 1.0).rounded(10.0)));
        if widget.kind == Kind::Kpi {
            write_headline(&mut card, widget, table, room);
            return self.markup(&card);
        }
        // Titles that start alike differ at their ends.
        let font = Font::strong(((room - 1.0) / Font::strong(1.0).width(&widget.title)).clamp(11.5, 13.5));
        write(&mut card, &font.elide(&widget.title, room, 0.45), (INSET, INSET + 8.0), room, font, Colour::Text);
        if widget.kind == Kind::Text {
            let body = Bounds { left: INSET, top: INSET + 22.0, right: INSET + room, bottom: height - INSET + 4.0 };
            let paragraphs = prose(widget, table);
            let (lines, is_whole) = set_prose(&paragraphs, body);
            if !is_whole {
                write(&mut card, "The rest does not fit", (INSET, height - 8.0), room, NOTE, Colour::Muted);
            }
            return self.markup(&card)
                + &lines.iter().map(|line| svg::runs(line, Colours::Literal(self.colouring))).collect::<String>();
        }
        write(&mut card, &widget.subtitle(), (INSET, INSET + 27.0), room, CAPTION, Colour::Muted);

        let mut notes = Vec::from_iter(footnote(widget, table));
        let note_lines = |notes: &[String]| {
            let joined = notes.join(" · ");
            let mut lines: Vec<String> = NOTE.lines(&joined, room).into_iter().map(str::to_owned).collect();
            let rest = lines.split_off(lines.len().min(MOST_NOTE_LINES - 1)).join(" ");
            lines.extend((!rest.is_empty()).then(|| NOTE.shorten(&rest, room)));
            lines
        };
        let mut plot = String::new();
        if !widget.kind.is_chart() {
            notes.extend(write_grid(&mut card, &grid(widget, table), table_body(size)));
        } else {
            let items = legend(widget, table);
            for (item, (x, y)) in items.iter().zip(flow(&items, room)) {
                let (x, y) = (INSET + x, INSET + HEADER + y + LEGEND_ROW / 2.0 - 3.0);
                card.shapes.push(Bounds::at((x, y - 5.0), 10.0, 10.0).painted(Paint::fill(item.colour).rounded(2.0)));
                write(&mut card, &item.label, (x + LEGEND_INDENT, y), room - LEGEND_INDENT, LEGEND_FONT, Colour::Text);
            }
            let whole = plot_size(widget, table);
            let top = card_bounds(widget.layout).height() - INSET - whole.height;
            let size = Size { height: height - INSET - top - note_lines(&notes).len() as f32 * NOTE_LINE, ..whole };
            plot = svg::moved(
                (INSET, top),
                &self.markup(&draw(widget, table, size, &self.selection.picked_in(widget, table))),
            );
        }
        for (row, line) in note_lines(&notes).iter().rev().enumerate() {
            write(&mut card, line, (INSET, height - INSET - row as f32 * NOTE_LINE), room, NOTE, Colour::Muted);
        }
        self.markup(&card) + &plot
    }
}

pub(super) fn write(scene: &mut Scene, text: &str, at: Point, room: f32, font: Font, colour: Colour) {
    scene.labels.push(Label::new(font.shorten(text, room), at, Align::Start).set_in(font, colour));
}

fn write_headline(card: &mut Scene, widget: &Widget, table: &Table, room: f32) {
    let headline = headline(widget, table);
    let font = Font::regular(((room - 1.0) / Font::regular(1.0).width(&widget.title)).clamp(10.5, 13.0));
    write(card, &font.elide(&widget.title, room, 0.45), (INSET, INSET + 6.0), room, font, Colour::Muted);
    // A figure shrinks to fit, because one with its end cut off would be another number.
    let font = Font::strong((room / Font::strong(1.0).width(&headline.text)).clamp(1.0, 28.0));
    if let Some(line) =
        sparkline(widget, table).filter(|line| font.width(&headline.text) + 8.0 + line.size.width <= room)
    {
        let left = INSET + room - line.size.width;
        card.inset(line, (left, INSET + 21.0));
    }
    card.labels.push(Label::new(&headline.text, (INSET, INSET + 35.0), Align::Start).set_in(font, Colour::Text));
    let (lines, mut y) = (headline.lines(widget), INSET + 64.0);
    for (lead, words) in &lines {
        let indent = lead.as_ref().map_or(0.0, |(lead, _)| HEADING.width(lead) + 4.0);
        lead.iter().for_each(|(lead, colour)| write(card, lead, (INSET, y), room, HEADING, *colour));
        let font = if CAPTION.width(words) > room - indent { NOTE } else { CAPTION };
        for line in if lines.len() == 1 { font.wrap(words, room - indent, 0.0) } else { vec![words.clone()] } {
            write(card, &line, (INSET + indent, y), room - indent, font, Colour::Muted);
            y += 16.0;
        }
    }
}
