//! Bars that each start where the last ended, and then the total.

use chalkline_spec::Value;

use crate::chart::{Cell, Chart, Group, Spacing, drawable};
use crate::frame::Frame;
use crate::key_axis::KeyAxis;
use crate::shape::{Label, Paint};
use crate::text::LABEL;
use crate::{Colour, Scene, columns};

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
    let frame = Frame::draw(&chart, scene, KeyAxis::new(&chart, true), values, columns::HEADROOM);
    let half = f64::from(columns::fill(&chart, &frame)) / 2.0;

    let ends = chart.end_labels();
    let text = |index: usize| {
        let text = &ends[index].first()?.text;
        Some(if (1..count).contains(&index) && chart.groups[index].total() > 0.0 {
            format!("+{text}")
        } else {
            text.clone()
        })
    };
    let has_ends = LABEL.widest((0..spans.len()).filter_map(text)) + 2.0 <= frame.band();
    for (index, (group, [from, to])) in chart.groups.iter().zip(spans.iter().copied()).enumerate() {
        let x = frame.keys.positions[index];
        let colour = match () {
            () if index == count => Colour::Series(0),
            () if to < from => Colour::Negative,
            () => Colour::Positive,
        };
        let opacity = chart.opacity(group) * if group.is_partial { 0.5 } else { 1.0 };
        let mut shapes = vec![frame.target(index, scene)];
        shapes.extend(frame.plane.rectangle([(x - half, from), (x + half, to)], Paint::fill(colour).faded(opacity)));
        // Under a limit the steps stop short of the total.
        if index + 1 < spans.len() && (index + 1 < count || !chart.table.is_cut_short()) {
            scene
                .shapes
                .extend(frame.plane.line(vec![(x - half, to), (x + 1.0, to)], Paint::stroke(Colour::Axis, 1.0)));
        }
        let top = frame.plane.at((x, from.max(to)));
        if let Some(text) = text(index).filter(|_| has_ends) {
            scene.offer([Label::centred(&text, (top.0, top.1 - columns::LIFT), scene.size.width)]);
        }
        scene.add_hit(chart.hit(group, top), chart.region(group, shapes, Vec::new()));
    }
    frame.draw_references(&chart, scene);
    // Where only some periods are named, the total could pass for one more of them.
    if total.is_some() && chart.spacing == Spacing::Ordered && !scene.labels.iter().any(|label| label.text == "Total") {
        let (x, y) = frame.plane.at((count as f64, spans[count][1].max(0.0)));
        let width = scene.size.width;
        scene.offer([1.0, 2.4].map(|rise| Label::centred("Total", (x, y - columns::LIFT * rise), width)));
    }
}
