//! Draws in data coordinates with plotters, on a backend that records outlines instead of painting pixels.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;
use std::rc::Rc;

use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{
    AreaSeries, BLACK, Circle, DrawingArea, DynElement, IntoDynElement, LineSeries, Polygon, Rectangle,
};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind};

use crate::shape::{Bounds, Outline, Paint, Point, Shape};

/// Plotters' coordinates are whole numbers, so it draws this many times larger than the scene.
const ZOOM: f32 = 8.0;

/// A place in data coordinates.
pub(crate) type Datum = (f64, f64);

/// Maps two ranges of data onto a rectangle of the scene.
pub(crate) struct Plane {
    area: DrawingArea<Recorder, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
    recorder: Rc<RefCell<Recorder>>,
}

impl Plane {
    /// `across` runs from left to right, and `up` from bottom to top.
    pub fn new(bounds: Bounds, across: Range<f64>, up: Range<f64>) -> Self {
        let [left, top, right, bottom] =
            [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| (edge * ZOOM).round() as i32);
        let recorder = Rc::new(RefCell::new(Recorder::default()));
        let area =
            DrawingArea::from(&recorder).apply_coord_spec(Cartesian2d::new(across, up, (left..right, bottom..top)));
        Self { area, recorder }
    }

    pub fn at(&self, datum: Datum) -> Point {
        point(self.area.map_coordinate(&datum))
    }

    pub fn rectangle(&self, corners: [Datum; 2], paint: Paint) -> Vec<Shape> {
        self.record([Rectangle::new(corners, BLACK).into_dyn()], paint)
    }

    pub fn dot(&self, centre: Datum, radius: f32, paint: Paint) -> Vec<Shape> {
        self.record([Circle::new(centre, (radius * ZOOM) as u32, BLACK).into_dyn()], paint)
    }

    pub fn polygon(&self, corners: Vec<Datum>, paint: Paint) -> Vec<Shape> {
        self.record([Polygon::new(corners, BLACK).into_dyn()], paint)
    }

    pub fn line(&self, points: Vec<Datum>, paint: Paint) -> Vec<Shape> {
        self.record(LineSeries::new(points, BLACK), paint)
    }

    /// The space between a line and zero.
    pub fn area(&self, points: Vec<Datum>, paint: Paint) -> Vec<Shape> {
        self.record(AreaSeries::new(points, 0.0, BLACK), paint)
    }

    /// A plotters style cannot hold a colour token, so the paint joins the outlines afterwards.
    fn record(
        &self,
        elements: impl IntoIterator<Item = DynElement<'static, Recorder, Datum>>,
        paint: Paint,
    ) -> Vec<Shape> {
        for element in elements {
            self.area.draw(&element).expect("the recorder has no error to give, and is not borrowed");
        }
        self.recorder.borrow_mut().outlines.drain(..).map(|outline| Shape { outline, paint }).collect()
    }
}

fn point((x, y): BackendCoord) -> Point {
    (x as f32 / ZOOM, y as f32 / ZOOM)
}

#[derive(Default)]
struct Recorder {
    outlines: Vec<Outline>,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl Recorder {
    fn keep(&mut self, outline: Outline, style: &impl BackendStyle) -> Drawn {
        // An area series always draws a border, and makes it transparent when none is wanted.
        if style.color().alpha > 0.0 {
            self.outlines.push(outline);
        }
        Ok(())
    }
}

impl DrawingBackend for Recorder {
    type ErrorType = Infallible;

    /// Larger than any scene, because plotters moves a point that lies outside onto the edge.
    fn get_size(&self) -> (u32, u32) {
        (1 << 20, 1 << 20)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect(at, (at.0 + 1, at.1 + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, _: bool) -> Drawn {
        let ((left, top), (right, bottom)) = (point(from), point(to));
        self.keep(Outline::Rectangle(Bounds { left, top, right, bottom }), style)
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, _: bool) -> Drawn {
        self.keep(Outline::Circle(point(centre), radius as f32 / ZOOM), style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.keep(Outline::Path(path.into_iter().map(point).collect()), style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.keep(Outline::Polygon(corners.into_iter().map(point).collect()), style)
    }
}
