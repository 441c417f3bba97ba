//! A whole dashboard as one picture, for files.

use chalkline_spec::{Colouring, Kind, Selection, Table, Widget};

use crate::card::{GRID_WIDTH, HEADER, INSET, LEGEND_FONT, LEGEND_INDENT, LEGEND_ROW, card_bounds, flow};
use crate::shape::{Align, Bounds, Label, Paint, Point};
use crate::sheet_prose::set_prose;
use crate::sheet_table::{HEADING, TABLE_ROW, write_grid};
use crate::svg::{self, Medium};
use crate::text::Font;
use crate::{
    Colour, Colours, Scene, Size, Tone, draw, escape, footnote, grid, headline, legend, plot_size, prose, sparkline,
};

const MARGIN: f32 = 24.0;
const STAMP: Font = Font::regular(12.5);
const STAMP_LINE: f32 = 18.0;
const CAPTION: Font = Font::regular(12.0);
const NOTE: Font = Font::regular(11.0);
const NOTE_LINE: f32 = 14.0;
/// A table with nothing beside or beneath it grows to show this many rows, because a picture cannot scroll.
const MOST_TABLE_ROWS: usize = 100;

/// What a picture says beside its widgets.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Without one, the picture is only as wide as its widgets.
    pub title: Option<String>,
    /// Where the numbers come from and how they are filtered. None of it is ever cut short.
    pub stamp: Vec<String>,
    pub colouring: Colouring,
    pub selection: Selection,
}

impl Sheet {
    /// Lays out each widget's card on the grid, in literal colours. Each table is the result of its widget's drawn query.
    pub fn svg(&self, widgets: &[(Widget, Table)]) -> String {
        let widest = widgets.iter().map(|(widget, _)| card_bounds(widget.layout).right.round()).fold(0.0, f32::max);
        let width = if self.title.is_some() { GRID_WIDTH } else { widest };
        let stamp: Vec<&str> = self.stamp.iter().flat_map(|line| STAMP.lines(line, width)).collect();
        let stamp_top = if self.title.is_some() { 56.0 } else { MARGIN };
        let banner = stamp_top + stamp.len() as f32 * STAMP_LINE + 2.0;
        let (mut cards, mut bottom) = (String::new(), 0.0_f32);
        for (widget, table) in widgets {
            let mut bounds = card_bounds(widget.layout);
            let reaching = widgets.iter().filter(|(other, _)| other.layout.bottom() > widget.layout.y);
            if matches!(widget.kind, Kind::Table | Kind::Pivot) && reaching.count() == 1 {
                let grid = grid(widget, table);
                let rows = (grid.rows.len().min(MOST_TABLE_ROWS) + 1 + usize::from(grid.total.is_some())) as f32;
                bounds.bottom = bounds.bottom.max(bounds.top + 2.0 * INSET + HEADER + rows * TABLE_ROW + NOTE_LINE);
            }
            bottom = bottom.max(bounds.bottom);
            let size = Size { width: bounds.width().round(), height: bounds.height() };
            cards += &svg::moved((MARGIN + bounds.left.round(), banner + bounds.top), &self.card(widget, table, size));
        }
        let size = Size { width: width + 2.0 * MARGIN, height: banner + bottom + MARGIN };
        let mut page = Scene::new(size);
        page.shapes.push(Bounds::at((0.0, 0.0), size.width, size.height).painted(Paint::fill(Colour::Page)));
        if let Some(title) = &self.title {
            write(&mut page, title, (MARGIN, 32.0), width, Font::strong(21.0), Colour::Text);
        }
        for (row, line) in stamp.into_iter().enumerate() {
            let at = (MARGIN, stamp_top + row as f32 * STAMP_LINE);
            page.labels.push(Label::new(line, at, Align::Start).set_in(STAMP, Colour::Muted));
        }
        let name = self.title.as_ref().or(widgets.first().map(|(widget, _)| &widget.title));
        svg::document(
            size,
            &format!("<title>{}</title>{}{cards}", escape(name.map_or("", String::as_str)), self.markup(&page)),
        )
    }

    fn markup(&self, scene: &Scene) -> String {
        scene.markup(Colours::Literal(self.colouring), Medium::File)
    }

