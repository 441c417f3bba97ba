//! One file for each kind of chart.

pub(crate) mod bars;
mod boxes;
pub(crate) mod columns;
pub(crate) mod combo;
mod funnel;
pub(crate) mod heatmap;
pub(crate) mod lines;
mod map;
pub(crate) mod pie;
mod scatter;
pub(crate) mod treemap;
mod waterfall;

use chalkline_spec::{Kind, Orientation, Table, Value, Widget};

use crate::chart::Chart;
use crate::leaders::Leaders;
use crate::triangle::Triangle;
use crate::{Scene, multiples};

pub(crate) enum Drawer {
    /// Draws the groups and series that most kinds share.
    Groups(fn(&Chart, &mut Scene)),
    /// Reads the result in its own way, and says what it has no place for.
    Own { draw: fn(&Widget, &Table, &[Value], &mut Scene), notes: fn(&Widget, &Table) -> Vec<String> },
    /// Is set as text.
    None,
}

pub(crate) fn drawer(widget: &Widget) -> Drawer {
    match widget.kind {
        Kind::Bar if widget.style.orientation == Orientation::Horizontal => Drawer::Groups(bars::draw),
        Kind::Bar | Kind::Histogram => Drawer::Groups(columns::draw),
        Kind::Line | Kind::Area => Drawer::Groups(lines::draw),
        Kind::Pie => Drawer::Groups(pie::draw),
        Kind::Heatmap => Drawer::Groups(heatmap::draw),
        Kind::Combo => Drawer::Groups(combo::draw),
        Kind::Funnel => Drawer::Groups(funnel::draw),
        Kind::Waterfall => Drawer::Groups(waterfall::draw),
        Kind::Treemap => Drawer::Groups(treemap::draw),
        Kind::Scatter => scatter::DRAWER,
        Kind::Box => Drawer::Own { draw: boxes::draw, notes: |_, _| Vec::new() },
        Kind::Map => map::DRAWER,
        Kind::Kpi | Kind::Table | Kind::Pivot | Kind::Text => Drawer::None,
    }
}

pub(crate) fn draw(widget: &Widget, table: &Table, selected: &[Value], scene: &mut Scene) {
    let ahead = crate::forecast::with_periods_ahead(table);
    if let Drawer::Own { draw, .. } = drawer(widget) {
        draw(widget, table, selected, scene);
    } else if let Some(triangle) = Triangle::of(widget, table) {
        triangle.draw(scene);
    } else if let Some(leaders) = Leaders::of(widget, table) {
        leaders.draw(selected, scene);
    } else if let Some(chart) = Chart::of(widget, ahead.as_ref().unwrap_or(table), selected) {
        if chart.groups.is_empty() {
            scene.say("No rows to show");
        } else if chart.cells().all(|cell| cell.number.is_none()) {
            scene.say("Every value is blank");
        } else if widget.has_panels() {
            multiples::draw(&chart, scene);
        } else {
            draw_whole(&chart, scene);
        }
    }
}

pub(crate) fn draw_whole(chart: &Chart, scene: &mut Scene) {
    scene.series = chart.series.len();
    if scene.is_too_small() {
        scene.unlabelled = chart.groups.len();
    } else if let Drawer::Groups(draw) = drawer(chart.widget) {
        draw(chart, scene);
    }
}
