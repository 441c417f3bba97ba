//! Summarises a list of rows.

use std::collections::btree_map::IntoValues;
use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Aggregate, Calculation, Condition, Cutoff, Dimension, Operator, Pick, RowValue, Value};

use super::rows::{Rows, arithmetic};
use super::within_row;
use crate::values;

/// What is left when decimals cancel, as a share of their size.
const RESIDUE: f64 = 1e-14;

/// What needs other groups or other datasets is blank here.
pub fn summarise(rows: &Rows, calculation: &Calculation, members: &[usize]) -> Value {
    let with_value = |of: &RowValue, only: &[Condition]| -> Vec<(usize, Value)> {
        let cells = members.iter().filter(|&&row| rows.passes(only, row)).map(|&row| (row, rows.value(of, row)));
        cells.filter(|(_, cell)| !cell.is_null()).collect()
    };
    let once_each = |of: &RowValue, cells| once_each_row(rows, of, cells).into_iter().map(|(_, cell)| cell).collect();
    if let Calculation::Aggregate { function, of, only } = calculation
        && let Some(of) = rows.dataset.once_for_its_keys(of).filter(|_| function.minds_repeats())
    {
        return summarise(rows, &Calculation::Aggregate { function: *function, of, only: only.clone() }, members);
    }
    match calculation {
        Calculation::Aggregate { function, of, only } if function.takes_pair() => {
            let RowValue::Pair(_, second) = of.in_each_row() else { return Value::Null };
            let mut cells = with_value(of, only);
            cells.retain(|(row, _)| !rows.value(second, *row).is_null());
            let counted = match of {
                RowValue::Once { keys, .. } => agreeing(rows, keys, cells).map(|set| set[0].0).collect(),
                _ => once_each_row(rows, of, cells).into_iter().map(|(row, _)| row).collect::<Vec<_>>(),
            };
            let pair = |row| rows.value(of, row).as_f64().zip(rows.value(second, row).as_f64());
            of_pairs(*function, counted.into_iter().filter_map(pair).unzip())
        }
        Calculation::Across { function, each, of, keep, only } => {
            let taken = members.iter().copied().filter(|&row| rows.passes(only, row));
            let mut figures: Vec<Value> = split(rows, each, taken).map(|finer| summarise(rows, of, &finer)).collect();
            let passes = |figure: &Value, Cutoff { is, than }: &Cutoff| {
                within_row::order(figure, &Value::Float(*than)).is_some_and(|order| is.holds(order))
            };
            figures.retain(|figure| !figure.is_null() && keep.iter().all(|cutoff| passes(figure, cutoff)));
            aggregate(*function, figures)
        }
        Calculation::Number { value } => values::float(*value),
        Calculation::Formula { operator, left, right } => {
            settled(*operator, &summarise(rows, left, members), &summarise(rows, right, members))
        }
        Calculation::Rows { only } => count(members.iter().filter(|&&row| rows.passes(only, row)).count()),
        Calculation::Aggregate { function, of: of @ RowValue::Once { keys, pick, .. }, only } => {
            let sets = agreeing(rows, keys, with_value(of, only));
            aggregate(*function, sets.filter_map(|set| picked(*pick, set)).collect())
        }
        Calculation::Last { of: of @ RowValue::Once { keys, pick, .. }, by, only } => {
            let sets = agreeing(rows, keys, with_value(of, only));
            aggregate(Aggregate::Sum, sets.filter_map(|set| picked(*pick, at_latest(rows, by, set))).collect())
        }
        Calculation::Aggregate { function, of, only } => aggregate(*function, once_each(of, with_value(of, only))),
        Calculation::Last { of, by, only } => {
            aggregate(Aggregate::Sum, once_each(of, at_latest(rows, by, with_value(of, only))))
        }
        Calculation::Elsewhere { .. } | Calculation::Overall { .. } | Calculation::If { .. } => Value::Null,
    }
}

/// Each row's number, with its value.
type Cells = Vec<(usize, Value)>;

/// The members that share each combination of keys. Those with a blank key are left out.
pub fn split(
    rows: &Rows,
    by: &[Dimension],
    members: impl Iterator<Item = usize>,
) -> IntoValues<Vec<Value>, Vec<usize>> {
    let mut sets: BTreeMap<Vec<Value>, Vec<usize>> = BTreeMap::new();
    for row in members {
        sets.entry(by.iter().map(|dimension| rows.key(dimension, row)).collect()).or_default().push(row);
    }
    sets.retain(|keys, _| !keys.contains(&Value::Null));
    sets.into_values()
}

fn once_each_row(rows: &Rows, of: &RowValue, mut cells: Cells) -> Cells {
    if let Some(owners) = rows.owners(of).filter(|_| !matches!(of, RowValue::EveryRow(_))) {
        let mut seen = BTreeSet::new();
        cells.retain(|(row, _)| seen.insert(owners[*row]));
    }
    cells
}

