use chalkline_spec::{
    Aim, Attainment, Dimension, Kind, Measure, NumberFormat, Table, TimeUnit, Transform, Value, Widget, wording,
};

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
    /// What each cell of `total` says.
    pub total_values: Vec<Value>,
    /// By row and column, where a measure has a goal. The total's come last.
    pub marks: Vec<Vec<Option<Attainment>>>,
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

    /// The total is the row after the last.
    pub fn mark(&self, row: usize, column: usize) -> Option<Attainment> {
        *self.marks.get(row)?.get(column)?
    }

    pub fn bar(&self, row: usize, column: usize) -> Option<CellBar> {
        *self.bars.get(row)?.get(column)?
    }
}

/// Writes any widget's result, with the same number of decimals all the way down a column.
pub fn grid(widget: &Widget, table: &Table) -> Grid {
    with_columns(widget, table, pivot::MOST_COLUMNS)
}

/// With every column of a pivot table, however many.
pub fn whole_grid(widget: &Widget, table: &Table) -> Grid {
    with_columns(widget, table, usize::MAX)
}

fn with_columns(widget: &Widget, table: &Table, most: usize) -> Grid {
    if let Some((plain, table)) = widget.restated(table) {
        return with_columns(&plain, &table, most);
    }
    let (dimensions, measures) = (&widget.query.dimensions, &widget.query.measures);
    let key_columns = dimensions.len();
    let headings: Vec<String> = (0..key_columns)
        .map(|place| widget.key_heading(place))
        .chain(measures.iter().map(|measure| measure.name.clone()))
        .collect();
    if table.rows.iter().any(|row| row.len() < headings.len()) {
        return Grid { headings, key_columns, ..Grid::default() };
    }
    if let Some(pivot) = (widget.kind == Kind::Pivot).then(|| pivot::grid(widget, table, most)).flatten() {
        return pivot;
    }
    if widget.lists_rows() {
        let values: Vec<Vec<Value>> = widget.listed_rows(table).map(<[_]>::to_vec).collect();
        let rows = values.iter().map(|row| list_cells(dimensions, row)).collect();
        let keys = values.iter().map(|row| pickable(row)).collect();
        return Grid { headings: headings[..key_columns].to_vec(), key_columns, rows, values, keys, ..Grid::default() };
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
        let numbers: Vec<f64> = column().filter_map(digits::number).collect();
        let is_large = widget.style.rounded && {
            let whole = total.as_ref().and_then(|(_, totals)| digits::number(&totals[place - key_columns]));
            numbers.iter().any(|number| number.abs() >= 1e3)
                || whole >= Some(1e3) && numbers.iter().all(|it| it.abs() >= 1e2)
        };
        let decimals = decimals(&numbers, &measure.format).map(|usual| if is_large { 0 } else { usual });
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
    let total_values = total.iter().flat_map(|(cells, totals)| {
        let figures =
            measures.iter().zip(*totals).map(|(it, value)| if has_total(it) { value.clone() } else { Value::Null });
        cells[..key_columns].iter().map(|name| name.as_str().into()).chain(figures)
    });
    let (total_values, total) = (total_values.collect(), total.map(|(cells, _)| cells));
    marked(widget, Grid { headings, key_columns, rows, values, keys, bars, total, total_values, marks: Vec::new() })
}

/// Puts its sign before each number that has a goal. What each row should reach is no target for their total.
fn marked(widget: &Widget, mut grid: Grid) -> Grid {
    let (measures, keys, count) = (&widget.query.measures, grid.key_columns, grid.rows.len());
    let values = grid.values.iter().chain([&grid.total_values]);
    let lines = grid.rows.iter_mut().chain(&mut grid.total).zip(values).filter(|_| !widget.style.goals.is_empty());
    for (row, (cells, values)) in lines.enumerate() {
        let mut marks = vec![None; cells.len()];
        for goal in &widget.style.goals {
            let Some(place) = measures.iter().position(|measure| measure.name == goal.measure) else { continue };
            let is_of_several = row == count || matches!(values.first(), Some(Value::Other(_)));
            let is_for_one = matches!(goal.target, Aim::Number(_)) && measures[place].calculation.is_additive();
            marks[keys + place] = goal.attainment(measures, &values[keys..]).filter(|_| !(is_of_several && is_for_one));
            if let Some(mark) = marks[keys + place] {
                cells[keys + place].insert_str(0, &format!("{} ", mark.symbol()));
            }
        }
        grid.marks.push(marks);
    }
    grid
}

/// A whole number in a list is as likely a code as an amount, so it has no separators.
fn list_cells(dimensions: &[Dimension], row: &[Value]) -> Vec<String> {
    let cell = |(by, value): (&Dimension, &Value)| match value {
        Value::Null => digits::BLANK.to_owned(),
        Value::Float(number) => NumberFormat::Plain.full(*number),
        Value::Int(number) => number.to_string(),
        _ => by.label(value),
    };
    dimensions.iter().zip(row).map(cell).collect()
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
    Some(leading_zeros + if is_percent && largest >= 1.0 { 1 } else { 2 })
}

fn unsigned(value: &Value, decimals: Option<usize>, format: &NumberFormat) -> String {
    let Some((number, decimals)) = digits::number(value).zip(decimals) else { return digits::full(value, format) };
    // Halves round up, as they do in `NumberFormat::full`, so a cell and a tooltip agree.
    let (size, scale) = (shown_size(number, format), 10_f64.powi(decimals as i32));
    let rounded = if size < 1e12 { (size * scale * (1.0 + 2.0 * f64::EPSILON)).round() / scale } else { size };
    dressed(&grouped(&format!("{rounded:.decimals$}")), number < 0.0 && rounded > 0.0, format)
}
