//! Tells a member that really moved from one that chance moved.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Calculation, Column, Dimension, Grain, Measure, NumberFormat, Query, Value};
use distrs::StudentsT;

use super::Change;
use crate::PortError;

/// How often pure noise may have anything named, over all the members that are tried.
const FALSE_ALARMS: f64 = 0.01;
/// A member that accounts for less of the change is not worth naming.
const LEAST_PART: f64 = 0.1;
const LEAST_DAYS: usize = 5;
const MOST_CELLS: u32 = 200_000;

pub(super) struct Mover {
    pub key: Value,
    /// Of the change, in the measure's units.
    pub part: f64,
    /// How far it is from what chance would give, in standard errors, and how likely chance is to give that.
    distance: f64,
    chance: f64,
}

/// A sum, or a numerator and a denominator.
type Sums = [f64; 2];

/// One stretch: for each member, its sums in each slice. A slice is a day, or one combination of the other columns.
#[derive(Default)]
struct Side {
    members: BTreeMap<Value, BTreeMap<Vec<Value>, Sums>>,
    slices: BTreeMap<Vec<Value>, Sums>,
}

fn total<'a>(all: impl IntoIterator<Item = &'a Sums>) -> Sums {
    all.into_iter().fold([0.0; 2], |so_far, sums| [so_far[0] + sums[0], so_far[1] + sums[1]])
}

impl Side {
    fn of(rows: &[Vec<Value>], keys: usize) -> Self {
        let mut side = Self::default();
        for row in rows {
            let sums = [keys, keys + 1].map(|at| row.get(at).and_then(Value::as_f64).unwrap_or_default());
            side.members.entry(row[0].clone()).or_default().insert(row[1..keys].to_vec(), sums);
            let slice = side.slices.entry(row[1..keys].to_vec()).or_default();
            *slice = total([&*slice, &sums]);
        }
        side
    }

    fn at(&self, member: &Value, slice: &[Value]) -> Sums {
        self.members.get(member).and_then(|own| own.get(slice)).copied().unwrap_or_default()
    }

    fn own(&self, member: &Value) -> impl Iterator<Item = &Sums> {
        self.members.get(member).into_iter().flat_map(BTreeMap::values)
    }
}

/// Each column whose groups add up to the whole, with those of its members that stand out. The most telling is first.
pub(super) async fn ranked<'a>(
    change: &Change<'_>,
    sums: &[Calculation],
    columns: &[&'a Column],
    figures: [f64; 2],
) -> Result<Vec<(&'a Column, Vec<Mover>)>, PortError> {
    let measures: Vec<Measure> = sums.iter().map(|sum| Measure::new("", sum.clone(), NumberFormat::Plain)).collect();
    let day = Dimension::period(&change.time, Grain::Day);
    let mut has_days = true;
    for side in 0..2 {
        let days = change.ask(side, change.scope.asking(vec![day.clone()], vec![Measure::row_count()])).await?;
        has_days &= days.rows.iter().filter(|row| row[1].as_f64() > Some(0.0)).count() >= LEAST_DAYS;
    }
    let mut tried = Vec::new();
    for column in columns {
        let others = columns.iter().filter(|other| other.name != column.name).map(|other| Dimension::of(&other.name));
        let slices: Vec<Dimension> = if has_days { vec![day.clone()] } else { others.take(6).collect() };
        let dimensions = [vec![Dimension::of(&column.name)], slices].concat();
        let query = Query { limit: Some(MOST_CELLS), ..change.scope.asking(dimensions, measures.clone()) };
        // A column that another dataset's part of the measure lacks is no way to split it.
        let (Ok(earlier), Ok(later)) = (change.ask(0, query.clone()).await, change.ask(1, query.clone()).await) else {
            continue;
        };
        let sides = [earlier, later].map(|table| Side::of(&table.rows, query.dimensions.len()));
        let is_whole = |(side, figure): (&Side, f64)| {
            let [above, below] = total(side.slices.values());
            (if sums.len() == 2 { above / below } else { above } - figure).abs() <= 1e-6 * figure.abs().max(1e-6)
        };
        // A column such as the month's name only restates the dates.
        let is_shared = sides[0].members.keys().any(|key| sides[1].members.contains_key(key));
        // Nor does a status that decides the rate say anything about it.
        let is_decided = |side: &Side| {
            side.members.keys().map(|key| total(side.own(key))).all(|[above, below]| above == 0.0 || above == below)
        };
        if is_shared && !(sums.len() == 2 && sides.iter().all(is_decided)) && sides.iter().zip(figures).all(is_whole) {
            tried.push((*column, movers(&sides, sums.len() == 2, has_days)));
        }
    }
    let (whole, trials) = (figures[1] - figures[0], tried.iter().map(|(_, all)| all.len()).sum::<usize>() as f64);
    // Where nothing stands out, the column that comes nearest leads, unless it has too many groups to draw.
    let nearness = |all: &[Mover]| {
        let along = all.iter().filter(|it| it.part / whole >= LEAST_PART).map(|it| it.distance * whole.signum());
        along.fold(0.0, f64::max) / if all.len() > 30 { 3.0 } else { 1.0 }
    };
    tried.sort_by(|a, b| nearness(&b.1).total_cmp(&nearness(&a.1)));
    for (_, movers) in &mut tried {
        movers.retain(|it| {
            it.chance * trials < FALSE_ALARMS && it.distance * whole > 0.0 && it.part / whole >= LEAST_PART
        });
        movers.sort_by(|a, b| b.part.abs().total_cmp(&a.part.abs()));
    }
    let strength = |movers: &[Mover]| {
        let explained = (movers.iter().take(super::MOST_NAMED).map(|mover| mover.part).sum::<f64>() / whole).min(1.0);
        movers.first().map_or(0.0, |first| first.distance.abs().min(1e6) * explained)
    };
    tried.sort_by(|a, b| strength(&b.1).total_cmp(&strength(&a.1)));
    Ok(tried)
}

