//! The datasets that a query is worked out on, each with what is asked of it.

use chalkline_spec::{
    Aggregate, Calculation, Catalog, Condition, Dataset, DatasetId, Dimension, Query, Role, Value, Within,
};
use polars::prelude::PlHashSet;

use super::rows::Rows;
use super::stretch::Stretch;
use super::tally::{self, Groups, Leaf, Tally};
use super::within_row;
use crate::fetching::{self, KEYS_AT_ONCE};
use crate::partial::Dates;
use crate::store::Store;
use crate::{QueryError, check, values};

pub struct Side<'a> {
    pub dataset: &'a Dataset,
    pub asked: Query,
    rows: Rows<'a>,
    /// For each filter against a relationship, whether it keeps each row.
    in_reach: Vec<Vec<bool>>,
    chosen: &'a [Chosen],
    /// Of the first dimension, if it is periods.
    pub dates: Option<Dates>,
}

pub struct Sides<'a> {
    /// The query's own dataset comes first.
    pub all: Vec<Side<'a>>,
    /// Each with the position of its side.
    leaves: Vec<(usize, Leaf)>,
}

/// The keys of the groups that one `among` keeps.
pub type Chosen = PlHashSet<Vec<Value>>;

/// For each row of `target`, whether some row of another dataset looks it up while passing some filters.
pub fn reached(
    store: &Store,
    catalog: &Catalog,
    (from, filters): (&DatasetId, &[Condition]),
    target: &Dataset,
) -> Result<Vec<bool>, QueryError> {
    let bridge = Query { filters: filters.to_vec(), ..Query::new(from.clone(), Vec::new(), Vec::new()) };
    let mut bridge = Side::read(store, catalog, bridge, &[])?;
    let ends = bridge.dataset.related.iter().filter(|end| end.dataset == target.id);
    let mut paths: Vec<usize> = ends.map(|end| bridge.rows.follow(&end.path)).collect::<Result<_, _>>()?;
    paths.dedup();
    let mut reached = vec![false; target.rows as usize];
    bridge.each_passing(filters, |stretch, rows| {
        let ends = paths.iter().flat_map(|path| rows.iter().filter_map(|row| stretch.leads[*path][*row]));
        ends.for_each(|end| reached[end as usize] = true);
        0
    })?;
    Ok(reached)
}

impl<'a> Side<'a> {
    fn read(store: &'a Store, catalog: &'a Catalog, asked: Query, chosen: &'a [Chosen]) -> Result<Self, QueryError> {
        let dataset = check::dataset(catalog, &asked.dataset)?;
        let height = dataset.rows.min(asked.slice.unwrap_or(u64::MAX)) as usize;
        let mut rows = Rows::new(store, catalog, dataset, height);
        for field in asked.dimensions.iter().chain(asked.among.iter().flat_map(|among| &among.dimensions)) {
            rows.read(field.column())?;
        }
        let dates = match asked.dimensions.first() {
            Some(Dimension::Period { column, .. }) => rows.dates(column)?,
            Some(Dimension::Column { .. } | Dimension::Part { .. } | Dimension::Bins { .. }) | None => None,
        };
        asked.filters.iter().try_for_each(|condition| rows.read_condition(condition))?;
        let reach = |Within { dataset: bridge, filters }: &Within| reached(store, catalog, (bridge, filters), dataset);
        let in_reach = asked.within.iter().map(reach).collect::<Result<_, _>>()?;
        Ok(Self { dataset, asked, rows, in_reach, chosen, dates })
    }

    /// `visit` is given each stretch, and those of its rows that pass.
    fn each_passing(
        &self,
        filters: &[Condition],
        mut visit: impl FnMut(&Stretch, &[usize]) -> usize,
    ) -> Result<(), QueryError> {
        let mut keys = Vec::new();
        self.rows.each_stretch(|stretch, height| {
            let passes = |&row: &usize| {
                self.in_reach.iter().all(|reached| reached[stretch.start + row])
                    && self.asked.among.iter().zip(self.chosen).all(|(among, kept)| {
                        stretch.write_keys(&among.dimensions, row, &mut keys);
                        kept.contains(&keys)
                    })
                    && stretch.passes(filters, row)
            };
            visit(stretch, &Vec::from_iter((0..height).filter(passes)))
        })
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
}

impl<'a> Sides<'a> {
    /// With what these calculations need, apart from their overall figures.
    pub fn read<'c>(
        store: &'a Store,
        catalog: &'a Catalog,
        (query, chosen): (&Query, &'a [Chosen]),
        calculations: impl Iterator<Item = &'c Calculation>,
    ) -> Result<Self, QueryError> {
        let mut sides = Self { all: vec![Side::read(store, catalog, query.clone(), chosen)?], leaves: Vec::new() };
        let mut waiting: Vec<(usize, &Calculation)> = calculations.map(|calculation| (0, calculation)).collect();
        while let Some((at, part)) = waiting.pop() {
            match part {
                Calculation::Overall { .. } => {}
                Calculation::Formula { .. } | Calculation::If { .. } => {
                    waiting.extend(part.operands().into_iter().map(|operand| (at, operand)))
                }
                Calculation::Elsewhere { dataset, calculation } => {
                    let other = check::dataset_named(catalog, dataset)?;
                    let side = sides.all.iter().position(|side| side.dataset.id == other.id).unwrap_or(sides.all.len());
                    if side == sides.all.len() {
                        sides.all.push(Side::read(store, catalog, check::asked_of(catalog, query, other)?, chosen)?);
                    }
                    waiting.push((side, calculation));
                }
                _ if sides.leaf(at, part).is_some() => {}
                _ => {
                    sides.all[at].rows.read_for(part)?;
                    sides.leaves.extend(Leaf::of(&sides.all[at].rows, part).map(|leaf| (at, leaf)));
                }
            }
        }
        Ok(sides)
    }

