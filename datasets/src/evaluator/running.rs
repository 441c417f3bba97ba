//! Aggregates values as they come, and keeps no more of them than its function needs.

use chalkline_spec::{Aggregate, Operator, Value};
use polars::prelude::PlHashSet;

use super::stretch::arithmetic;
use super::within_row;
use crate::values;

/// What is left when decimals cancel, as a share of their size.
pub const RESIDUE: f64 = 1e-14;
/// A list can have twice the room that it uses, and is copied to be put in order.
const LISTED_BYTES: usize = 3 * size_of::<f64>();

pub enum Running {
    Count(i64),
    Different(Box<PlHashSet<Value>>),
    Lowest(Value),
    Highest(Value),
    Sum(Sum),
    /// Of each value times its weight, and of the weights.
    Weighted(Box<[Sum; 2]>),
    Numbers(Vec<f64>),
    Pairs(Vec<f64>, Vec<f64>),
}

impl Running {
    pub fn of(function: Aggregate) -> Self {
        match function {
            Aggregate::Count => Self::Count(0),
            Aggregate::DistinctCount => Self::Different(Box::default()),
            Aggregate::Min => Self::Lowest(Value::Null),
            Aggregate::Max => Self::Highest(Value::Null),
            Aggregate::Sum | Aggregate::Mean => Self::Sum(Sum::default()),
            Aggregate::WeightedMean => Self::Weighted(Box::default()),
            Aggregate::Median | Aggregate::Percentile(_) | Aggregate::StandardDeviation => Self::Numbers(Vec::new()),
            Aggregate::Correlation => Self::Pairs(Vec::new(), Vec::new()),
        }
    }

    /// `value` is not blank. Gives the bytes that it has grown by.
    #[inline]
    pub fn add(&mut self, value: &Value, second: &Value) -> usize {
        let pair = || value.as_f64().zip(second.as_f64());
        match self {
            Self::Count(count) => *count += 1,
            Self::Different(seen) if !seen.contains(value) => {
                seen.insert(value.clone());
                return 3 * values::bytes(value);
            }
            Self::Lowest(end) if end.is_null() || value < end => *end = value.clone(),
            Self::Highest(end) if end.is_null() || value > end => *end = value.clone(),
            Self::Different(_) | Self::Lowest(_) | Self::Highest(_) => {}
            Self::Sum(sum) => sum.add(value),
            Self::Weighted(sums) => {
                if let Some((value, weight)) = pair() {
                    sums[0].add(&values::float(value * weight));
                    sums[1].add(&Value::Float(weight));
                }
            }
            Self::Numbers(numbers) => {
                numbers.extend(value.as_f64());
                return LISTED_BYTES;
            }
            Self::Pairs(firsts, seconds) => {
                firsts.extend(pair().map(|(first, _)| first));
                seconds.extend(pair().map(|(_, second)| second));
                return 2 * LISTED_BYTES;
            }
        }
        0
    }

    pub fn figure(&self, function: Aggregate) -> Value {
        match (self, function) {
            (Self::Count(count), _) => Value::Int(*count),
            (Self::Different(seen), _) => Value::Int(seen.len() as i64),
            (Self::Lowest(end) | Self::Highest(end), _) => end.clone(),
            (Self::Sum(sum), Aggregate::Mean) => {
                arithmetic(Operator::Divide, &sum.total(), &Value::Int(sum.terms as i64))
            }
            (Self::Sum(sum), _) => sum.total(),
            (Self::Weighted(sums), _) => arithmetic(Operator::Divide, &sums[0].total(), &sums[1].total()),
            (Self::Numbers(numbers), Aggregate::Percentile(rank)) => percentile(numbers.clone(), rank),
            (Self::Numbers(numbers), Aggregate::Median) => percentile(numbers.clone(), 50),
            (Self::Numbers(numbers), _) if numbers.len() > 1 => {
                let squares = deviations(numbers).map_or(0.0, |each| each.iter().map(|gap| gap * gap).sum());
                values::float((squares / (numbers.len() - 1) as f64).sqrt())
            }
            (Self::Numbers(_), _) => Value::Null,
            (Self::Pairs(firsts, seconds), _) => correlation(firsts, seconds),
        }
    }
}

fn percentile(mut numbers: Vec<f64>, rank: u8) -> Value {
    let Some(last) = numbers.len().checked_sub(1) else { return Value::Null };
    let hundredths = last * usize::from(rank);
    let [below, above] =
        [hundredths / 100, hundredths.div_ceil(100)].map(|at| *numbers.select_nth_unstable_by(at, f64::total_cmp).1);
    values::float(below + (above - below) * ((hundredths % 100) as f64 / 100.0))
}

/// How far each is from their mean. Nothing, if they are all the same.
fn deviations(numbers: &[f64]) -> Option<Vec<f64>> {
    let cells = || numbers.iter().copied().map(Value::Float);
    let mean = sum(cells()).as_f64()? / numbers.len() as f64;
    let varies = within_row::order(&cells().min()?, &cells().max()?)?.is_ne();
    varies.then(|| numbers.iter().map(|number| number - mean).collect())
}

fn correlation(firsts: &[f64], seconds: &[f64]) -> Value {
    let products = |a: &[f64], b: &[f64]| sum(a.iter().zip(b).map(|(a, b)| values::float(a * b)));
    let Some((x, y)) = deviations(firsts).zip(deviations(seconds)) else { return Value::Null };
    let size = |gaps: &[f64]| products(gaps, gaps).as_f64().unwrap_or_default().sqrt();
    arithmetic(Operator::Divide, &products(&x, &y), &Value::Float(size(&x) * size(&y)))
}

pub fn sum(cells: impl IntoIterator<Item = Value>) -> Value {
    let mut sum = Sum::default();
    cells.into_iter().for_each(|cell| sum.add(&cell));
    sum.total()
}

/// Exact for whole numbers. For the rest, Neumaier's summation carries what each addition rounds away.
#[derive(Default)]
pub struct Sum {
    terms: usize,
    whole_terms: usize,
    whole: i128,
    total: f64,
    lost: f64,
    size: f64,
}

impl Sum {
    pub fn add(&mut self, cell: &Value) {
        let Some(number) = cell.as_f64() else { return };
        if let Value::Int(whole) = cell {
            self.whole += i128::from(*whole);
            self.whole_terms += 1;
        }
        let (total, next) = (self.total, self.total + number);
        self.lost += if total.abs() >= number.abs() { (total - next) + number } else { (number - next) + total };
        self.total = next;
        self.size += number.abs();
        self.terms += 1;
    }

    pub fn total(&self) -> Value {
        let total = self.total + self.lost;
        match self.terms {
            0 => Value::Null,
            terms if terms == self.whole_terms => values::integer(self.whole),
            _ => values::float(if total.abs() <= RESIDUE * self.size { 0.0 } else { total }),
        }
    }
}