fn movers(sides: &[Side; 2], is_ratio: bool, has_days: bool) -> Vec<Mover> {
    let wholes = sides.each_ref().map(|side| total(side.slices.values()));
    let size = |sums: &Sums| sums[0].abs();
    let all: f64 = sides.iter().flat_map(|side| side.members.values().flat_map(BTreeMap::values)).map(size).sum();
    // What a member's rows add to the figure: to a ratio, by how far they lie from it.
    let adds = |side: usize, [above, below]: Sums, ratio_of: usize| match is_ratio {
        true => (above - wholes[ratio_of][0] / wholes[ratio_of][1] * below) / wholes[side][1],
        false => above,
    };
    let keys: BTreeSet<&Value> = sides.iter().flat_map(|side| side.members.keys()).collect();
    let mover = |key: &Value| {
        let part = adds(1, total(sides[1].own(key)), 0) - adds(0, total(sides[0].own(key)), 0);
        let (distance, freedom) = if has_days {
            let share = sides.iter().flat_map(|side| side.own(key)).map(size).sum::<f64>() / all;
            // Taking out its usual share of each day removes what moves every member alike.
            let [earlier, later] = [0, 1].map(|side| {
                let days = &sides[side].slices;
                let excess = |(day, whole): (&Vec<Value>, &Sums)| match is_ratio {
                    true => adds(side, sides[side].at(key, day), side) * days.len() as f64,
                    false => sides[side].at(key, day)[0] - share * whole[0],
                };
                Sample::of(&days.iter().map(excess).collect::<Vec<_>>())
            });
            later.against(&earlier)
        } else {
            let cells: BTreeSet<&Vec<Value>> =
                sides.iter().filter_map(|side| side.members.get(key)).flat_map(BTreeMap::keys).collect();
            let growth =
                if !is_ratio && wholes[0][0] > 0.0 && wholes[1][0] > 0.0 { wholes[1][0] / wholes[0][0] } else { 1.0 };
            let excess =
                |cell: &Vec<Value>| adds(1, sides[1].at(key, cell), 1) - growth * adds(0, sides[0].at(key, cell), 0);
            // Each cell's excess is taken against its own size, since the large would otherwise hide the agreement.
            let relative = |cell: &Vec<Value>| {
                let size = sides.iter().map(|side| side.at(key, cell)[usize::from(is_ratio)].abs()).sum::<f64>();
                if size > 0.0 { excess(cell) / size } else { 0.0 }
            };
            let own = Sample::of(&cells.into_iter().map(relative).collect::<Vec<_>>());
            (own.mean / own.variance.sqrt(), own.count - 1.0)
        };
        let is_tested = !distance.is_nan() && freedom >= 1.0;
        // For whole degrees of freedom the crate sums a series whose counter can overflow.
        let freedom = freedom.round() + 0.001;
        let chance = if is_tested { 2.0 * StudentsT::cdf(-distance.abs().min(1e6), freedom) } else { 1.0 };
        Mover { key: key.clone(), part, distance, chance }
    };
    keys.into_iter().map(mover).collect()
}

struct Sample {
    count: f64,
    mean: f64,
    /// Of the mean.
    variance: f64,
}

impl Sample {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count;
        // Rounding alone is no scatter, and no surprise either.
        Self { count, mean, variance: variance.max(1e-20) }
    }

    /// Welch's t, and its degrees of freedom.
    fn against(&self, other: &Self) -> (f64, f64) {
        let variance = self.variance + other.variance;
        let spread = |sample: &Self| sample.variance.powi(2) / (sample.count - 1.0);
        ((self.mean - other.mean) / variance.sqrt(), variance.powi(2) / (spread(self) + spread(other)))
    }
}
