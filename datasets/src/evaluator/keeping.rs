//! Ranks lines, and decides which stay and in what order.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use chalkline_spec::{Figure, Having, Order, Positions, Query, Sorted, Threshold, Value};

use super::order::{Line, descending, twelve_digits};

pub fn part(keys: &[Value], within: Positions) -> Vec<&Value> {
    within.iter().map(|at| &keys[at]).collect()
}

/// Other within a part is no rival of its members, though Other may be a part.
pub fn stands_for_many(keys: &[Value], within: Positions) -> bool {
    (0..keys.len()).any(|at| !within.contains(at) && matches!(keys[at], Value::Other(_)))
}

/// One more than the number of better figures in the same part.
pub fn ranks(figures: &[(&[Value], &Value)], within: Positions, lowest: bool) -> Vec<Value> {
    let is_ranked = |(keys, figure): &(&[Value], &Value)| !figure.is_null() && !stands_for_many(keys, within);
    let mut rivals: BTreeMap<Vec<&Value>, Vec<Value>> = BTreeMap::new();
    for (keys, figure) in figures.iter().filter(|line| is_ranked(line)) {
        rivals.entry(part(keys, within)).or_default().push(twelve_digits(figure));
    }
    rivals.values_mut().for_each(|figures| figures.sort());
    let rank = |line @ (keys, figure): &(&[Value], &Value)| {
        let (all, own) = (rivals.get(&part(keys, within)).filter(|_| is_ranked(line))?, twelve_digits(figure));
        let better =
            if lowest { all.partition_point(|it| *it < own) } else { all.len() - all.partition_point(|it| *it <= own) };
        Some(Value::Int(better as i64 + 1))
    };
    figures.iter().map(|line| rank(line).unwrap_or(Value::Null)).collect()
}

fn figure<'a>(query: &Query, of: &Figure, (_, figures): &'a Line) -> &'a Value {
    let mut all = query.all_measures().zip(figures);
    all.find(|(measure, _)| of.measure(&query.measures) == Some(measure)).map_or(&Value::Null, |(_, figure)| figure)
}

pub fn kept(query: &Query, mut lines: Vec<Line>) -> Vec<Line> {
    let passes = |line: &Line, Having { of, is, than }: &Having| {
        let bar = match than {
            Threshold::Number(number) => Value::Float(*number),
            Threshold::Date(date) => Value::Date(*date),
            Threshold::Measure(other) => figure(query, other, line).clone(),
        };
        let sides = [figure(query, of, line), &bar];
        let [own, bar] = sides.map(|side| match side.as_date() {
            Some(day) if sides.iter().any(|it| matches!(it, Value::Date(_))) => Value::Date(day),
            _ => twelve_digits(side),
        });
        !own.is_null() && !bar.is_null() && is.holds(own.cmp(&bar))
    };
    lines.retain(|line| query.having.iter().all(|test| passes(line, test)));
    let Some(top) = query.top else { return lines };
    let firsts: Vec<(&[Value], &Value)> = lines.iter().map(|(keys, figures)| (&keys[..], &figures[0])).collect();
    let ranks = ranks(&firsts, top.within, top.lowest);
    lines
        .into_iter()
        .zip(ranks)
        .filter(|(_, rank)| *rank <= Value::Int(top.keep.into()))
        .map(|(line, _)| line)
        .collect()
}

/// By the query's `order`, or that of its `top`.
pub fn compare(query: &Query, a: &Line, b: &Line) -> Ordering {
    let by = |order: &Order| {
        let has_other = |(keys, _): &Line| keys.iter().any(|key| matches!(key, Value::Other(_)));
        let (first, [a, b]) = match &order.by {
            Sorted::Key(at) => (Ordering::Equal, [a, b].map(|(keys, _)| keys[*at].clone())),
            Sorted::Measure(of) => {
                (has_other(a).cmp(&has_other(b)), [a, b].map(|it| twelve_digits(figure(query, of, it))))
            }
        };
        first.then_with(|| if order.descending { descending(a, b) } else { a.cmp(&b) })
    };
    let of_top = query.top.filter(|_| query.order.is_empty()).into_iter().flat_map(|top| {
        let parts = top.within.iter().map(|at| Order { by: Sorted::Key(at), descending: false });
        parts.chain([Order { by: Sorted::Measure(Figure::Shown(0)), descending: !top.lowest }])
    });
    query.order.iter().map(by).chain(of_top.map(|order| by(&order))).fold(Ordering::Equal, Ordering::then)
}
