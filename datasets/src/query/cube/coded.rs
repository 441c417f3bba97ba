//! A column as a list of its different values and, for each row, a place in that list.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::RangeInclusive;

use chalkline_spec::Value;
use polars::prelude::{Column, DataType, PlHashMap, PlIndexMap, PolarsResult};

use super::columns::Numbering;
use crate::cache::Weighed;
use crate::fetching::{self, KEYS_AT_ONCE};
use crate::values;

pub const MOST_VALUES: usize = u16::MAX as usize;
/// Enough for the days of ten years.
const RECENT: usize = 1 << 13;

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
        let codes = match (column.try_str(), column.try_f64(), column.has_nulls()) {
            (.., true) => return numbering(column, 0..=MOST_VALUES)?.map(coded).transpose(),
            (Some(texts), ..) => {
                let texts = texts.rechunk();
                let texts = texts.downcast_as_array();
                by_bits(texts.views(), |view| view.as_u128(), |row| texts.value(row))
            }
            (_, Some(numbers), _) => {
                let numbers = numbers.rechunk();
                let numbers = numbers.cont_slice()?;
                by_bits(numbers, |number| number.to_bits().into(), |row| (numbers[row] + 0.0).to_bits())
            }
            (None, None, false) => {
                let numbers = column.to_physical_repr().cast(&DataType::Int64)?.rechunk();
                let numbers = numbers.i64()?.cont_slice()?;
                by_bits(numbers, |number| *number as u128, |row| numbers[row])
            }
        };
        codes.map(|(codes, firsts)| Ok(Self::new(values::all(&column.take_slice(&firsts)?), codes))).transpose()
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

/// Each row's code, and the first row with each. Cells with the same `bits` have the same `key`, and most are known
/// by those alone.
fn by_bits<C, K: Hash + Eq>(
    cells: &[C],
    bits: impl Fn(&C) -> u128,
    key: impl Fn(usize) -> K,
) -> Option<(Vec<u16>, Vec<u32>)> {
    let (mut places, mut firsts, mut codes) = (PlHashMap::default(), Vec::new(), vec![0; cells.len()]);
    // Every slot starts as the first cell, which has the first code.
    let mut recent = vec![(cells.first().map_or(0, &bits), 0); RECENT];
    if !cells.is_empty() {
        places.insert(key(0), 0);
        firsts.push(0);
    }
    for (row, (cell, code)) in cells.iter().zip(&mut codes).enumerate() {
        let bits = bits(cell);
        let mixed = ((bits >> 64) as u64 ^ bits as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut recent[(mixed >> (u64::BITS - RECENT.ilog2())) as usize];
        if slot.0 != bits {
            let place = *places.entry(key(row)).or_insert_with(|| {
                firsts.push(row as u32);
                firsts.len() - 1
            });
            *slot = (bits, (place < MOST_VALUES).then_some(place as u16)?);
        }
        *code = slot.1;
    }
    Some((codes, firsts))
}

/// It starts with the least `room`, and gives nothing if there are more different values than the most.
pub fn numbering(column: &Column, room: RangeInclusive<usize>) -> PolarsResult<Option<Numbering>> {
    Ok(match column.dtype() {
        DataType::String => numbered(column.str()?.iter(), room, |text| text.map_or(0, fetching::first_byte)),
        DataType::Float64 => {
            numbered(column.f64()?.iter().map(|number| number.map(|it| (it + 0.0).to_bits())), room, |_| 0)
        }
        _ => numbered(column.to_physical_repr().cast(&DataType::Int64)?.i64()?.iter(), room, |_| 0),
    })
}

/// `read` is for [`fetching::fetch`].
pub fn numbered<T: Hash + Eq>(
    mut cells: impl Iterator<Item = T>,
    room: RangeInclusive<usize>,
    read: impl Fn(&T) -> u8,
) -> Option<Numbering> {
    let mut firsts = PlIndexMap::with_capacity_and_hasher(*room.start(), Default::default());
    let mut numbers = Vec::with_capacity(cells.size_hint().0);
    while firsts.len() <= *room.end() {
        let some: Vec<T> = cells.by_ref().take(KEYS_AT_ONCE).collect();
        if some.is_empty() {
            return Some(Numbering { numbers, firsts: firsts.into_values().collect() });
        }
        fetching::fetch(&firsts, some.iter(), |cell, first| read(cell) ^ *first as u8);
        for cell in some {
            let (entry, row) = (firsts.entry(cell), numbers.len() as u32);
            numbers.push(entry.index() as u32);
            entry.or_insert(row);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_stand_for_the_cells_and_equal_cells_share_one() {
        let whole = Column::new("x".into(), Vec::from_iter((0..60_000_i64).map(|row| row * 7919 % 20_000 - 9)));
        let long = whole.i64().unwrap().iter().flatten().map(|it| format!("a rather long name, number {it}"));
        let columns = [
            (whole.cast(&DataType::String).unwrap(), 20_000),
            (whole.cast(&DataType::Boolean).unwrap(), 2),
            (Column::new("x".into(), Vec::from_iter(long)), 20_000),
            (Column::new("x".into(), [0.0, 2.5, -0.0, 2.5]), 2),
            (Column::new("x".into(), [Some(0), None, Some(0)]), 2),
            (whole.clear(), 0),
            (whole, 20_000),
        ];
        for (column, different) in columns {
            let (coded, mut codes) = (Coded::of(&column).unwrap().unwrap(), vec![0; column.len()]);
            coded.give_codes(Block::From(0), &mut codes, |slot, code| *slot = code as usize);
            assert!(codes.iter().map(|code| &coded.values[*code]).eq(&values::all(&column)));
            assert_eq!(coded.values.len(), different);
        }
        let are_coded = |count: i64| Coded::of(&Column::new("x".into(), Vec::from_iter(0..count))).unwrap().is_some();
        assert_eq!([65_535, 65_536].map(are_coded), [true, false]);
    }
}
