//! The order that a result's rows are in.

use chalkline_spec::{Dimension, Order, Query, RowValue, Sort, Sorted, Value};

/// Whether the keys of the first dimension are in their own order, or its reverse.
pub(crate) fn is_by_keys(query: &Query) -> bool {
    match (query.order.first(), query.top) {
        (Some(Order { by, .. }), _) => *by == Sorted::Key(0),
        (None, Some(top)) => top.within.contains(0),
        (None, None) => matches!(query.sort, Sort::KeysAscending | Sort::KeysDescending),
    }
}

/// Gives each key its place, where the keys are labels of cases and are to be in order. They go as they were
/// written, since the alphabet puts High before Low.
pub(crate) fn of_cases(query: &Query) -> Option<impl Fn(&Value) -> usize> {
    let Dimension::Column { column } = query.dimensions.first()? else { return None };
    let value = &query.columns.iter().find(|own| own.name == *column)?.value;
    let is_in_order = query.sort == Sort::KeysAscending && query.order.is_empty() && is_by_keys(query);
    let labels = value.operands();
    (is_in_order && matches!(value, RowValue::Cases { .. })).then_some(move |key: &Value| {
        let is_it =
            |label: &&RowValue| matches!((label, key), (RowValue::Text(label), Value::Text(key)) if label == key);
        labels.iter().position(is_it).unwrap_or(labels.len())
    })
}
