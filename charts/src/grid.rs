use chalkline_spec::{Dimension, NumberFormat, Table, Value, Widget, wording};

use crate::digits::{self, dressed, grouped};
use crate::measure::signed;

/// A result as the text of a table's cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub headings: Vec<String>,
    /// How many of the first columns hold keys. The rest hold numbers.
    pub key_columns: usize,
    pub rows: Vec<Vec<String>>,
}

/// Writes any widget's result, with the same number of decimals all the way down a column.
pub fn grid(widget: &Widget, table: &Table) -> Grid {
    let (dimensions, measures) = (&widget.query.dimensions, &widget.query.measures);
    let key_columns = dimensions.len();
    let headings: Vec<String> =
        dimensions.iter().map(heading).chain(measures.iter().map(|measure| measure.name.clone())).collect();
    if table.rows.iter().any(|row| row.len() < headings.len()) {
        return Grid { headings, key_columns, rows: Vec::new() };
    }
    let mut rows = vec![Vec::new(); table.rows.len()];
    for (place, dimension) in dimensions.iter().enumerate() {
        for (cells, row) in rows.iter_mut().zip(&table.rows) {
            let is_partial = place == 0 && table.partial.contains(&row[0]);
            cells.push(dimension.label(&row[place]) + if is_partial { " (partial)" } else { "" });
        }
    }
    for (place, measure) in (key_columns..).zip(measures) {
        let column = || table.rows.iter().map(|row| &row[place]);
        let decimals = decimals(&column().filter_map(digits::number).collect::<Vec<_>>(), &measure.format);
        for (cells, value) in rows.iter_mut().zip(column()) {
            cells.push(signed(measure, digits::number(value), cell(value, decimals, &measure.format)));
        }
    }
    Grid { headings, key_columns, rows }
}

fn heading(dimension: &Dimension) -> String {
    match dimension {
        Dimension::Column { column } | Dimension::Bins { column, .. } => column.clone(),
        Dimension::Period { .. } | Dimension::Part { .. } => wording::capitalised(&dimension.noun()),
    }
}

fn shown_size(number: f64, format: &NumberFormat) -> f64 {
    number.abs() * if *format == NumberFormat::Percent { 100.0 } else { 1.0 }
}

/// As many as the largest number needs. None where each number is best written in its own way.
fn decimals(numbers: &[f64], format: &NumberFormat) -> Option<usize> {
    let largest = numbers.iter().map(|number| shown_size(*number, format)).fold(0.0, f64::max);
    let is_percent = *format == NumberFormat::Percent;
    if !(1e-6..1e15).contains(&largest) || (!is_percent && numbers.iter().all(|number| number.fract() == 0.0)) {
        return None;
    }
    let leading_zeros = if largest < 0.1 { -largest.log10().floor() as usize } else { 0 };
    Some(leading_zeros + if is_percent { 1 } else { 2 })
}

fn cell(value: &Value, decimals: Option<usize>, format: &NumberFormat) -> String {
    let Some((number, decimals)) = digits::number(value).zip(decimals) else { return digits::full(value, format) };
    // Halves round up, as they do in `NumberFormat::full`, so a cell and a tooltip agree.
    let (size, scale) = (shown_size(number, format), 10_f64.powi(decimals as i32));
    let rounded = if size < 1e12 { (size * scale * (1.0 + 2.0 * f64::EPSILON)).round() / scale } else { size };
    dressed(&grouped(&format!("{rounded:.decimals$}")), number < 0.0 && rounded > 0.0, format)
}
