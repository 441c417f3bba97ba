//! What stands for the regular rows of a long file in a grid that does not hold them.

use polars::prelude::{Column, DataType, PolarsResult};

use crate::piece::Piece;

/// A run of rows.
#[derive(Clone, Default)]
pub struct Gap {
    pub lines: usize,
    pub rows: usize,
    /// By the position of each column. Those of one that holds no numbers are empty.
    pub amounts: Vec<Amounts>,
}

impl Gap {
    pub fn of(&self, position: usize) -> Amounts {
        self.amounts.get(position).copied().unwrap_or_default()
    }
}

/// All that is needed of some numbers to hold a total against them.
#[derive(Clone, Copy)]
pub struct Amounts {
    pub count: usize,
    pub sum: f64,
    /// The sum without their signs.
    pub size: f64,
    pub lowest: f64,
    pub highest: f64,
    /// The most that any of them has, up to six.
    pub decimals: usize,
}

impl Default for Amounts {
    fn default() -> Self {
        Self { count: 0, sum: 0.0, size: 0.0, lowest: f64::INFINITY, highest: f64::NEG_INFINITY, decimals: 0 }
    }
}

impl Amounts {
    pub fn of(numbers: impl Iterator<Item = f64>) -> Self {
        const SCALES: [f64; 6] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5];
        let is_whole =
            |scaled: f64| scaled > 1e15 || (scaled - ((scaled + 0.5) as i64) as f64).abs() <= 1e-6 + scaled * 1e-14;
        numbers.fold(Self::default(), |mut all, number| {
            while SCALES.get(all.decimals).is_some_and(|scale| !is_whole(number.abs() * scale)) {
                all.decimals += 1;
            }
            all.and(Self::of_whole(number))
        })
    }

    #[inline]
    fn of_whole(number: f64) -> Self {
        Self { count: 1, sum: number, size: number.abs(), lowest: number, highest: number, decimals: 0 }
    }

    pub fn of_piece(piece: &Piece) -> PolarsResult<Self> {
        if !piece.values.dtype().is_primitive_numeric() {
            return Ok(Self::default());
        }
        let Some(counts) = (piece.values.len() < piece.height()).then(|| piece.counts()).flatten() else {
            return Self::of_column(&piece.cells()?);
        };
        let repeated = |(number, count): (f64, u64)| {
            let sum = number * count as f64;
            Self { count: count as usize, sum, size: sum.abs(), ..Self::of([number].into_iter()) }
        };
        let numbers = piece.values.cast(&DataType::Float64)?;
        let in_use = numbers.f64()?.iter().flatten().zip(counts).filter(|(_, count)| *count > 0);
        Ok(in_use.map(repeated).fold(Self::default(), Self::and))
    }

    pub fn of_column(column: &Column) -> PolarsResult<Self> {
        Ok(match column.dtype() {
            DataType::Float64 => Self::of(column.f64()?.iter().flatten()),
            DataType::Int64 => {
                column.i64()?.iter().flatten().map(|it| Self::of_whole(it as f64)).fold(Self::default(), Self::and)
            }
            _ => Self::default(),
        })
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            size: self.size + other.size,
            lowest: if other.lowest < self.lowest { other.lowest } else { self.lowest },
            highest: if other.highest > self.highest { other.highest } else { self.highest },
            decimals: self.decimals.max(other.decimals),
        }
    }

    /// The largest of 1, 0.1, 0.01 and so on that each is a multiple of.
    pub fn step(self) -> f64 {
        0.1_f64.powi(self.decimals as i32)
    }
}
