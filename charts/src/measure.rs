//! What a measure's transform means for how it is drawn and written.

use chalkline_spec::{Calculation, Dimension, Measure, RowValue, Transform, Value};

use crate::digits;

pub(crate) fn is_change(measure: &Measure) -> bool {
    matches!(measure.transform, Some(Transform::Change { .. }))
}

pub(crate) fn is_relative_change(measure: &Measure) -> bool {
    matches!(measure.transform, Some(Transform::Change { relative: true, .. }))
}

/// Whether its values are read against zero, so that an axis must show zero.
pub(crate) fn is_from_zero(measure: &Measure) -> bool {
    is_change(measure) || measure.transform == Some(Transform::RunningTotal)
}

/// A change or a running total has no meaning without its periods.
pub(crate) fn has_total(measure: &Measure) -> bool {
    matches!(measure.transform, None | Some(Transform::ShareOfTotal))
}

/// Whether its values for the keys of `split` add up to its value for them all.
///
/// A looked-up row, whose columns are named like `orders.Freight`, counts under every key that leads to it.
pub(crate) fn adds_up_over(measure: &Measure, split: &Dimension) -> bool {
    !is_change(measure) && measure.calculation.is_additive() && !may_repeat(&measure.calculation, split)
}

fn may_repeat(calculation: &Calculation, split: &Dimension) -> bool {
    match calculation {
        Calculation::Rows { .. } | Calculation::Number { .. } => false,
        Calculation::Aggregate { of: RowValue::EveryRow(_), .. } => false,
        Calculation::Aggregate { of, .. } | Calculation::Last { of, .. } => {
            let holders: Option<Vec<&str>> = of.columns().into_iter().map(holder).collect();
            holders.is_some_and(|holders| holders.iter().all(|one| Some(*one) != holder(split.column())))
        }
        Calculation::Elsewhere { calculation, .. } => may_repeat(calculation, split),
        Calculation::Formula { left, right, .. } => may_repeat(left, split) || may_repeat(right, split),
    }
}

fn holder(column: &str) -> Option<&str> {
    column.split_once('.').filter(|(_, name)| name.starts_with(char::is_alphabetic)).map(|(dataset, _)| dataset)
}

/// Gives a rise its plus sign, unless it was rounded to nothing.
pub(crate) fn signed(measure: &Measure, number: Option<f64>, text: String) -> String {
    let is_rise = number.is_some_and(|number| number > 0.0) && text.contains(|digit| matches!(digit, '1'..='9'));
    if is_change(measure) && is_rise { format!("+{text}") } else { text }
}

pub(crate) fn full(measure: &Measure, value: &Value) -> String {
    signed(measure, digits::number(value), digits::full(value, &measure.format))
}
