//! Countries or US states shaded by a measure, or points sized by one.

use chalkline_spec::{Atlas, Table, Value, Widget};

use super::Drawer;
use super::heatmap::{draw_key, shade};
use crate::atlas::{self, Area, Outlines, Position};
use crate::chart::{FADED, drawable};
use crate::grid::pickable;
use crate::scene::Region;
use crate::shape::{Align, Bounds, Label, Outline, Paint, Point, Shape};
use crate::{Colour, Hit, Scene, TooltipLine, digits};

pub(super) const DRAWER: Drawer = Drawer::Own { draw, notes };

const KEY_ROW: f32 = 18.0;
const LAND: Paint = Paint { fill: Some(Colour::Grid), stroke: Some((Colour::Surface, 0.6)), ..Paint::CLEAR };
/// An area smaller than this many pixels gets a dot, so that it can be seen and picked.
const LEAST_SIDE: f32 = 5.0;
/// In degrees. Closer in, coasts this coarse would put places in the sea.
const CLOSEST_WITH_LAND: f64 = 3.0;
const KILOMETRES_IN_A_DEGREE: f64 = 111.2;
const MOST_NAMED: usize = 12;

/// Where a row goes.
#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Area(usize),
    Point(Position),
}

struct Map<'a> {
    widget: &'a Widget,
    outlines: &'a Outlines,
    /// None for points.
    atlas: Option<Atlas>,
    placed: Vec<(Spot, &'a [Value], f64)>,
    unplaced: Vec<&'a [Value]>,
}

impl<'a> Map<'a> {
    fn of(widget: &'a Widget, table: &'a Table) -> Option<Self> {
        let (outlines, keys) = (atlas::outlines()?, widget.query.dimensions.len());
        if widget.kind.misfit(&widget.query).is_some() || table.rows.iter().any(|row| row.len() != keys + 1) {
            return None;
        }
        let likeliest = || atlas::best_for(table.rows.iter().map(|row| &row[0])).0;
        let atlas = (keys == 1).then(|| widget.style.atlas.unwrap_or_else(likeliest));
        let spot = |row: &[Value]| match atlas {
            Some(atlas) => outlines.find(atlas, &row[0]).map(Spot::Area),
            None => {
                let (north, east) = (row[keys - 2].as_f64()?, row[keys - 1].as_f64()?);
                // Zero and zero is how many systems write that they do not know.
                let is_real = north.abs() <= 90.0 && east.abs() <= 180.0 && (north, east) != (0.0, 0.0);
                is_real.then_some(Spot::Point((east, north)))
            }
        };
        let mut map = Self { widget, outlines, atlas, placed: Vec::new(), unplaced: Vec::new() };
        for (row, number) in table.rows.iter().filter_map(|row| Some((row, drawable(&row[keys])?))) {
            // Two spellings of one place cannot both shade it, and their figures may not add up.
            let is_free = |spot: &Spot| atlas.is_none() || map.placed.iter().all(|(taken, ..)| taken != spot);
            match spot(row).filter(is_free) {
                Some(spot) => map.placed.push((spot, row, number)),
                None => map.unplaced.push(row),
            }
        }
        Some(map)
    }

    fn name(&self, row: &[Value]) -> String {
        let named = &row[..if row.len() == 3 { 2 } else { 1 }];
        named.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
    }

    fn figure(&self, row: &[Value]) -> String {
        digits::full(&row[row.len() - 1], &self.widget.query.measures[0].format)
    }

    fn add(
        &self,
        scene: &mut Scene,
        (title, row): (String, &[Value]),
        anchor: Point,
        shapes: Vec<Shape>,
        picked: bool,
    ) {
        let label = self.widget.query.measures[0].name.clone();
        let keys = &row[..row.len() - 1];
        let lines = vec![TooltipLine { label, value: self.figure(row), colour: None }];
        let hit = Hit { key: pickable(keys), keys: keys.iter().cloned().enumerate().collect(), title, lines, anchor };
        let guides =
            shapes.iter().map(|shape| Shape { paint: Paint::stroke(Colour::Text, 1.2), ..shape.clone() }).collect();
        scene.add_hit(hit, Region { shapes, guides, is_selected: picked });
    }
}

