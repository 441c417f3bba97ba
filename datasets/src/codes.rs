//! Gives each cell of a column with few different values the place of its value among them.

use std::hash::Hash;

use polars::prelude::{Column, DataType, PlHashMap, PolarsResult};

/// One more code is left for a blank.
const MOST_FILLED: usize = u16::MAX as usize;
/// Enough for the days of ten years.
const RECENT: usize = 1 << 13;

pub struct Codes {
    /// In the order that they first come. None is blank.
    pub values: Column,
    /// For each row. A blank's is the one past the last value's.
    pub of_rows: Vec<u16>,
}

/// Nothing, if it has too many values.
pub fn of(column: &Column) -> PolarsResult<Option<Codes>> {
    let filled = column.drop_nulls().rechunk();
    let found = if let Some(texts) = filled.try_str() {
        let texts = texts.downcast_as_array();
        by_bits(texts.views(), |view| view.as_u128(), |row| texts.value(row))
    } else if let Some(numbers) = filled.try_f64() {
        let numbers = numbers.cont_slice()?;
        by_bits(numbers, |number| number.to_bits().into(), |row| (numbers[row] + 0.0).to_bits())
    } else {
        let numbers = filled.to_physical_repr().cast(&DataType::Int64)?;
        let numbers = numbers.i64()?.cont_slice()?;
        by_bits(numbers, |number| *number as u128, |row| numbers[row])
    };
    let Some((mut of_rows, firsts)) = found else { return Ok(None) };
    if column.has_nulls() {
        let (mut of_filled, blank) = (of_rows.into_iter(), firsts.len() as u16);
        let code = |is_filled: Option<bool>| is_filled?.then(|| of_filled.next())?;
        of_rows = column.is_not_null().iter().map(code).map(|code| code.unwrap_or(blank)).collect();
    }
    Ok(Some(Codes { values: filled.take_slice(&firsts)?, of_rows }))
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
            *slot = (bits, (place < MOST_FILLED).then_some(place as u16)?);
        }
        *code = slot.1;
    }
    Some((codes, firsts))
}
