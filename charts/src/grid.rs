use chalkline_spec::{Dimension, Kind, Measure, NumberFormat, Table, TimeUnit, Transform, Value, Widget, wording};

use crate::chart::drawable;
use crate::digits::{self, dressed, grouped};
use crate::{Colour, measure, order, pivot};

/// A result as the text of a table's cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub headings: Vec<String>,
    /// How many of the first columns hold keys. The rest hold numbers.
    pub key_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// What each cell of `rows` says, to sort by.
    pub values: Vec<Vec<Value>>,
    /// For each row, the key that a click on it picks.
    pub keys: Vec<Option<Value>>,
    /// By row and column, where the table has bars in its cells.
    pub bars: Vec<Vec<Option<CellBar>>>,
    /// A last row, over all the rows that the widget measures.
    pub total: Option<Vec<String>>,
}

/// A bar behind a number. Its ends are fractions of the cell's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellBar {
    pub from: f32,
    pub to: f32,
    pub colour: Colour,
}

impl Grid {
    /// The places of the rows in order of one column. Other and blanks stay last, and ties keep their order.
    pub fn order(&self, column: usize, descending: bool) -> Vec<usize> {
        let value = |row: usize| self.values[row].get(column).unwrap_or(&Value::Null);
        let is_rest = |row: usize| (matches!(self.values[row].first(), Some(Value::Other(_))), value(row).is_null());
        let mut rows: Vec<usize> = (0..self.values.len()).collect();
        rows.sort_by(|&a, &b| {
            is_rest(a)
                .cmp(&is_rest(b))
                .then_with(|| if descending { value(b).cmp(value(a)) } else { value(a).cmp(value(b)) })
        });
        rows
    }

    pub fn bar(&self, row: usize, column: usize) -> Option<CellBar> {
        *self.bars.get(row)?.get(column)?
    }
}

/// Writes any widget's result, with the same number of decimals all the way down a column.
pub fn grid(widget: &Widget, table: &Table) -> Grid {
    let (dimensions, measures) = (&widget.query.dimensions, &widget.query.measures);
    let key_columns = dimensions.len();
    let headings: Vec<String> =
        dimensions.iter().map(heading).chain(measures.iter().map(|measure| measure.name.clone())).collect();
    if table.rows.iter().any(|row| row.len() < headings.len()) {
        return Grid { headings, key_columns, ..Grid::default() };
    }
    if let Some(pivot) = (widget.kind == Kind::Pivot).then(|| pivot::grid(widget, table)).flatten() {
        return pivot;
    }
    let mut values = table.rows.clone();
    if let Some(place) = order::of_cases(&widget.query) {
        values.sort_by_key(|row| place(&row[0]));
    }
    // The shares within several groups do not make one whole.
    let has_total = |measure: &Measure| {
        measure::has_total(&widget.query, measure) && !matches!(measure.transform, Some(Transform::ShareWithin { .. }))
    };
    let mut rows: Vec<_> = values.iter().map(|row| key_cells(dimensions, row, table)).collect();
    let mut bars = vec![vec![None; key_columns]; if widget.style.cell_bars { rows.len() } else { 0 }];
    let totals = table.also.first().and_then(|totals| totals.rows.first()).filter(|_| measures.iter().any(has_total));
    let mut total = totals.filter(|row| key_columns > 0 && row.len() == measures.len()).map(|row| {
        let mut cells = vec![String::new(); key_columns];
        cells[0] = total_name(widget).to_owned();
        if table.is_cut_short() {
            cells[0] += &format!(" (all {})", wording::number(table.groups));
        } else if widget.query.keeps_some() {
            cells[0] += " of these";
        }
        (cells, row)
    });
    for (place, measure) in (key_columns..).zip(measures) {
        let column = || values.iter().map(|row| &row[place]);
        let decimals = decimals(&column().filter_map(digits::number).collect::<Vec<_>>(), &measure.format);
        for (cells, value) in rows.iter_mut().zip(column()) {
            cells.push(cell(measure, value, decimals));
        }
        if let Some((cells, totals)) = &mut total {
            let value = Some(&totals[place - key_columns]).filter(|_| has_total(measure));
            cells.push(value.map_or_else(String::new, |value| cell(measure, value, decimals)));
        }
        let (low, high) =
            column().filter_map(drawable).fold((0.0, 0.0), |(low, high), one| (one.min(low), one.max(high)));
        let along = |number: f64| ((number - low) / (high - low)) as f32;
        for (cells, value) in bars.iter_mut().zip(column()) {
            cells.push(drawable(value).filter(|number| *number != 0.0 && !measure::is_rank(measure)).map(|number| {
                CellBar {
                    from: along(number.min(0.0)),
                    to: along(number.max(0.0)),
                    colour: if number < 0.0 { Colour::Negative } else { Colour::Series(0) },
                }
            }));
        }
    }
    let keys = values.iter().map(|row| pickable(&row[..key_columns])).collect();
    Grid { headings, key_columns, rows, values, keys, bars, total: total.map(|(cells, _)| cells) }
}

