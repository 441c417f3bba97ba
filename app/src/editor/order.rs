//! The order of the groups, and how many are shown.

use chalkline_spec::{Figure, Form, Kind, Order, Sort, Sorted, wording};
use leptos::prelude::*;

use super::binding::{Binding, Draft};
use super::controls::{Offer, all, numbered, row};
use crate::controls::choices;

const SORTS: [(Sort, &str); 4] = [
    (Sort::Largest, "Largest first"),
    (Sort::Smallest, "Smallest first"),
    (Sort::KeysAscending, "In order"),
    (Sort::KeysDescending, "In reverse"),
];

fn bound(draft: Draft, form: &Form) -> Binding<Vec<Order>> {
    draft.bind(form.query.order.clone(), |form, _, order| form.query.order = order)
}

/// By the first column that it is not yet sorted by.
fn next(form: &Form) -> Option<Order> {
    let mut columns = columns(form).into_iter().map(|(by, _)| by);
    let by = columns.find(|by| form.query.order.iter().all(|order| order.by != *by))?;
    Some(Order { descending: matches!(by, Sorted::Measure(_)), by })
}

fn columns(form: &Form) -> Vec<(Sorted, String)> {
    let keys = form.query.dimensions.iter().enumerate().map(|(at, by)| (Sorted::Key(at), by.describe()));
    let measures = form.query.measures.iter().enumerate().filter(|_| form.kind != Kind::Box);
    keys.chain(measures.map(|(at, measure)| (Sorted::Measure(Figure::Shown(at)), measure.name.clone()))).collect()
}

pub fn offer(draft: Draft, form: &Form) -> Option<Offer> {
    let first = next(form).filter(|_| form.query.order.is_empty() && !form.query.dimensions.is_empty())?;
    Some(bound(draft, form).offer("Sort by columns", "By region, then by profit", vec![first]))
}

pub fn order(draft: Draft, form: &Form) -> AnyView {
    let (query, list) = (&form.query, bound(draft, form));
    let has_order = query.dimensions.len() == 1 || form.kind == Kind::Table && !query.dimensions.is_empty();
    let sort = (has_order && query.order.is_empty() && query.top.is_none())
        .then(|| draft.bind(query.sort, |form, _, sort| form.query.sort = sort).select("Sort", choices(SORTS)));
    let limit = (has_order && query.top.is_none() || query.limit.is_some()).then(|| {
        let limit = draft.bind(query.limit.map(f64::from), |form, _, limit| {
            form.query.limit = limit.map(|limit| (limit as u32).max(1));
        });
        limit.optional_number("Limit")
    });
    let one = |(at, (order, rest)): (usize, (Binding<Order>, _))| {
        let (Order { by, descending }, mut options) = (order.value.clone(), columns(form));
        if let Sorted::Measure(Figure::Hidden(hidden)) = &by {
            options.push((by.clone(), wording::capitalised(&hidden.describe_in(&query.dimensions))));
        }
        let directions = match by {
            Sorted::Key(_) => [(false, "In order"), (true, "In reverse")],
            Sorted::Measure(_) => [(true, "Largest first"), (false, "Smallest first")],
        };
        let by = order.map(by, |by| Order { descending: matches!(by, Sorted::Measure(_)), by });
        row([
            by.select(if at == 0 { "Sort by" } else { "Then by" }, options),
            order
                .part(descending, |order, new| order.descending = new)
                .select(&numbered("Direction", at), choices(directions)),
            list.remover(&format!("sort {}", at + 1), rest),
        ])
    };
    let add = next(form)
        .filter(|_| !query.order.is_empty())
        .map(|next| list.adder("Add a column to sort by", list.with(next)));
    let last = (sort.is_some() || limit.is_some()).then(|| row(sort.into_iter().chain(limit)));
    all([all(list.items().enumerate().map(one)), add.into_any(), last.into_any()])
}
