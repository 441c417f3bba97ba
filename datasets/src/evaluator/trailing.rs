//! Works out a moving figure or a total to date by going back, period by period, to the rows of each.

use std::collections::BTreeMap;

use chalkline_spec::{Calculation, DatePart, Dimension, Grain, Operator, Transform, Value};
use chrono::NaiveDate;

use super::earlier::Days;
use super::figures::Figures;
use super::tally::{Groups, Tally};
use super::{running, stretch};
use crate::QueryError;

/// One for each group, in order.
pub fn figures(
    whole: Figures,
    of: &Calculation,
    transform: Transform,
    groups: &Groups,
) -> Result<Vec<Value>, QueryError> {
    let (sides, blanks) = (whole.sides, vec![Value::Null; groups.len()]);
    let Some(&Dimension::Period { grain, calendar, .. }) = whole.query.dimensions.first() else { return Ok(blanks) };
    let mut read = Vec::new();
    sides.calculate(of, &mut |at, _| {
        read.push(at);
        Value::Null
    });
    read.extend(read.is_empty().then_some(0));
    read.sort_unstable();
    read.dedup();

    let (mut days, mut history) = (Vec::new(), Groups::default());
    let mut on_weekdays = Vec::new();
    for at in read {
        let (side, column) = (&sides.all[at], sides.all[at].asked.dimensions[0].column());
        let Some(dates) = &side.dates else { return Ok(blanks) };
        let own = Days::of(side, dates, (column, grain, calendar));
        sides.gather(at, &own.on_rows, &mut history, |_, _, keys| {
            super::fold(whole.folded, keys);
            true
        })?;
        let weekday = Dimension::Part { column: column.to_owned(), part: DatePart::Weekday };
        on_weekdays.extend(side.asked.clauses().filter(|clause| grain == Grain::Day && clause.field == weekday));
        days.push(own);
    }
    let figure = |tallies: &[Tally]| sides.summarise(of, tallies, of.is_additive());
    let history: BTreeMap<Vec<Value>, Value> =
        history.into_iter().map(|(keys, tallies)| (keys, figure(&tallies))).collect();
    let of_no_rows = if of.is_additive() { Value::Int(0) } else { Value::Null };
    let data_start = days.iter().map(|days| days.first).max().unwrap_or_default();

    let trailing = |keys: &Vec<Value>, tallies: &[Tally]| {
        let start = keys[0].as_date()?;
        let own_days = || start.iter_days().take_while(|day| calendar.start(grain, *day) == start);
        days.iter().all(|days| own_days().any(|day| (days.is_shown)(&day))).then_some(())?;
        let (mut taken, mut period, mut length) = (vec![figure(tallies)], start, 1);
        loop {
            let last_day = period.pred_opt()?;
            let is_full = match transform {
                Transform::Moving { periods, .. } => length == periods,
                Transform::ToDate { grain: outer } => calendar.start(outer, last_day) != calendar.start(outer, start),
                _ => true,
            };
            if is_full || last_day < data_start {
                let is_whole = is_full && period >= data_start;
                (is_whole || !matches!(transform, Transform::Moving { from_start: false, .. })).then_some(())?;
                break;
            }
            (period, length) = (calendar.start(grain, last_day), length + 1);
            if on_weekdays.iter().all(|clause| stretch::passes(clause, &Value::Date(period))) {
                let is_unknown = matches!(transform, Transform::Moving { .. }) && sides.all[0].may_hide_rows();
                taken.push(history.get(&with_period(keys, period)).or((!is_unknown).then_some(&of_no_rows))?.clone());
            }
        }
        taken.retain(|figure| !figure.is_null());
        let (count, sum) = (Value::Int(taken.len() as i64), running::sum(taken));
        let is_mean = matches!(transform, Transform::Moving { summed: false, .. });
        Some(if is_mean { stretch::arithmetic(Operator::Divide, &sum, &count) } else { sum })
    };
    Ok(groups.iter().map(|(keys, tallies)| trailing(keys, tallies).unwrap_or(Value::Null)).collect())
}

fn with_period(keys: &[Value], period: NaiveDate) -> Vec<Value> {
    [&[Value::Date(period)], &keys[1..]].concat()
}
