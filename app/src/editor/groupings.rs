//! What the rows are grouped by.

use chalkline_spec::{Column, Dataset, Dimension, Form, Grain, Role, wording};
use leptos::prelude::*;

use super::binding::{Binding, Draft};
use super::check::parts;
use super::controls::{adder, all, numbered, remover, row};

pub fn groupings(draft: Draft, form: &Form, dataset: &Dataset) -> AnyView {
    let (dimensions, [room, _]) = (&form.query.dimensions, form.room());
    let one = |(at, by): (usize, &Dimension)| {
        let own = draft.bind(by.clone(), move |form, dataset, new| form.set_grouping(at, new, dataset));
        let remove = move || draft.change(|form, dataset| form.remove_grouping(at, dataset));
        let remover = (dimensions.len() > *room.start()).then(|| remover(&by.describe(), Box::new(remove)));
        let labels = ["Group by", "Period"].map(|label| numbered(label, at));
        row(dimension(&own, dataset, [&labels[0], &labels[1]], true).into_iter().chain(remover))
    };
    let add = (dimensions.len() < *room.end())
        .then(|| adder("Add a grouping", Box::new(move || draft.change(Form::add_grouping))));
    all([all(dimensions.iter().enumerate().map(one)), add.into_any()])
}

/// A column, and its period. With `has_bins`, a quantity's values are gathered into steps.
pub fn dimension(
    by: &Binding<Dimension>,
    dataset: &Dataset,
    [label, period]: [&str; 2],
    has_bins: bool,
) -> Vec<AnyView> {
    let own = dataset.column(by.value.column());
    let option = |column: &Column| {
        let new = match Dimension::usual_in(dataset, column) {
            _ if own == Some(column) => by.value.clone(),
            Dimension::Period { .. } if matches!(by.value, Dimension::Period { .. }) => {
                by.value.clone().on(&column.name)
            }
            Dimension::Bins { column, .. } if !has_bins => Dimension::Column { column },
            usual => usual,
        };
        (new, column.name.clone())
    };
    let column = by.select(label, dataset.all_columns().map(option).collect());
    let step = own.and_then(|own| {
        let name = own.name.clone();
        if own.data_type.is_date() {
            let periods = Grain::ALL.map(|grain| Dimension::period(&name, grain));
            let parts = parts(own).into_iter().map(|part| Dimension::Part { column: name.clone(), part });
            let option = |step: Dimension| {
                let words = wording::capitalised(&step.noun());
                (if step.noun() == by.value.noun() { by.value.clone() } else { step }, words)
            };
            let exact = matches!(by.value, Dimension::Column { .. }).then(|| (by.value.clone(), "As it is".to_owned()));
            return Some(
                by.select(period, exact.into_iter().chain(periods.into_iter().chain(parts).map(option)).collect()),
            );
        }
        let width = if let Dimension::Bins { width, .. } = by.value { Some(width) } else { None };
        let bins = by.map(width, move |width| match width.filter(|width| *width > 0.0) {
            Some(width) => Dimension::Bins { column: name.clone(), width },
            None => Dimension::of(&name),
        });
        (width.is_some() || has_bins && own.role == Role::Measure).then(|| bins.optional_number("Bin width"))
    });
    [column].into_iter().chain(step).collect()
}
