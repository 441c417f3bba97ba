//! Box plots: a box from the lower to the upper quartile, cut at the median, with whiskers to the extremes.

use chalkline_spec::{Table, Value, Widget};

use crate::chart::{FADED, drawable};
use crate::kinds::bars;
use crate::names::down;
use crate::plane::Plane;
use crate::scale::Scale;
use crate::scene::Region;
use crate::shape::{Bounds, Paint};
use crate::{Colour, Hit, Scene, TooltipLine, digits};

const GAP: f32 = 12.0;
const TALLEST_BAND: f32 = 110.0;
const THICKEST_BOX: f32 = 44.0;

pub(crate) fn draw(widget: &Widget, table: &Table, selected: &[Value], scene: &mut Scene) {
    let (query, rows, size) = (&widget.query, &table.rows, scene.size);
    let (keys, dimension) = (query.dimensions.len(), query.dimensions.first());
    if widget.kind.misfit(query).is_some() || rows.iter().any(|row| row.len() != keys + query.measures.len()) {
        return;
    }
    let numbers = || rows.iter().flat_map(|row| &row[keys..]).filter_map(drawable);
    let Some((low, high)) = numbers().reduce(f64::min).zip(numbers().reduce(f64::max)) else {
        return scene.say(if rows.is_empty() { "No rows to show" } else { "Every value is blank" });
    };
    if scene.is_too_small() {
        scene.unlabelled = rows.len();
        return;
    }
    let count = rows.len() as f32;
    let band = ((size.height - bars::AXIS_HEIGHT) / count).min(TALLEST_BAND);
    let mut plot = Bounds { left: GAP, top: 0.0, right: size.width - GAP, bottom: band * count };
    let names: Vec<String> =
        rows.iter().map(|row| dimension.map_or_else(|| widget.title.clone(), |by| by.label(&row[0]))).collect();
    if dimension.is_some() {
        let listed = down(&names, plot, size.width * 0.35);
        let is_ordered = rows.iter().all(|row| !matches!(row[0], Value::Text(_)));
        scene.unlabelled = if is_ordered { 0 } else { rows.len() - listed.named };
        plot.left += listed.width;
        scene.labels.extend(listed.labels);
    }
    let is_whole = numbers().all(|number| number.fract() == 0.0);
    let scale = Scale::covering(low..high, plot.width() / 48.0, is_whole, &query.measures[0].format);
    let plane = Plane::new(plot, scale.range.clone(), f64::from(count) - 0.5..-0.5);
    bars::draw_axis(scene, &scale, &plane, plot);

    let half = f64::from((THICKEST_BOX / band).min(0.6)) / 2.0;
    for (index, (row, name)) in rows.iter().zip(names).enumerate() {
        let (y, key) = (index as f64, dimension.map(|_| &row[0]));
        let is_selected = key.is_some_and(|key| selected.contains(key));
        let opacity = if selected.is_empty() || is_selected { 1.0 } else { FADED };
        let colour = if matches!(key, Some(Value::Other(_))) { Colour::Other } else { Colour::Series(0) };
        let stroke = |width| Paint::stroke(colour, width).faded(opacity);
        let mut shapes = vec![Bounds::at((0.0, band * index as f32), size.width, band).painted(Paint::CLEAR)];
        let five: Vec<f64> = row[keys..].iter().filter_map(drawable).collect();
        if let [lowest, lower, median, upper, highest] = five[..] {
            let corners = [(lower, y - half), (upper, y + half)];
            shapes.extend(plane.rectangle(corners, Paint::fill(colour).faded(0.25 * opacity).rounded(2.0)));
            shapes.extend(plane.rectangle(corners, stroke(1.25).rounded(2.0)));
            for (from, to) in [(lower, lowest), (upper, highest)] {
                shapes.extend(plane.line(vec![(from, y), (to, y)], stroke(1.25)));
                shapes.extend(plane.line(vec![(to, y - half / 2.0), (to, y + half / 2.0)], stroke(1.25)));
            }
            shapes.extend(plane.line(vec![(median, y - half), (median, y + half)], stroke(2.5)));
        }
        let lines = query.measures.iter().zip(&row[keys..]).map(|(measure, value)| TooltipLine {
            label: measure.name.clone(),
            value: digits::full(value, &measure.format),
            colour: None,
        });
        let hit = Hit {
            keys: key.into_iter().cloned().enumerate().collect(),
            key: key.filter(|key| !matches!(key, Value::Other(_))).cloned(),
            title: if key.is_some_and(|key| table.partial.contains(key)) { name + " (partial)" } else { name },
            lines: lines.collect(),
            anchor: plane.at((five.get(3).copied().unwrap_or(low), y)),
        };
        scene.add_hit(hit, Region { shapes, guides: Vec::new(), is_selected });
    }
}
