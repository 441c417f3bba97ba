//! Matches a query's groupings and filters with the columns of a dataset that is worked out apart.

use chalkline_spec::{Calculation, Catalog, Clause, Column, Dataset, Dimension, Grain, Query, Within};

use crate::QueryError;

pub fn dataset_named<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Dataset, QueryError> {
    catalog.dataset_named(name).ok_or_else(|| QueryError::UnknownDataset { dataset: name.to_owned() })
}

/// The query's groupings and filters, in the words of `other`. It has no measures.
pub fn asked_of(catalog: &Catalog, query: &Query, other: &Dataset) -> Result<Query, QueryError> {
    let own = super::dataset(catalog, &query.dataset)?;
    if own.id == other.id {
        return Ok(Query { measures: Vec::new(), ..query.clone() });
    }
    let dimensions = query.dimensions.iter().map(|field| counterpart(catalog, own, field, other));
    let mut asked = Query::new(other.id.clone(), dimensions.collect::<Result<_, _>>()?, Vec::new());
    asked.filters = clauses(catalog, own, &query.filters, other)?;
    for within @ Within { dataset, filters } in &query.within {
        let bridge = super::dataset(catalog, dataset)?;
        match clauses(catalog, bridge, filters, other) {
            _ if bridge.path_to(&other.id).is_some() => asked.within.push(within.clone()),
            direct => asked.filters.extend(direct?),
        }
    }
    Ok(asked)
}

fn clauses(catalog: &Catalog, own: &Dataset, given: &[Clause], other: &Dataset) -> Result<Vec<Clause>, QueryError> {
    let matched = |clause: &Clause| {
        Ok(Clause { field: counterpart(catalog, own, &clause.field, other)?, test: clause.test.clone() })
    };
    given.iter().map(matched).collect()
}

fn counterpart(catalog: &Catalog, own: &Dataset, field: &Dimension, other: &Dataset) -> Result<Dimension, QueryError> {
    let column = super::find(own, field.column())?;
    let gives_same_keys = |found: &&Column| {
        found.data_type == column.data_type
            || (found.data_type.is_number() && column.data_type.is_number())
            || (found.data_type.is_date() && matches!(field, Dimension::Period { .. } | Dimension::Part { .. }))
    };
    let shared = catalog.shared_column(&own.id, &column.name, &other.id).and_then(|name| other.column(name));
    let named = || [&column.name].into_iter().chain(&column.aliases).find_map(|name| other.column(name));
    let found = shared.or_else(|| named().filter(gives_same_keys));
    let unmatched = || QueryError::NoCounterpart { dataset: other.name.clone(), column: column.name.clone() };
    Ok(field.clone().on(&found.ok_or_else(unmatched)?.name))
}

/// A monthly budget beside daily sales would fall wholly on one day or week of each month.
pub fn same_detail(own: &Dataset, query: &Query, other: &Dataset, asked: &Query) -> Result<(), QueryError> {
    for (own_key, other_key) in query.dimensions.iter().zip(&asked.dimensions) {
        let cadence = |dataset: &Dataset, key: &Dimension| {
            // The dates that a row looks up in a calendar are as far apart as its own.
            let hop = dataset.look_up(key.column()).and_then(|related| related.path.first());
            let by =
                hop.and_then(|hop| hop.pairs().filter_map(|it| dataset.column(it.0)).find(|by| by.data_type.is_date()));
            let profile = &by.or(dataset.column(key.column()))?.profile;
            (profile.distinct > 1).then(|| profile.cadence.unwrap_or(Grain::Day))
        };
        let (Some(own_step), Some(other_step)) = (cadence(own, own_key), cadence(other, other_key)) else { continue };
        let (coarse, cadence) = if own_step > other_step { (own, own_step) } else { (other, other_step) };
        let wanted = super::finest_grain(own_key);
        if own_step != other_step && wanted < cadence {
            return Err(QueryError::TooFine { dataset: coarse.name.clone(), cadence: cadence.noun() });
        }
    }
    Ok(())
}

/// [`Calculation::only`] puts a condition on the query's own columns into the parts that are worked out apart.
pub fn match_conditions(catalog: &Catalog, own: &Dataset, at: &Dataset, calculation: &mut Calculation) {
    match calculation {
        Calculation::Number { .. } => {}
        Calculation::Rows { only } | Calculation::Aggregate { only, .. } | Calculation::Last { only, .. } => {
            for clause in only.iter_mut().filter(|clause| at.column(clause.field.column()).is_none()) {
                if let Ok(field) = counterpart(catalog, own, &clause.field, at) {
                    clause.field = field;
                }
            }
        }
        Calculation::Elsewhere { dataset, calculation } => {
            if let Some(other) = catalog.dataset_named(dataset) {
                match_conditions(catalog, own, other, calculation);
            }
        }
        Calculation::Formula { left, right, .. } => {
            match_conditions(catalog, own, at, left);
            match_conditions(catalog, own, at, right);
        }
    }
}
