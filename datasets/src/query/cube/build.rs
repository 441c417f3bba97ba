//! The pass over the rows.

use std::hint::black_box;
use std::ops::Range;
use std::sync::Arc;

use chalkline_spec::Operator;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::Cube;
use super::coded::{Block, Coded};
use super::columns::{Columns, Numbers};
use super::design::Design;
use super::layout::Layout;
use super::need::{Amount, Filter, Kind, Tally};
use super::partial::Partial;
use crate::QueryError;

/// Rows whose working stays in the processor's nearest cache.
pub const BLOCK: usize = 1024;
const CELLS_IN_CACHE: usize = 8192;
const LEAST_ROWS_FOR_A_CORE: usize = 100_000;

enum Loaded {
    Number(f64),
    Column(Numbers),
    Formula(Operator, Box<Loaded>, Box<Loaded>),
}

pub struct Pass {
    pub layout: Layout,
    pub tallies: Vec<Taken>,
}

/// A tally, with its columns in memory.
pub struct Taken {
    pub kind: Kind,
    amount: Loaded,
    /// The filters that only it has.
    only: Option<Layout>,
}

pub fn cube(design: Design, columns: &Columns) -> Result<Cube, QueryError> {
    let mut layout = keeping(&design.fixed, columns)?;
    for axis in &design.axes {
        let base = axis.field.base();
        let split =
            |coded: Arc<Coded>| layout.split(&coded, coded.values.iter().map(|key| axis.field.key_from(&base, key)));
        columns
            .coded(&base)?
            .and_then(split)
            .ok_or_else(|| QueryError::Failed("a key has too many values".to_owned()))?;
    }
    let (pass, shares) = (Pass::of(layout, design.tallies.iter(), columns)?, shares(design.height));
    let partials = (shares + 1) * pass.layout.cells() * pass.tallies.len() * size_of::<Partial>();
    let _room = columns.shared.store.memory.claim(partials as u64, "Grouping these rows")?;
    let share = |index: usize| pass.over(design.height * index / shares..design.height * (index + 1) / shares);
    let merged = (0..shares).into_par_iter().map(share).reduce_with(|mut all, more| {
        for ((all, more), Taken { kind, .. }) in all.iter_mut().zip(more).zip(&pass.tallies) {
            all.iter_mut().zip(&more).for_each(|(all, more)| all.merge(*kind, more));
        }
        all
    });
    let (partials, layout) = (merged.unwrap_or_default(), pass.layout);

    let filled: Vec<usize> = (0..layout.cells()).filter(|&cell| partials[0][cell].count > 0.0).collect();
    let mut codes = vec![Vec::new(); layout.splits.len()];
    for &cell in &filled {
        codes.iter_mut().zip(layout.codes(cell)).for_each(|(codes, code)| codes.push(code as u16));
    }
    Ok(Cube {
        design,
        keys: layout.splits.into_iter().zip(codes).map(|(keys, codes)| Arc::new(Coded::new(keys, codes))).collect(),
        partials: partials.iter().map(|cells| filled.iter().map(|&cell| cells[cell]).collect()).collect(),
    })
}

/// Between how many cores so many rows are divided.
pub fn shares(rows: usize) -> usize {
    (rows / LEAST_ROWS_FOR_A_CORE).clamp(1, rayon::current_num_threads())
}

pub fn keeping(filters: &[Filter], columns: &Columns) -> Result<Layout, QueryError> {
    let mut layout = Layout::default();
    for filter in filters {
        let (coded, passes) = columns.passing(filter)?;
        layout.keep(&coded, passes);
    }
    Ok(layout)
}

