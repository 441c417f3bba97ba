//! The datasets that a query is worked out on, each with what is asked of it.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Calculation, Catalog, Condition, Dataset, DatasetId, Dimension, Query, Role, Value, Within};

use super::follow::follow;
use super::rows::Rows;
use super::{tally, within_row};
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

/// The keys of the groups that one `among` keeps.
pub type Chosen = BTreeSet<Vec<Value>>;

/// The rows of `target` that some row of another dataset looks up while passing some filters.
pub fn reached(
    store: &Store,
    catalog: &Catalog,
    (from, filters): (&DatasetId, &[Condition]),
    target: &Dataset,
) -> Result<BTreeSet<usize>, QueryError> {
    let bridge = Query { filters: filters.to_vec(), ..Query::new(from.clone(), Vec::new(), Vec::new()) };
    let bridge = Side::read(store, catalog, bridge, &[])?;
    let passing = bridge.passing(filters);
    let mut ends: Vec<_> = bridge.dataset.related.iter().filter(|end| end.dataset == target.id).collect();
    ends.dedup_by_key(|end| &end.path);
    let mut reached = BTreeSet::new();
    for end in ends {
        let leads = follow(store, catalog, &end.path, bridge.dataset.rows as usize)?;
        reached.extend(passing.iter().filter_map(|&row| leads[row]));
    }
    Ok(reached)
}

impl<'a> Side<'a> {
    fn read(store: &'a Store, catalog: &'a Catalog, asked: Query, chosen: &[Chosen]) -> Result<Self, QueryError> {
        let dataset = check::dataset(catalog, &asked.dataset)?;
        let height = dataset.rows.min(asked.slice.unwrap_or(u64::MAX)) as usize;
        let mut rows = Rows::new(store, catalog, dataset, height);
        for field in asked.dimensions.iter().chain(asked.among.iter().flat_map(|among| &among.dimensions)) {
            rows.read(field.column())?;
        }
        asked.filters.iter().try_for_each(|condition| rows.read_condition(condition))?;
        let mut in_reach: Vec<usize> = (0..height).collect();
        for Within { dataset: bridge, filters } in &asked.within {
            let reached = reached(store, catalog, (bridge, filters), dataset)?;
            in_reach.retain(|row| reached.contains(row));
        }
        for (among, kept) in asked.among.iter().zip(chosen) {
            in_reach.retain(|&row| kept.contains(&Vec::from_iter(among.dimensions.iter().map(|by| rows.key(by, row)))));
        }
        let dates = match asked.dimensions.first() {
            Some(Dimension::Period { column, .. }) => rows.dates(column)?,
            Some(Dimension::Column { .. } | Dimension::Part { .. } | Dimension::Bins { .. }) | None => None,
        };
        Ok(Self { dataset, asked, rows, in_reach, dates })
    }

    pub fn passing(&self, filters: &[Condition]) -> Vec<usize> {
        self.in_reach.iter().copied().filter(|&row| self.rows.passes(filters, row)).collect()
    }

    /// Whether another column of time narrows the rows, so that finding none in an earlier period proves nothing.
    pub fn may_hide_rows(&self) -> bool {
        let Query { dimensions, filters, among, .. } = &self.asked;
        let is_used = |name: &str| {
            let mut keys = dimensions.iter().chain(among.iter().flat_map(|among| &among.dimensions));
            keys.any(|by| by.column() == name) || filters.iter().any(|condition| condition.picks_by(name))
        };
        let mut times = self.dataset.all_columns().filter(|column| column.role == Role::Time);
        times.any(|column| {
            dimensions.first().is_some_and(|first| first.column() != column.name) && is_used(&column.name)
        })
    }

    pub fn keys(&self, row: usize) -> Vec<Value> {
        self.asked.dimensions.iter().map(|dimension| self.rows.key(dimension, row)).collect()
    }
}

impl<'a> Sides<'a> {
    /// With what these calculations need, apart from their overall figures.
    pub fn read<'c>(
        store: &'a Store,
        catalog: &'a Catalog,
        (query, chosen): (&Query, &[Chosen]),
        calculations: impl Iterator<Item = &'c Calculation>,
    ) -> Result<Self, QueryError> {
        let mut sides = Self(vec![Side::read(store, catalog, query.clone(), chosen)?]);
        let mut waiting: Vec<(usize, &Calculation)> = calculations.map(|calculation| (0, calculation)).collect();
        while let Some((at, part)) = waiting.pop() {
            match part {
                Calculation::Overall { .. } => {}
                Calculation::Formula { .. } | Calculation::If { .. } => {
                    waiting.extend(part.operands().into_iter().map(|operand| (at, operand)))
                }
                Calculation::Elsewhere { dataset, calculation } => {
                    let other = check::dataset_named(catalog, dataset)?;
                    let there = sides.0.iter().position(|side| side.dataset.id == other.id).unwrap_or(sides.0.len());
                    if there == sides.0.len() {
                        sides.0.push(Side::read(store, catalog, check::asked_of(catalog, query, other)?, chosen)?);
                    }
                    waiting.push((there, calculation));
                }
                _ => sides.0[at].rows.read_for(part)?,
            }
        }
        Ok(sides)
    }

    /// For each side, the rows that pass its filters.
    pub fn passing(&self) -> Members {
        self.0.iter().map(|side| side.passing(&side.asked.filters)).collect()
    }

    /// With no overall figure in it.
    pub fn summarise(&self, calculation: &Calculation, members: &Members) -> Value {
        self.calculate(calculation, &mut |at, leaf| tally::summarise(&self.0[at].rows, leaf, &members[at]))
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
            Calculation::Rows { .. }
            | Calculation::Aggregate { .. }
            | Calculation::Last { .. }
            | Calculation::Across { .. }
            | Calculation::Overall { .. } => leaf(at, part),
            Calculation::Number { value } => values::float(*value),
            Calculation::Formula { operator, left, right } => {
                tally::settled(*operator, &self.part(at, left, leaf), &self.part(at, right, leaf))
            }
            Calculation::If { left, is, right, then, otherwise } => {
                let holds = within_row::order(&self.part(at, left, leaf), &self.part(at, right, leaf))
                    .is_some_and(|it| is.holds(it));
                if holds { then } else { otherwise }.as_ref().map_or(Value::Null, |result| self.part(at, result, leaf))
            }
            Calculation::Elsewhere { dataset, calculation } => {
                let named = self.0[at].rows.catalog.dataset_named(dataset).map(|other| &other.id);
                let there = self.0.iter().position(|side| Some(&side.dataset.id) == named);
                there.map_or(Value::Null, |there| self.part(there, calculation, leaf))
            }
        }
    }
}
