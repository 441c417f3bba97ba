//! A widget's result as the rows of a sheet.

use chalkline_charts::{footnote, whole_grid};
use chalkline_spec::wording::capitalised;
use chalkline_spec::{Attainment, Dimension, Kind, NumberFormat, Table, Value, Widget};

#[derive(Default)]
pub(crate) struct Rows {
    pub name: String,
    pub columns: Vec<(String, NumberFormat)>,
    pub rows: Vec<Vec<Value>>,
    /// How many of the first columns are keys. In source rows, any may be.
    pub keys: Option<usize>,
    /// Empty if there is none.
    pub total: Vec<Value>,
    /// By row and column. The total's come last.
    pub marks: Vec<Vec<Option<Attainment>>>,
    /// What the sheet's numbers are.
    pub about: String,
}

impl Rows {
    /// A row for each group. A period is its first day, and a weekday or a month of the year is its name.
    pub fn flat(widget: &Widget, table: &Table) -> Self {
        if let Some((plain, table)) = widget.restated(table) {
            return Self::flat(&plain, &table);
        }
        let query = &widget.query;
        let keys = query.dimensions.iter().map(|by| (capitalised(&by.describe()), NumberFormat::Plain));
        let measures = query.measures.iter().filter(|_| !widget.lists_rows());
        let columns = keys.chain(measures.map(|measure| (measure.name.clone(), measure.format.clone()))).collect();
        let rows = match widget.lists_rows() {
            true => widget.listed_rows(table).map(|row| named(&query.dimensions, row)).collect(),
            false => table.rows.iter().map(|row| named(&query.dimensions, row)).collect(),
        };
        Self { name: widget.title.clone(), columns, rows, keys: Some(query.dimensions.len()), ..Self::default() }
    }

    /// In the shape that the dashboard gives it, with its totals, its marks, its comparison and its forecast.
    pub fn as_shown(widget: &Widget, table: &Table) -> Self {
        let (grid, mut sheet, first) =
            (whole_grid(widget, table), Self::flat(widget, table), &widget.query.measures[0]);
        if matches!(widget.kind, Kind::Table | Kind::Pivot) {
            sheet.rows =
                grid.values.iter().map(|row| named(&widget.query.dimensions[..grid.key_columns], row)).collect();
            (sheet.total, sheet.marks) = (grid.total_values, grid.marks);
        }
        if widget.kind == Kind::Pivot {
            sheet.keys = Some(grid.key_columns);
            sheet.columns.truncate(grid.key_columns);
            sheet
                .columns
                .extend(grid.headings[grid.key_columns..].iter().map(|name| (name.clone(), first.format.clone())));
        }
        for (place, by) in widget.query.dimensions.iter().enumerate().take(grid.key_columns) {
            if matches!(by, Dimension::Column { .. }) {
                sheet.columns[place].0 = widget.key_heading(place);
            }
        }
        if let Some((compared, comparison)) =
            table.compared.as_ref().zip(widget.comparison.as_ref()).filter(|_| widget.covers_recent_days())
        {
            sheet.columns.push((format!("{}, {}", first.name, comparison.label), first.format.clone()));
            let earlier = compared.earlier.figure().map_or(Value::Null, Value::Float);
            sheet.rows.iter_mut().for_each(|row| row.push(earlier.clone()));
        }
        if let Some(Ok(forecast)) = &table.forecast {
            sheet.columns.extend(["Forecast", "Low", "High"].map(|name| (name.to_owned(), first.format.clone())));
            for point in &forecast.points {
                let start = Value::Date(point.start);
                sheet
                    .rows
                    .extend(sheet.rows.iter().all(|row| row[0] != start).then(|| vec![start.clone(), Value::Null]));
                let own = sheet.rows.iter_mut().filter(|row| row[0] == start);
                own.for_each(|row| row.extend([point.value, point.low, point.high].map(Value::Float)));
            }
        }
        let unfolded =
            Widget { kind: if widget.kind == Kind::Pivot { Kind::Table } else { widget.kind }, ..widget.clone() };
        let note = footnote(&unfolded, table).filter(|_| !widget.kind.is_chart() || table.forecast.is_some());
        let about = [widget.subtitle()].into_iter().chain(note).filter(|part| !part.is_empty());
        Self { about: about.collect::<Vec<_>>().join(" · "), ..sheet }
    }
}

fn named(dimensions: &[Dimension], row: &[Value]) -> Vec<Value> {
    let cell = |(place, value): (usize, &Value)| match dimensions.get(place) {
        Some(part @ Dimension::Part { .. }) if !value.is_null() => Value::Text(part.label(value)),
        Some(_) | None => value.clone(),
    };
    row.iter().enumerate().map(cell).collect()
}
