//! Lines and areas.

use std::ops::Range;

use chalkline_spec::Kind;

use crate::chart::{Chart, FADED, Spacing};
use crate::frame::Frame;
use crate::key_axis::KeyAxis;
use crate::plane::Datum;
use crate::shape::{Align, Bounds, Label, Outline, Paint, Point, Shape};
use crate::stack::Span;
use crate::{Colour, Scene, forecast, measure};

/// A line starts from zero unless that would squeeze it into less than this part of the height.
const LEAST_SWING: f64 = 1.0 / 3.0;
/// With this few points, each is marked.
const FEW_POINTS: usize = 12;
const MOST_GUIDE_DOTS: usize = 12;

/// A point on a series' line, above the `base` of its area.
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    at: Datum,
    base: f64,
    is_partial: bool,
}

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let values = forecast::widened(chart.table, values(chart));
    let frame = Frame::draw(chart, scene, KeyAxis::new(chart, false), values, 0.0);
    frame.draw_references(chart, scene);
    let spans: Vec<Vec<Span>> = chart.groups.iter().map(|group| chart.spans(group)).collect();
    let runs = if chart.is_stacked() { stacked_runs(chart, &frame, &spans) } else { runs(chart, &frame) };
    let strength = if chart.selected.is_empty() { 1.0 } else { FADED * 1.5 };
    let fill = match (chart.widget.kind == Kind::Area, chart.series.len()) {
        (true, _) if chart.is_stacked() => 0.7,
        (true, 1) => 0.24,
        (true, _) => 0.14,
        (false, 1) if frame.values.start <= 0.0 && frame.values.end >= 0.0 => 0.08,
        (false, _) => 0.0,
    };
    // Backwards, so that the first series, and not the grey ones, lie on top.
    let painted =
        || chart.series.iter().zip(&runs).rev().flat_map(|(series, runs)| runs.iter().map(|run| (series.colour, run)));
    for (colour, run) in painted().filter(|_| fill > 0.0) {
        scene.shapes.extend(shade(chart, &frame, run, Paint::fill(colour).faded(fill * strength)));
    }
    for (colour, run) in painted() {
        scene.shapes.extend(trace(chart, &frame, run, colour, strength));
    }

    for (index, (group, spans)) in chart.groups.iter().zip(&spans).enumerate() {
        let x = frame.keys.positions[index];
        let upright = vec![(x, frame.values.start), (x, frame.values.end)];
        let mut guides = frame.plane.line(upright, Paint::stroke(Colour::Axis, 1.0));
        for span in spans.iter().take(MOST_GUIDE_DOTS) {
            let paint = Paint::fill(chart.series[span.series].colour).edged(Colour::Surface, 1.5);
            guides.extend(frame.plane.dot((x, span.to), 4.5, paint));
        }
        let mut shapes = vec![frame.target(index, scene)];
        if chart.selected.contains(group.key) {
            shapes.append(&mut guides);
        }
        let ends = || spans.iter().map(|span| span.to);
        let height = |end: Option<f64>| frame.plane.at((x, end.unwrap_or(frame.values.start)));
        let (top, bottom) = (height(ends().reduce(f64::max)), height(ends().reduce(f64::min)));
        if group.is_partial && !spans.is_empty() {
            mark_partial(scene, frame.plot, top, bottom);
        }
        // One point shows no trend, so its value is all that there is to read.
        if let ([_], [_]) = (chart.groups.as_slice(), spans.as_slice()) {
            let labels = chart.end_labels().into_iter().flatten();
            scene.offer(labels.map(|label| Label::new(label.text, (top.0 + 9.0, top.1), Align::Start)));
        }
        scene.add_hit(chart.hit(group, top), chart.region(group, shapes, guides));
    }
    forecast::draw(chart, &frame, scene);
}

fn values(chart: &Chart) -> Range<f64> {
    let (own, from_zero) = (chart.extent(), chart.extent_from_zero());
    let is_flattened = own.end - own.start < (from_zero.end - from_zero.start) * LEAST_SWING;
    let needs_zero = chart.series.iter().any(|series| measure::is_from_zero(series.measure));
    if chart.widget.kind == Kind::Line && is_flattened && !needs_zero { own } else { from_zero }
}

/// Each series' unbroken stretches. A blank breaks a line. On a continuous axis a missing row does not, because
/// series can be read at different moments.
pub(crate) fn runs(chart: &Chart, frame: &Frame) -> Vec<Vec<Vec<Vertex>>> {
    let mut runs = vec![Vec::<Vec<Vertex>>::new(); chart.series.len()];
    let mut latest = vec![None; chart.series.len()];
    for (index, group) in chart.groups.iter().enumerate() {
        for cell in &group.cells {
            let before = std::mem::replace(&mut latest[cell.series], cell.number.map(|_| index));
            let Some(number) = cell.number else { continue };
            let vertex = Vertex { at: (frame.keys.positions[index], number), base: 0.0, is_partial: group.is_partial };
            let is_joined = before.is_some_and(|before| before + 1 == index || chart.spacing == Spacing::Continuous);
            match runs[cell.series].last_mut().filter(|_| is_joined) {
                Some(run) => run.push(vertex),
                None => runs[cell.series].push(vec![vertex]),
            }
        }
    }
    runs
}

