//! The pieces that a scene is made of.

use crate::Colour;
use crate::text::{Font, LABEL};

/// In pixels from the scene's top left.
pub(crate) type Point = (f32, f32);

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

impl Outline {
    pub fn shift(&mut self, (x, y): Point) {
        let shift = |point: &mut Point| *point = (point.0 + x, point.1 + y);
        match self {
            Self::Rectangle(old) => *old = Bounds::at((old.left + x, old.top + y), old.width(), old.height()),
            Self::Circle(centre, _) => shift(centre),
            Self::Path(points) | Self::Polygon(points) => points.iter_mut().for_each(shift),
        }
    }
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

    pub const REFERENCE: Self = Self { stroke: Some((Colour::Text, 1.5)), is_dotted: true, ..Self::CLEAR };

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

    pub fn around(points: &[Point]) -> Self {
        let none = Self { left: f32::MAX, top: f32::MAX, right: f32::MIN, bottom: f32::MIN };
        points.iter().fold(none, |all, (x, y)| Self {
            left: all.left.min(*x),
            top: all.top.min(*y),
            right: all.right.max(*x),
            bottom: all.bottom.max(*y),
        })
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
    /// Whether it reads upwards, and ends at `at`.
    pub is_turned: bool,
}

impl Label {
    pub fn new(text: impl Into<String>, at: Point, align: Align) -> Self {
        Self { text: text.into(), at, align, font: LABEL, colour: Colour::Muted, is_turned: false }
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
        if self.is_turned {
            return Bounds::at((self.at.0 - self.font.size / 2.0, self.at.1), self.font.size, width);
        }
        let left = match self.align {
            Align::Start => self.at.0,
            Align::Middle => self.at.0 - width / 2.0,
            Align::End => self.at.0 - width,
        };
        Bounds::at((left, self.at.1 - self.font.size / 2.0), width, self.font.size)
    }
}
