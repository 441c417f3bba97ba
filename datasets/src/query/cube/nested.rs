//! Summarises the figures of more groups than a cube can hold, such as the total of each of millions of orders.
//!
//! The rows are visited one member of the most varied key at a time. A member's figures are finished before the next
//! member's are begun, so no table of all the groups is ever made.

use std::ops::Range;

use chalkline_spec::{Cutoff, DataType, Value};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::build::{self, BLOCK, Pass};
use super::coded::Block;
use super::columns::{Columns, Members};
use super::layout::Layout;
use super::need::{Kind, Need};
use super::partial::Partial;
use crate::QueryError;
use crate::engine::Shared;
use crate::query::figure;
use crate::query::scan::{Condition, Grouping, Nest, Scan, Step};
use crate::query::summary::Lines;

/// Of the other keys together. Each takes 32 bytes for each summary on every core.
const MOST_CELLS: usize = 1 << 18;

/// `finest` ends with the nest's own keys. Nothing, where a cube could not merge the summaries or the figures.
pub fn lines<'a>(
    shared: &'a Shared,
    (scan, nest): (&'a Scan<'a>, &Nest),
    filters: &[&Condition],
    finest: &[Grouping],
) -> Result<Option<Lines>, QueryError> {
    let mut columns = Columns::new(shared);
    let (Some(need), Some(kind)) = (Need::of(scan, filters, &mut columns), Kind::of(nest.function)) else {
        return Ok(None);
    };
    let whole_keys = nest.keys.clone().filter(|key| need.keys[*key].step == Step::Itself);
    let Some(varied) = whole_keys.max_by_key(|key| columns.variety(&need.keys[*key].column)) else { return Ok(None) };
    let mut layout = build::keeping(&need.filters, &columns)?;
    for grouping in finest.iter().filter(|grouping| grouping.key != varied) {
        let (field, base) = (&need.keys[grouping.key], need.keys[grouping.key].base());
        let Some(coded) = columns.coded(&base)? else { return Ok(None) };
        let keys = coded.values.iter().map(|key| grouping.folded(field.key_from(&base, key)));
        if layout.split(&coded, keys).is_none() || layout.cells() > MOST_CELLS {
            return Ok(None);
        }
    }
    let outer = finest.len() - nest.keys.len();
    let groups = layout.splits[..outer].iter().map(Vec::len).product();
    let members = columns.members(&need.keys[varied].column, scan.height)?;
    let pass = Pass::of(layout, need.summaries.iter().map(|summary| &summary.tally), &columns)?;
    let visit = Visit { pass: &pass, members: &members, need: &need, nest, kind, groups };

    let (shares, count) = (build::shares(scan.height), members.starts.len() - 1);
    let share = |index: usize| visit.over(count * index / shares..count * (index + 1) / shares);
    let mut totals: Vec<Option<Partial>> = vec![None; groups];
    for more in (0..shares).into_par_iter().map(share).collect::<Vec<_>>() {
        for (total, more) in totals.iter_mut().zip(more) {
            more.into_iter().for_each(|more| total.get_or_insert_default().merge(kind, &more));
        }
    }
    let line = |(group, total): (usize, Option<Partial>)| {
        let total = total?.value(nest.function, DataType::Float);
        Some((pass.layout.keys(group)[..outer].to_vec(), vec![total]))
    };
    Ok(Some(totals.into_iter().enumerate().filter_map(line).collect()))
}

struct Visit<'a> {
    /// Its layout is split by the query's own keys first, so a cell's remainder by `groups` is its group.
    pass: &'a Pass,
    members: &'a Members,
    need: &'a Need,
    nest: &'a Nest,
    kind: Kind,
    groups: usize,
}

/// One member's rows so far.
struct Member {
    /// For each cell, one for each summary.
    partials: Vec<Partial>,
    has_rows: Vec<bool>,
    cells: Vec<u32>,
    summaries: [Vec<Value>; 1],
}

impl Visit<'_> {
    /// For each group, the summary of these members' figures, if any is kept.
    fn over(&self, members: Range<usize>) -> Vec<Option<Partial>> {
        let (Pass { layout, tallies }, starts) = (self.pass, &self.members.starts);
        let (mut totals, mut member) = (vec![None; self.groups], Member::new(layout, tallies.len()));
        let (first, mut ends) = (starts[members.start] as usize, starts[members.start + 1..=members.end].iter());
        let (mut end, mut amounts) = (ends.next(), vec![[0.0; BLOCK]; tallies.len()]);
        for (number, rows) in self.members.rows[first..starts[members.end] as usize].chunks(BLOCK).enumerate() {
            let places = &mut [0; BLOCK][..rows.len()];
            layout.place(Block::Listed(rows), places);
            tallies
                .iter()
                .zip(&mut amounts)
                .for_each(|(tally, it)| tally.fill(Block::Listed(rows), &mut it[..rows.len()]));
            for (row, &cell) in places.iter().enumerate() {
                if let Some(has_rows) = member.has_rows.get_mut(cell as usize) {
                    if !std::mem::replace(has_rows, true) {
                        member.cells.push(cell);
                    }
                    let partials = &mut member.partials[cell as usize * tallies.len()..];
                    for ((partial, tally), amounts) in partials.iter_mut().zip(tallies).zip(&amounts) {
                        if !amounts[row].is_nan() {
                            partial.merge(tally.kind, &Partial::of(amounts[row]));
                        }
                    }
                }
                if end.is_some_and(|end| *end as usize == first + number * BLOCK + row + 1) {
                    self.finish(&mut member, &mut totals);
                    end = ends.next();
                }
            }
        }
        totals
    }

    /// Adds the member's figures to their groups, and leaves it empty for the next.
    fn finish(&self, member: &mut Member, totals: &mut [Option<Partial>]) {
        for cell in member.cells.drain(..) {
            member.has_rows[cell as usize] = false;
            let partials = &mut member.partials[cell as usize * self.need.summaries.len()..];
            for ((value, partial), of) in member.summaries[0].iter_mut().zip(partials).zip(&self.need.summaries) {
                *value = std::mem::take(partial).value(of.function, of.data_type);
            }
            let figure = figure::alone(&self.nest.figure, &member.summaries).as_f64();
            if self.nest.keep.iter().all(|cutoff| figure.is_some_and(|figure| passes(figure, cutoff))) {
                let total = totals[(cell % self.groups as u32) as usize].get_or_insert_default();
                figure.into_iter().for_each(|figure| total.merge(self.kind, &Partial::of(figure)));
            }
        }
    }
}

impl Member {
    fn new(layout: &Layout, summaries: usize) -> Self {
        Self {
            partials: vec![Partial::default(); layout.cells() * summaries],
            has_rows: vec![false; layout.cells()],
            cells: Vec::new(),
            summaries: [vec![Value::Null; summaries]],
        }
    }
}

fn passes(figure: f64, &Cutoff { is, than }: &Cutoff) -> bool {
    is.holds(figure::order(figure, than))
}
