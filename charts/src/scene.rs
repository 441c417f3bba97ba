use chalkline_spec::Value;

use crate::Colour;
use crate::text::{Font, LABEL};

const LARGEST_SIDE: f32 = 8_000.0;

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

/// In pixels from the scene's top left.
pub(crate) type Point = (f32, f32);

/// A drawn chart. From back to front it holds shapes, the regions that answer the pointer, and labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// One for each key of the first dimension, in the order drawn.
    pub hits: Vec<Hit>,
    pub(crate) size: Size,
    pub(crate) shapes: Vec<Shape>,
    /// One for each hit.
    pub(crate) regions: Vec<Region>,
    pub(crate) labels: Vec<Label>,
    pub(crate) unlabelled: usize,
    pub(crate) series: usize,
    pub(crate) slices: usize,
}

/// What pointing at a mark tells, and what clicking it picks.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The key to filter by. Other has none.
    pub key: Option<Value>,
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub outline: Outline,
    pub paint: Paint,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outline {
    Rectangle(Bounds),
    Circle(Point, f32),
    Path(Vec<Point>),
    Polygon(Vec<Point>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub fill: Option<Colour>,
    /// A colour and a width.
    pub stroke: Option<(Colour, f32)>,
    pub opacity: f32,
    pub is_dotted: bool,
    /// The radius of a rectangle's corners.
    pub corner: f32,
}

impl Paint {
    /// Unseen, but still a target for the pointer.
    pub const CLEAR: Self = Self { fill: None, stroke: None, opacity: 1.0, is_dotted: false, corner: 0.0 };

    pub fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), ..Self::CLEAR }
    }

    pub fn stroke(colour: Colour, width: f32) -> Self {
        Self::CLEAR.edged(colour, width)
    }

    pub fn edged(self, colour: Colour, width: f32) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity: self.opacity * opacity, ..self }
    }

    pub fn rounded(self, corner: f32) -> Self {
        Self { corner, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Bounds {
    pub fn at((left, top): Point, width: f32, height: f32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn painted(self, paint: Paint) -> Shape {
        Shape { outline: Outline::Rectangle(self), paint }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub text: String,
    /// Halfway up the text.
    pub at: Point,
    pub align: Align,
    pub font: Font,
    pub colour: Colour,
}

impl Label {
    pub fn new(text: impl Into<String>, at: Point, align: Align) -> Self {
        Self { text: text.into(), at, align, font: LABEL, colour: Colour::Muted }
    }

    pub fn set_in(self, font: Font, colour: Colour) -> Self {
        Self { font, colour, ..self }
    }

    /// Centred on `at`, or as near to that as a scene of this width allows.
    pub fn centred(text: &str, (x, y): Point, scene_width: f32) -> Self {
        let half = LABEL.width(text) / 2.0;
        Self::new(text, (x.min(scene_width - half).max(half), y), Align::Middle)
    }

    pub fn bounds(&self) -> Bounds {
        let width = self.font.width(&self.text);
        let left = match self.align {
            Align::Start => self.at.0,
            Align::Middle => self.at.0 - width / 2.0,
            Align::End => self.at.0 - width,
        };
        Bounds::at((left, self.at.1 - self.font.size / 2.0), width, self.font.size)
    }
}

impl Scene {
    pub(crate) fn new(size: Size) -> Self {
        let side = |length: f32| if length > 0.0 { length.min(LARGEST_SIDE) } else { 0.0 };
        Self {
            hits: Vec::new(),
            size: Size { width: side(size.width), height: side(size.height) },
            shapes: Vec::new(),
            regions: Vec::new(),
            labels: Vec::new(),
            unlabelled: 0,
            series: 0,
            slices: 0,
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

    pub fn series_count(&self) -> usize {
        self.series
    }

    pub fn slice_count(&self) -> usize {
        self.slices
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