/// In a stack, a layer thins to nothing where it has no value, so that the layers above still rest on something.
fn stacked_runs(chart: &Chart, frame: &Frame, spans: &[Vec<Span>]) -> Vec<Vec<Vec<Vertex>>> {
    let mut reached = vec![Vec::new(); chart.series.len()];
    for (index, own) in spans.iter().enumerate() {
        let around =
            (index.saturating_sub(1)..=index + 1).filter(|near| spans.get(*near).is_some_and(|near| !near.is_empty()));
        for span in own {
            reached[span.series].extend(around.clone());
        }
    }
    let vertex = |series: usize, index: usize| {
        let (base, top) = match spans[index].iter().find(|span| span.series == series) {
            Some(span) => (span.from, span.to),
            None => {
                let beneath =
                    spans[index].iter().filter(|span| span.series < series).map(|span| span.to).fold(0.0, f64::max);
                (beneath, beneath)
            }
        };
        Vertex { at: (frame.keys.positions[index], top), base, is_partial: chart.groups[index].is_partial }
    };
    let layer = |(series, mut indices): (usize, Vec<usize>)| {
        indices.sort_unstable();
        indices.dedup();
        indices
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| run.iter().map(|index| vertex(series, *index)).collect())
            .collect()
    };
    reached.into_iter().enumerate().map(layer).collect()
}

/// Cuts a run where it passes between whole and partial periods, and says which pieces touch a partial one.
fn pieces(run: &[Vertex]) -> Vec<(&[Vertex], bool)> {
    let steps: Vec<bool> = run.windows(2).map(|pair| pair[0].is_partial || pair[1].is_partial).collect();
    let mut start = 0;
    let piece = |alike: &[bool]| {
        let from = start;
        start += alike.len();
        (&run[from..=start], alike[0])
    };
    steps.chunk_by(|a, b| a == b).map(piece).collect()
}

fn shade(chart: &Chart, frame: &Frame, run: &[Vertex], paint: Paint) -> Vec<Shape> {
    let shade = |(piece, is_partial): (&[Vertex], bool)| {
        let tops = piece.iter().map(|vertex| vertex.at);
        let paint = paint.faded(if is_partial { 0.4 } else { 1.0 });
        if chart.is_stacked() {
            frame
                .plane
                .polygon(tops.chain(piece.iter().rev().map(|vertex| (vertex.at.0, vertex.base))).collect(), paint)
        } else {
            frame.plane.area(tops.collect(), paint)
        }
    };
    pieces(run).into_iter().flat_map(shade).collect()
}

pub(crate) fn trace(chart: &Chart, frame: &Frame, run: &[Vertex], colour: Colour, strength: f32) -> Vec<Shape> {
    let is_dense = chart.groups.len() as f32 > frame.plot.width() / 3.0;
    let stroke = Paint::stroke(colour, if is_dense || chart.is_stacked() { 1.25 } else { 2.0 }).faded(strength);
    let mut shapes = Vec::new();
    for (piece, is_dotted) in pieces(run) {
        shapes.extend(frame.plane.line(piece.iter().map(|vertex| vertex.at).collect(), Paint { is_dotted, ..stroke }));
    }
    let is_marked = run.len() == 1 || (chart.groups.len() <= FEW_POINTS && chart.widget.kind != Kind::Area);
    for vertex in run {
        if vertex.is_partial && (is_marked || !chart.is_stacked()) {
            shapes.extend(frame.plane.dot(vertex.at, 3.0, Paint::fill(Colour::Surface).edged(colour, 1.5)));
        } else if is_marked {
            shapes.extend(frame.plane.dot(
                vertex.at,
                if is_dense { 1.75 } else { 3.0 },
                Paint::fill(colour).faded(strength),
            ));
        }
    }
    shapes
}

/// Writes "partial" near a period's points, clear of the lines if it can be.
fn mark_partial(scene: &mut Scene, plot: Bounds, top: Point, bottom: Point) {
    let width = scene.size.width;
    let over = |y: f32| Label::centred("partial", (top.0.max(plot.left + 20.0), y), width);
    let beside = |(x, y): Point| {
        [Label::new("partial", (x - 9.0, y), Align::End), Label::new("partial", (x + 9.0, y), Align::Start)]
    };
    let near = [over(bottom.1 + 14.0), over(top.1 - 14.0)].into_iter().chain(beside(bottom));
    let further = (2..12).map(|step| step as f32 * 12.0).flat_map(|rise| [over(bottom.1 + rise), over(top.1 - rise)]);
    let mut choices: Vec<Label> = near.chain(further).collect();
    choices.retain(|label| label.bounds().bottom < plot.bottom && label.bounds().left >= plot.left);
    choices.sort_by_cached_key(|label| scene.shapes.iter().any(|shape| crosses(shape, label.bounds())));
    scene.offer(choices);
}

/// Whether a line passes through a box.
fn crosses(shape: &Shape, bounds: Bounds) -> bool {
    let Outline::Path(points) = &shape.outline else { return false };
    points.windows(2).any(|pair| {
        let [(x0, y0), (x1, y1)] = [pair[0], pair[1]];
        let y = |x: f32| y0 + (y1 - y0) * ((x - x0) / (x1 - x0).max(0.01)).clamp(0.0, 1.0);
        let (enters, leaves) = (y(bounds.left), y(bounds.right));
        bounds.overlaps(Bounds { left: x0, right: x1, top: enters.min(leaves) - 2.0, bottom: enters.max(leaves) + 2.0 })
    })
}
