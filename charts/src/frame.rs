//! The axes and grid that columns, lines and areas are drawn in.

use std::ops::Range;

use crate::chart::Chart;
use crate::key_axis::KeyAxis;
use crate::names::depth;
use crate::plane::Plane;
use crate::shape::{Align, Bounds, Label, Paint, Shape};
use crate::text::LABEL;
use crate::{Colour, Scene};

const GAP: f32 = 8.0;
const FOOT: f32 = 20.0;
const TICK_DISTANCE: f32 = 32.0;

pub(crate) struct Frame {
    pub plane: Plane,
    pub plot: Bounds,
    pub keys: KeyAxis,
    pub values: Range<f64>,
    /// From one grid line to the next.
    pub step: Option<f64>,
}

impl Frame {
    /// Draws the frame around `values`, leaving at least `headroom` pixels above the highest.
    pub fn draw(chart: &Chart, scene: &mut Scene, keys: KeyAxis, values: Range<f64>, headroom: f32) -> Self {
        let size = scene.size;
        let scale = chart.scale(values.clone(), (size.height - FOOT - GAP) / TICK_DISTANCE);
        let left = (LABEL.widest(scale.ticks.iter().map(|(_, text)| text)) + GAP).min(size.width / 2.0).ceil();
        let mut plot = Bounds { left, top: GAP, right: size.width - GAP, bottom: size.height };

        let (labels, unlabelled) = keys.labels(chart, plot, size.width);
        let depth = depth(&labels);
        plot.bottom = (size.height - FOOT - depth).floor();
        let spare = ((scale.range.end - values.end) / (scale.range.end - scale.range.start)) as f32;
        plot.top = (headroom - spare * (plot.bottom - headroom)).max(GAP).min(plot.bottom / 2.0).round();
        scene.unlabelled = unlabelled;
        scene.labels.extend(
            labels.into_iter().map(|label| Label { at: (label.at.0, label.at.1 + plot.bottom + 13.0), ..label }),
        );

        let upwards = if chart.is_ranking() { scale.range.end..scale.range.start } else { scale.range.clone() };
        let plane = Plane::new(plot, keys.range.clone(), upwards);
        let step = scale.ticks.get(1).map(|second| second.0 - scale.ticks[0].0);
        for (value, text) in scale.ticks {
            let y = plane.at((keys.range.start, value)).1;
            let colour = if value == 0.0 { Colour::Axis } else { Colour::Grid };
            scene.shapes.push(Bounds::at((plot.left, y.round()), plot.width(), 1.0).painted(Paint::fill(colour)));
            // Turned names can leave less height than the scale was chosen for.
            let label = Label::new(text, (plot.left - GAP, y), Align::End);
            if depth > 2.0 * LABEL.size { scene.offer([label]) } else { scene.labels.push(label) }
        }
        Self { plane, plot, keys, values: scale.range, step }
    }

    /// The room that one group has, in pixels.
    pub fn band(&self) -> f32 {
        self.plot.width() * (self.keys.band / (self.keys.range.end - self.keys.range.start)) as f32
    }

    pub fn draw_references(&self, chart: &Chart, scene: &mut Scene) {
        for reference in chart.references() {
            let ends = [self.keys.range.start, self.keys.range.end].map(|x| (x, reference.value));
            scene.overlay.extend(self.plane.line(ends.to_vec(), Paint::REFERENCE));
        }
    }

    /// The strip of the chart that is nearer to this group than to any other.
    pub fn target(&self, index: usize, scene: &Scene) -> Shape {
        let x = |index: usize| self.keys.positions.get(index).map(|at| self.plane.at((*at, self.values.start)).0);
        let halfway = |other: Option<usize>| Some(x(other?)?.midpoint(x(index)?));
        let left = halfway(index.checked_sub(1)).unwrap_or(self.plot.left - GAP / 2.0);
        let right = halfway(Some(index + 1)).unwrap_or(self.plot.right + GAP / 2.0);
        Bounds { left, top: 0.0, right: right.max(left), bottom: scene.size.height }.painted(Paint::CLEAR)
    }
}
