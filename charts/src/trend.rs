//! The least-squares line through points.

use std::ops::Range;

use crate::plane::Datum;

/// The line's ends, over the points' own stretch of x and cut to `heights`. Each point comes with its weight.
/// Points that all have one x have no line.
pub(crate) fn line(points: &[(Datum, f64)], heights: &Range<f64>) -> Option<[Datum; 2]> {
    let xs = || points.iter().map(|((x, _), _)| *x);
    let (first, last) = (xs().reduce(f64::min)?, xs().reduce(f64::max)?);
    let (width, height) = (last - first, heights.end - heights.start);
    // In a unit square, no square overflows and no large offset swallows the differences.
    let unit = || points.iter().map(|((x, y), weight)| ((x - first) / width, (y - heights.start) / height, *weight));
    let sum = |term: &dyn Fn(f64, f64) -> f64| unit().map(|(x, y, weight)| weight * term(x, y)).sum::<f64>();
    let total = sum(&|_, _| 1.0);
    let (mean_x, mean_y) = (sum(&|x, _| x) / total, sum(&|_, y| y) / total);
    let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / sum(&|x, _| (x - mean_x).powi(2));
    let end = |x: f64| {
        let y = mean_y + slope * (x - mean_x);
        let (x, y) =
            if (0.0..=1.0).contains(&y) { (x, y) } else { (x - (y - y.clamp(0.0, 1.0)) / slope, y.clamp(0.0, 1.0)) };
        (first + x * width, heights.start + y * height)
    };
    slope.is_finite().then(|| [end(0.0), end(1.0)])
}
