//! Puts a result's rows in shape: gaps filled, in order, and bins named by their edges.

use std::cmp::Ordering;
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

/// Each row starts with `keys` keys, and ties go by those.
pub fn sort(rows: &mut Vec<Vec<Value>>, keys: usize, sort: Sort) {
    if keys == 0 {
        return;
    }
    let by_keys = |a: &[Value], b: &[Value]| a[..keys].cmp(&b[..keys]);
    match sort {
        Sort::KeysAscending => rows.sort_unstable_by(|a, b| by_keys(a, b)),
        Sort::KeysDescending => {
            let tier = |row: &[Value]| (row[0].is_null(), is_other(&row[0]));
            rows.sort_unstable_by(|a, b| {
                tier(a).cmp(&tier(b)).then_with(|| b[0].cmp(&a[0])).then_with(|| by_keys(a, b))
            });
        }
        Sort::Largest | Sort::Smallest => {
            let tier = |row: &[Value]| (row[..keys].iter().any(is_other), row[keys].is_null());
            let directed = |order: Ordering| if sort == Sort::Largest { order.reverse() } else { order };
            let by_figure = |a: &[Value], b: &[Value]| {
                tier(a).cmp(&tier(b)).then_with(|| directed(compare_figures(&a[keys], &b[keys])))
            };
            if !rows.is_sorted_by(|a, b| by_figure(a, b).is_le()) {
                // Side by side, figures are compared far quicker than in their rows.
                let mut placed: Vec<_> = rows.drain(..).map(|row| (tier(&row), shortened(&row[keys]), row)).collect();
                placed.sort_unstable_by(|(tier, a, _), (other, b, _)| tier.cmp(other).then_with(|| directed(a.cmp(b))));
                rows.extend(placed.into_iter().map(|(_, _, row)| row));
            }
            for tied in rows.chunk_by_mut(|a, b| by_figure(a, b).is_eq()) {
                tied.sort_unstable_by(|a, b| by_keys(a, b));
            }
        }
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
    if columns.is_empty() {
        return;
    }
    rows.sort_by(|a, b| columns.iter().map(|it| by(a, b, it)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal));
}

pub fn is_other(key: &Value) -> bool {
    matches!(key, Value::Other(_))
}

/// To 12 digits, since rounding error must not decide a tie. Rounding is slow, and only near neighbours need it.
pub fn compare_figures(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) if a == b => Ordering::Equal,
        (Value::Float(a), Value::Float(b)) if (a - b).abs() > 2e-11 * a.abs().max(b.abs()) => a.total_cmp(b),
        _ => shortened(a).cmp(&shortened(b)),
    }
}

fn shortened(figure: &Value) -> Value {
    if let Value::Float(number) = figure { values::float(rounded(*number, 12)) } else { figure.clone() }
}

fn rounded(number: f64, digits: usize) -> f64 {
    // Spelling a number out is slow, and is needed only near a half, or where its scale is no exact float.
    let decimals = digits as f64 - 1.0 - number.abs().log10().floor();
    let scale = 10_f64.powi(decimals as i32);
    if digits <= 12 && (0.0..=22.0).contains(&decimals) && ((number * scale).abs().fract() - 0.5).abs() > 0.01 {
        return (number * scale).round() / scale;
    }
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
