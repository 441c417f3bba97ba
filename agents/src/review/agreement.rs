//! Whether the engine's result is the independent one.

use std::collections::HashMap;

use chalkline_spec::wording::counted;
use chalkline_spec::{Figure, Order, Query, Sort, Sorted, Table, Value};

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
    // Values that tie but for rounding may stand in either order.
    let is_tie = |a: &[Value], b: &[Value]| {
        let is_whole = |row: &[Value], column: usize| row[column].as_f64().is_none_or(|figure| figure.fract() == 0.0);
        for column in sorted_by(query) {
            let Some(column) = column.filter(|column| *column < width) else { return true };
            if !agree(a, b, column) {
                return false;
            } else if column >= keys && (query.order.is_empty() || !is_whole(a, column) || !is_whole(b, column)) {
                return true;
            }
        }
        false
    };
    // Most rows stand in the same place in both, and of a million none should be looked up or named for nothing.
    let is_moved = |(row, in_place): &(&Vec<Value>, &Vec<Value>)| row[..keys] != in_place[..keys];
    let pairs = || shown.rows.iter().zip(&recomputed.rows);
    let moved: HashMap<&[Value], &Vec<Value>> = pairs().filter(is_moved).map(|(_, row)| (&row[..keys], row)).collect();
    for pair @ (row, in_place) in pairs() {
        let name = || {
            let labels: Vec<String> = query.dimensions.iter().zip(row).map(|(by, key)| by.label(key)).collect();
            if labels.is_empty() { "it".to_owned() } else { labels.join(" / ") }
        };
        let Some(twin) = (if is_moved(&pair) { moved.get(&row[..keys]).copied() } else { Some(in_place) }) else {
            return Some(format!("{} is shown, but the rows do not give it", name()));
        };
        if let Some(column) = (keys..width).find(|column| !agree(row, twin, *column)) {
            return Some(format!("{} shows {}, but the rows give {}", name(), row[column], twin[column]));
        }
        if !std::ptr::eq(twin, in_place) && !is_tie(row, in_place) {
            return Some(format!("{} is out of order", name()));
        }
    }
    let mut further = query.further().zip(shown.also.iter().zip(&recomputed.also));
    let found = further.find_map(|(query, (shown, recomputed))| difference(&query, shown, recomputed))?;
    Some(format!("in its totals, {found}"))
}

/// The places in a row of what decides its order before its keys do. A figure that is not shown has none.
fn sorted_by(query: &Query) -> Vec<Option<usize>> {
    let keys = query.dimensions.len();
    let first = (!query.measures.is_empty()).then_some(Some(keys));
    let column = |order: &Order| match order.by {
        Sorted::Key(at) => Some(at),
        Sorted::Measure(Figure::Shown(at)) => Some(keys + at),
        Sorted::Measure(Figure::Hidden(_)) => None,
    };
    match query.top.filter(|_| query.order.is_empty()) {
        Some(top) => top.within.iter().map(Some).chain(first).collect(),
        None => {
            let is_ranked = matches!(query.sort, Sort::Largest | Sort::Smallest);
            query.order.iter().map(column).chain(first.filter(|_| is_ranked)).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use chalkline_spec::{Dimension, Measure, Positions, Top};

    use super::*;

    fn table(rows: [(&str, &str, f64); 2]) -> Table {
        let rows = rows.map(|(outer, inner, figure)| vec![outer.into(), inner.into(), Value::Float(figure)]).to_vec();
        Table { rows, groups: 2, ..Table::default() }
    }

    #[test]
    fn only_near_ties_may_change_places_under_an_order_or_a_top() {
        let plain = Query::new("d".into(), vec![Dimension::of("A"), Dimension::of("B")], vec![Measure::row_count()]);
        let order = vec![Order { by: Sorted::Measure(Figure::Shown(0)), descending: true }];
        let top = Some(Top { keep: 2, within: Positions::of([0]), lowest: false });
        let (sorted, topped) = (Query { order, ..plain.clone() }, Query { top, ..plain.clone() });
        let differs = |query: &Query, [a, b]: [_; 2]| difference(query, &table([a, b]), &table([b, a])).is_some();
        let near = [("x", "p", 0.1 + 0.2), ("x", "q", 0.3)];
        assert_eq!([&plain, &sorted, &topped].map(|query| differs(query, near)), [true, false, false]);
        assert_eq!([&sorted, &topped].map(|query| differs(query, [("x", "p", 0.4), ("x", "q", 0.3)])), [true, true]);
        assert!(differs(&topped, [("x", "p", 0.3), ("y", "q", 0.3)]));
        assert!(differs(&sorted, [("x", "p", 3.0), ("x", "q", 3.0)]));
    }
}
