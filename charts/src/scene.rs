use chalkline_spec::Value;

use crate::Colour;
use crate::shape::{Align, Bounds, Label, Outline, Paint, Point, Shape};
use crate::text::Font;

const LARGEST_SIDE: f32 = 8_000.0;
/// Below this there is no room for an axis and a mark.
const SMALLEST: Size = Size { width: 60.0, height: 40.0 };

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

/// A drawn chart. From back to front it holds shapes, the regions that answer the pointer, an overlay and labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// One for each key of the first dimension, cell or point, in the order drawn.
    pub hits: Vec<Hit>,
    /// Whether its keys run down the side.
    pub is_sideways: bool,
    pub size: Size,
    pub(crate) shapes: Vec<Shape>,
    /// One for each hit.
    pub(crate) regions: Vec<Region>,
    pub(crate) overlay: Vec<Shape>,
    pub(crate) labels: Vec<Label>,
    pub(crate) unlabelled: usize,
    pub(crate) series: usize,
    pub(crate) slices: usize,
    pub(crate) bars_start: f64,
}

/// What pointing at a mark tells, and what clicking it picks.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The key to filter by. Other has none.
    pub key: Option<Value>,
    /// The keys that its rows share, each with the place of its dimension.
    pub keys: Vec<(usize, Value)>,
    pub title: String,
    pub lines: Vec<TooltipLine>,
    /// Where a tooltip points, in pixels from the scene's top left.
    pub anchor: (f32, f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TooltipLine {
    pub label: String,
    /// At full precision.
    pub value: String,
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    pub shapes: Vec<Shape>,
    /// Shown only under the pointer.
    pub guides: Vec<Shape>,
    pub is_selected: bool,
}

impl Scene {
    pub(crate) fn new(size: Size) -> Self {
        let side = |length: f32| if length > 0.0 { length.min(LARGEST_SIDE) } else { 0.0 };
        Self {
            hits: Vec::new(),
            is_sideways: false,
            size: Size { width: side(size.width), height: side(size.height) },
            shapes: Vec::new(),
            regions: Vec::new(),
            overlay: Vec::new(),
            labels: Vec::new(),
            unlabelled: 0,
            series: 0,
            slices: 0,
            bars_start: 0.0,
        }
    }

    /// How many labels overlap another or leave the scene, measured on the text as it is drawn.
    pub fn colliding_labels(&self) -> usize {
        let boxes: Vec<Bounds> = self.labels.iter().map(Label::bounds).collect();
        let collides = |index: usize, own: Bounds| {
            !self.holds(own) || boxes.iter().enumerate().any(|(other, bounds)| other != index && own.overlaps(*bounds))
        };
        boxes.iter().enumerate().filter(|(index, own)| collides(*index, **own)).count()
    }

    /// How many slices, or marks on an axis of unordered categories, are left without their name for lack of room.
    pub fn unlabelled_marks(&self) -> usize {
        self.unlabelled
    }

    /// How many names are missing, and how many more are cut short or turned.
    pub(crate) fn strain(&self) -> (usize, usize) {
        (self.unlabelled, self.labels.iter().filter(|label| label.is_turned || label.text.contains('…')).count())
    }

    pub(crate) fn or_clearer(self, other: Self) -> Self {
        if other.strain() < self.strain() { other } else { self }
    }

    pub fn series_count(&self) -> usize {
        self.series
    }

    pub fn slice_count(&self) -> usize {
        self.slices
    }

    /// The value at the foot of its bars.
    pub fn bars_start(&self) -> f64 {
        self.bars_start
    }

    pub(crate) fn recolour(&mut self, old: Colour, new: Colour) {
        let marks = self.regions.iter_mut().flat_map(|region| region.shapes.iter_mut().chain(&mut region.guides));
        let paints = marks.chain(&mut self.shapes).chain(&mut self.overlay).map(|shape| &mut shape.paint);
        let painted =
            paints.flat_map(|paint| paint.fill.iter_mut().chain(paint.stroke.as_mut().map(|edge| &mut edge.0)));
        let swatches = self.hits.iter_mut().flat_map(|hit| &mut hit.lines).flat_map(|line| &mut line.colour);
        painted.chain(swatches).filter(|colour| **colour == old).for_each(|colour| *colour = new);
    }

    pub(crate) fn is_too_small(&self) -> bool {
        self.size.width < SMALLEST.width || self.size.height < SMALLEST.height
    }

    /// Takes in a smaller scene, with its top left at `(x, y)`.
    pub(crate) fn inset(&mut self, mut panel: Self, (x, y): Point) {
        let marks = panel.regions.iter_mut().flat_map(|region| region.shapes.iter_mut().chain(&mut region.guides));
        marks.chain(&mut panel.shapes).chain(&mut panel.overlay).for_each(|shape| shape.outline.shift((x, y)));
        let anchors = panel.hits.iter_mut().map(|hit| &mut hit.anchor);
        for at in anchors.chain(panel.labels.iter_mut().map(|label| &mut label.at)) {
            *at = (at.0 + x, at.1 + y);
        }
        self.shapes.extend(panel.shapes);
        self.overlay.extend(panel.overlay);
        self.labels.extend(panel.labels);
        for (hit, region) in panel.hits.into_iter().zip(panel.regions).filter(|(hit, _)| !hit.lines.is_empty()) {
            self.add_hit(hit, region);
        }
        self.unlabelled += panel.unlabelled;
        self.series = self.series.max(panel.series);
    }

    fn holds(&self, bounds: Bounds) -> bool {
        let overhang = [-bounds.left, -bounds.top, bounds.right - self.size.width, bounds.bottom - self.size.height];
        overhang.into_iter().all(|pixels| pixels <= 0.5)
    }

    pub(crate) fn has_room_for(&self, label: &Label) -> bool {
        let bounds = label.bounds();
        self.holds(bounds) && self.labels.iter().all(|other| !bounds.overlaps(other.bounds()))
    }

    /// Adds the first of these that has room, if any has.
    pub(crate) fn offer(&mut self, choices: impl IntoIterator<Item = Label>) {
        let choice = choices.into_iter().find(|label| self.has_room_for(label));
        self.labels.extend(choice);
    }

    /// Leaves a gap in each grid line wherever it would strike through a label, and covers a reference line there.
    pub(crate) fn break_grid_at_labels(&mut self) {
        for label in self.labels.iter().filter(|label| label.colour == Colour::Muted).map(Label::bounds) {
            let strikes = |shape: &Shape| matches!(&shape.outline, Outline::Path(ends) if shape.paint == Paint::REFERENCE && label.overlaps(Bounds::around(ends)));
            if self.overlay.iter().any(strikes) {
                self.overlay.push(label.painted(Paint::fill(Colour::Surface)));
            }
        }
        for label in self.labels.iter().map(Label::bounds) {
            let gap = Bounds::at((label.left - 3.0, label.top - 1.0), label.width() + 6.0, label.height() + 2.0);
            let mut remainders = Vec::new();
            self.shapes.retain(|shape| {
                let Outline::Rectangle(line) = shape.outline else { return true };
                if shape.paint.fill != Some(Colour::Grid) || !line.overlaps(gap) {
                    return true;
                }
                let pieces = if line.width() > line.height() {
                    [Bounds { right: gap.left, ..line }, Bounds { left: gap.right, ..line }]
                } else {
                    [Bounds { bottom: gap.top, ..line }, Bounds { top: gap.bottom, ..line }]
                };
                let pieces = pieces.into_iter().filter(|piece| piece.width() > 0.0 && piece.height() > 0.0);
                remainders.extend(pieces.map(|piece| piece.painted(shape.paint)));
                false
            });
            self.shapes.splice(..0, remainders);
        }
    }

    /// Puts a message where the chart would be.
    pub(crate) fn say(&mut self, message: &str) {
        let centre = (self.size.width / 2.0, self.size.height / 2.0);
        self.offer([Label::new(message, centre, Align::Middle).set_in(Font::regular(13.0), Colour::Muted)]);
    }

    pub(crate) fn add_hit(&mut self, hit: Hit, region: Region) {
        self.hits.push(hit);
        self.regions.push(region);
    }
}