    fn card(&self, widget: &Widget, table: &Table, size: Size) -> String {
        let mut card = Scene::new(size);
        let (room, height) = (card.size.width - 2.0 * INSET, card.size.height);
        let border = Bounds::at((0.5, 0.5), (card.size.width - 1.0).max(0.0), (height - 1.0).max(0.0));
        card.shapes.push(border.painted(Paint::fill(Colour::Surface).edged(Colour::Grid, 1.0).rounded(10.0)));
        if widget.kind == Kind::Kpi {
            write_headline(&mut card, widget, table, room);
            return self.markup(&card);
        }
        write(&mut card, &widget.title, (INSET, INSET + 8.0), room, Font::strong(13.5), Colour::Text);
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
        write(&mut card, &widget.caption(), (INSET, INSET + 27.0), room, CAPTION, Colour::Muted);

        let mut notes = Vec::from_iter(footnote(widget, table));
        let note_lines =
            |notes: &[String]| if notes.is_empty() { Vec::new() } else { NOTE.wrap(&notes.join(" · "), room, 0.0) };
        let mut plot = String::new();
        if !widget.kind.is_chart() {
            let body =
                Bounds { left: INSET, top: INSET + HEADER, right: INSET + room, bottom: height - INSET - NOTE_LINE };
            notes.extend(write_grid(&mut card, &grid(widget, table), body));
        } else {
            let items = legend(widget, table);
            for (item, (x, y)) in items.iter().zip(flow(&items, room)) {
                let (x, y) = (INSET + x, INSET + HEADER + y + LEGEND_ROW / 2.0 - 3.0);
                card.shapes.push(Bounds::at((x, y - 5.0), 10.0, 10.0).painted(Paint::fill(item.colour).rounded(2.0)));
                write(&mut card, &item.label, (x + LEGEND_INDENT, y), room - LEGEND_INDENT, LEGEND_FONT, Colour::Text);
            }
            let whole = plot_size(widget, table);
            let size = Size { height: whole.height - note_lines(&notes).len() as f32 * NOTE_LINE, ..whole };
            plot = svg::moved(
                (INSET, height - INSET - whole.height),
                &self.markup(&draw(widget, table, size, &self.selection.picked_in(widget, table))),
            );
        }
        for (row, line) in note_lines(&notes).iter().rev().enumerate() {
            write(&mut card, line, (INSET, height - INSET - row as f32 * NOTE_LINE), room, NOTE, Colour::Muted);
        }
        self.markup(&card) + &plot
    }
}

fn write(scene: &mut Scene, text: &str, at: Point, room: f32, font: Font, colour: Colour) {
    scene.labels.push(Label::new(font.shorten(text, room), at, Align::Start).set_in(font, colour));
}

fn write_headline(card: &mut Scene, widget: &Widget, table: &Table, room: f32) {
    let headline = headline(widget, table);
    write(card, &widget.title, (INSET, INSET + 8.0), room, Font::regular(13.0), Colour::Muted);
    // A figure shrinks to fit, because one with its end cut off would be another number.
    let font = Font::strong((room / Font::strong(1.0).width(&headline.text)).clamp(1.0, 28.0));
    if let Some(line) =
        sparkline(widget, table).filter(|line| font.width(&headline.text) + 8.0 + line.size.width <= room)
    {
        let left = INSET + room - line.size.width;
        card.inset(line, (left, INSET + 25.0));
    }
    let remark = headline.remark(widget);
    card.labels.push(Label::new(headline.text, (INSET, INSET + 39.0), Align::Start).set_in(font, Colour::Text));
    let y = INSET + 71.0;
    let Some(change) = headline.change else {
        return write(card, &remark, (INSET, y), room, CAPTION, Colour::Muted);
    };
    let colour = match change.tone {
        Tone::Good => Colour::Positive,
        Tone::Bad => Colour::Negative,
        Tone::Neutral => Colour::Muted,
    };
    let indent = HEADING.width(&change.text) + 4.0;
    write(card, &change.text, (INSET, y), room, HEADING, colour);
    let is_long = CAPTION.width(&remark) > room - indent;
    let font = if is_long { NOTE } else { CAPTION };
    for (row, line) in font.wrap(&remark, room - indent, 0.0).iter().enumerate() {
        write(card, line, (INSET + indent, y + row as f32 * 13.0), room - indent, font, Colour::Muted);
    }
}
