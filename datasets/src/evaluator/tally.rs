//! Summarises a list of rows.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Aggregate, Calculation, Clause, Operator, Pick, RowValue, Value};

use super::rows::{Rows, arithmetic};
use crate::values;

/// What is left when decimals cancel, as a share of their size.
const RESIDUE: f64 = 1e-14;

/// A calculation that is made of others has no rows of its own.
pub fn summarise(rows: &Rows, calculation: &Calculation, members: &[usize]) -> Value {
    let with_value = |of: &RowValue, only: &[Clause]| -> Vec<(usize, Value)> {
        let cells = members.iter().filter(|&&row| rows.passes(only, row)).map(|&row| (row, rows.value(of, row)));
        cells.filter(|(_, cell)| !cell.is_null()).collect()
    };
    let once_each = |of: &RowValue, mut cells: Vec<(usize, Value)>| -> Vec<Value> {
        if let Some(owners) = rows.owners(of).filter(|_| !matches!(of, RowValue::EveryRow(_))) {
            let mut seen = BTreeSet::new();
            cells.retain(|(row, _)| seen.insert(owners[*row]));
        }
        cells.into_iter().map(|(_, cell)| cell).collect()
    };
    match calculation {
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
        Calculation::Number { .. } | Calculation::Elsewhere { .. } | Calculation::Formula { .. } => Value::Null,
    }
}

/// Each row's number, with its value.
type Cells = Vec<(usize, Value)>;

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

fn sum(cells: &[Value]) -> Value {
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
