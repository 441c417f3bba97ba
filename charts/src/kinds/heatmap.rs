//! A grid of cells, each shaded by its value.

use std::ops::Range;

use chalkline_spec::{DatePart, Dimension, NumberFormat, Value};

use crate::chart::{Chart, Spacing, is_placeless};
use crate::names::{across, all_across, depth, down};
use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::{LABEL, LINE};
use crate::{Colour, Hit, Scene, TooltipLine, digits};

pub(crate) const KEY_ROW: f32 = 20.0;
const KEY_STEPS: usize = 12;
const KEY_STEP: f32 = 7.0;
const FOOT: f32 = 20.0;
const GAP: f32 = 7.0;
const PALEST: f32 = 0.08;
/// Text on a cell stronger than this is light.
pub(crate) const DARK: f32 = 0.72;

/// The keys along one side of the grid.
struct Side {
    names: Vec<String>,
    is_ordered: bool,
}

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let attempt = |is_turned| {
        let mut attempt = Scene::new(scene.size);
        draw_grid(chart, &mut attempt, is_turned);
        attempt
    };
    *scene = attempt(false).or_clearer(attempt(true));
    scene.series = 1;
}

fn draw_grid(chart: &Chart, scene: &mut Scene, is_turned: bool) {
    let (second, measure) = (&chart.widget.query.dimensions[1], &chart.widget.query.measures[0]);
    let mut splits: Vec<&Value> = chart.series.iter().filter_map(|series| series.split).collect();
    splits.sort();
    let has_order = |key: &&Value| is_placeless(key) || !matches!(key, Value::Text(_) | Value::Bool(_));
    let mut sides = [
        Side {
            names: chart.groups.iter().map(|group| short_name(chart.dimension, group.key)).collect(),
            is_ordered: chart.spacing != Spacing::Unordered,
        },
        Side {
            names: splits.iter().map(|key| short_name(second, key)).collect(),
            is_ordered: splits.iter().all(has_order),
        },
    ];
    if is_turned {
        sides.reverse();
    }
    let plot = name_sides(&sides, scene);
    let (width, height) = (plot.width() / sides[0].names.len() as f32, plot.height() / sides[1].names.len() as f32);
    let numbers = || chart.cells().filter_map(|cell| cell.number);
    let range = numbers().fold(f64::INFINITY, f64::min)..numbers().fold(f64::NEG_INFINITY, f64::max);
    draw_key(&range, &measure.format, scene);

    let text = |value: &Value| digits::number(value).map(|number| measure.format.compact(number));
    let has_values =
        height >= LINE + 1.0 && LABEL.widest(chart.cells().filter_map(|cell| text(cell.value))) + 6.0 <= width;
    let seam = if width.min(height) > 6.0 { 1.0 } else { 0.0 };
    for (first, group) in chart.groups.iter().enumerate() {
        for cell in &group.cells {
            let Some(number) = cell.number else { continue };
            let split = splits.binary_search(&&cell.row[1]).unwrap_or_default();
            let (column, row) = if is_turned { (split, first) } else { (first, split) };
            let corner = (plot.left + column as f32 * width, plot.top + row as f32 * height);
            let centre = (corner.0 + (width - seam) / 2.0, corner.1 + (height - seam) / 2.0);
            let paint = shade(number, &range).faded(chart.opacity(group)).rounded(2.0 * seam);
            if let Some(text) = text(cell.value).filter(|_| has_values) {
                let colour = if paint.opacity > DARK { Colour::On(0) } else { Colour::Text };
                scene.labels.push(Label::new(text, centre, Align::Middle).set_in(LABEL, colour));
            }
            let value = digits::full(cell.value, &measure.format);
            let hit = chart.hit(group, centre);
            let hit = Hit {
                keys: cell.row[..2].iter().cloned().enumerate().collect(),
                title: format!("{} · {}", hit.title, second.label(&cell.row[1])),
                lines: vec![TooltipLine { label: measure.name.clone(), value, colour: None }],
                ..hit
            };
            let bounds = Bounds::at(corner, width - seam, height - seam);
            let outline = bounds.painted(Paint::stroke(Colour::Text, 1.5).rounded(2.0 * seam));
            scene.add_hit(hit, chart.region(group, vec![bounds.painted(paint)], vec![outline]));
        }
    }
}

