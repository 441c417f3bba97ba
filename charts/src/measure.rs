//! What a measure's transform means for how it is drawn and written.

use chalkline_spec::{Calculation, Dimension, Measure, NumberFormat, Query, RowValue, Table, Transform, Value};

use crate::digits;

pub(crate) fn is_change(measure: &Measure) -> bool {
    matches!(measure.transform, Some(Transform::Change { .. }))
}

pub(crate) fn is_rank(measure: &Measure) -> bool {
    matches!(measure.transform, Some(Transform::Rank { .. }))
}

pub(crate) fn keeps_units(measure: &Measure) -> bool {
    measure.transform.is_none_or(Transform::keeps_units)
}

/// Whether one of its values on top of another makes a length that means anything.
pub(crate) fn can_pile_up(measure: &Measure) -> bool {
    keeps_units(measure) || measure.transform.is_some_and(Transform::is_share)
}

/// Whether its values are read against zero, so that an axis must show zero.
pub(crate) fn is_from_zero(measure: &Measure) -> bool {
    is_change(measure)
        || matches!(
            measure.transform,
            Some(Transform::RunningTotal | Transform::ToDate { .. } | Transform::CumulativeShare { .. })
        )
}

/// A window or a rank has no meaning without its own groups, and nor has retention across cohorts of different ages.
pub(crate) fn has_total(query: &Query, measure: &Measure) -> bool {
    measure.transform.is_none_or(Transform::is_share) && !query.cohorts().is_some_and(|cohorts| cohorts.is_triangle)
}

/// Whether its values for the keys of `split`, the second dimension, add up to its value for them all.
///
/// A looked-up row, whose columns are named like `orders.Freight`, counts under every key that leads to it.
pub(crate) fn adds_up_over(measure: &Measure, split: &Dimension) -> bool {
    let are_parts = can_pile_up(measure)
        && !is_change(measure)
        && !measure.transform.and_then(Transform::within).is_some_and(|within| within.contains(1));
    are_parts && measure.calculation.is_additive() && !may_repeat(&measure.calculation, split)
}

fn may_repeat(calculation: &Calculation, split: &Dimension) -> bool {
    match calculation {
        Calculation::Rows { .. } | Calculation::Number { .. } => false,
        Calculation::Aggregate { of: RowValue::EveryRow(_), .. } => false,
        Calculation::Aggregate { of, .. } | Calculation::Last { of, .. } => {
            let holders: Option<Vec<&str>> = of.columns().into_iter().map(holder).collect();
            holders.is_some_and(|holders| holders.iter().all(|one| Some(*one) != holder(split.column())))
        }
        Calculation::Across { .. } | Calculation::Overall { .. } => true,
        Calculation::Elsewhere { calculation, .. } => may_repeat(calculation, split),
        Calculation::Formula { .. } | Calculation::If { .. } => {
            calculation.operands().into_iter().any(|it| may_repeat(it, split))
        }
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

/// For the end of a bar, in a chart whose longest is `reach`.
pub(crate) fn at_end(measure: &Measure, number: f64, reach: f64) -> String {
    let format = &measure.format;
    if is_rank(measure) {
        return format!("#{}", format.full(number));
    }
    // "1,687" is no longer than "1.69K", and says more.
    let is_short =
        reach < 1e4 && number.abs() >= 999.5 && !matches!(format, NumberFormat::Percent | NumberFormat::Duration(_));
    signed(measure, Some(number), if is_short { format.full(number.round()) } else { format.compact(number) })
}

/// Whether a blank in this row is a period in which there was nothing to add up, which a line draws at zero. A period
/// whose rows all lack the amount is unknown, and stays a gap.
pub(crate) fn is_sum_of_nothing(measure: &Measure, along: &Dimension, table: &Table, row: usize) -> bool {
    let is_narrowed = matches!(&measure.calculation, Calculation::Aggregate { only, .. }
        if !only.is_empty() && !only.iter().any(|condition| condition.picks_by(along.column())));
    matches!(along, Dimension::Period { .. })
        && measure.transform.is_none()
        && measure.calculation.is_additive()
        && (is_narrowed || table.filled.binary_search(&row).is_ok())
}
