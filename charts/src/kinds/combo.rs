//! Bars with a line, which has its own axis on the right unless the two can share one.

use std::ops::Range;

use crate::chart::Chart;
use crate::frame::Frame;
use crate::key_axis::KeyAxis;
use crate::kinds::{columns, lines};
use crate::plane::Plane;
use crate::scale::{Step, Tick};
use crate::shape::{Align, Label, Paint};
use crate::text::LABEL;
use crate::{Colour, Scene, Size};

/// On a shared axis, the smaller measure must reach at least this part of the larger.
const LEAST_REACH: f64 = 0.25;

fn extent(chart: &Chart, series: usize) -> Range<f64> {
    let numbers = chart.cells().filter(|cell| cell.series == series).filter_map(|cell| cell.number);
    numbers.fold(0.0..0.0, |range, number| range.start.min(number)..range.end.max(number))
}

fn reach(range: &Range<f64>) -> f64 {
    range.end.max(-range.start)
}

pub(crate) fn has_second_axis(chart: &Chart) -> bool {
    let [bars, line] = [0, 1].map(|series| reach(&extent(chart, series)));
    chart.series[0].measure.format != chart.series[1].measure.format || bars.min(line) < bars.max(line) * LEAST_REACH
}

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let bars = chart.with_series(&[0]);
    let (mut values, mut own) = (bars.extent_from_zero(), extent(chart, 1));
    let is_apart = has_second_axis(chart) && reach(&own) > 0.0;
    if is_apart {
        // The two zeros must be level, so the bars' axis makes room on each side of zero that the line reaches.
        let (tallest, farthest) = (Some(reach(&values)).filter(|reach| *reach > 0.0).unwrap_or(1.0), reach(&own));
        own = own.start / farthest * tallest..own.end / farthest * tallest;
    }
    values = values.start.min(own.start)..values.end.max(own.end);

    // The second axis' labels are known only from the frame, whose width depends on them.
    let frame_in = |width: f32| {
        let mut inner = Scene::new(Size { width, ..scene.size });
        (Frame::draw(&bars, &mut inner, KeyAxis::new(&bars, true), values.clone(), 0.0), inner)
    };
    let (mut frame, mut inner) = frame_in(scene.size.width);
    let second = is_apart.then(|| second_axis(chart, &frame)).flatten();
    if let Some((_, ticks)) = &second {
        let room = (LABEL.widest(ticks.iter().map(|(_, text)| text)) + 2.0).min(scene.size.width / 3.0);
        (frame, inner) = frame_in(scene.size.width - room);
    }
    let fill = columns::fill(&bars, &frame);
    for (index, (group, whole)) in bars.groups.iter().zip(&chart.groups).enumerate() {
        let mut shapes = vec![frame.target(index, &inner)];
        let [left, right] =
            bars.lane(0, frame.keys.band * f64::from(fill)).map(|side| frame.keys.positions[index] + side);
        let mut top = 0.0_f64;
        for span in bars.spans(group) {
            let paint = bars.bar_paint(group, &span, frame.band() * fill);
            shapes.extend(frame.plane.rectangle([(left, span.from), (right, span.to)], paint));
            top = top.max(span.to);
        }
        let hit = chart.hit(whole, frame.plane.at((left.midpoint(right), top)));
        inner.add_hit(hit, chart.region(group, shapes, Vec::new()));
    }
    frame.draw_references(&bars, &mut inner);
    scene.inset(inner, (0.0, 0.0));

    if let Some((range, ticks)) = second {
        frame.plane = Plane::new(frame.plot, frame.keys.range.clone(), range);
        for (value, text) in ticks {
            let y = frame.plane.at((frame.keys.range.start, value)).1;
            scene.offer([Label::new(text, (frame.plot.right + 9.0, y), Align::Start)]);
        }
    }
    for run in &lines::runs(chart, &frame)[1] {
        let halo = lines::trace(chart, &frame, run, Colour::Surface, 0.8).into_iter();
        scene.overlay.extend(halo.map(|mut shape| {
            shape.paint = Paint { is_dotted: false, ..shape.paint.edged(Colour::Surface, 4.0) };
            shape
        }));
        scene.overlay.extend(lines::trace(chart, &frame, run, chart.series[1].colour, 1.0));
    }
}

/// The line's range, and ticks that lie on the grid lines of the bars.
fn second_axis(chart: &Chart, frame: &Frame) -> Option<(Range<f64>, Vec<Tick>)> {
    let (own, step) = (extent(chart, 1), frame.step?);
    let [below, above] = [frame.values.start / step, frame.values.end / step];
    let least = |value: f64, steps: f64| if value == 0.0 { 0.0 } else { value / steps };
    let least = least(own.start, below).max(least(own.end, above));
    let step = Step::ladder(least, 1.0).next().filter(|_| least.is_finite() && least > 1e-290)?;
    let range = below * step.size()..above * step.size();
    Some((range.clone(), step.within(&range, &chart.series[1].measure.format)))
}