fn draw(widget: &Widget, table: &Table, selected: &[Value], scene: &mut Scene) {
    let Some(mut map) = Map::of(widget, table).filter(|_| !scene.is_too_small()) else { return };
    if map.placed.is_empty() {
        return scene.say(if table.rows.is_empty() { "No rows to show" } else { "None of these places is on the map" });
    }
    scene.series = 1;
    let view =
        View::around(&map, Bounds { left: 0.0, top: KEY_ROW, right: scene.size.width, bottom: scene.size.height });
    let is_ground = |area: &&Area| match map.atlas {
        Some(atlas) => area.atlas == atlas,
        None => view.span >= CLOSEST_WITH_LAND && (area.atlas == Atlas::Countries || view.span < 100.0),
    };
    scene.shapes.extend(map.outlines.areas.iter().filter(is_ground).flat_map(|area| view.shapes(area, LAND)));
    let numbers = || map.placed.iter().map(|(.., number)| *number);
    let range = numbers().fold(f64::INFINITY, f64::min)..numbers().fold(f64::NEG_INFINITY, f64::max);
    let (largest, format) = (range.start.abs().max(range.end.abs()), &widget.query.measures[0].format);
    let widest = (view.plot.width() * view.plot.height() / map.placed.len() as f32 / 20.0).sqrt().clamp(3.0, 16.0);
    if map.atlas.is_some() {
        draw_key(&range, format, scene);
    } else {
        view.draw_scale(scene);
        let key = format!("The largest circle is {}", format.compact(largest));
        scene.offer([Label::new(key, (scene.size.width - 3.0, 7.0), Align::End)]);
    }
    // The smaller lie on top.
    let size = |(spot, _, number): &(Spot, &[Value], f64)| match spot {
        Spot::Area(place) => map.outlines.areas[*place].rings.iter().map(Vec::len).sum::<usize>() as f64,
        Spot::Point(_) => number.abs(),
    };
    map.placed.sort_by(|a, b| size(b).total_cmp(&size(a)));
    for (spot, row, number) in map.placed.iter().copied() {
        let is_picked = selected.contains(&row[0]);
        let strength = if selected.is_empty() || is_picked { 1.0 } else { FADED };
        let circle = |at: Point, radius: f32, paint: Paint| Shape { outline: Outline::Circle(at, radius), paint };
        match spot {
            Spot::Area(place) => {
                let area = &map.outlines.areas[place];
                let paint = shade(number, &range).faded(strength).edged(Colour::Surface, 0.6);
                // Even the palest must differ from land that has no figure.
                let paint = Paint { opacity: paint.opacity.max(0.22 * strength), ..paint };
                let (centre, mut shapes) = (view.at(area.centre, &area.name), view.shapes(area, paint));
                let is_seen = |shape: &Shape| {
                    let Outline::Polygon(corners) = &shape.outline else { return false };
                    Bounds::around(corners).width().max(Bounds::around(corners).height()) >= LEAST_SIDE
                };
                if !shapes.iter().any(is_seen) {
                    shapes.push(circle(centre, 3.5, paint));
                    shapes.push(circle(centre, 3.5, Paint::stroke(Colour::Muted, 0.8).faded(strength)));
                }
                let typed = map.name(row);
                let title =
                    if typed.len() <= 3 && typed != area.name { format!("{} ({typed})", area.name) } else { typed };
                map.add(scene, (title, row), centre, shapes, is_picked);
            }
            Spot::Point(position) => {
                let colour = if number < 0.0 { Colour::Negative } else { Colour::Series(0) };
                let (centre, radius) =
                    (view.at(position, ""), (widest * (number.abs() / largest).sqrt() as f32).max(2.0));
                let paint = Paint::fill(colour).edged(Colour::Surface, 0.8).faded(0.65 * strength);
                map.add(scene, (map.name(row), row), centre, vec![circle(centre, radius, paint)], is_picked);
            }
        }
    }
}

fn notes(widget: &Widget, table: &Table) -> Vec<String> {
    let Some(map) = Map::of(widget, table).filter(|map| !map.unplaced.is_empty()) else { return Vec::new() };
    let named = map.unplaced.iter().take(MOST_NAMED).map(|row| format!("{} ({})", map.name(row), map.figure(row)));
    let more = map.unplaced.len().checked_sub(MOST_NAMED + 1).map(|more| format!("{} more", more + 1));
    vec![format!("Not on the map: {}", named.chain(more).collect::<Vec<_>>().join("; "))]
}

#[derive(Clone, Copy)]
enum Projection {
    /// Equal Earth, so that no country looks larger for lying far north.
    World,
    /// Albers, with Alaska and Hawaii moved beneath.
    States,
    /// True to scale at this latitude.
    Near(f64),
}

impl Projection {
    /// In about a degree's length, with y downwards. `area` is the name of the area that holds it.
    fn flat(self, (east, north): Position, area: &str) -> Position {
        match self {
            Self::Near(latitude) => (east * latitude.to_radians().cos(), -north),
            Self::World => {
                let angle = (0.75_f64.sqrt() * north.to_radians().sin()).asin();
                let terms = [(1.340_264, 1), (-0.081_106, 3), (0.000_893, 7), (0.003_796, 9)];
                let height: f64 = terms.iter().map(|(weight, power)| weight * angle.powi(*power)).sum();
                let slope: f64 =
                    terms.iter().map(|(weight, power)| weight * f64::from(*power) * angle.powi(power - 1)).sum();
                (east * angle.cos() / (0.75_f64.sqrt() * slope), -height.to_degrees())
            }
            Self::States if area == "Alaska" => ((east + 152.0) * 0.16 - 15.5, (63.0 - north) * 0.35 + 83.5),
            Self::States if area == "Hawaii" => ((east + 157.0) * 0.94 - 8.0, 20.5 - north + 85.0),
            Self::States => {
                let [low, high] = [29.5_f64, 45.5].map(|parallel| parallel.to_radians().sin());
                let cone = low.midpoint(high);
                let radius = ((1.0 + low * high - 2.0 * cone * north.to_radians().sin()).sqrt() / cone).to_degrees();
                let turn = cone * (east + 96.0).to_radians();
                (radius * turn.sin(), radius * turn.cos())
            }
        }
    }
}

