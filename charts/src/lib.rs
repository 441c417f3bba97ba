//! Turns a widget and its result into something to look at. The page, the exports and the readability reviewer all
//! use this one renderer, so it does no I/O and compiles to wasm.
//!
//! [`draw`] gives a chart's [`Scene`], and [`Scene::to_svg`] writes it. [`headline`], [`grid`], [`legend`] and
//! [`footnote`] give the parts that the page sets as HTML, and [`Sheet`] lays out a whole dashboard.
//! Each takes the result of the widget's `drawn_query`. Each kind of chart is one file in `kinds`.

pub mod atlas;
mod calendar;
mod card;
mod chart;
mod colour;
mod digits;
mod forecast;
mod frame;
mod grid;
mod headline;
mod key_axis;
mod kinds;
mod leaders;
mod measure;
mod multiples;
mod names;
mod order;
mod palette;
mod pivot;
mod plane;
mod points;
mod prose;
mod ruler;
mod scale;
mod scene;
mod shape;
mod sheet;
mod sparkline;
mod stack;
mod summary;
mod svg;
mod text;
mod trend;
mod triangle;

use chalkline_spec::{Table, Value, Widget};

pub use card::{LegendItem, footnote, legend, plot_size, plot_sizes};
pub use colour::{Colour, Colours, series_colours, series_variables};
pub use grid::{CellBar, Grid, grid, whole_grid};
pub use headline::{Headline, HeadlineChange, Tone, compared_figures, headline};
pub use prose::{Paragraph, Run, prose};
pub use scene::{Hit, Scene, Size, TooltipLine};
pub use sheet::Sheet;
pub use sparkline::sparkline;
pub use svg::escape;

/// Past these, a chart is no longer a list that anyone reads.
const MOST_NAMED: usize = 1_000;
const TALLEST: f32 = 4_000.0;
const SCROLL_BAR: f32 = 16.0;

/// Draws a chart. A widget that is set as text, or a table that does not fit its widget, gives an empty scene.
///
/// `selected` are the keys of the first dimension that are picked in this widget: the others fade.
pub fn draw(widget: &Widget, table: &Table, size: Size, selected: &[Value]) -> Scene {
    let mut scene = Scene::new(size);
    match widget.restated(table) {
        Some((plain, table)) => {
            kinds::draw(&plain, &table, selected, &mut scene);
            // A stage or the change of mix is no value of any column.
            let is_made_up = |key: &Value| widget.query.dimensions.is_empty() || *key == chalkline_spec::MIX.into();
            for hit in scene.hits.iter_mut().filter(|hit| hit.key.as_ref().is_some_and(is_made_up)) {
                (hit.key, hit.keys) = (None, Vec::new());
            }
        }
        None => kinds::draw(widget, table, selected, &mut scene),
    }
    if let Some(own) = widget.own_colour() {
        scene.recolour(Colour::Series(0), Colour::Own(own));
    }
    scene.break_grid_at_labels();
    scene
}

/// As [`draw`], but taller than `size` if that gives every mark its name. It is for a page, which can scroll.
pub fn draw_in_full(widget: &Widget, table: &Table, size: Size, selected: &[Value]) -> Scene {
    let scene = draw(widget, table, size, selected);
    let is_short_of_room = scene.unlabelled > 0 && !scene.is_too_small() && table.rows.len() <= MOST_NAMED;
    let taller = |height: f32| draw(widget, table, Size { width: size.width - SCROLL_BAR, height }, selected);
    let heights = std::iter::successors(Some(size.height * 1.3), |height| Some(height * 1.3));
    let mut tries = heights.take_while(|height| is_short_of_room && *height < TALLEST).map(taller);
    tries.find(|taller| taller.unlabelled == 0).unwrap_or(scene)
}