fn at_latest(rows: &Rows, by: &str, mut cells: Cells) -> Cells {
    let latest = cells.iter().map(|(row, _)| rows.cell(by, *row)).filter(|when| !when.is_null()).max();
    cells.retain(|(row, _)| Some(rows.cell(by, *row)) == latest);
    cells
}

fn agreeing(rows: &Rows, keys: &[String], cells: Cells) -> impl Iterator<Item = Cells> {
    let mut sets: BTreeMap<Vec<Value>, Cells> = BTreeMap::new();
    for (row, cell) in cells {
        sets.entry(keys.iter().map(|key| rows.cell(key, row)).collect()).or_default().push((row, cell));
    }
    sets.into_values()
}

fn picked(pick: Pick, cells: Cells) -> Option<Value> {
    match pick {
        Pick::Lowest => cells.into_iter().map(|(_, cell)| cell).min(),
        Pick::First => cells.into_iter().min().map(|(_, cell)| cell),
        Pick::Last => cells.into_iter().max().map(|(_, cell)| cell),
    }
}

/// Arithmetic on summaries, where a difference of mere rounding error is zero.
pub fn settled(operator: Operator, left: &Value, right: &Value) -> Value {
    let result = arithmetic(operator, left, right);
    let is_residue = matches!(operator, Operator::Add | Operator::Subtract)
        && result
            .as_f64()
            .zip(left.as_f64())
            .is_some_and(|(result, left)| result.abs() < 1.0 && result.abs() <= RESIDUE * left.abs());
    if is_residue { Value::Float(0.0) } else { result }
}

fn count(count: usize) -> Value {
    Value::Int(count as i64)
}

fn aggregate(function: Aggregate, mut cells: Vec<Value>) -> Value {
    match function {
        Aggregate::Count => count(cells.len()),
        Aggregate::DistinctCount => count(cells.iter().collect::<BTreeSet<_>>().len()),
        Aggregate::Min => cells.into_iter().min().unwrap_or(Value::Null),
        Aggregate::Max => cells.into_iter().max().unwrap_or(Value::Null),
        Aggregate::Sum | Aggregate::Mean | Aggregate::Median | Aggregate::Percentile(_) if cells.is_empty() => {
            Value::Null
        }
        Aggregate::StandardDeviation if cells.len() > 1 => {
            let squares = deviations(&Vec::from_iter(cells.iter().filter_map(Value::as_f64)));
            let squares = squares.map_or(0.0, |each| each.iter().map(|gap| gap * gap).sum());
            values::float((squares / (cells.len() - 1) as f64).sqrt())
        }
        Aggregate::StandardDeviation | Aggregate::Correlation | Aggregate::WeightedMean => Value::Null,
        Aggregate::Sum => sum(&cells),
        Aggregate::Mean => arithmetic(Operator::Divide, &sum(&cells), &count(cells.len())),
        Aggregate::Median => aggregate(Aggregate::Percentile(50), cells),
        Aggregate::Percentile(rank) => {
            cells.sort();
            let hundredths = (cells.len() - 1) * usize::from(rank);
            let [below, above] = [hundredths / 100, hundredths.div_ceil(100)].map(|at| cells[at].as_f64());
            let between = |(below, above): (f64, f64)| below + (above - below) * ((hundredths % 100) as f64 / 100.0);
            below.zip(above).map(between).map_or(Value::Null, values::float)
        }
    }
}

/// How far each is from their mean. Nothing, if they are all the same.
fn deviations(numbers: &[f64]) -> Option<Vec<f64>> {
    let cells: Vec<Value> = numbers.iter().copied().map(Value::Float).collect();
    let mean = sum(&cells).as_f64()? / numbers.len() as f64;
    let varies = within_row::order(cells.iter().min()?, cells.iter().max()?)?.is_ne();
    varies.then(|| numbers.iter().map(|number| number - mean).collect())
}

fn of_pairs(function: Aggregate, (firsts, seconds): (Vec<f64>, Vec<f64>)) -> Value {
    let products = |a: &[f64], b: &[f64]| sum(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| values::float(a * b))));
    if function == Aggregate::WeightedMean {
        let weights = sum(&Vec::from_iter(seconds.iter().copied().map(Value::Float)));
        return arithmetic(Operator::Divide, &products(&firsts, &seconds), &weights);
    }
    let Some((x, y)) = deviations(&firsts).zip(deviations(&seconds)) else { return Value::Null };
    let size = |gaps: &[f64]| products(gaps, gaps).as_f64().unwrap_or_default().sqrt();
    arithmetic(Operator::Divide, &products(&x, &y), &Value::Float(size(&x) * size(&y)))
}

pub fn sum(cells: &[Value]) -> Value {
    let mut sum = Sum::default();
    cells.iter().for_each(|cell| sum.add(cell));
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
