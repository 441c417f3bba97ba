//! The pass over the rows.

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

    fn over(&self, rows: Range<usize>) -> Vec<Vec<Partial>> {
        let mut partials = vec![vec![Partial::default(); self.layout.cells()]; self.tallies.len()];
        let mut amounts = [0.0; BLOCK];
        for start in rows.clone().step_by(BLOCK) {
            let (length, mut places) = (BLOCK.min(rows.end - start), [0; BLOCK]);
            self.layout.place(Block::From(start), &mut places[..length]);
            for (tally, cells) in self.tallies.iter().zip(&mut partials) {
                tally.fill(Block::From(start), &mut amounts[..length]);
                for (&place, &amount) in places[..length].iter().zip(&amounts) {
                    if let Some(cell) = cells.get_mut(place as usize).filter(|_| !amount.is_nan()) {
                        cell.merge(tally.kind, &Partial::of(amount));
                    }
                }
            }
        }
        partials
    }
}

impl Taken {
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
