//! A column as a list of its different values and, for each row, a place in that list.

use std::collections::HashMap;
use std::hash::Hash;

use chalkline_spec::Value;
use polars::prelude::{Column, DataType, PlHashMap, PolarsResult};

use super::columns::Numbering;
use crate::cache::Weighed;
use crate::values;

pub const MOST_VALUES: usize = u16::MAX as usize;

pub struct Coded {
    /// A blank is one of them.
    pub values: Vec<Value>,
    codes: Codes,
}

enum Codes {
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

impl Weighed for Coded {
    fn bytes(&self) -> usize {
        let texts = self.values.iter().map(|value| if let Value::Text(text) = value { text.len() } else { 0 });
        let codes = self.len() * if matches!(self.codes, Codes::Narrow(_)) { 1 } else { 2 };
        size_of_val(self.values.as_slice()) + texts.sum::<usize>() + codes
    }
}

impl Coded {
    pub fn new(values: Vec<Value>, codes: Vec<u16>) -> Self {
        let is_narrow = values.len() <= 1 << u8::BITS;
        let codes =
            if is_narrow { Codes::Narrow(codes.iter().map(|&code| code as u8).collect()) } else { Codes::Wide(codes) };
        Self { values, codes }
    }

    /// Nothing, if it has too many values.
    pub fn of(column: &Column) -> PolarsResult<Option<Self>> {
        let coded = |Numbering { numbers, firsts }| {
            Ok(Self::new(values::all(&column.take_slice(&firsts)?), numbers.iter().map(|code| *code as u16).collect()))
        };
        numbering(column, MOST_VALUES)?.map(coded).transpose()
    }

    /// The parts end to end, unless they have too many values between them.
    pub fn joined(parts: Vec<Self>) -> Option<Self> {
        let (mut places, mut values) = (HashMap::new(), Vec::new());
        let (mut codes, mut start) = (vec![0; parts.iter().map(Self::len).sum()], 0);
        for part in parts {
            let mut place = |value: &Value| {
                *places.entry(value.clone()).or_insert_with(|| {
                    values.push(value.clone());
                    (values.len() - 1) as u16
                })
            };
            let table: Vec<u16> = part.values.iter().map(&mut place).collect();
            if values.len() > MOST_VALUES {
                return None;
            }
            part.look_up(&table, Block::From(0), &mut codes[start..start + part.len()], |code, place| *code = place);
            start += part.len();
        }
        Some(Self::new(values, codes))
    }

    fn len(&self) -> usize {
        match &self.codes {
            Codes::Narrow(codes) => codes.len(),
            Codes::Wide(codes) => codes.len(),
        }
    }

    /// `table` has an entry for each value. `rows` stand for those of the block, and each is given its entry.
    pub fn look_up<T: Copy, R>(&self, table: &[T], block: Block, rows: &mut [R], give: impl Fn(&mut R, T)) {
        self.give_codes(block, rows, |row, code| give(row, table[code as usize]));
    }

    pub fn give_codes<R>(&self, block: Block, rows: &mut [R], give: impl Fn(&mut R, u32)) {
        match &self.codes {
            Codes::Narrow(codes) => block.hand_out(codes, rows, |row, code| give(row, code.into())),
            Codes::Wide(codes) => block.hand_out(codes, rows, |row, code| give(row, code.into())),
        }
    }
}

/// Some of a table's rows.
#[derive(Clone, Copy)]
pub enum Block<'a> {
    From(usize),
    Listed(&'a [u32]),
}

impl Block<'_> {
    /// Gives each of `rows` its cell of a whole column.
    pub fn hand_out<T: Copy, R>(self, column: &[T], rows: &mut [R], give: impl Fn(&mut R, T)) {
        match self {
            Self::From(start) => rows.iter_mut().zip(&column[start..]).for_each(|(row, cell)| give(row, *cell)),
            Self::Listed(listed) => rows.iter_mut().zip(listed).for_each(|(row, at)| give(row, column[*at as usize])),
        }
    }
}

/// Nothing, if it has more than `most` different values.
pub fn numbering(column: &Column, most: usize) -> PolarsResult<Option<Numbering>> {
    Ok(match column.dtype() {
        DataType::String => numbered(column.str()?.iter(), most),
        DataType::Float64 => numbered(column.f64()?.iter().map(|number| number.map(|it| (it + 0.0).to_bits())), most),
        _ => numbered(column.to_physical_repr().cast(&DataType::Int64)?.i64()?.iter(), most),
    })
}

pub fn numbered<T: Hash + Eq>(cells: impl Iterator<Item = T>, most: usize) -> Option<Numbering> {
    let (mut places, mut firsts) = (PlHashMap::default(), Vec::new());
    let mut numbers = Vec::with_capacity(cells.size_hint().0);
    for (row, cell) in (0..).zip(cells) {
        numbers.push(*places.entry(cell).or_insert_with(|| {
            firsts.push(row);
            firsts.len() as u32 - 1
        }));
        if firsts.len() > most {
            return None;
        }
    }
    Some(Numbering { numbers, firsts })
}
