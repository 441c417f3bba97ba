//! A column as a list of its different values and, for each row, a place in that list.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::RangeInclusive;

use chalkline_spec::Value;
use polars::prelude::{Column, DataType, PlIndexMap, PolarsResult};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::columns::Numbering;
use crate::cache::Weighed;
use crate::fetching::{self, KEYS_AT_ONCE};
use crate::{codes, values};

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
        let narrow = || codes.iter().map(|&code| code as u8).collect();
        let codes = if is_narrow(&values) { Codes::Narrow(narrow()) } else { Codes::Wide(codes) };
        Self { values, codes }
    }

    /// Nothing, if it has too many values.
    pub fn of(column: &Column) -> PolarsResult<Option<Self>> {
        let Some(codes::Codes { values, of_rows }) = codes::of(column)? else { return Ok(None) };
        let mut values = values::all(&values);
        values.extend(column.has_nulls().then_some(Value::Null));
        Ok((values.len() <= MOST_VALUES).then(|| Self::new(values, of_rows)))
    }

    /// The parts end to end, unless they have too many values between them.
    pub fn joined(parts: Vec<Self>) -> Option<Self> {
        let (mut places, mut values, mut tables) = (HashMap::new(), Vec::new(), Vec::new());
        for part in &parts {
            let mut place = |value: &Value| {
                *places.entry(value.clone()).or_insert_with(|| {
                    values.push(value.clone());
                    (values.len() - 1) as u16
                })
            };
            tables.push(part.values.iter().map(&mut place).collect());
            (values.len() <= MOST_VALUES).then_some(())?;
        }
        let codes = if is_narrow(&values) {
            Codes::Narrow(end_to_end(&parts, &tables, |code| code as u8))
        } else {
            Codes::Wide(end_to_end(&parts, &tables, |code| code))
        };
        Some(Self { values, codes })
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

fn is_narrow(values: &[Value]) -> bool {
    values.len() <= 1 << u8::BITS
}

/// Each part's codes are looked up in its own table.
fn end_to_end<T: Copy + Send>(parts: &[Coded], tables: &[Vec<u16>], fitted: impl Fn(u16) -> T + Sync) -> Vec<T> {
    let mut codes = vec![fitted(0); parts.iter().map(Coded::len).sum()];
    let mut rest = codes.as_mut_slice();
    let rooms: Vec<&mut [T]> = parts.iter().filter_map(|part| rest.split_off_mut(..part.len())).collect();
    (rooms, parts, tables).into_par_iter().for_each(|(room, part, table)| {
        part.look_up(table, Block::From(0), room, |code, place| *code = fitted(place));
    });
    codes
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
            (Column::new("x".into(), [None, Some(""), Some("b"), None, Some("")]), 3),
            (Column::full_null("x".into(), 3, &DataType::Date), 1),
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
