//! Scatter plots and bubbles, with their trend lines.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Scatter, Value};

use super::Drawer;
use crate::chart::{FADED, drawable};
use crate::multiples::Panels;
use crate::names::{across, down};
use crate::plane::{Datum, Plane};
use crate::points::Points;
use crate::ruler::Ruler;
use crate::scale::Tick;
use crate::scene::Region;
use crate::shape::{Align, Bounds, Label, Outline, Paint, Shape};
use crate::text::{LABEL, LINE};
use crate::{Colour, Scene, Size, trend};

const GAP: f32 = 8.0;
const TITLE_ROW: f32 = 17.0;
const FOOT: f32 = 19.0;
/// With this few groups, each is named where there is room.
const MOST_NAMED: usize = 30;
/// Past this many points, those that crowd within a few pixels share one tooltip, so that the page stays quick.
const MOST_HITS: usize = 1_000;
const HIT_CELL: f32 = 7.0;

struct Canvas<'a> {
    points: &'a Points<'a>,
    selected: &'a [Value],
    rulers: [Ruler<'a>; 2],
    sample: Vec<&'a [Value]>,
}

pub(super) const DRAWER: Drawer = Drawer::Own {
    draw: |widget, table, selected, scene| Points::of(widget, table).iter().for_each(|all| draw(all, selected, scene)),
    notes: |widget, table| Points::of(widget, table).map(|points| points.notes()).unwrap_or_default(),
};

fn draw(points: &Points, selected: &[Value], scene: &mut Scene) {
    if points.placed.is_empty() {
        return scene.say(if points.has_rows() { "Every value is blank" } else { "No rows to show" });
    }
    let mut inner = Scene::new(Size { height: scene.size.height - 2.0 * TITLE_ROW, ..scene.size });
    if inner.is_too_small() {
        scene.unlabelled = points.placed.len();
        return;
    }
    let canvas = Canvas { points, selected, rulers: points.axes.map(|at| points.ruler(at)), sample: points.sample() };
    if let Some(split) = points.split.filter(|_| points.widget.has_panels()) {
        let keys: BTreeSet<&Value> = points.colours.iter().map(|(key, _)| *key).collect();
        if let Some(grid) = Panels::fit(keys.len(), Size { width: 200.0, height: 150.0 }, &mut inner) {
            for (index, key) in keys.into_iter().enumerate() {
                grid.draw(index, &points.text(split, key), &mut inner, |panel| canvas.draw(panel, Some((split, key))));
            }
        }
    } else {
        inner.series = points.colours.iter().filter(|(key, _)| !matches!(key, Value::Other(_))).count();
        canvas.draw(&mut inner, None);
    }
    scene.inset(inner, (0.0, TITLE_ROW));
    let Size { width, height } = scene.size;
    let [x, y] = points.axes.map(|place| LABEL.shorten(&points.heading(place), width - 16.0));
    scene.labels.push(Label::new(format!("↑ {y}"), (0.0, 6.0), Align::Start).set_in(LABEL, Colour::Text));
    scene.labels.push(Label::new(format!("{x} →"), (width, height - 7.0), Align::End).set_in(LABEL, Colour::Text));
}

