//! Finds the rows of a later file that are already there: unchanged, or changed under the same key.
//!
//! Nobody declares a key, so one is looked for: the fewest columns that tell the rows of each file apart, and whose
//! matches across the two look like the same things.

use chalkline_spec::{Column, Role};
use polars::prelude::{self as pl, ChunkCompareEq, DataFrame, GroupsIndicator, IdxCa, IdxSize, PolarsResult};

/// Each costs a pass over the rows.
const MOST_KEYS_TRIED: usize = 24;
/// An export may repeat a few of its keys, and they are its key all the same.
const NEARLY_ALL: f64 = 0.98;

/// A column that both files have.
pub struct Shared<'a> {
    pub before: &'a Column,
    pub after: &'a Column,
    /// The earlier rows, then the later ones.
    pub values: &'a pl::Column,
}

/// An earlier row and a later one, counted through both files.
type Pair = (IdxSize, IdxSize);

#[derive(Default)]
pub struct Overlap {
    pub same: Vec<Pair>,
    pub changed: Vec<Pair>,
    pub key: Vec<String>,
    /// The columns in which changed rows differ.
    pub differing: Vec<String>,
}

struct Files<'a> {
    columns: &'a [Shared<'a>],
    /// Of the earlier file, and of the later.
    heights: [usize; 2],
}

impl Overlap {
    pub fn count(&self) -> usize {
        self.same.len() + self.changed.len()
    }

    pub fn find(columns: &[Shared], old_rows: usize) -> PolarsResult<Self> {
        let Some(first) = columns.first() else { return Ok(Self::default()) };
        let files = Files { columns, heights: [old_rows, first.values.len() - old_rows] };
        let everything = Vec::from_iter(0..columns.len());
        let mut is_free = vec![true; first.values.len()];
        let (same, _) = files.pairs(&everything, &is_free)?;
        same.iter().for_each(|&(earlier, later)| (is_free[earlier as usize], is_free[later as usize]) = (false, false));

        let mut best: Option<(Vec<usize>, Vec<Pair>)> = None;
        for key in files.candidates().into_iter().take(MOST_KEYS_TRIED) {
            let (changed, uniqueness) = files.pairs(&key, &files.without_blanks(&key, &is_free))?;
            let is_exact = uniqueness >= 1.0;
            let is_better = is_exact || (uniqueness >= NEARLY_ALL && best.is_none());
            if is_better && files.are_the_same_things(&key, &[&same[..], &changed].concat())? {
                best = Some((key, changed));
                if is_exact {
                    break;
                }
            }
        }
        let (key, changed) = best.unwrap_or_default();
        let mut differing = Vec::new();
        for column in columns {
            let [earlier, later] = sides(column.values, &changed)?;
            differing.extend((!earlier.equals_missing(&later)).then(|| column.before.name.clone()));
        }
        Ok(Self { same, changed, key: key.iter().map(|&at| columns[at].before.name.clone()).collect(), differing })
    }
}

