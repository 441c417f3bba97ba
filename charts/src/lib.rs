//! Turns a widget and its result into something to look at. The page, the exports and the readability reviewer all
//! use this one renderer, so it does no I/O and compiles to wasm.
//!
//! [`draw`] gives a chart's [`Scene`], and [`Scene::to_svg`] writes it. [`headline`], [`grid`], [`legend`] and
//! [`footnote`] give the parts that the page sets as HTML, and [`sheet_svg`] lays out a whole dashboard.
//! Each takes the result of the widget's `drawn_query`.

mod bars;
mod calendar;
mod card;
mod chart;
mod colour;
mod columns;
mod digits;
mod frame;
mod grid;
mod headline;
mod key_axis;
mod lines;
mod measure;
mod pie;
mod plane;
mod scale;
mod scene;
mod shape;
mod sheet;
mod stack;
mod svg;
mod text;

use chalkline_spec::{Kind, Orientation, Table, Value, Widget};

pub use card::{LegendItem, footnote, legend, plot_size};
pub use colour::{Colour, Colours};
pub use grid::{Grid, grid};
pub use headline::{Headline, HeadlineChange, Tone, headline};
pub use scene::{Hit, Scene, Size, TooltipLine};
pub use sheet::sheet_svg;
pub use svg::escape;

use chart::Chart;

/// Below this there is no room for an axis and a mark.
const SMALLEST: Size = Size { width: 60.0, height: 40.0 };

/// Draws a bar, line, area or pie chart or a histogram. Anything else, or a table that does not fit its widget,
/// gives an empty scene.
///
/// `selected` are the keys of the first dimension that are picked in this widget: the others fade.
pub fn draw(widget: &Widget, table: &Table, size: Size, selected: &[Value]) -> Scene {
    let mut scene = Scene::new(size);
    let Some(chart) = Chart::of(widget, table, selected) else { return scene };
    scene.series = chart.series.len();
    if chart.groups.is_empty() {
        scene.say("No rows to show");
    } else if chart.cells().all(|cell| cell.number.is_none()) {
        scene.say("Every value is blank");
    } else if scene.size.width < SMALLEST.width || scene.size.height < SMALLEST.height {
        scene.unlabelled = chart.groups.len();
    } else {
        match (widget.kind, widget.style.orientation) {
            (Kind::Bar, Orientation::Horizontal) => bars::draw(&chart, &mut scene),
            (Kind::Bar, Orientation::Vertical) | (Kind::Histogram, _) => columns::draw(&chart, &mut scene),
            (Kind::Line | Kind::Area, _) => lines::draw(&chart, &mut scene),
            (Kind::Pie, _) => pie::draw(&chart, &mut scene),
            (Kind::Kpi | Kind::Table, _) => {}
        }
        scene.break_grid_at_labels();
    }
    scene
}
