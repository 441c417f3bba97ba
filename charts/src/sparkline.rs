//! The small line beside a headline figure.

use chalkline_spec::{Table, Value, Widget};

use crate::chart::drawable;
use crate::measure::is_sum_of_nothing;
use crate::plane::Plane;
use crate::scale::is_span;
use crate::shape::{Bounds, Paint};
use crate::{Colour, Scene, Size};

const SIZE: Size = Size { width: 72.0, height: 28.0 };

/// The figure over whole periods, since a partial one would look like a fall. None without two values to join.
pub fn sparkline(widget: &Widget, table: &Table) -> Option<Scene> {
    let periods = widget.style.sparkline.as_ref().and(table.also.first()).filter(|all| !all.is_cut_short())?;
    let (along, figure) = (widget.style.sparkline.as_ref()?, widget.query.measures.first()?);
    let is_whole =
        |(_, row): &(usize, &Vec<Value>)| row.len() > 1 && !row[0].is_null() && !periods.partial.contains(&row[0]);
    let value = |(place, row): (usize, &Vec<Value>)| {
        drawable(&row[1]).or_else(|| is_sum_of_nothing(figure, along, periods, place).then_some(0.0))
    };
    let values: Vec<Option<f64>> = periods.rows.iter().enumerate().filter(is_whole).map(value).collect();
    let points: Vec<(f64, f64)> =
        values.iter().enumerate().filter_map(|(at, value)| Some((at as f64, (*value)?))).collect();
    let [first, .., last] = points[..] else { return None };
    let heights = || points.iter().map(|(_, value)| *value);
    let (low, high) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
    let spare = if is_span(low, high) { 0.0 } else { high.abs().max(1.0) };
    let plane = Plane::new(
        Bounds::at((3.0, 3.0), SIZE.width - 6.0, SIZE.height - 6.0),
        first.0..last.0,
        low - spare..high + spare,
    );
    let mut scene = Scene::new(SIZE);
    for run in points.chunk_by(|a, b| a.0 + 1.0 == b.0) {
        scene.shapes.extend(plane.line(run.to_vec(), Paint::stroke(Colour::Series(0), 1.5)));
    }
    scene.shapes.extend(plane.dot(last, 2.5, Paint::fill(Colour::Series(0))));
    Some(scene)
}
