//! Horizontal bars: names down the left, and each value at its bar's end.

use crate::chart::{Chart, Group, Spacing};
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
/// Other is broken off once it is this many times the longest named bar.
const DWARFING: f64 = 4.0;
/// The pieces of a bar that is broken off, in lengths of the longest named bar.
const PIECES: [[f64; 2]; 3] = [[0.0, 1.05], [1.09, 1.16], [1.2, 1.25]];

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
    // Only where the bar's own label gives its size, and no axis says otherwise.
    let pieces = pieces_of_other(chart).filter(|_| !has_axis);
    let extent = pieces.map_or(extent, |[.., [_, end]]| 0.0..end);
    let range = if has_axis || !is_span(extent.start, extent.end) { scale.range.clone() } else { extent };
    let furthest = range.end;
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
            let broken = pieces.iter().flatten().filter(|_| group.is_other());
            let mut drawn: Vec<_> = broken.map(|[from, to]| [(*from, near), (*to, far)]).collect();
            if drawn.is_empty() {
                drawn.push(corners);
            }
            shapes.extend(drawn.into_iter().flat_map(|corners| plane.rectangle(corners, paint)));
            scene.labels.extend(chart.part_label(group, &span, corners.map(|corner| plane.at(corner))));
            tip = tip.max(span.to.min(furthest));
        }
        for label in labels.into_iter().filter(|_| has_ends) {
            let [near, far] = sides(label.series);
            let (x, y) = plane.at((label.at.min(furthest), near.midpoint(far)));
            scene.labels.push(Label::new(label.text, (x + GAP - 1.0, y), Align::Start));
        }
        scene.add_hit(chart.hit(group, plane.at((tip, index as f64))), chart.region(group, shapes, Vec::new()));
    }
}

/// The rest of a long tail can be so large that the named bars, drawn to its scale, could not be compared.
fn pieces_of_other(chart: &Chart) -> Option<[[f64; 2]; 3]> {
    let other = chart.groups.iter().find(|group| group.is_other())?.total();
    let longest = chart.groups.iter().filter(|group| !group.is_other()).map(Group::total).fold(0.0, f64::max);
    let stands_alone = chart.series.len() == 1 && chart.shared.is_none() && chart.references().next().is_none();
    (stands_alone && chart.extent().start >= 0.0 && is_span(0.0, longest) && other > longest * DWARFING)
        .then(|| PIECES.map(|piece| piece.map(|end| end * longest)))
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