impl Canvas<'_> {
    /// Draws all the points, or those with one key at a place in their row.
    fn draw(&self, scene: &mut Scene, only: Option<(usize, &Value)>) {
        let Self { points, rulers, .. } = self;
        let is_own = |row: &&[Value]| only.is_none_or(|(place, key)| row[place] == *key);
        let datum = |row: &[Value]| -> Datum { [0, 1].map(|axis| rulers[axis].place(&row[points.axes[axis]])).into() };
        let size = |row: &[Value]| drawable(&row[points.size?]).filter(|size| *size >= 0.0);
        let largest = points.placed.iter().filter_map(|row| size(row)).fold(f64::MIN_POSITIVE, f64::max);
        let widest = (scene.size.width.min(scene.size.height) / 12.0).clamp(5.0, 22.0);
        let (plane, plot) = frame(rulers, if points.size.is_some() { widest } else { 0.0 }, scene);

        let count = self.sample.len();
        let (radius, opacity) = match count {
            ..=60 => (4.5, 0.85),
            61..=600 => (3.25, 0.65),
            601..=3_000 => (2.5, 0.45_f32),
            _ => (2.0, 0.35),
        };
        let colours: BTreeMap<&Value, Colour> = points.colours.iter().copied().collect();
        let mut rows: Vec<&[Value]> = self.sample.iter().copied().filter(is_own).collect();
        rows.sort_by(|a, b| size(b).unwrap_or_default().total_cmp(&size(a).unwrap_or_default()));
        let (mut taken, mut dots) = (BTreeSet::new(), Vec::new());
        for row in &rows {
            let colour = points.split.filter(|_| only.is_none()).map_or(Colour::Series(0), |at| colours[&row[at]]);
            let is_selected = points.shape != Scatter::Rows && self.selected.contains(&row[0]);
            // Rows that share a point are as dark as they would be if each were drawn.
            let opacity = 1.0 - (1.0 - opacity).powf(points.weight(row) as f32);
            let (radius, paint) = match (points.size, size(row)) {
                (None, _) => (radius, Paint::fill(colour).faded(opacity)),
                (_, Some(size)) => {
                    let paint = Paint::fill(colour).edged(Colour::Surface, 1.0).faded(0.7);
                    ((widest * (size / largest).sqrt() as f32).max(2.0), paint)
                }
                (_, None) => (3.0, Paint::stroke(colour, 1.25)),
            };
            let paint = paint.faded(if self.selected.is_empty() || is_selected { 1.0 } else { FADED });
            let (at, mut shapes) = (plane.at(datum(row)), plane.dot(datum(row), radius, paint));
            dots.push(Bounds::at((at.0 - radius, at.1 - radius), 2.0 * radius, 2.0 * radius));
            if count > MOST_HITS && !taken.insert(((at.0 / HIT_CELL) as i32, (at.1 / HIT_CELL) as i32)) {
                scene.shapes.append(&mut shapes);
                continue;
            }
            let ring = |paint| Shape { outline: Outline::Circle(at, radius + 2.5), paint };
            shapes.push(ring(Paint::CLEAR));
            let guides = vec![ring(Paint::stroke(Colour::Text, 1.25))];
            scene.add_hit(points.hit(row, colour, at), Region { shapes, guides, is_selected });
        }
        if points.widget.style.trend_line && rulers.iter().all(|ruler| ruler.names.is_empty()) {
            let all = points.placed.iter().copied().filter(is_own).map(|row| (datum(row), points.weight(row)));
            if let Some(ends) = trend::line(&all.collect::<Vec<_>>(), &rulers[1].range) {
                scene.overlay.extend(plane.line(ends.to_vec(), Paint::stroke(Colour::Surface, 4.0).faded(0.7)));
                scene.overlay.extend(plane.line(ends.to_vec(), Paint::stroke(Colour::Text, 1.5)));
            }
        }
        if points.shape == Scatter::Groups && rows.len() <= MOST_NAMED {
            for (row, dot) in rows.iter().zip(&dots) {
                name_dot(&LABEL.shorten(&points.text(0, &row[0]), 110.0), *dot, &dots, plot, scene);
            }
        }
    }
}

fn name_dot(name: &str, dot: Bounds, dots: &[Bounds], plot: Bounds, scene: &mut Scene) {
    let (x, y) = (dot.left.midpoint(dot.right), dot.top.midpoint(dot.bottom));
    let places = [
        ((dot.right + 3.0, y), Align::Start),
        ((dot.left - 3.0, y), Align::End),
        ((x, dot.top - 8.0), Align::Middle),
        ((x, dot.bottom + 8.0), Align::Middle),
    ];
    let is_clear = |label: &Label| {
        let bounds = label.bounds();
        bounds.left >= plot.left && bounds.bottom <= plot.bottom && !dots.iter().any(|dot| dot.overlaps(bounds))
    };
    scene.offer(places.into_iter().map(|(at, align)| Label::new(name, at, align)).filter(is_clear));
}

