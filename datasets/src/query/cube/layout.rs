//! Gives each row of some coded columns the number of its cell, with one look-up for each key and filter.

use std::collections::HashMap;
use std::sync::Arc;

use chalkline_spec::Value;

use super::coded::{Block, Coded};
use super::columns::Numbering;

const MOST_CELLS: usize = 1 << 21;

#[derive(Default)]
pub struct Layout {
    /// What each value of a column adds to a row's number.
    offsets: Vec<(Arc<Coded>, Offsets)>,
    /// For each split, its keys.
    pub splits: Vec<Vec<Value>>,
    /// In place of any split.
    numbering: Option<Arc<Numbering>>,
}

enum Offsets {
    Listed(Vec<u32>),
    /// Each value is a key of its own, so its code times this needs no look-up.
    Stride(u32),
}

impl Layout {
    pub fn cells(&self) -> usize {
        self.numbering.as_ref().map_or_else(|| self.splits.iter().map(Vec::len).product(), |it| it.firsts.len())
    }

    pub fn number(&mut self, numbering: Arc<Numbering>) {
        self.numbering = Some(numbering);
    }

    /// `keys` has one for each of the column's values. Nothing, if that makes too many cells.
    pub fn split(&mut self, column: &Arc<Coded>, keys: impl Iterator<Item = Value>) -> Option<()> {
        let (stride, mut places, mut different) = (self.cells(), HashMap::new(), Vec::new());
        let offset = |key: Value| {
            *places.entry(key).or_insert_with_key(|key: &Value| {
                different.push(key.clone());
                ((different.len() - 1) * stride) as u32
            })
        };
        let listed: Vec<u32> = keys.map(offset).collect();
        let offsets =
            if different.len() == listed.len() { Offsets::Stride(stride as u32) } else { Offsets::Listed(listed) };
        self.offsets.push((column.clone(), offsets));
        self.splits.push(different);
        (self.cells() <= MOST_CELLS).then_some(())
    }

    /// `passes` has one for each of the column's values.
    pub fn keep(&mut self, column: &Arc<Coded>, passes: Vec<bool>) {
        let listed = passes.into_iter().map(|passes| if passes { 0 } else { u32::MAX }).collect();
        self.offsets.push((column.clone(), Offsets::Listed(listed)));
    }

    /// A row that fails a filter gets a number past the last cell.
    pub fn place(&self, block: Block, places: &mut [u32]) {
        if let Some(numbering) = &self.numbering {
            block.hand_out(&numbering.numbers, places, |place, number| *place = number);
        }
        for (column, offsets) in &self.offsets {
            let add = |place: &mut u32, offset| *place = place.saturating_add(offset);
            match *offsets {
                Offsets::Listed(ref listed) => column.look_up(listed, block, places, add),
                Offsets::Stride(stride) => column.give_codes(block, places, |place, code| add(place, code * stride)),
            }
        }
    }

    /// A cell's place among the keys of each split.
    pub fn codes(&self, mut cell: usize) -> impl Iterator<Item = usize> {
        self.splits.iter().map(move |keys| {
            let code = cell % keys.len();
            cell /= keys.len();
            code
        })
    }

    pub fn keys(&self, cell: usize) -> Vec<Value> {
        self.splits.iter().zip(self.codes(cell)).map(|(keys, code)| keys[code].clone()).collect()
    }
}
