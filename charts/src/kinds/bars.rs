//! Horizontal bars: names down the left, and each value at its bar's end.

use crate::chart::{Chart, Spacing};
use crate::names::down;
use crate::plane::Plane;
use crate::scale::{Scale, is_span};
use crate::shape::{Align, Bounds, Label, Paint};
use crate::stack::EndLabel;
use crate::text::LABEL;
use crate::{Colour, Scene};

const GAP: f32 = 7.0;
pub(crate) const AXIS_HEIGHT: f32 = 18.0;
const THICKEST_BAR: f32 = 26.0;
const WIDEST_BAND: f32 = 100.0;
/// The part of its band that a group's bars fill.
const FILL: f32 = 0.74;

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let (size, count, lanes) = (scene.size, chart.groups.len() as f32, chart.lanes() as f32);
    scene.is_sideways = true;
    let ends = ends(chart);
    let end_width = chart.shared.as_ref().map_or_else(|| end_width(chart), |shared| shared.end_width);
    let has_room_for_ends = |height: f32| {
        let pitch = if lanes > 1.0 { height / count * FILL / lanes } else { height / count };
        pitch >= LABEL.size + 0.5 && end_width < size.width * 0.35
    };
    let extent = chart.bar_extent();
    let has_axis = chart.is_stacked() || extent.start > 0.0 || !has_room_for_ends(size.height);
    let height = size.height - if has_axis { AXIS_HEIGHT } else { 0.0 };
    let has_ends = has_room_for_ends(height);
    // A few bars fill a card of the usual height, and stay together at the top of a taller one.
    let band = (height / count).min(WIDEST_BAND * lanes);
    let breadth = (band * FILL).min((THICKEST_BAR * lanes).max(band * 0.45));

    let left = name_groups(chart, scene, band) + GAP;
    let right = size.width - if has_ends { end_width + GAP } else { 0.0 }.max(12.0);
    let plot = Bounds { left, top: 0.0, right, bottom: band * count };
    let scale = chart.scale(extent.clone(), plot.width() / 48.0);
    let range = if has_axis || !is_span(extent.start, extent.end) { scale.range.clone() } else { extent };
    scene.bars_start = range.start.max(0.0);
    let plane = Plane::new(plot, range, f64::from(count) - 0.5..-0.5);
    if has_axis {
        draw_axis(scene, &scale, &plane, plot);
    }

    for reference in chart.references() {
        let ends = [-0.5, f64::from(count) - 0.5].map(|y| (reference.value, y));
        scene.overlay.extend(plane.line(ends.to_vec(), Paint::REFERENCE));
    }

    for (index, (group, labels)) in chart.groups.iter().zip(ends).enumerate() {
        let sides = |series| chart.lane(series, f64::from(breadth / band)).map(|side| index as f64 + side);
        let mut shapes = vec![Bounds::at((0.0, band * index as f32), size.width, band).painted(Paint::CLEAR)];
        let mut tip = 0.0_f64;
        for span in chart.spans(group) {
            let [near, far] = sides(span.series);
            let paint = chart.bar_paint(group, &span, breadth / lanes);
            let corners = [(span.foot(scene), near), (span.to, far)];
            shapes.extend(plane.rectangle(corners, paint));
            scene.labels.extend(chart.part_label(group, &span, corners.map(|corner| plane.at(corner))));
            tip = tip.max(span.to);
        }
        for label in labels.into_iter().filter(|_| has_ends) {
            let [near, far] = sides(label.series);
            let (x, y) = plane.at((label.at, near.midpoint(far)));
            scene.labels.push(Label::new(label.text, (x + GAP - 1.0, y), Align::Start));
        }
        scene.add_hit(chart.hit(group, plane.at((tip, index as f64))), chart.region(group, shapes, Vec::new()));
    }
}

fn ends(chart: &Chart) -> Vec<Vec<EndLabel>> {
    let mut ends = chart.end_labels();
    for (group, labels) in chart.groups.iter().zip(&mut ends) {
        if let Some(label) = labels.last_mut().filter(|_| group.is_partial) {
            label.text += " partial";
        }
    }
    ends
}

pub(crate) fn end_width(chart: &Chart) -> f32 {
    LABEL.widest(ends(chart).iter().flatten().map(|label| &label.text))
}

/// Writes as many names as have room, and gives their width.
fn name_groups(chart: &Chart, scene: &mut Scene, band: f32) -> f32 {
    let names: Vec<&str> = chart.groups.iter().map(|group| group.name.as_str()).collect();
    let bands = Bounds::at((0.0, 0.0), 0.0, band * names.len() as f32);
    let names = down(&names, bands, scene.size.width * 0.42);
    if chart.spacing == Spacing::Unordered {
        scene.unlabelled = chart.groups.len() - names.named;
    }
    scene.labels.extend(names.labels);
    names.width
}

pub(crate) fn draw_axis(scene: &mut Scene, scale: &Scale, plane: &Plane, plot: Bounds) {
    let mut taken = f32::NEG_INFINITY;
    for (value, text) in &scale.ticks {
        let x = plane.at((*value, 0.0)).0;
        let colour = if *value == 0.0 { Colour::Axis } else { Colour::Grid };
        scene.shapes.push(Bounds::at((x.round() - 1.0, 0.0), 1.0, plot.bottom).painted(Paint::fill(colour)));
        let label = Label::centred(text, (x, plot.bottom + AXIS_HEIGHT - 7.0), scene.size.width);
        if label.bounds().left > taken + 6.0 && scene.has_room_for(&label) {
            taken = label.bounds().right;
            scene.labels.push(label);
        }
    }
}