/// Draws the axes and the grid. The data's range stops `inset` pixels short of each edge.
fn frame([x, y]: &[Ruler; 2], inset: f32, scene: &mut Scene) -> (Plane, Bounds) {
    let size = scene.size;
    let names = |ruler: &Ruler| ruler.tick_choices[0].iter().map(|(_, name)| name.clone()).collect::<Vec<_>>();
    let has_two_lines = !x.names.is_empty() || x.tick_choices.iter().flatten().any(|(_, text)| text.contains('\n'));
    let foot = FOOT + if has_two_lines { LINE } else { 0.0 };
    let mut plot = Bounds { left: 0.0, top: 6.0, right: size.width - 3.0, bottom: (size.height - foot).floor() };
    let plane = |plot: Bounds| {
        let [across, up] = [x, y].map(|ruler| if ruler.names.is_empty() { inset * 0.7 } else { 0.0 });
        let inner =
            Bounds::at((plot.left + across, plot.top + up), plot.width() - 2.0 * across, plot.height() - 2.0 * up);
        Plane::new(inner, x.range.clone(), y.range.clone())
    };
    let rule = |value: f64| Paint::fill(if value == 0.0 { Colour::Axis } else { Colour::Grid });

    if y.names.is_empty() {
        let height = |tick: &Tick| plane(plot).at((x.range.start, tick.0)).1;
        let is_roomy = |ticks: &&Vec<Tick>| ticks.windows(2).all(|pair| height(&pair[0]) - height(&pair[1]) >= 26.0);
        let ticks = y.tick_choices.iter().find(is_roomy).into_iter().flatten();
        let ticks: Vec<_> = ticks.map(|tick| (tick.0, height(tick), tick.1.replace('\n', " "))).collect();
        let room = LABEL.widest(ticks.iter().map(|(.., text)| text)).min(size.width / 2.0).ceil();
        plot.left = room + GAP;
        for (value, height, text) in ticks {
            scene.shapes.push(Bounds::at((plot.left, height.round()), plot.width(), 1.0).painted(rule(value)));
            scene.offer([Label::new(text, (room, height), Align::End)]);
        }
    } else {
        let listed = down(&names(y).into_iter().rev().collect::<Vec<_>>(), plot, size.width * 0.3);
        plot.left = listed.width + GAP;
        scene.unlabelled += y.names.len() - listed.named;
        scene.labels.extend(listed.labels);
    }

    let plane = plane(plot);
    let top = plot.bottom + 12.0;
    if !x.names.is_empty() {
        let spread = across(&names(x), plot);
        scene.unlabelled += x.names.len() - spread.named;
        scene.labels.extend(spread.labels.into_iter().map(|one| Label { at: (one.at.0, one.at.1 + top), ..one }));
        return (plane, plot);
    }
    let left = |tick: &Tick| plane.at((tick.0, y.range.start)).0;
    let labels = |tick: &Tick| -> Vec<Label> {
        let line = |(row, text)| Label::centred(text, (left(tick), top + row as f32 * LINE), size.width);
        tick.1.lines().enumerate().map(line).collect()
    };
    let is_roomy = |ticks: &&Vec<Tick>| {
        let is_clear = |pair: &[Tick]| labels(&pair[0])[0].bounds().right + 18.0 <= labels(&pair[1])[0].bounds().left;
        ticks.windows(2).all(is_clear)
    };
    for tick in x.tick_choices.iter().find(is_roomy).into_iter().flatten() {
        scene.shapes.push(Bounds::at((left(tick).round(), plot.top), 1.0, plot.height()).painted(rule(tick.0)));
        labels(tick).into_iter().for_each(|label| scene.offer([label]));
    }
    (plane, plot)
}
