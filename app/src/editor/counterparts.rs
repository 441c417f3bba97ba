//! Which column of another dataset stands for each that the widget groups or filters by.

use chalkline_spec::{Column, Condition, Dataset, Dimension, Form};
use leptos::prelude::*;

use super::binding::Draft;
use super::controls::row;
use crate::state::Session;

/// A field for each column that has no twin there. The dashboard's filters must find theirs too.
pub fn counterparts(draft: Draft, form: &Form, dataset: &Dataset, session: Session) -> Vec<AnyView> {
    let (query, catalog, shown) = (&form.query, draft.catalog.read(), session.shown.read());
    let filters =
        shown.filters.iter().filter(|filter| filter.dataset == dataset.id).map(|filter| filter.column.as_str());
    let keys = query.dimensions.iter().map(Dimension::column).chain(query.filters.iter().flat_map(Condition::columns));
    let used: Vec<&str> = keys.chain(filters).collect();
    let named: Vec<&str> = query.every_measure().flat_map(|measure| measure.calculation.other_datasets()).collect();
    let mut fields = Vec::new();
    for other in &catalog.datasets {
        let Some(name) = named.iter().find(|name| catalog.dataset_named(name).is_some_and(|it| it.id == other.id))
        else {
            continue;
        };
        for column in dataset.all_columns() {
            let chosen = query.counterparts.get(*name).and_then(|pairs| pairs.get(&column.name)).cloned();
            let has_twin = other.column(&column.name).is_some()
                || catalog.shared_column(&dataset.id, &column.name, &other.id).is_some();
            if chosen.is_none() && (has_twin || !used.contains(&column.name.as_str())) {
                continue;
            }
            let (name, own) = ((*name).to_owned(), column.name.clone());
            let counterpart = draft.bind(chosen, move |form, _, chosen| {
                let pairs = form.query.counterparts.entry(name.clone()).or_default();
                pairs.remove(&own);
                pairs.extend(chosen.map(|chosen| (own.clone(), chosen)));
            });
            let is_alike = |it: &&Column| it.data_type.is_like(column.data_type);
            let alike = other.all_columns().filter(is_alike).map(|it| (Some(it.name.clone()), it.name.clone()));
            let options = [(None, "Automatic".to_owned())].into_iter().chain(alike).collect();
            fields.push(row([counterpart.select(&format!("In {}, {} is", other.name, column.name), options)]));
        }
    }
    fields
}
