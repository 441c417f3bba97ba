//! The datasets that a query is worked out on, each with what is asked of it.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Calculation, Catalog, Clause, Dataset, Dimension, Query, Value, Within};

use super::follow::follow;
use super::rows::Rows;
use super::tally;
use crate::partial::Dates;
use crate::store::Store;
use crate::{QueryError, check, values};

/// For each side, some of its rows.
pub type Members = Vec<Vec<usize>>;
/// By their keys.
pub type Groups = BTreeMap<Vec<Value>, Members>;

pub struct Side<'a> {
    pub dataset: &'a Dataset,
    pub asked: Query,
    pub rows: Rows<'a>,
    /// The rows in the slice that every filter against a relationship keeps.
    in_reach: Vec<usize>,
    /// Of the first dimension, if it is periods.
    pub dates: Option<Dates>,
}

/// The query's own dataset comes first.
pub struct Sides<'a>(pub Vec<Side<'a>>);

impl<'a> Side<'a> {
    fn read(store: &'a Store, catalog: &'a Catalog, asked: Query) -> Result<Self, QueryError> {
        let dataset = check::dataset(catalog, &asked.dataset)?;
        let height = dataset.rows.min(asked.slice.unwrap_or(u64::MAX)) as usize;
        let mut rows = Rows::new(store, catalog, dataset, height);
        for field in asked.dimensions.iter().chain(asked.filters.iter().map(|clause| &clause.field)) {
            rows.read(field.column())?;
        }
        let mut in_reach: Vec<usize> = (0..height).collect();
        for Within { dataset: bridge, filters } in &asked.within {
            let bridge = Query { filters: filters.clone(), ..Query::new(bridge.clone(), Vec::new(), Vec::new()) };
            let bridge = Self::read(store, catalog, bridge)?;
            let passing = bridge.passing(filters);
            let mut ends: Vec<_> = bridge.dataset.related.iter().filter(|end| end.dataset == dataset.id).collect();
            ends.dedup_by_key(|end| &end.path);
            let mut reached = BTreeSet::new();
            for end in ends {
                let leads = follow(store, catalog, &end.path, bridge.dataset.rows as usize)?;
                reached.extend(passing.iter().filter_map(|&row| leads[row]));
            }
            in_reach.retain(|row| reached.contains(row));
        }
        let dates = match asked.dimensions.first() {
            Some(Dimension::Period { column, .. }) => rows.dates(column)?,
            Some(Dimension::Column { .. } | Dimension::Part { .. } | Dimension::Bins { .. }) | None => None,
        };
        Ok(Self { dataset, asked, rows, in_reach, dates })
    }

    pub fn passing(&self, filters: &[Clause]) -> Vec<usize> {
        self.in_reach.iter().copied().filter(|&row| self.rows.passes(filters, row)).collect()
    }

    pub fn keys(&self, row: usize) -> Vec<Value> {
        self.asked.dimensions.iter().map(|dimension| self.rows.key(dimension, row)).collect()
    }
}

impl<'a> Sides<'a> {
    pub fn read(store: &'a Store, catalog: &'a Catalog, query: &Query) -> Result<Self, QueryError> {
        let mut sides = Self(vec![Side::read(store, catalog, query.clone())?]);
        for name in query.measures.iter().flat_map(|measure| measure.calculation.other_datasets()) {
            let other = check::dataset_named(catalog, name)?;
            if sides.0.iter().all(|side| side.dataset.id != other.id) {
                sides.0.push(Side::read(store, catalog, check::asked_of(catalog, query, other)?)?);
            }
        }
        let mut wanted = Vec::new();
        for measure in &query.measures {
            sides.calculate(&measure.calculation, &mut |at, leaf| {
                let guides = leaf.row_value().into_iter().flat_map(|of| of.guides());
                wanted.extend(leaf.columns().into_iter().chain(guides).map(|name| (at, name.to_owned())));
                if let Calculation::Last { by, .. } = leaf {
                    wanted.push((at, by.clone()));
                }
                Value::Null
            });
        }
        wanted.into_iter().try_for_each(|(at, name)| sides.0[at].rows.read(&name))?;
        Ok(sides)
    }

    /// `regroup` turns a row's keys into its group's.
    pub fn group(&self, members: &Members, regroup: impl Fn(Vec<Value>) -> Vec<Value>) -> Groups {
        let mut groups = Groups::new();
        for (at, (side, rows)) in self.0.iter().zip(members).enumerate() {
            for &row in rows {
                groups.entry(regroup(side.keys(row))).or_insert_with(|| vec![Vec::new(); members.len()])[at].push(row);
            }
        }
        groups
    }

    /// `leaf` gives the value of each part that summarises rows, on the side at a position.
    pub fn calculate(&self, whole: &Calculation, leaf: &mut dyn FnMut(usize, &Calculation) -> Value) -> Value {
        self.part(0, whole, leaf)
    }

    fn part(&self, at: usize, part: &Calculation, leaf: &mut dyn FnMut(usize, &Calculation) -> Value) -> Value {
        match part {
            Calculation::Rows { .. } | Calculation::Aggregate { .. } | Calculation::Last { .. } => leaf(at, part),
            Calculation::Number { value } => values::float(*value),
            Calculation::Formula { operator, left, right } => {
                tally::settled(*operator, &self.part(at, left, leaf), &self.part(at, right, leaf))
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let named = self.0[at].rows.catalog.dataset_named(dataset).map(|other| &other.id);
                let there = self.0.iter().position(|side| Some(&side.dataset.id) == named);
                there.map_or(Value::Null, |there| self.part(there, calculation, leaf))
            }
        }
    }
}