/// Writes the names of the columns and rows, and gives the room that is left for the cells.
fn name_sides([columns, rows]: &[Side; 2], scene: &mut Scene) -> Bounds {
    let size = scene.size;
    let mut plot = Bounds { left: 0.0, top: KEY_ROW, right: size.width - 3.0, bottom: size.height - FOOT };
    // The room that the rows' names take decides whether the columns' names need a second line, and so back again.
    let mut widest = 0.0_f32;
    for is_last in [false, true] {
        let listed = down(&rows.names, plot, size.width * 0.3);
        widest = widest.max(listed.width);
        plot.left = widest + GAP;
        // Each row keeps the height that its own name needs.
        let room =
            (size.height - KEY_ROW - FOOT - LINE * rows.names.len() as f32).clamp(size.height * 0.2, size.height * 0.4);
        let spread =
            if columns.is_ordered { across(&columns.names, plot) } else { all_across(&columns.names, plot, room) };
        let depth = depth(&spread.labels);
        if is_last && plot.bottom + depth + FOOT <= size.height + 0.5 {
            let unnamed = |side: &Side, named: usize| if side.is_ordered { 0 } else { side.names.len() - named };
            scene.unlabelled = unnamed(rows, listed.named) + unnamed(columns, spread.named);
            scene.labels.extend(listed.labels);
            let lowered = |label: Label| Label { at: (label.at.0, label.at.1 + plot.bottom + 11.0), ..label };
            scene.labels.extend(spread.labels.into_iter().map(lowered));
        } else if is_last {
            scene.unlabelled = rows.names.len() + columns.names.len();
        } else {
            plot.bottom = (plot.bottom - depth).max(plot.top);
        }
    }
    plot
}

fn short_name(dimension: &Dimension, key: &Value) -> String {
    match (dimension, key.as_f64()) {
        (Dimension::Part { part, .. }, Some(_)) if *part != DatePart::Hour => {
            dimension.label(key).chars().take(3).collect()
        }
        (Dimension::Bins { width, .. }, Some(edge)) => {
            format!("{}–{}", NumberFormat::Plain.full(edge), NumberFormat::Plain.full(edge + width))
        }
        _ => dimension.label(key),
    }
}

/// Values on both sides of zero get two hues that meet at zero. Otherwise the shade runs over their own range.
pub(crate) fn shade(number: f64, range: &Range<f64>) -> Paint {
    let [low, high] = [range.start.abs(), range.end.abs()];
    let least = if range.start < 0.0 && range.end > 0.0 { 0.0 } else { low.min(high) };
    let span = low.max(high) - least;
    let strength = if span > 0.0 { ((number.abs() - least) / span) as f32 } else { 0.5 };
    let colour = if number < 0.0 { Colour::Negative } else { Colour::Series(0) };
    Paint::fill(colour).faded(PALEST + (1.0 - PALEST) * strength)
}

pub(crate) fn draw_key(range: &Range<f64>, format: &NumberFormat, scene: &mut Scene) {
    let [low, high] = [range.start, range.end].map(|end| format.compact(end));
    let right = scene.size.width - 3.0 - LABEL.width(&high) - 5.0;
    let left = right - KEY_STEPS as f32 * KEY_STEP;
    if range.is_empty() || left < LABEL.width(&low) + 5.0 {
        return;
    }
    for step in 0..KEY_STEPS {
        let number = range.start + (range.end - range.start) * step as f64 / (KEY_STEPS - 1) as f64;
        let bounds = Bounds::at((left.round() + step as f32 * KEY_STEP, 3.0), KEY_STEP, 8.0);
        scene.shapes.push(bounds.painted(shade(number, range)));
    }
    scene.labels.push(Label::new(low, (left - 5.0, 7.0), Align::End));
    scene.labels.push(Label::new(high, (right + 5.0, 7.0), Align::Start));
}
