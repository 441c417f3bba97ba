//! Refuses transforms that would mislead.

use std::ops::Bound;

use chalkline_spec::{
    Calculation, Clause, Condition, DataType, DatePart, Dimension, Grain, Query, Test, Transform, Value,
};
use chrono::{NaiveTime, Timelike};

use super::value::Scope;
use super::{find, finest_grain, keeping};
use crate::QueryError;

const MOST_PERIODS: u16 = 1000;

/// `asked` is the query in the words of the scope's dataset, and `of` is the whole of the measure's calculation.
pub fn check(scope: Scope, asked: &Query, transform: Transform, of: &Calculation) -> Result<(), QueryError> {
    let has_wider_part = of.all().iter().any(|part| matches!(part, Calculation::Overall { .. }));
    if has_wider_part && !matches!(transform, Transform::Rank { .. }) {
        return scope.refuse("it already sets each group against a larger one. Show it as it is, or rank it");
    }
    if let Some(within) = transform.within() {
        keeping::within(within, asked).or_else(|reason| scope.refuse(reason))?;
    }
    if transform.is_sequence() && asked.folds.iter().any(|fold| fold.dimension == 0) {
        return scope.refuse("Other has no place in the order of the first grouping. Leave that grouping unfolded");
    }
    if transform == Transform::RunningTotal && asked.dimensions.is_empty() {
        return scope.refuse("a running total needs an order. Group by a period, or by another column");
    }
    if !added_along(transform, asked).is_empty() && !of.is_additive() {
        return scope.refuse("its values do not add up, so they have no running total. Use a sum or a count");
    }
    if transform.looks_back() { over_time(scope, asked, transform) } else { Ok(()) }
}

/// The dimensions across whose keys a transform adds figures up.
pub fn added_along(transform: Transform, asked: &Query) -> Vec<&Dimension> {
    let dimensions = asked.dimensions.iter();
    match transform {
        Transform::RunningTotal | Transform::ToDate { .. } | Transform::Moving { summed: true, .. } => {
            dimensions.take(1).collect()
        }
        Transform::CumulativeShare { within, .. } => {
            dimensions.enumerate().filter(|(at, _)| !within.contains(*at)).map(|(_, by)| by).collect()
        }
        Transform::ShareOfTotal
        | Transform::ShareWithin { .. }
        | Transform::Change { .. }
        | Transform::Moving { .. }
        | Transform::Rank { .. } => Vec::new(),
    }
}

fn over_time(scope: Scope, asked: &Query, transform: Transform) -> Result<(), QueryError> {
    let Some((&Dimension::Period { column: ref dates, grain, .. }, others)) = asked.dimensions.split_first() else {
        let what = match transform {
            Transform::Change { .. } => "a change",
            Transform::ToDate { .. } => "a total to date",
            _ => "a moving figure",
        };
        return scope
            .refuse(format!("{what} needs periods. Group first by the day, week, month, quarter or year of a date"));
    };
    if matches!(transform, Transform::Moving { periods, .. } if !(2..=MOST_PERIODS).contains(&periods)) {
        return scope.refuse(format!("a moving figure covers from 2 to {MOST_PERIODS} periods. Choose such a number"));
    }
    if let Transform::ToDate { grain: outer } = transform
        && (grain >= outer || grain == Grain::Week)
    {
        let (inner, outer) = (grain.noun(), outer.noun());
        return scope
            .refuse(format!("{inner}s do not fit within a {outer}. Group by day, or by another period that does"));
    }
    let recurs = |key: &Dimension| match key {
        Dimension::Part { part: DatePart::Hour, .. } => true,
        Dimension::Part { .. } => grain > Grain::Day && (finest_grain(key) == Grain::Day || grain == Grain::Year),
        Dimension::Column { .. } | Dimension::Period { .. } | Dimension::Bins { .. } => false,
    };
    if others.iter().any(|key| key.column() == dates && !recurs(key)) {
        return scope.refuse(format!("the earlier period has other values of “{dates}”. Group by it only once"));
    }
    let is_tangled = |condition: &Condition| condition.clause().is_none() && condition.picks_by(dates);
    let mut deciding = asked.among.iter().flat_map(|among| &among.dimensions);
    if asked.filters.iter().any(is_tangled) || deciding.any(|by| by.column() == dates) {
        return scope.refuse(format!(
            "a filter ties “{dates}” to other tests, and would hide the earlier periods. Filter those dates by themselves"
        ));
    }
    let has_times = find(scope.dataset, dates)?.data_type == DataType::DateTime;
    if has_times && asked.clauses().any(|clause| clause.field.column() == dates && cuts_a_day(clause)) {
        return scope.refuse(format!("a filter on “{dates}” cuts a day in two. Filter it by whole days"));
    }
    Ok(())
}

fn cuts_a_day(Clause { field, test }: &Clause) -> bool {
    let time = |value: &Value| if let Value::DateTime(moment) = value { Some(moment.time()) } else { None };
    let opens = |value: &Value| time(value) == Some(NaiveTime::MIN);
    let closes = |value: &Value| time(value).is_some_and(|time| time.num_seconds_from_midnight() == 86_399);
    matches!(field, Dimension::Column { .. })
        && match test {
            Test::OneOf(keys) | Test::NoneOf(keys) => !keys.iter().all(Value::is_null),
            Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_) => false,
            Test::Range { from, to } => {
                matches!(from, Bound::Excluded(_))
                    || matches!(from, Bound::Included(value) if !opens(value))
                    || matches!(to, Bound::Excluded(value) if !opens(value))
                    || matches!(to, Bound::Included(value) if !closes(value))
            }
        }
}