/// An average or a ratio over all the rows is no total.
pub(crate) fn total_name(widget: &Widget) -> &'static str {
    let mut totalled = widget.query.measures.iter().filter(|measure| measure::has_total(&widget.query, measure));
    if totalled.all(|measure| measure.calculation.is_additive()) { "Total" } else { "Overall" }
}

pub(crate) fn key_cells(dimensions: &[Dimension], row: &[Value], table: &Table) -> Vec<String> {
    let name = |(place, (dimension, key)): (usize, (&Dimension, &Value))| {
        dimension.label(key) + if place == 0 && table.partial.contains(key) { " (partial)" } else { "" }
    };
    dimensions.iter().zip(row).enumerate().map(name).collect()
}

pub(crate) fn pickable(keys: &[Value]) -> Option<Value> {
    keys.first().filter(|key| !matches!(key, Value::Other(_))).cloned()
}

pub(crate) fn cell(measure: &Measure, value: &Value, decimals: Option<usize>) -> String {
    measure::signed(measure, digits::number(value), unsigned(value, decimals, &measure.format))
}

pub(crate) fn heading(dimension: &Dimension) -> String {
    match dimension {
        Dimension::Column { column } | Dimension::Bins { column, .. } => column.clone(),
        Dimension::Period { .. } | Dimension::Part { .. } => wording::capitalised(&dimension.noun()),
    }
}

fn shown_size(number: f64, format: &NumberFormat) -> f64 {
    number.abs() * if *format == NumberFormat::Percent { 100.0 } else { 1.0 }
}

/// As many as the largest number needs. None where each number is best written in its own way.
pub(crate) fn decimals(numbers: &[f64], format: &NumberFormat) -> Option<usize> {
    let largest = numbers.iter().map(|number| shown_size(*number, format)).fold(0.0, f64::max);
    let is_percent = *format == NumberFormat::Percent;
    let is_on_a_clock = matches!(format, NumberFormat::Duration(unit) if *unit <= TimeUnit::Hour);
    if is_on_a_clock
        || !(1e-6..1e15).contains(&largest)
        || (!is_percent && numbers.iter().all(|number| number.fract() == 0.0))
    {
        return None;
    }
    let leading_zeros = if largest < 0.1 { -largest.log10().floor() as usize } else { 0 };
    Some(leading_zeros + if is_percent { 1 } else { 2 })
}

fn unsigned(value: &Value, decimals: Option<usize>, format: &NumberFormat) -> String {
    let Some((number, decimals)) = digits::number(value).zip(decimals) else { return digits::full(value, format) };
    // Halves round up, as they do in `NumberFormat::full`, so a cell and a tooltip agree.
    let (size, scale) = (shown_size(number, format), 10_f64.powi(decimals as i32));
    let rounded = if size < 1e12 { (size * scale * (1.0 + 2.0 * f64::EPSILON)).round() / scale } else { size };
    dressed(&grouped(&format!("{rounded:.decimals$}")), number < 0.0 && rounded > 0.0, format)
}
