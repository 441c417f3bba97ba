//! A result with its last dimension turned into columns. Every total is the answer to a query of its own.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Table, Value, Widget, wording};

use crate::grid::{cell, decimals, key_cells, pickable, total_name};
use crate::{Grid, digits, measure};

pub(crate) const MOST_COLUMNS: usize = 60;

fn column_keys<'a>(widget: &Widget, table: &'a Table) -> BTreeSet<&'a Value> {
    table.rows.iter().filter_map(|row| row.get(widget.query.dimensions.len().checked_sub(1)?)).collect()
}

pub(crate) fn notes(widget: &Widget, table: &Table) -> Vec<String> {
    let all = column_keys(widget, table).len();
    let cut = (all > MOST_COLUMNS).then(|| format!("First {MOST_COLUMNS} of {}", wording::counted(all, "column")));
    let query = &widget.query;
    let is_narrowed = query.keeps_some() && query.measures.iter().any(|one| measure::has_total(query, one));
    cut.into_iter().chain(is_narrowed.then(|| "Totals are of the cells that are kept".to_owned())).collect()
}

/// Each row's last cell, by the keys before it.
fn by_keys(table: &Table) -> BTreeMap<&[Value], &Value> {
    table.rows.iter().filter_map(|row| row.split_last()).map(|(value, keys)| (keys, value)).collect()
}

/// None where the query makes no pivot table.
pub(crate) fn grid(widget: &Widget, table: &Table, most_columns: usize) -> Option<Grid> {
    let (across, down) = widget.query.dimensions.split_last()?;
    let ([measure], [_, ..]) = (widget.query.measures.as_slice(), down) else { return None };
    let columns: Vec<&Value> = column_keys(widget, table).into_iter().take(most_columns).collect();
    let mut seen = BTreeSet::new();
    let rows: Vec<&[Value]> =
        table.rows.iter().map(|row| &row[..down.len()]).filter(|keys| seen.insert(*keys)).collect();
    let cells = by_keys(table);
    let totals =
        <&[Table; 3]>::try_from(table.also.as_slice()).ok().filter(|_| measure::has_total(&widget.query, measure));
    let totals = totals.map(|totals| totals.each_ref().map(by_keys));

    let numbers: Vec<f64> = cells.values().filter_map(|value| digits::number(value)).collect();
    let decimals = decimals(&numbers, &measure.format);
    let write = |values: &BTreeMap<&[Value], &Value>, keys: &[Value]| {
        values.get(keys).map_or_else(String::new, |value| cell(measure, value, decimals))
    };
    let row = |keys: &&[Value]| {
        let values = columns.iter().map(|column| write(&cells, &[keys, std::slice::from_ref(*column)].concat()));
        let total = totals.as_ref().map(|[of_rows, ..]| write(of_rows, keys));
        key_cells(down, keys, table).into_iter().chain(values).chain(total).collect()
    };
    let row_values = |keys: &&[Value]| {
        let values =
            columns.iter().map(|column| cells.get([keys, std::slice::from_ref(*column)].concat().as_slice()).copied());
        let total = totals.as_ref().map(|[of_rows, ..]| of_rows.get(keys).copied());
        keys.iter().cloned().chain(values.chain(total).map(|value| value.cloned().unwrap_or(Value::Null))).collect()
    };
    let total: Option<Vec<String>> = totals.as_ref().map(|[_, of_columns, grand]| {
        let values = columns.iter().map(|column| write(of_columns, std::slice::from_ref(*column)));
        let label = (0..down.len()).map(|place| if place == 0 { total_name(widget).to_owned() } else { String::new() });
        label.chain(values).chain([write(grand, &[])]).collect()
    });
    let total_values = totals.iter().zip(&total).flat_map(|([_, of_columns, grand], cells): (_, &Vec<String>)| {
        let figures =
            columns.iter().map(|column| of_columns.get(std::slice::from_ref(*column))).chain([grand.get(&[][..])]);
        let names = cells[..down.len()].iter().map(|name| name.as_str().into());
        names.chain(figures.map(|figure| figure.map_or(Value::Null, |figure| (*figure).clone())))
    });
    let total_values = total_values.collect();
    // The column totals are the one result that leads with these periods, and so knows which are partial.
    let is_partial = |key: &Value| table.also.get(1).is_some_and(|totals| totals.partial.contains(key));
    let names = columns.iter().map(|key| across.label(key) + if is_partial(key) { " (partial)" } else { "" });
    Some(Grid {
        headings: (0..down.len())
            .map(|place| widget.key_heading(place))
            .chain(names)
            .chain(total.as_ref().map(|_| total_name(widget).to_owned()))
            .collect(),
        key_columns: down.len(),
        rows: rows.iter().map(row).collect(),
        values: rows.iter().map(row_values).collect(),
        keys: rows.iter().map(|keys| pickable(keys)).collect(),
        bars: Vec::new(),
        total,
        total_values,
        marks: Vec::new(),
    })
}
