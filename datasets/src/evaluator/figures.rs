//! Works out one measure for every group, with its transform.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Calculation, Catalog, Lag, Measure, Operator, Positions, Query, Transform, Value};

use super::earlier::Compared;
use super::running::Sum;
use super::side::Sides;
use super::tally::{Groups, Tally};
use super::{Folded, keeping, order, stretch, tally, trailing, within_row};
use crate::QueryError;
use crate::store::Store;

#[derive(Clone, Copy)]
pub struct Figures<'a> {
    pub store: &'a Store,
    pub catalog: &'a Catalog,
    pub query: &'a Query,
    pub sides: &'a Sides<'a>,
    pub folded: &'a Folded,
}

/// A calculation, the positions of the dimensions that it keeps, and the columns whose filters it ignores.
type Overall<'a> = (&'a Calculation, &'a [usize], &'a [String]);

pub fn shares(parts: Vec<Value>, wholes: Vec<Value>) -> Vec<Value> {
    parts.iter().zip(&wholes).map(|(part, whole)| stretch::arithmetic(Operator::Divide, part, whole)).collect()
}

impl Figures<'_> {
    /// One for each group, in order.
    pub fn of(self, measure: &Measure, groups: &Groups) -> Result<Vec<Value>, QueryError> {
        let (of, all) = (&measure.calculation, Vec::from_iter(0..self.query.dimensions.len()));
        let plain = || self.plain(measure, groups, &all);
        let Some(transform) = measure.transform else { return plain() };
        let within = transform.within().unwrap_or_default();
        let totals = || self.overall((of, &Vec::from(within), &[]), groups, &all);
        Ok(match transform {
            Transform::ShareOfTotal | Transform::ShareWithin { .. } => shares(plain()?, totals()?),
            Transform::RunningTotal => self.running_totals(of, groups),
            Transform::Change { against, relative } => self.changes(measure, groups, against, relative)?,
            Transform::Moving { .. } | Transform::ToDate { .. } => trailing::figures(self, of, transform, groups)?,
            Transform::Rank { lowest, .. } => {
                let figures = plain()?;
                keeping::ranks(&Vec::from_iter(groups.keys().map(Vec::as_slice).zip(&figures)), within, lowest)
            }
            Transform::CumulativeShare { in_key_order, .. } => {
                shares(cumulated(groups, &plain()?, within, in_key_order), totals()?)
            }
        })
    }

    /// Before its transform. The groups' keys are those of the query's dimensions at `by`.
    pub fn plain(self, measure: &Measure, groups: &Groups, by: &[usize]) -> Result<Vec<Value>, QueryError> {
        if self.counts_absence(measure) || measure.transform.is_some_and(Transform::is_sequence) {
            let is_zeroed = self.counts_absence(measure);
            return Ok(groups
                .values()
                .map(|tallies| self.sides.summarise(&measure.calculation, tallies, is_zeroed))
                .collect());
        }
        self.part(&measure.calculation, groups, by, false)
    }

    fn part(
        self,
        of: &Calculation,
        groups: &Groups,
        by: &[usize],
        is_compared: bool,
    ) -> Result<Vec<Value>, QueryError> {
        let dimensions = &self.query.dimensions;
        let is_zeroed = match of {
            Calculation::Formula { operator, left, right } => {
                let is_compared = is_compared || of.is_change_between_sums() && !dimensions.is_empty();
                let [left, right] = [left, right].map(|side| self.part(side, groups, by, is_compared));
                return Ok(left?
                    .iter()
                    .zip(&right?)
                    .map(|(left, right)| tally::settled(*operator, left, right))
                    .collect());
            }
            Calculation::If { left, is, right, then, otherwise } => {
                let figures = |of: &Calculation| self.part(of, groups, by, is_compared);
                let [then, otherwise] = [then, otherwise]
                    .map(|result| result.as_deref().map_or_else(|| Ok(vec![Value::Null; groups.len()]), figures));
                let tests = figures(left)?.into_iter().zip(figures(right)?);
                let choose = |((left, right), (then, otherwise))| {
                    if within_row::order(&left, &right).is_some_and(|it| is.holds(it)) { then } else { otherwise }
                };
                return Ok(tests.zip(then?.into_iter().zip(otherwise?)).map(choose).collect());
            }
            Calculation::Overall { of, within, ignoring } => {
                let kept =
                    (0..dimensions.len()).filter(|at| within.iter().any(|name| name == dimensions[*at].column()));
                return self.overall((of, &Vec::from_iter(kept), ignoring), groups, by);
            }
            Calculation::Aggregate { only, .. } if is_compared => {
                let rows = self.overall((&Calculation::Rows { only: only.clone() }, &[], &[]), groups, by)?;
                rows.first().is_some_and(|rows| *rows > Value::Int(0))
            }
            _ => false,
        };
        Ok(groups.values().map(|tallies| self.sides.summarise(of, tallies, is_zeroed)).collect())
    }

    /// For each group, the figure of the larger one that it lies in.
    pub fn overall(
        self,
        (of, kept, ignoring): Overall,
        groups: &Groups,
        by: &[usize],
    ) -> Result<Vec<Value>, QueryError> {
        let mut wider = Query { among: Vec::new(), ..self.query.clone() };
        wider.filters.retain(|condition| ignoring.iter().all(|column| !condition.picks_by(column)));
        let sides = Sides::read(self.store, self.catalog, (&wider, &[]), [of].into_iter())?;
        let shared: Vec<(usize, usize)> = by.iter().copied().enumerate().filter(|(_, at)| kept.contains(at)).collect();
        let larger = sides.groups(0, |keys| {
            super::fold(self.folded, keys);
            *keys = shared.iter().map(|(_, at)| keys[*at].clone()).collect();
        })?;
        let figures: BTreeMap<_, _> =
            larger.iter().map(|(keys, tallies)| (keys, sides.summarise(of, tallies, false))).collect();
        let of_no_rows = sides.summarise(of, &[], false);
        let figure = |keys: &Vec<Value>| {
            let keys: Vec<Value> = shared.iter().map(|(place, _)| keys[*place].clone()).collect();
            figures.get(&keys).unwrap_or(&of_no_rows).clone()
        };
        Ok(groups.keys().map(figure).collect())
    }

    fn running_totals(self, of: &Calculation, groups: &Groups) -> Vec<Value> {
        let mut sums: BTreeMap<(&[Value], usize), Sum> = BTreeMap::new();
        let so_far = groups.iter().map(|(keys, tallies)| {
            let mut position = 0;
            let total = self.sides.calculate(of, &mut |at, leaf| {
                position += 1;
                let sum = sums.entry((&keys[1..], position)).or_default();
                sum.add(&self.sides.figure(at, leaf, tallies, false));
                sum.total()
            });
            if keys[0].is_null() { Value::Null } else { total }
        });
        so_far.collect()
    }

    fn counts_absence(self, measure: &Measure) -> bool {
        let are_members = match self.query.dimensions.as_slice() {
            [dates, others @ ..] => !others.is_empty() && others.iter().all(|by| by.column() != dates.column()),
            [] => false,
        };
        measure.calculation.is_additive()
            && match measure.transform {
                Some(Transform::Change { .. }) => are_members && !self.sides.all[0].may_hide_rows(),
                other => matches!(other, Some(Transform::Moving { .. } | Transform::ToDate { .. })),
            }
    }

    fn compared(self, groups: &Groups, lag: Lag) -> Result<Vec<Compared>, QueryError> {
        let periods: BTreeSet<_> = groups.keys().filter_map(|keys| keys[0].as_date()).collect();
        (0..self.sides.all.len()).map(|at| Compared::new((self.sides, at), &periods, lag, self.folded)).collect()
    }

    /// The groups whose members had rows in the period that a change looks back to.
    pub fn gone_members(self, groups: &Groups) -> Result<Vec<Vec<Value>>, QueryError> {
        let mut found = Vec::new();
        for measure in self.query.all_measures().filter(|measure| self.counts_absence(measure)) {
            if let Some(Transform::Change { against, .. }) = measure.transform {
                found.extend(self.compared(groups, against)?.iter().flat_map(Compared::groups).cloned());
            }
        }
        Ok(found)
    }

    fn changes(
        self,
        measure: &Measure,
        groups: &Groups,
        against: Lag,
        relative: bool,
    ) -> Result<Vec<Value>, QueryError> {
        let (compared, is_zeroed) = (self.compared(groups, against)?, self.counts_absence(measure));
        let change = |(keys, tallies): (&Vec<Value>, &Vec<Tally>)| {
            let before = self.sides.calculate(&measure.calculation, &mut |at, leaf| {
                compared[at]
                    .tallies(keys)
                    .map_or(Value::Null, |earlier| self.sides.figure(at, leaf, earlier, is_zeroed))
            });
            let now = self.sides.summarise(&measure.calculation, tallies, is_zeroed);
            let difference = tally::settled(Operator::Subtract, &now, &before);
            let size = Value::Float(before.as_f64().unwrap_or_default().abs());
            if relative { stretch::arithmetic(Operator::Divide, &difference, &size) } else { difference }
        };
        Ok(groups.iter().map(change).collect())
    }
}

/// Each figure, with all those before it in its part.
fn cumulated(groups: &Groups, figures: &[Value], within: Positions, in_key_order: bool) -> Vec<Value> {
    let mut lines: Vec<(usize, (&Vec<Value>, &Value))> = groups.keys().zip(figures).enumerate().collect();
    if !in_key_order {
        lines.sort_by_cached_key(|(_, (keys, figure))| {
            (keeping::stands_for_many(keys, within), std::cmp::Reverse(order::twelve_digits(figure)))
        });
    }
    let (mut sums, mut so_far) = (BTreeMap::<_, Sum>::new(), vec![Value::Null; figures.len()]);
    for (at, (keys, figure)) in lines.into_iter().filter(|(_, (_, figure))| !figure.is_null()) {
        let sum = sums.entry(keeping::part(keys, within)).or_default();
        sum.add(figure);
        so_far[at] = sum.total();
    }
    so_far
}