/// The part of the world that is shown, and where.
struct View {
    projection: Projection,
    plot: Bounds,
    middle: Position,
    /// Pixels in a degree.
    zoom: f64,
    /// The degrees that the data spreads over.
    span: f64,
}

impl View {
    fn around(map: &Map, plot: Bounds) -> Self {
        let areas = &map.outlines.areas;
        let of_spot = |(spot, ..): &(Spot, &[Value], f64)| match spot {
            Spot::Point(position) => vec![(*position, "")],
            // Far-off islands and the far side of the date line would widen the view for little.
            Spot::Area(place) => {
                let Area { centre, rings, .. } = &areas[*place];
                let main = rings.iter().max_by_key(|ring| ring.len()).into_iter().flatten();
                main.filter(|at| (at.0 - centre.0).abs() < 150.0).chain([centre]).map(|at| (*at, "")).collect()
            }
        };
        let shown: Vec<(Position, &str)> = if map.atlas == Some(Atlas::States) {
            let states = areas.iter().filter(|area| area.atlas == Atlas::States);
            states.flat_map(|area| area.rings.iter().flatten().map(|at| (*at, area.name.as_str()))).collect()
        } else {
            map.placed.iter().flat_map(of_spot).collect()
        };
        let ends = |points: &mut dyn Iterator<Item = Position>| {
            points.fold([(f64::MAX, f64::MAX), (f64::MIN, f64::MIN)], |[low, high], (x, y)| {
                [(low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))]
            })
        };
        let [low, high] = ends(&mut shown.iter().map(|(at, _)| *at));
        let span = (high.0 - low.0).max(high.1 - low.1);
        let projection = match map.atlas {
            Some(Atlas::States) => Projection::States,
            _ if span > 80.0 => Projection::World,
            _ => Projection::Near(low.1.midpoint(high.1).clamp(-75.0, 75.0)),
        };
        let [low, high] = ends(&mut shown.iter().map(|(at, area)| projection.flat(*at, area)));
        let (least, margin) = if map.atlas.is_some() { (12.0, 20.0) } else { (0.002, 36.0) };
        let fit = |room: f32, length: f64| f64::from((room - margin).max(1.0)) / length.max(least);
        let zoom = fit(plot.width(), high.0 - low.0).min(fit(plot.height(), high.1 - low.1));
        Self { projection, plot, middle: (low.0.midpoint(high.0), low.1.midpoint(high.1)), zoom, span }
    }

    fn at(&self, position: Position, area: &str) -> Point {
        let (x, y) = self.projection.flat(position, area);
        (
            self.plot.left.midpoint(self.plot.right) + ((x - self.middle.0) * self.zoom) as f32,
            self.plot.top.midpoint(self.plot.bottom) + ((y - self.middle.1) * self.zoom) as f32,
        )
    }

    fn shapes(&self, area: &Area, paint: Paint) -> Vec<Shape> {
        let rings =
            area.rings.iter().map(|ring| clipped(ring.iter().map(|at| self.at(*at, &area.name)).collect(), self.plot));
        rings
            .filter(|corners| corners.len() > 2)
            .map(|corners| Shape { outline: Outline::Polygon(corners), paint })
            .collect()
    }

    /// Without land, only this tells how far apart the points are.
    fn draw_scale(&self, scene: &mut Scene) {
        if !matches!(self.projection, Projection::Near(_)) {
            return;
        }
        let room = 70.0 / self.zoom * KILOMETRES_IN_A_DEGREE;
        let unit = 10_f64.powf(room.log10().floor());
        let kilometres = [5.0, 2.0, 1.0].into_iter().map(|step| step * unit).find(|it| *it <= room).unwrap_or(unit);
        let length = (kilometres / KILOMETRES_IN_A_DEGREE * self.zoom) as f32;
        scene.overlay.push(Bounds::at((0.0, 6.0), length, 2.0).painted(Paint::fill(Colour::Muted)));
        let text = format!("{} km", chalkline_spec::NumberFormat::Plain.compact(kilometres));
        scene.offer([Label::new(text, (length + 5.0, 7.0), Align::Start)]);
    }
}

/// The part of a polygon that lies inside, cut at one edge after another.
fn clipped(corners: Vec<Point>, Bounds { left, top, right, bottom }: Bounds) -> Vec<Point> {
    let depths: [&dyn Fn(Point) -> f32; 4] =
        [&|at| at.0 - left, &|at| right - at.0, &|at| at.1 - top, &|at| bottom - at.1];
    depths.into_iter().fold(corners, |corners, depth| {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let kept = sides.flat_map(|(&from, &to)| {
            let (start, end) = (depth(from), depth(to));
            let along = start / (start - end);
            let crossing = (from.0 + (to.0 - from.0) * along, from.1 + (to.1 - from.1) * along);
            [(start >= 0.0).then_some(from), ((start >= 0.0) != (end >= 0.0)).then_some(crossing)]
        });
        kept.flatten().collect()
    })
}
