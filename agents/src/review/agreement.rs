//! Whether the engine's result is the independent one.

use std::collections::HashMap;

use chalkline_spec::wording::counted;
use chalkline_spec::{Query, Sort, Table, Value};

/// Adding in another order moves a result by far less than this share of the largest value in its column.
const NOISE: f64 = 1e-12;
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// The first difference, in words. Only the measures of `query` are compared.
pub(crate) fn difference(query: &Query, shown: &Table, recomputed: &Table) -> Option<String> {
    if shown.groups != recomputed.groups || shown.rows.len() != recomputed.rows.len() {
        return Some(format!("it has {}, but the rows give {}", counted(shown.groups, "group"), recomputed.groups));
    }
    let keys = query.dimensions.len();
    let width = keys + query.measures.len();
    if shown.rows.iter().chain(&recomputed.rows).any(|row| row.len() < width) {
        return Some("its result lacks a column".to_owned());
    }
    let largest = |column: usize| {
        recomputed.rows.iter().filter_map(|row| row[column].as_f64()).fold(1.0, |a: f64, b| a.max(b.abs()))
    };
    let scales: Vec<f64> = (0..width).map(largest).collect();
    let agree = |a: &[Value], b: &[Value], column: usize| match (a[column].as_f64(), b[column].as_f64()) {
        (Some(a), Some(b)) => (a - b).abs() <= RELATIVE_TOLERANCE * a.abs().max(b.abs()) + NOISE * scales[column],
        _ => a[column] == b[column],
    };
    let by_key: HashMap<&[Value], &Vec<Value>> = recomputed.rows.iter().map(|row| (&row[..keys], row)).collect();
    for (row, in_place) in shown.rows.iter().zip(&recomputed.rows) {
        let labels: Vec<String> = query.dimensions.iter().zip(row).map(|(by, key)| by.label(key)).collect();
        let name = if labels.is_empty() { "it".to_owned() } else { labels.join(" / ") };
        let Some(twin) = by_key.get(&row[..keys]) else {
            return Some(format!("{name} is shown, but the rows do not give it"));
        };
        if let Some(column) = (keys..width).find(|column| !agree(row, twin, *column)) {
            return Some(format!("{name} shows {}, but the rows give {}", row[column], twin[column]));
        }
        // Values that tie but for rounding may stand in either order.
        let is_tie = matches!(query.sort, Sort::Largest | Sort::Smallest) && width > keys && agree(row, in_place, keys);
        if row[..keys] != in_place[..keys] && !is_tie {
            return Some(format!("{name} is out of order"));
        }
    }
    let mut further = query.further().zip(shown.also.iter().zip(&recomputed.also));
    let found = further.find_map(|(query, (shown, recomputed))| difference(&query, shown, recomputed))?;
    Some(format!("in its totals, {found}"))
}