impl Files<'_> {
    /// The likeliest first. A status or a region can change, so identifiers come before them.
    fn candidates(&self) -> Vec<Vec<usize>> {
        let is_filled = |column: &Column, rows: usize| column.profile.nulls as f64 <= (1.0 - NEARLY_ALL) * rows as f64;
        let with = |role: Role| -> Vec<usize> {
            let fits = |it: &Shared| {
                it.before.role == role && is_filled(it.before, self.heights[0]) && is_filled(it.after, self.heights[1])
            };
            (0..self.columns.len()).filter(|&at| fits(&self.columns[at])).collect()
        };
        let (ids, times, mut groups) = (with(Role::Identifier), with(Role::Time), with(Role::Dimension));
        let alone = |columns: &[usize]| Vec::from_iter(columns.iter().map(|&at| vec![at]));
        let joined = |keys: &[Vec<usize>], others: &[usize]| -> Vec<Vec<usize>> {
            let longer = |key: &Vec<usize>| {
                let after = others
                    .iter()
                    .skip(key.last().and_then(|last| others.iter().position(|at| at == last)).map_or(0, |at| at + 1));
                Vec::from_iter(after.map(|&at| [&key[..], &[at]].concat()))
            };
            keys.iter().flat_map(longer).collect()
        };
        // Order lines are often numbered in a column that passes for a measure.
        let mut numbered = with(Role::Measure);
        numbered.retain(|&at| self.is_line_number(at));
        groups.truncate(MOST_KEYS_TRIED);
        let (by_id, by_time) = (alone(&ids), alone(&times[..times.len().min(1)]));
        let by_time_and_group = joined(&by_time, &groups);
        let by_group = if times.is_empty() { alone(&groups) } else { Vec::new() };
        let mut keys = [
            by_id.clone(),
            joined(&by_id, &ids),
            joined(&by_id, &times),
            joined(&by_id, &groups),
            joined(&by_id, &numbered),
            by_time,
            by_time_and_group.clone(),
            joined(&by_time_and_group, &groups),
            by_group.clone(),
            joined(&by_group, &groups),
            vec![[times, groups].concat()],
        ]
        .concat();
        keys.retain(|key| !key.is_empty() && key.len() < self.columns.len() && self.could_be_unique(key));
        keys
    }

    fn is_line_number(&self, at: usize) -> bool {
        let column = self.columns[at].before;
        counts_from_one(column) && column.profile.common.is_sorted_by_key(|common| common.value.clone())
    }

    fn could_be_unique(&self, key: &[usize]) -> bool {
        let most = |side: for<'s> fn(&'s Shared) -> &'s Column| {
            key.iter().map(|&at| side(&self.columns[at]).profile.distinct as f64).product::<f64>() / NEARLY_ALL.powi(2)
        };
        most(|it| it.before) >= self.heights[0] as f64 && most(|it| it.after) >= self.heights[1] as f64
    }

    fn without_blanks(&self, key: &[usize], is_free: &[bool]) -> Vec<bool> {
        let mut is_free = is_free.to_vec();
        for values in key.iter().map(|&at| self.columns[at].values).filter(|values| values.null_count() > 0) {
            is_free.iter_mut().zip(values.is_null().iter()).for_each(|(free, blank)| *free &= blank != Some(true));
        }
        is_free
    }

    /// Pairs the free rows that agree in these columns. An earlier row answers for one later row only, so a second
    /// sale just like the first is still new. Also gives the share of rows that they tell apart, in the worse file.
    fn pairs(&self, key: &[usize], is_free: &[bool]) -> PolarsResult<(Vec<Pair>, f64)> {
        let frame = DataFrame::new_infer_height(key.iter().map(|&at| self.columns[at].values.clone()).collect())?;
        let alike = frame.group_by(frame.get_column_names_owned())?;
        let (mut pairs, mut repeats) = (Vec::new(), [0, 0]);
        for group in alike.get_groups().iter().filter(|group| group.len() > 1) {
            let mut rows: Vec<IdxSize> = match group {
                GroupsIndicator::Idx((_, rows)) => rows.to_vec(),
                GroupsIndicator::Slice([first, count]) => (first..first + count).collect(),
            };
            rows.sort_unstable();
            let (earlier, later) = rows.split_at(rows.partition_point(|&row| (row as usize) < self.heights[0]));
            repeats = [repeats[0] + earlier.len().saturating_sub(1), repeats[1] + later.len().saturating_sub(1)];
            let [earlier, later] =
                [earlier, later].map(|rows| rows.iter().copied().filter(|&row| is_free[row as usize]));
            pairs.extend(earlier.zip(later));
        }
        let told_apart = |file: usize| 1.0 - repeats[file] as f64 / self.heights[file].max(1) as f64;
        Ok((pairs, told_apart(0).min(told_apart(1))))
    }

    /// Products have the same ids each month, and each export numbers its rows from 1. Such matches differ in their
    /// date or their group throughout, and in much else.
    fn are_the_same_things(&self, key: &[usize], pairs: &[Pair]) -> PolarsResult<bool> {
        if pairs.is_empty() {
            return Ok(true);
        }
        let others = (0..self.columns.len()).filter(|at| !key.contains(at)).map(|at| &self.columns[at]);
        let others: Vec<(&Shared, f64)> =
            others.map(|column| Ok((column, agreement(column.values, pairs)?))).collect::<PolarsResult<_>>()?;
        let total: f64 = others.iter().map(|(_, agreement)| agreement).sum();
        let is_identifier = key.iter().any(|&at| self.columns[at].before.role == Role::Identifier);
        let is_row_number = matches!(key, [only] if counts_from_one(self.columns[*only].before) && counts_from_one(self.columns[*only].after));
        if is_row_number && total < 0.5 * others.len() as f64 {
            return Ok(false);
        }
        let tells_them_apart = |&(column, own): &(&Shared, f64)| {
            let Shared { before, after, .. } = column;
            let labels_the_file = after.profile.distinct == 1
                && self.heights[1] > 1
                && (before.role == Role::Time || before.profile.distinct == 1);
            let needed = match () {
                () if labels_the_file => 0.9,
                () if is_identifier && before.role != Role::Time => 0.0,
                () => 0.5,
            };
            let rest =
                if others.len() > 1 { (total - own) / (others.len() - 1) as f64 } else { f64::from(is_identifier) };
            before.role != Role::Measure && own <= 0.1 && rest < needed
        };
        Ok(!others.iter().any(tells_them_apart))
    }
}

fn counts_from_one(column: &Column) -> bool {
    let ends = column.profile.min.as_f64().zip(column.profile.max.as_f64());
    ends.is_some_and(|(min, max)| [0.0, 1.0].contains(&min) && max - min + 1.0 == column.profile.distinct as f64)
}

fn sides(values: &pl::Column, pairs: &[Pair]) -> PolarsResult<[pl::Column; 2]> {
    let (earlier, later): (Vec<IdxSize>, Vec<IdxSize>) = pairs.iter().copied().unzip();
    Ok([values.take(&IdxCa::from_vec("".into(), earlier))?, values.take(&IdxCa::from_vec("".into(), later))?])
}

/// The share of pairs that agree in a column. A blank that has since been filled in is no disagreement.
fn agreement(values: &pl::Column, pairs: &[Pair]) -> PolarsResult<f64> {
    let [earlier, later] = sides(values, pairs)?;
    let agrees = earlier.as_materialized_series().equal_missing(later.as_materialized_series())? | earlier.is_null();
    Ok(agrees.iter().filter(|agrees| *agrees == Some(true)).count() as f64 / pairs.len() as f64)
}
