//! Small multiples: a grid of panels on shared scales.

use std::ops::Range;

use chalkline_spec::{Kind, Orientation, Value, wording};

use crate::chart::{Cell, Chart, Group, Series};
use crate::kinds::bars;
use crate::kinds::draw_whole;
use crate::shape::{Align, Label};
use crate::text::Font;
use crate::{Colour, Scene, Size};

const TITLE: Font = Font::strong(11.5);
const TITLE_ROW: f32 = 18.0;
const GAP: Size = Size { width: 16.0, height: 6.0 };
const SMALLEST_PANEL: Size = Size { width: 100.0, height: 62.0 };

#[derive(Clone)]
pub(crate) struct Shared {
    pub extent: Range<f64>,
    pub is_whole: bool,
    /// The room for the values at the ends of horizontal bars.
    pub end_width: f32,
}

impl<'a> Chart<'a> {
    /// The chart of one key of the second dimension. It keeps every group, so that all panels have one key axis.
    pub fn panel(&self, split: Option<&Value>) -> Self {
        let own: Vec<usize> = (0..self.series.len()).filter(|index| self.series[*index].split == split).collect();
        self.with_series(&own)
    }

    /// The chart of some of the series, each named for its measure.
    pub fn with_series(&self, own: &[usize]) -> Self {
        let series = |(order, index): (usize, &usize)| {
            let measure = self.series[*index].measure;
            Series { name: measure.name.clone(), colour: Colour::nth(order), measure, split: None }
        };
        let cell = |cell: &Cell<'a>| Some(Cell { series: own.iter().position(|one| *one == cell.series)?, ..*cell });
        let group = |group: &Group<'a>| Group {
            name: group.name.clone(),
            cells: group.cells.iter().filter_map(cell).collect(),
            ..*group
        };
        Self {
            groups: self.groups.iter().map(group).collect(),
            left_out: Vec::new(),
            series: own.iter().enumerate().map(series).collect(),
            shared: None,
            asides: self.asides.clone(),
            ..*self
        }
    }
}

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let mut splits: Vec<&Value> = chart.series.iter().filter_map(|series| series.split).collect();
    splits.sort();
    splits.dedup();
    let names: Vec<String> = splits.iter().map(|key| chart.widget.query.dimensions[1].label(key)).collect();
    let is_list = chart.widget.kind == Kind::Bar && chart.widget.style.orientation == Orientation::Horizontal;
    let height = if is_list { 20.0 * chart.groups.len() as f32 } else { 150.0 };
    let Some(grid) = Panels::fit(names.len(), Size { width: 240.0, height }, scene) else { return };

    let mut panels: Vec<Chart> = splits.into_iter().map(|split| chart.panel(Some(split))).collect();
    let extents = panels.iter().map(Chart::extent);
    let shared = Shared {
        extent: extents.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0.0..1.0),
        is_whole: chart.is_whole(),
        end_width: panels.iter().map(bars::end_width).fold(0.0, f32::max),
    };
    for (index, (panel, name)) in panels.iter_mut().zip(&names).enumerate() {
        panel.shared = Some(shared.clone());
        grid.draw(index, name, scene, |inner| draw_whole(panel, inner));
    }
}

pub(crate) struct Panels {
    columns: usize,
    /// Of one panel, without its title.
    size: Size,
}

impl Panels {
    /// The grid whose panels come nearest to the `wanted` size. Where none has room, the scene says so.
    pub fn fit(count: usize, wanted: Size, scene: &mut Scene) -> Option<Self> {
        let grid = |columns: usize| {
            let rows = count.div_ceil(columns) as f32;
            let width = ((scene.size.width + GAP.width) / columns as f32 - GAP.width).floor();
            let height = ((scene.size.height + GAP.height) / rows - GAP.height - TITLE_ROW).floor();
            Self { columns, size: Size { width, height } }
        };
        let has_room =
            |grid: &Self| grid.size.width >= SMALLEST_PANEL.width && grid.size.height >= SMALLEST_PANEL.height;
        let merit = |grid: &Self| (grid.size.width / wanted.width).min(grid.size.height / wanted.height);
        let best = (1..=count).rev().map(grid).filter(has_room).max_by(|a, b| merit(a).total_cmp(&merit(b)));
        if best.is_none() {
            scene.unlabelled = count;
            scene.say(&format!("No room for {}", wording::counted(count, "panel")));
        }
        best
    }

    pub fn draw(&self, index: usize, name: &str, scene: &mut Scene, draw: impl FnOnce(&mut Scene)) {
        let left = (index % self.columns) as f32 * (self.size.width + GAP.width);
        let top = (index / self.columns) as f32 * (self.size.height + TITLE_ROW + GAP.height);
        let title = Label::new(TITLE.elide(name, self.size.width, 0.3), (left, top + 7.0), Align::Start);
        scene.labels.push(title.set_in(TITLE, Colour::Text));
        let mut panel = Scene::new(self.size);
        draw(&mut panel);
        for hit in &mut panel.hits {
            hit.title = format!("{name} · {}", hit.title);
        }
        scene.inset(panel, (left, top + TITLE_ROW));
    }
}
