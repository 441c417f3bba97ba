//! Bars that each start where the last ended, and then the total.

use std::ops::Range;

use chalkline_spec::Value;

use crate::chart::{Cell, Chart, Group, drawable};
use crate::frame::Frame;
use crate::key_axis::KeyAxis;
use crate::kinds::{bars, columns};
use crate::names::down;
use crate::plane::Plane;
use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::{LABEL, LINE};
use crate::{Colour, Scene};

/// Like Other, the total is no key that a click could pick.
static TOTAL: Value = Value::Other(0);

pub(crate) fn draw(steps: &Chart, scene: &mut Scene) {
    let mut chart = steps.with_series(&[0]);
    let total = steps.table.also.first().and_then(|total| total.rows.first()).filter(|row| row.len() == 1);
    let count = chart.groups.len();
    chart.groups.extend(total.map(|row| {
        let cell = Cell { series: 0, number: drawable(&row[0]), value: &row[0], row };
        Group { key: &TOTAL, name: "Total".to_owned(), is_partial: false, cells: vec![cell] }
    }));
    let mut level = 0.0;
    let span = |(index, group): (usize, &Group)| {
        let from = if index < count { level } else { 0.0 };
        level = from + group.total();
        [from, level]
    };
    let spans: Vec<[f64; 2]> = chart.groups.iter().enumerate().map(span).collect();
    let values = spans
        .iter()
        .flatten()
        .fold(chart.reference_extent(0.0..0.0), |all, end| all.start.min(*end)..all.end.max(*end));
    let mut ends: Vec<String> =
        chart.end_labels().into_iter().map(|ends| ends.into_iter().map(|end| end.text).collect()).collect();
    for index in (1..count).filter(|index| chart.groups[*index].total() > 0.0) {
        ends[index].insert(0, '+');
    }
    let steps = Steps { chart, count, spans, values, ends };
    let (mut upright, mut sideways) = (scene.clone(), scene.clone());
    steps.draw_upright(&mut upright);
    steps.draw_sideways(&mut sideways);
    *scene = upright.or_clearer(sideways);
}

struct Steps<'a> {
    /// Its groups are `count` steps, then the total.
    chart: Chart<'a>,
    count: usize,
    spans: Vec<[f64; 2]>,
    values: Range<f64>,
    ends: Vec<String>,
}

impl Steps<'_> {
    fn paint(&self, index: usize) -> Paint {
        let group = &self.chart.groups[index];
        let colour = match () {
            () if index == self.count => Colour::Series(0),
            () if group.total() < 0.0 => Colour::Negative,
            () => Colour::Positive,
        };
        Paint::fill(colour).faded(self.chart.opacity(group) * if group.is_partial { 0.5 } else { 1.0 })
    }

    /// Under a limit the steps stop short of the total.
    fn is_joined_to_next(&self, index: usize) -> bool {
        index + 1 < self.spans.len() && (index + 1 < self.count || !self.chart.table.is_cut_short())
    }

    fn draw_upright(&self, scene: &mut Scene) {
        let (chart, width) = (&self.chart, scene.size.width);
        let frame = Frame::draw(chart, scene, KeyAxis::new(chart, true), self.values.clone(), columns::HEADROOM);
        let half = f64::from(columns::fill(chart, &frame)) / 2.0;
        let has_ends = LABEL.widest(&self.ends) + 2.0 <= frame.band();
        for (index, (group, [from, to])) in chart.groups.iter().zip(self.spans.iter().copied()).enumerate() {
            let x = frame.keys.positions[index];
            let mut shapes = vec![frame.target(index, scene)];
            shapes.extend(frame.plane.rectangle([(x - half, from), (x + half, to)], self.paint(index)));
            if self.is_joined_to_next(index) {
                scene
                    .shapes
                    .extend(frame.plane.line(vec![(x - half, to), (x + 1.0, to)], Paint::stroke(Colour::Axis, 1.0)));
            }
            let top = frame.plane.at((x, from.max(to)));
            let above = |text: &str, rise: f32| Label::centred(text, (top.0, top.1 - columns::LIFT * rise), width);
            if has_ends {
                scene.offer([above(&self.ends[index], 1.0)]);
            }
            // Where only some periods are named, the total could pass for one more of them.
            if index == self.count && !scene.labels.iter().any(|label| label.text == group.name) {
                scene.offer([1.0, 2.4].map(|rise| above(&group.name, rise)));
            }
            scene.add_hit(chart.hit(group, top), chart.region(group, shapes, Vec::new()));
        }
        frame.draw_references(chart, scene);
    }

    /// For names that have no room side by side.
    fn draw_sideways(&self, scene: &mut Scene) {
        let (chart, size, rows) = (&self.chart, scene.size, self.spans.len() as f64);
        let mut plot = Bounds::at((0.0, 0.0), size.width - 12.0, size.height - bars::AXIS_HEIGHT);
        let band = plot.height() / rows as f32;
        scene.is_sideways = true;
        let names = down(&chart.groups.iter().map(|group| &group.name).collect::<Vec<_>>(), plot, size.width * 0.35);
        scene.unlabelled = chart.groups.len() - names.named;
        scene.labels.extend(names.labels);
        let has_ends = band >= LINE && LABEL.widest(&self.ends) < size.width * 0.25;
        plot.left = names.width + 7.0;
        plot.right -= if has_ends { LABEL.widest(&self.ends) } else { 0.0 };
        let scale = chart.scale(self.values.clone(), plot.width() / 48.0);
        let plane = Plane::new(plot, scale.range.clone(), rows - 0.5..-0.5);
        bars::draw_axis(scene, &scale, &plane, plot);
        for (index, (group, [from, to])) in chart.groups.iter().zip(self.spans.iter().copied()).enumerate() {
            let y = index as f64;
            let mut shapes = vec![Bounds::at((0.0, band * index as f32), size.width, band).painted(Paint::CLEAR)];
            shapes.extend(plane.rectangle([(from, y - 0.37), (to, y + 0.37)], self.paint(index)));
            if self.is_joined_to_next(index) {
                scene.shapes.extend(plane.line(vec![(to, y), (to, y + 1.0)], Paint::stroke(Colour::Axis, 1.0)));
            }
            let tip = plane.at((from.max(to), y));
            scene.offer(has_ends.then(|| Label::new(&self.ends[index], (tip.0 + 6.0, tip.1), Align::Start)));
            scene.add_hit(chart.hit(group, tip), chart.region(group, shapes, Vec::new()));
        }
        for reference in chart.references() {
            scene
                .overlay
                .extend(plane.line([-0.5, rows - 0.5].map(|y| (reference.value, y)).to_vec(), Paint::REFERENCE));
        }
    }
}
