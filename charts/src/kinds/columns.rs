//! Vertical bars, and histograms, whose bars touch.

use chalkline_spec::Kind;

use crate::Scene;
use crate::chart::{Chart, Spacing};
use crate::frame::Frame;
use crate::key_axis::KeyAxis;
use crate::kinds::bars;
use crate::shape::Label;
use crate::text::{LABEL, LINE};

const WIDEST_BAR: f32 = 56.0;
const FILL: f32 = 0.74;
/// From a bar's end to the middle of its label.
pub(crate) const LIFT: f32 = 9.0;
pub(crate) const HEADROOM: f32 = LIFT + LABEL.size / 2.0 + 1.0;

/// Bars of categories lie down where their names can be read better that way.
pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let (mut upright, mut sideways) = (scene.clone(), scene.clone());
    draw_upright(chart, &mut upright);
    let may_lie = chart.widget.kind == Kind::Bar && chart.spacing == Spacing::Unordered;
    if may_lie && upright.strain() > (0, chart.groups.len() / 3) {
        bars::draw(chart, &mut sideways);
        upright = upright.or_clearer(sideways);
    }
    // A name that is both turned and cut short names nothing.
    upright.unlabelled += upright.labels.iter().filter(|label| label.is_turned && label.text.contains('…')).count();
    *scene = upright;
}

fn draw_upright(chart: &Chart, scene: &mut Scene) {
    let has_partial = chart.groups.iter().any(|group| group.is_partial);
    let headroom = HEADROOM + if has_partial { LINE } else { 0.0 };
    let frame = Frame::draw(chart, scene, KeyAxis::new(chart, true), chart.bar_extent(), headroom);
    scene.bars_start = frame.values.start.max(0.0);
    frame.draw_references(chart, scene);
    let Frame { plane, keys, plot, .. } = &frame;
    let lanes = chart.lanes() as f32;
    let (band, fill) = (frame.band(), fill(chart, &frame));
    let sides =
        |index: usize, series| chart.lane(series, keys.band * f64::from(fill)).map(|side| keys.positions[index] + side);

    // Either every bar has its value or none has: a few would look like the ones that matter.
    let ends = chart.end_labels();
    let pitch = if lanes > 1.0 { band * fill / lanes } else { band };
    let gap = if chart.widget.kind == Kind::Histogram { 10.0 } else { 2.0 };
    let has_ends = LABEL.widest(ends.iter().flatten().map(|label| &label.text)) + gap <= pitch;
    for (index, labels) in ends.iter().enumerate().filter(|_| has_ends) {
        for label in labels {
            let [left, right] = sides(index, label.series);
            let (x, y) = plane.at((left.midpoint(right), label.at));
            scene.labels.push(Label::centred(&label.text, (x, y - LIFT), scene.size.width));
        }
    }

    let tip = |index: usize| {
        let top = chart.spans(&chart.groups[index]).iter().map(|span| span.to).fold(0.0, f64::max);
        plane.at((keys.positions[index], top))
    };
    for (index, group) in chart.groups.iter().enumerate() {
        let mut shapes = vec![frame.target(index, scene)];
        for span in chart.spans(group) {
            let [left, right] = sides(index, span.series);
            let paint = chart.bar_paint(group, &span, band * fill / lanes);
            let paint = if chart.widget.kind == Kind::Histogram { paint.rounded(1.0) } else { paint };
            let corners = [(left, span.foot(scene)), (right, span.to)];
            shapes.extend(plane.rectangle(corners, paint));
            scene.labels.extend(chart.part_label(group, &span, corners.map(|corner| plane.at(corner))));
        }
        if group.is_partial {
            // The word may be wider than its bar, so it rises above the neighbours that it would cover.
            let half = LABEL.width("partial") / 2.0;
            let x = tip(index).0.min(scene.size.width - half).max(plot.left + half);
            let beneath = (0..chart.groups.len()).map(tip).filter(|tip| (tip.0 - x).abs() < half + band * fill / 2.0);
            let y = beneath.map(|tip| tip.1).fold(plot.bottom, f32::min) - LIFT;
            let width = scene.size.width;
            // Beside a taller neighbour's value, it would seem to be said of that.
            let heights = if has_ends { [y - LINE, y] } else { [y, y - LINE] };
            scene.offer(heights.map(|y| Label::centred("partial", (x, y), width)));
        }
        scene.add_hit(chart.hit(group, tip(index)), chart.region(group, shapes, Vec::new()));
    }
}

/// The part of its band that a group's bars fill.
pub(crate) fn fill(chart: &Chart, frame: &Frame) -> f32 {
    if chart.widget.kind == Kind::Histogram {
        (1.0 - 1.0 / frame.band()).max(0.85)
    } else {
        FILL.min(WIDEST_BAR * chart.lanes() as f32 / frame.band())
    }
}
