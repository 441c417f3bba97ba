//! Puts a result's rows in shape: gaps filled, in order, and bins named by their edges.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;
use std::iter::successors;

use chalkline_spec::{Sort, Value};

use super::scan::{Key, Step};
use super::summary::{Groups, Summaries};
use crate::{MAX_FILLED_ROWS, values};

/// `nothing` holds the summaries of no rows.
pub fn fill_gaps(groups: &mut Groups, keys: &[Key], nothing: &Summaries) {
    let Some(Key { step: step @ (Step::Period(..) | Step::Bins(_)), .. }) = keys.first() else { return };
    let next = |key: &Value| match (step, key) {
        (Step::Period(grain, calendar), Value::Date(start)) => calendar.next(*grain, *start).map(Value::Date),
        (Step::Bins(_), Value::Int(bin)) => bin.checked_add(1).map(Value::Int),
        (Step::Itself | Step::Period(..) | Step::Part(_) | Step::Bins(_), _) => None,
    };
    let firsts = || groups.keys().map(|keys| &keys[0]).filter(|key| !key.is_null());
    let (Some(first), Some(last)) = (firsts().min(), firsts().max()) else { return };
    let others: HashSet<Vec<Value>> = groups.keys().map(|keys| keys[1..].to_vec()).collect();
    let room = MAX_FILLED_ROWS / others.len();
    let spine: Vec<Value> =
        successors(Some(first.clone()), next).take_while(|key| key <= last).take(room + 1).collect();
    if spine.len() > room {
        return;
    }
    for key in &spine {
        for others in &others {
            groups.entry([std::slice::from_ref(key), others].concat()).or_insert_with(|| nothing.clone());
        }
    }
}

/// Each row starts with `keys` keys. The later sorts are stable, which leaves ties in the order of their keys.
pub fn sort(rows: &mut [Vec<Value>], keys: usize, sort: Sort) {
    if keys == 0 {
        return;
    }
    rows.sort_unstable_by(|a, b| a[..keys].cmp(&b[..keys]));
    match sort {
        Sort::KeysAscending => {}
        Sort::KeysDescending => {
            rows.sort_by_cached_key(|row| (row[0].is_null(), is_other(&row[0]), Reverse(row[0].clone())));
        }
        Sort::Largest | Sort::Smallest => order(rows, keys, &[(keys, sort == Sort::Largest)]),
    }
}

/// A stable sort by some columns, each with whether it is descending.
pub fn order(rows: &mut [Vec<Value>], keys: usize, columns: &[(usize, bool)]) {
    let by = |a: &[Value], b: &[Value], &(column, is_descending): &(usize, bool)| {
        let is_key = column < keys;
        let tier = |row: &[Value]| match &row[column] {
            key if is_key => (key.is_null(), is_other(key)),
            figure => (row[..keys].iter().any(is_other), figure.is_null()),
        };
        tier(a).cmp(&tier(b)).then_with(|| {
            let order = if is_key { a[column].cmp(&b[column]) } else { compare_figures(&a[column], &b[column]) };
            if is_descending { order.reverse() } else { order }
        })
    };
    rows.sort_by(|a, b| columns.iter().map(|it| by(a, b, it)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal));
}

pub fn is_other(key: &Value) -> bool {
    matches!(key, Value::Other(_))
}

/// To 12 digits, since rounding error must not decide a tie. Rounding is slow, and only near neighbours need it.
pub fn compare_figures(a: &Value, b: &Value) -> Ordering {
    let shortened =
        |it: &Value| if let Value::Float(number) = it { values::float(rounded(*number, 12)) } else { it.clone() };
    match (a, b) {
        (Value::Float(a), Value::Float(b)) if a == b => Ordering::Equal,
        (Value::Float(a), Value::Float(b)) if (a - b).abs() > 2e-11 * a.abs().max(b.abs()) => a.total_cmp(b),
        _ => shortened(a).cmp(&shortened(b)),
    }
}

fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// Replaces each bin's number by its lower edge.
pub fn name_bins(rows: &mut [Vec<Value>], keys: &[Key]) {
    for (cell, key) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(keys)) {
        if let (Step::Bins(width), Value::Int(bin)) = (key.step, &*cell) {
            *cell = values::float(rounded(*bin as f64 * width, 15));
        }
    }
}
