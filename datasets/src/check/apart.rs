//! Matches a query's groupings and filters with the columns of a dataset that is worked out apart.

use std::collections::BTreeMap;

use chalkline_spec::{Among, Calculation, Catalog, Column, Condition, Dataset, Dimension, Grain, Query, Within};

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
    let matching = Matching { catalog, own, other, chosen: &query.counterparts };
    let mut asked = Query::new(other.id.clone(), matching.dimensions(&query.dimensions)?, Vec::new());
    (asked.filters, asked.folds) = (matching.conditions(&query.filters)?, query.folds.clone());
    for among in &query.among {
        asked.among.push(Among { dimensions: matching.dimensions(&among.dimensions)?, ..among.clone() });
    }
    for within @ Within { dataset, filters } in &query.within {
        let bridge = super::dataset(catalog, dataset)?;
        match (Matching { own: bridge, chosen: &BTreeMap::new(), ..matching }).conditions(filters) {
            _ if bridge.path_to(&other.id).is_some() => asked.within.push(within.clone()),
            direct => asked.filters.extend(direct?),
        }
    }
    Ok(asked)
}

/// Finds the columns of `other` that stand for those of `own`.
#[derive(Clone, Copy)]
pub struct Matching<'a> {
    pub catalog: &'a Catalog,
    pub own: &'a Dataset,
    pub other: &'a Dataset,
    /// A query's `counterparts`.
    pub chosen: &'a BTreeMap<String, BTreeMap<String, String>>,
}

impl Matching<'_> {
    fn dimensions(self, given: &[Dimension]) -> Result<Vec<Dimension>, QueryError> {
        given.iter().map(|field| self.counterpart(field)).collect()
    }

    fn conditions(self, given: &[Condition]) -> Result<Vec<Condition>, QueryError> {
        let mut matched = given.to_vec();
        matched.iter_mut().flat_map(Condition::leaves_mut).try_for_each(|leaf| self.leaf(leaf))?;
        Ok(matched)
    }

    fn leaf(self, leaf: &mut Condition) -> Result<(), QueryError> {
        if let Some(clause) = leaf.clause_mut() {
            clause.field = self.counterpart(&clause.field)?;
            return Ok(());
        }
        let mut outcome = Ok(());
        leaf.change_columns(&mut |name| match self.counterpart(&Dimension::of(&*name)) {
            Ok(found) => found.column().clone_into(name),
            Err(error) => outcome = Err(error),
        });
        outcome
    }

    fn counterpart(self, field: &Dimension) -> Result<Dimension, QueryError> {
        let Self { catalog, own, other, .. } = self;
        let column = super::find(own, field.column())?;
        let gives_same_keys = |found: &&Column| {
            found.data_type == column.data_type
                || (found.data_type.is_number() && column.data_type.is_number())
                || (found.data_type.is_date() && matches!(field, Dimension::Period { .. } | Dimension::Part { .. }))
        };
        let mut chosen = self.chosen.iter().filter(|(name, _)| name.to_lowercase() == other.name.to_lowercase());
        let chosen = chosen.find_map(|(_, pairs)| pairs.get(&column.name));
        let shared = catalog.shared_column(&own.id, &column.name, &other.id).and_then(|name| other.column(name));
        let named = || [&column.name].into_iter().chain(&column.aliases).find_map(|name| other.column(name));
        let dated = || sole_dates(other).filter(|_| sole_dates(own) == Some(column));
        let found = match chosen {
            Some(name) => Some(super::find(other, name)?).filter(gives_same_keys),
            None => shared.or_else(|| named().filter(gives_same_keys)).or_else(|| dated().filter(gives_same_keys)),
        };
        let unmatched = || QueryError::NoCounterpart { dataset: other.name.clone(), column: column.name.clone() };
        Ok(field.clone().on(&found.ok_or_else(unmatched)?.name))
    }

    /// [`Calculation::only`] puts a condition on the query's own columns into the parts that are worked out apart.
    pub fn conditions_in(self, calculation: &mut Calculation) {
        match calculation {
            Calculation::Elsewhere { dataset, calculation } => {
                if let Some(other) = self.catalog.dataset_named(dataset) {
                    Self { other, ..self }.conditions_in(calculation);
                }
            }
            Calculation::Overall { of, .. } => self.conditions_in(of),
            Calculation::Formula { .. } | Calculation::If { .. } => {
                calculation.operands_mut().into_iter().for_each(|it| self.conditions_in(it))
            }
            _ => calculation.change_conditions(&mut |only| {
                for leaf in only.iter_mut().flat_map(Condition::leaves_mut) {
                    let mut matched = leaf.clone();
                    let is_foreign = leaf.columns().iter().any(|name| self.other.column(name).is_none());
                    if is_foreign && self.leaf(&mut matched).is_ok() {
                        *leaf = matched;
                    }
                }
            }),
        }
    }
}

fn sole_dates(dataset: &Dataset) -> Option<&Column> {
    let mut dates = dataset.columns.iter().filter(|column| column.data_type.is_date());
    dates.next().filter(|_| dates.next().is_none())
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