impl Pass {
    pub fn of<'a>(
        layout: Layout,
        tallies: impl Iterator<Item = &'a Tally>,
        columns: &Columns,
    ) -> Result<Self, QueryError> {
        let load = |Tally { kind, of, only }: &Tally| {
            let only = (!only.is_empty()).then(|| keeping(only, columns)).transpose()?;
            Ok(Taken { kind: *kind, amount: Loaded::of(of, columns)?, only })
        };
        Ok(Self { layout, tallies: tallies.map(load).collect::<Result<_, QueryError>>()? })
    }

    /// The first tally counts the rows.
    pub fn over(&self, rows: Range<usize>) -> Vec<Vec<Partial>> {
        let mut partials = vec![vec![Partial::default(); self.layout.cells()]; self.tallies.len()];
        // Each row is counted by the next tally or, failing that, by the first. That spares the first its own pass.
        let (counts, others) = partials.split_at_mut(usize::from(self.tallies.len() > 1));
        let (tallies, mut amounts) = (&self.tallies[counts.len()..], [0.0; BLOCK]);
        for start in rows.clone().step_by(BLOCK) {
            let length = BLOCK.min(rows.end - start);
            let (places, amounts) = (&mut [0; BLOCK][..length], &mut amounts[..length]);
            self.layout.place(Block::From(start), places);
            let mut uncounted = counts.first_mut();
            for (tally, cells) in tallies.iter().zip(others.iter_mut()) {
                let amounts = tally.starting_at(start, amounts);
                if let (false, Some(counts)) = (add_up(tally.kind, places, amounts, cells), uncounted.take()) {
                    let blanks = Vec::from_iter(amounts.iter().map(|it| if it.is_nan() { 1.0 } else { f64::NAN }));
                    add_up(Kind::Sum, places, &blanks, counts);
                }
            }
        }
        for (counted, next) in counts.iter_mut().flatten().zip(&others[0]) {
            counted.merge(Kind::Sum, &Partial::of_ones(next.count));
        }
        partials
    }
}

/// Says whether every row that has a cell had an amount.
fn add_up(kind: Kind, places: &[u32], amounts: &[f64], cells: &mut [Partial]) -> bool {
    if cells.len() > CELLS_IN_CACHE {
        // Reads alone are fetched from memory side by side. Among writes, each would wait for the last.
        let last = cells.len() - 1;
        black_box(places.iter().fold(0, |all, &place| all ^ cells[last.min(place as usize)].count.to_bits()));
    }
    let mut is_whole = true;
    for (&place, &amount) in places.iter().zip(amounts) {
        match cells.get_mut(place as usize) {
            Some(_) if amount.is_nan() => is_whole = false,
            Some(cell) => cell.merge(kind, &Partial::of(amount)),
            None => {}
        }
    }
    is_whole
}

impl Taken {
    /// As many amounts as `room` holds. A plain column's are not copied there.
    fn starting_at<'a>(&'a self, start: usize, room: &'a mut [f64]) -> &'a [f64] {
        if let (Loaded::Column(Numbers::Plain(numbers)), None) = (&self.amount, &self.only) {
            return &numbers[start..start + room.len()];
        }
        self.fill(Block::From(start), room);
        room
    }

    /// A blank is not a number, and nor is the amount of a row that it leaves out.
    pub fn fill(&self, block: Block, amounts: &mut [f64]) {
        self.amount.fill(block, amounts);
        if let Some(only) = &self.only {
            let places = &mut [0; BLOCK][..amounts.len()];
            only.place(block, places);
            amounts
                .iter_mut()
                .zip(places)
                .for_each(|(amount, place)| *amount = if *place == 0 { *amount } else { f64::NAN });
        }
    }
}

impl Loaded {
    fn of(amount: &Amount, columns: &Columns) -> Result<Self, QueryError> {
        Ok(match amount {
            Amount::Number(number) => Self::Number(*number),
            Amount::Column(name) => Self::Column(columns.numbers(name)?),
            Amount::Formula(operator, left, right) => {
                Self::Formula(*operator, Self::of(left, columns)?.into(), Self::of(right, columns)?.into())
            }
        })
    }

    fn fill(&self, block: Block, amounts: &mut [f64]) {
        match self {
            Self::Number(number) => amounts.fill(*number),
            Self::Column(Numbers::Plain(numbers)) => block.hand_out(numbers, amounts, |slot, it| *slot = it),
            Self::Column(Numbers::Coded(coded, table)) => coded.look_up(table, block, amounts, |slot, it| *slot = it),
            Self::Formula(operator, left, right) => {
                let mut others = vec![0.0; amounts.len()];
                left.fill(block, amounts);
                right.fill(block, &mut others);
                match operator {
                    Operator::Add => combine(amounts, &others, |a, b| a + b),
                    Operator::Subtract => combine(amounts, &others, |a, b| a - b),
                    Operator::Multiply => combine(amounts, &others, |a, b| a * b),
                    Operator::Divide => combine(amounts, &others, |a, b| a / b),
                }
            }
        }
    }
}

fn combine(amounts: &mut [f64], others: &[f64], work: impl Fn(f64, f64) -> f64) {
    for (amount, other) in amounts.iter_mut().zip(others) {
        let result = work(*amount, *other);
        *amount = if result.abs() < f64::INFINITY { result } else { f64::NAN };
    }
}
