//! A whole dashboard as one picture, or as pages, for files.

mod card;
mod pages;
pub(crate) mod prose;
mod table;

use chalkline_spec::{Colouring, GRID_GAP_PX, Selection, Table, Widget};

use self::card::{wanted_height, write};
use crate::card::{GRID_WIDTH, card_bounds};
use crate::shape::{Align, Bounds, Label, Paint};
use crate::svg::{self, Medium};
use crate::text::Font;
use crate::{Colour, Colours, Scene, Size, escape};

const MARGIN: f32 = 24.0;
const GAP: f32 = GRID_GAP_PX as f32;
const STAMP: Font = Font::regular(12.5);
const STAMP_LINE: f32 = 18.0;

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

/// Widgets that stand side by side, so that no level line parts them.
struct Band<'a> {
    /// Each with its place, from the band's top.
    cards: Vec<(&'a Widget, &'a Table, Bounds)>,
}

impl<'a> Band<'a> {
    fn all(widgets: &'a [(Widget, Table)]) -> Vec<Self> {
        let mut sorted: Vec<_> = widgets.iter().collect();
        sorted.sort_by_key(|(widget, _)| (widget.layout.y, widget.layout.x));
        let (mut bands, mut top, mut bottom) = (Vec::<Self>::new(), 0.0, 0);
        for (widget, table) in sorted {
            let bounds = card_bounds(widget.layout);
            if widget.layout.y >= bottom {
                bands.push(Self { cards: Vec::new() });
                top = bounds.top;
            }
            bottom = bottom.max(widget.layout.bottom());
            let place = Bounds::at((bounds.left.round(), bounds.top - top), bounds.width().round(), bounds.height());
            bands.last_mut().into_iter().for_each(|band| band.cards.push((widget, table, place)));
        }
        for band in &mut bands {
            if let [(widget, table, place)] = &mut band.cards[..] {
                place.bottom = wanted_height(widget, table, place.width()).unwrap_or(place.bottom);
            }
        }
        bands
    }

    /// The same, no higher than that. Only charts can be drawn lower, and not by much.
    fn lowered_to(&self, height: f32) -> Option<Self> {
        let factor = height / self.height();
        let lowered = |&(widget, table, place): &(&'a Widget, &'a Table, Bounds)| {
            let place = Bounds { top: (place.top * factor).ceil(), bottom: (place.bottom * factor).floor(), ..place };
            (widget.kind.is_chart() && (0.8..1.0).contains(&factor)).then_some((widget, table, place))
        };
        Some(Self { cards: self.cards.iter().map(lowered).collect::<Option<_>>()? })
    }

    fn height(&self) -> f32 {
        self.cards.iter().map(|(.., place)| place.bottom).fold(0.0, f32::max)
    }
}

impl Sheet {
    /// Lays out each widget's card on the grid, in literal colours. Each table is the result of its widget's drawn query.
    pub fn svg(&self, widgets: &[(Widget, Table)]) -> String {
        let widest = widgets.iter().map(|(widget, _)| card_bounds(widget.layout).right.round()).fold(0.0, f32::max);
        let width = if self.title.is_some() { GRID_WIDTH } else { widest };
        let (mut body, mut y) = self.banner(width);
        for band in Band::all(widgets) {
            body += &svg::moved((MARGIN, y), &self.band(&band));
            y += band.height() + GAP;
        }
        self.document(Size { width: width + 2.0 * MARGIN, height: y - GAP + MARGIN }, Colour::Page, widgets, &body)
    }

    /// The title and the stamp, and where they end.
    fn banner(&self, width: f32) -> (String, f32) {
        let mut banner = Scene::new(Size { width, height: 0.0 });
        if let Some(title) = &self.title {
            write(&mut banner, title, (MARGIN, 32.0), width, Font::strong(21.0), Colour::Text);
        }
        let mut y = if self.title.is_some() { 56.0 } else { MARGIN };
        for line in self.stamp.iter().flat_map(|line| STAMP.lines(line, width)) {
            banner.labels.push(Label::new(line, (MARGIN, y), Align::Start).set_in(STAMP, Colour::Muted));
            y += STAMP_LINE;
        }
        (self.markup(&banner), y + 2.0)
    }

    fn band(&self, band: &Band) -> String {
        let card = |(widget, table, place): &(&Widget, &Table, Bounds)| {
            let size = Size { width: place.width(), height: place.height() };
            svg::moved((place.left, place.top), &self.card(widget, table, size))
        };
        band.cards.iter().map(card).collect()
    }

    fn document(&self, size: Size, ground: Colour, widgets: &[(Widget, Table)], body: &str) -> String {
        let mut page = Scene::new(size);
        page.shapes.push(Bounds::at((0.0, 0.0), size.width, size.height).painted(Paint::fill(ground)));
        let name = self.title.as_ref().or(widgets.first().map(|(widget, _)| &widget.title));
        svg::document(
            size,
            &format!("<title>{}</title>{}{body}", escape(name.map_or("", String::as_str)), self.markup(&page)),
        )
    }

    fn markup(&self, scene: &Scene) -> String {
        scene.markup(Colours::Literal(self.colouring), Medium::File)
    }
}
