//! Works measures out from the summaries of groups.

use std::cmp::Ordering;
use std::collections::HashMap;

use chalkline_spec::{Operator, Value};

use super::resolve::Term;
use super::summary::Groups;
use crate::values;

/// A sum this small beside the sizes of its terms is rounding error: 0.1 + 0.2 − 0.3 is zero.
pub const CANCELLED: f64 = 1e-14;
/// Two numbers are equal if they differ by no more than this share of both their sizes.
pub const EQUAL: f64 = 5e-13;

pub fn order(left: f64, right: f64) -> Ordering {
    let are_equal = (left - right).abs() <= EQUAL * (left.abs() + right.abs());
    if are_equal { Ordering::Equal } else { left.total_cmp(&right) }
}

/// `overall` gives the group's value of each of the query's overall figures.
pub fn work_out(term: &Term, summaries: &[Vec<Value>], overall: &dyn Fn(usize) -> Value) -> Value {
    let part = |term: &Term| work_out(term, summaries, overall);
    match term {
        Term::Summary { scan, index } => summaries[*scan][*index].clone(),
        Term::Number(number) => values::float(*number),
        Term::Formula(operator, left, right) => combine(*operator, &part(left), &part(right)),
        Term::If(is, sides, results) => {
            let numbers = part(&sides[0]).as_f64().zip(part(&sides[1]).as_f64());
            let holds = numbers.is_some_and(|(left, right)| is.holds(order(left, right)));
            results[usize::from(!holds)].as_ref().map_or(Value::Null, part)
        }
        Term::Overall(index) => overall(*index),
        Term::OrZero { sum, rows, rows_overall } => {
            let is_absent = part(rows) == Value::Int(0) && rows_overall.is_none_or(|all| overall(all) != Value::Int(0));
            if is_absent { Value::Int(0) } else { part(sum) }
        }
    }
}

/// For a term with no overall figure in it.
pub fn alone(term: &Term, summaries: &[Vec<Value>]) -> Value {
    work_out(term, summaries, &|_| Value::Null)
}

pub fn change(now: &Value, before: &Value, is_relative: bool) -> Value {
    let difference = combine(Operator::Subtract, now, before);
    let size = before.as_f64().map_or(Value::Null, |before| Value::Float(before.abs()));
    if is_relative { combine(Operator::Divide, &difference, &size) } else { difference }
}

/// Each summary added up along the first key. A group whose first key is blank has no place in that order.
pub fn accumulated(groups: &Groups) -> Groups {
    let mut ordered: Vec<_> =
        groups.iter().filter(|(keys, _)| keys.first().is_some_and(|key| !key.is_null())).collect();
    ordered.sort_unstable_by_key(|(keys, _)| &keys[0]);
    let mut series: HashMap<&[Value], HashMap<(usize, usize), RunningSum>> = HashMap::new();
    let so_far = ordered.into_iter().map(|(keys, summaries)| {
        let sums = series.entry(&keys[1..]).or_default();
        let scans = summaries.iter().enumerate().map(|(scan, values)| {
            values.iter().enumerate().map(|(index, value)| sums.entry((scan, index)).or_default().add(value)).collect()
        });
        (keys.clone(), scans.collect())
    });
    so_far.collect()
}

#[derive(Default)]
pub struct RunningSum {
    whole: Option<i128>,
    fractional: Option<f64>,
    size: f64,
}

impl RunningSum {
    pub fn add(&mut self, value: &Value) -> Value {
        if let Value::Int(number) = value {
            *self.whole.get_or_insert(0) += i128::from(*number);
        } else if let Value::Float(number) = value {
            *self.fractional.get_or_insert(0.0) += number;
            self.size += number.abs();
        }
        match self.fractional.map(|sum| sum + self.whole.unwrap_or_default() as f64) {
            Some(sum) => values::float(if sum.abs() <= self.size * CANCELLED { 0.0 } else { sum }),
            None => self.whole.map_or(Value::Null, values::integer),
        }
    }
}

pub fn combine(operator: Operator, left: &Value, right: &Value) -> Value {
    let (Some(left), Some(right)) = (left.as_f64(), right.as_f64()) else { return Value::Null };
    let settled = |sum: f64| if sum.abs() < 1.0 && sum.abs() <= left.abs() * CANCELLED { 0.0 } else { sum };
    values::float(match operator {
        Operator::Add => settled(left + right),
        Operator::Subtract => settled(left - right),
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
    })
}
