//! Finds rows by their keys.

use polars::prelude::{Column, DataType, IdxSize, PlHashMap, PolarsResult};

/// Numbers the different values of one of a key's columns.
enum Numbering<'a> {
    Texts(PlHashMap<&'a str, IdxSize>),
    Bits(PlHashMap<i64, IdxSize>),
}

/// A key with a blank in it finds nothing.
pub struct Index<'a> {
    parts: Vec<Numbering<'a>>,
    /// For each part after the first, the numbers of its pairings with the parts before it.
    pairings: Vec<PlHashMap<[IdxSize; 2], IdxSize>>,
    /// By their first rows.
    is_repeated: Vec<bool>,
}

type Rows = Vec<Option<IdxSize>>;

fn bits(column: &Column) -> PolarsResult<Vec<Option<i64>>> {
    Ok(match column.f64() {
        Ok(numbers) => numbers.iter().map(|number| Some((number? + 0.0).to_bits() as i64)).collect(),
        Err(_) => column.to_physical_repr().cast(&DataType::Int64)?.i64()?.iter().collect(),
    })
}

/// Each thing's number is the first row that has it.
fn first_rows<T: std::hash::Hash + Eq>(cells: impl Iterator<Item = Option<T>>) -> (PlHashMap<T, IdxSize>, Rows) {
    let mut numbers = PlHashMap::default();
    let rows = (0..).zip(cells).map(|(row, cell)| Some(*numbers.entry(cell?).or_insert(row))).collect();
    (numbers, rows)
}

fn paired<'r>(before: &'r Rows, own: &'r Rows) -> impl Iterator<Item = Option<[IdxSize; 2]>> + 'r {
    before.iter().zip(own).map(|(before, own)| Some([(*before)?, (*own)?]))
}

impl<'a> Index<'a> {
    pub fn of(key: &'a [Column]) -> PolarsResult<Self> {
        let (mut parts, mut pairings, mut firsts) = (Vec::new(), Vec::new(), Rows::new());
        for column in key {
            let (part, own) = match column.str() {
                Ok(texts) => {
                    let (numbers, own) = first_rows(texts.iter());
                    (Numbering::Texts(numbers), own)
                }
                Err(_) => {
                    let (numbers, own) = first_rows(bits(column)?.into_iter());
                    (Numbering::Bits(numbers), own)
                }
            };
            firsts = if parts.is_empty() {
                own
            } else {
                let (pairing, both) = first_rows(paired(&firsts, &own));
                pairings.push(pairing);
                both
            };
            parts.push(part);
        }
        let mut is_repeated = vec![false; firsts.len()];
        let later = (0..).zip(firsts).filter_map(|(row, first)| first.filter(|first| *first != row));
        later.for_each(|first| is_repeated[first as usize] = true);
        Ok(Self { parts, pairings, is_repeated })
    }

    /// For each row of `key`, the first row that has it.
    pub fn find(&self, key: &[Column]) -> PolarsResult<Rows> {
        let mut found = Rows::new();
        for (place, (part, column)) in self.parts.iter().zip(key).enumerate() {
            let own: Rows = match part {
                Numbering::Texts(numbers) => column.str()?.iter().map(|text| numbers.get(text?).copied()).collect(),
                Numbering::Bits(numbers) => bits(column)?.into_iter().map(|it| numbers.get(&it?).copied()).collect(),
            };
            found = match place.checked_sub(1) {
                Some(before) => paired(&found, &own).map(|pair| self.pairings[before].get(&pair?).copied()).collect(),
                None => own,
            };
        }
        Ok(found)
    }

    pub fn is_repeated(&self, row: IdxSize) -> bool {
        self.is_repeated[row as usize]
    }
}