    fn leaf(&self, at: usize, part: &Calculation) -> Option<usize> {
        self.leaves.iter().position(|(side, leaf)| *side == at && leaf.calculation == *part)
    }

    /// Of the rows that pass each side's filters. `regroup` turns a row's keys into its group's.
    pub fn groups(&self, room: usize, regroup: impl Fn(&mut Vec<Value>)) -> Result<Groups, QueryError> {
        let mut groups = Groups::with_capacity_and_hasher(room, Default::default());
        for (at, side) in self.all.iter().enumerate() {
            self.gather(at, &side.asked.filters, &mut groups, |_, _, keys| {
                regroup(keys);
                true
            })?;
        }
        Ok(groups)
    }

    /// Adds the rows of one side that pass some filters. `regroup` also says whether a row has a group.
    pub fn gather(
        &self,
        at: usize,
        filters: &[Condition],
        groups: &mut Groups,
        regroup: impl Fn(&Stretch, usize, &mut Vec<Value>) -> bool,
    ) -> Result<(), QueryError> {
        let (side, mut keyed) = (&self.all[at], Vec::<(usize, Vec<Value>)>::new());
        side.each_passing(filters, |stretch, rows| {
            keyed.resize(rows.len().max(keyed.len()), Default::default());
            let (mut taken, mut grown) = (0, 0);
            for &row in rows {
                let (own, keys) = &mut keyed[taken];
                *own = row;
                stretch.write_keys(&side.asked.dimensions, row, keys);
                taken += usize::from(regroup(stretch, row, keys));
            }
            for some in keyed[..taken].chunks(KEYS_AT_ONCE) {
                fetching::fetch(groups, some.iter().map(|(_, keys)| keys), |keys, tallies| {
                    let text = if let Some(Value::Text(text)) = keys.first() { text } else { "" };
                    fetching::first_byte(text) ^ tallies.first().map_or(0, Tally::both_ends)
                });
                for (row, keys) in some {
                    let group = groups.get_index_of(keys).unwrap_or_else(|| {
                        // Its line in the result is as large again.
                        grown += 2 * tally::entry_bytes(keys, self.leaves.len());
                        groups.insert_full(keys.clone(), self.leaves.iter().map(|(_, leaf)| leaf.tally()).collect()).0
                    });
                    let own = self.leaves.iter().zip(&mut groups[group]).filter(|((side, _), _)| *side == at);
                    grown += own.map(|((_, leaf), tally)| leaf.add(tally, stretch, *row)).sum::<usize>();
                }
            }
            grown
        })
    }

    /// Of a part that summarises rows. With `is_zeroed`, a sum that no row is taken into is zero.
    pub fn figure(&self, at: usize, part: &Calculation, tallies: &[Tally], is_zeroed: bool) -> Value {
        let Some(place) = self.leaf(at, part) else { return Value::Null };
        let (leaf, tally) = (&self.leaves[place].1, tallies.get(place).filter(|tally| tally.has_rows));
        match (tally, part) {
            (Some(tally), _) => leaf.figure(tally),
            (None, Calculation::Aggregate { function: Aggregate::Sum, .. }) if is_zeroed => Value::Int(0),
            (None, _) => leaf.figure(&leaf.tally()),
        }
    }

    /// With no overall figure in it.
    pub fn summarise(&self, calculation: &Calculation, tallies: &[Tally], is_zeroed: bool) -> Value {
        self.calculate(calculation, &mut |at, part| self.figure(at, part, tallies, is_zeroed))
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
                let named = self.all[at].rows.catalog.dataset_named(dataset).map(|other| &other.id);
                let side = self.all.iter().position(|side| Some(&side.dataset.id) == named);
                side.map_or(Value::Null, |side| self.part(side, calculation, leaf))
            }
        }
    }
}
