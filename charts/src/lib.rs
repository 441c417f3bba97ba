//! Turns a widget and its result into something to look at. The page, the exports and the readability reviewer all
//! use this one renderer, so it does no I/O and compiles to wasm.
//!
//! [`draw`] gives a chart's [`Scene`], and [`Scene::to_svg`] writes it. [`headline`], [`grid`], [`legend`] and
//! [`footnote`] give the parts that the page sets as HTML, and [`Sheet`] lays out a whole dashboard.
//! Each takes the result of the widget's `drawn_query`.

mod bars;
mod boxes;
mod calendar;
mod card;
mod chart;
mod colour;
mod columns;
mod combo;
mod digits;
mod frame;
mod funnel;
mod grid;
mod headline;
mod heatmap;
mod key_axis;
mod leaders;
mod lines;
mod measure;
mod multiples;
mod names;
mod order;
mod palette;
mod pie;
mod pivot;
mod plane;
mod points;
mod prose;
mod ruler;
mod scale;
mod scatter;
mod scene;
mod shape;
mod sheet;
mod sheet_prose;
mod sheet_table;
mod sparkline;
mod stack;
mod svg;
mod text;
mod treemap;
mod trend;
mod triangle;
mod waterfall;

use chalkline_spec::{Kind, Orientation, Table, Value, Widget};

pub use card::{LegendItem, footnote, legend, plot_size};
pub use colour::{Colour, Colours, series_colours, series_variables};
pub use grid::{CellBar, Grid, grid};
pub use headline::{Headline, HeadlineChange, Tone, headline};
pub use prose::{Paragraph, Run, prose};
pub use scene::{Hit, Scene, Size, TooltipLine};
pub use sheet::Sheet;
pub use sparkline::sparkline;
pub use svg::escape;

use chart::Chart;
use leaders::Leaders;
use points::Points;
use triangle::Triangle;

/// Draws a chart. A widget that is set as text, or a table that does not fit its widget, gives an empty scene.
///
/// `selected` are the keys of the first dimension that are picked in this widget: the others fade.
pub fn draw(widget: &Widget, table: &Table, size: Size, selected: &[Value]) -> Scene {
    let mut scene = Scene::new(size);
    if let Some(points) = Points::of(widget, table) {
        scatter::draw(&points, selected, &mut scene);
    } else if widget.kind == Kind::Box {
        boxes::draw(widget, table, selected, &mut scene);
    } else if let Some(triangle) = Triangle::of(widget, table) {
        triangle.draw(&mut scene);
    } else if let Some(leaders) = Leaders::of(widget, table) {
        leaders.draw(selected, &mut scene);
    } else if let Some(chart) = Chart::of(widget, table, selected) {
        if chart.groups.is_empty() {
            scene.say("No rows to show");
        } else if chart.cells().all(|cell| cell.number.is_none()) {
            scene.say("Every value is blank");
        } else if widget.has_panels() {
            multiples::draw(&chart, &mut scene);
        } else {
            draw_whole(&chart, &mut scene);
        }
    }
    if let Some(own) = widget.own_colour() {
        scene.recolour(Colour::Series(0), Colour::Own(own));
    }
    scene.break_grid_at_labels();
    scene
}

fn draw_whole(chart: &Chart, scene: &mut Scene) {
    scene.series = chart.series.len();
    if scene.is_too_small() {
        scene.unlabelled = chart.groups.len();
        return;
    }
    match (chart.widget.kind, chart.widget.style.orientation) {
        (Kind::Bar, Orientation::Horizontal) => bars::draw(chart, scene),
        (Kind::Bar, Orientation::Vertical) | (Kind::Histogram, _) => columns::draw(chart, scene),
        (Kind::Line | Kind::Area, _) => lines::draw(chart, scene),
        (Kind::Pie, _) => pie::draw(chart, scene),
        (Kind::Heatmap, _) => heatmap::draw(chart, scene),
        (Kind::Combo, _) => combo::draw(chart, scene),
        (Kind::Funnel, _) => funnel::draw(chart, scene),
        (Kind::Waterfall, _) => waterfall::draw(chart, scene),
        (Kind::Treemap, _) => treemap::draw(chart, scene),
        (Kind::Kpi | Kind::Table | Kind::Pivot | Kind::Text | Kind::Scatter | Kind::Box, _) => {}
    }
}
