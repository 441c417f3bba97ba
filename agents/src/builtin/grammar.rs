//! Builds typed phrases from links, and finds the likeliest ways to cover a text with them.

mod amounts;
mod beam;
mod comparisons;
mod concepts;
mod conditions;
mod cursor;
mod date_ends;
mod dates;
mod durations;
mod formulas;
mod groupings;
mod operands;
mod phrases;
mod ranges;
pub mod tree;

use std::cell::RefCell;
use std::collections::HashMap;

use super::link;

pub use self::amounts::names_things;
pub use self::beam::{Cover, Placed};
pub use self::concepts::leading_ratios;
use self::cursor::Parses;
use self::tree::{Item, Operand, Quantity, Restriction};
use super::link::glossary::Glossary;
use super::link::stakes::{self, Stake};
use super::link::{Lattice, Link};

/// How many idle words may stand within a phrase, one after another.
const LONGEST_GAP: usize = 4;

/// The parses of one sort that start at each token.
type Memo<T> = RefCell<HashMap<usize, Parses<T>>>;

pub struct Grammar<'a> {
    pub lattice: Lattice<'a>,
    pub stakes: Vec<Stake>,
    /// What business concepts come to on this table.
    defined: Vec<Item<'a>>,
    /// For each token, the links that start there or just past some idle words.
    edges: Vec<Vec<usize>>,
    restrictions: Memo<Restriction>,
    operands: Memo<Operand<'a>>,
    terms: Memo<Quantity<'a>>,
}

impl<'a> Grammar<'a> {
    /// One for each table.
    pub fn all(text: &str, glossaries: &[Glossary<'a>]) -> Vec<Self> {
        let linked = glossaries.iter().map(|glossary| concepts::linked(text, glossary, &[]));
        let (mut lattices, defined): (Vec<Lattice>, Vec<Vec<Item>>) = linked.unzip();
        link::guesses::withdraw(&mut lattices);
        let others = |own: &Lattice| -> Vec<&Lattice> {
            lattices.iter().filter(|other| other.dataset.id != own.dataset.id).collect()
        };
        let stakes: Vec<Vec<Stake>> = lattices.iter().map(|lattice| stakes::of(lattice, &others(lattice))).collect();
        lattices
            .into_iter()
            .zip(stakes)
            .zip(defined)
            .map(|((lattice, stakes), defined)| Self::new(lattice, stakes, defined))
            .collect()
    }

    fn new(lattice: Lattice<'a>, stakes: Vec<Stake>, defined: Vec<Item<'a>>) -> Self {
        let edges = (0..=stakes.len()).map(|start| {
            let gap = stakes[start..].iter().take(LONGEST_GAP).take_while(|stake| stake.is_transparent).count();
            (0..lattice.links.len())
                .filter(|id| (start..=start + gap).contains(&lattice.links[*id].span.start))
                .collect()
        });
        let (restrictions, operands, terms) = Default::default();
        Self { edges: edges.collect(), lattice, stakes, defined, restrictions, operands, terms }
    }

    pub fn definition(&self, place: usize) -> &Item<'a> {
        &self.defined[place]
    }

    pub fn link(&self, id: usize) -> &Link<'a> {
        &self.lattice.links[id]
    }
}
