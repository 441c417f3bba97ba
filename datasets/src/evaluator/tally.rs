//! Works out a calculation over a list of rows.

use std::collections::BTreeSet;

use chalkline_spec::{Aggregate, Calculation, Operator, Value};

use super::rows::{Rows, arithmetic};
use crate::values;

/// What is left when decimals cancel, as a share of their size.
const RESIDUE: f64 = 1e-14;

pub fn calculate(rows: &Rows, calculation: &Calculation, members: &[usize]) -> Value {
    match calculation {
        Calculation::Last { .. } | Calculation::Number { .. } | Calculation::Elsewhere { .. } => Value::Null,
        Calculation::Rows { only } => count(members.iter().filter(|&&row| rows.passes(only, row)).count()),
        Calculation::Aggregate { function, of, only } => {
            let cells = members.iter().filter(|&&row| rows.passes(only, row)).map(|&row| rows.value(of, row));
            aggregate(*function, cells.filter(|cell| !cell.is_null()).collect())
        }
        Calculation::Formula { operator, left, right } => {
            let (left, right) = (calculate(rows, left, members), calculate(rows, right, members));
            let result = arithmetic(*operator, &left, &right);
            let is_residue = matches!(operator, Operator::Add | Operator::Subtract)
                && result
                    .as_f64()
                    .zip(left.as_f64())
                    .is_some_and(|(result, left)| result.abs() < 1.0 && result.abs() <= RESIDUE * left.abs());
            if is_residue { Value::Float(0.0) } else { result }
        }
    }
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
        Aggregate::Median | Aggregate::Percentile(_) => {
            cells.sort();
            let middles = arithmetic(Operator::Add, &cells[(cells.len() - 1) / 2], &cells[cells.len() / 2]);
            arithmetic(Operator::Divide, &middles, &Value::Int(2))
        }
    }
}

fn sum(cells: &[Value]) -> Value {
    let whole = |cell: &Value| if let Value::Int(number) = cell { Some(i128::from(*number)) } else { None };
    if let Some(total) = cells.iter().map(whole).sum::<Option<i128>>() {
        return values::integer(total);
    }
    // Neumaier's summation carries what each addition rounds away.
    let (mut total, mut lost, mut size) = (0.0_f64, 0.0, 0.0);
    for number in cells.iter().filter_map(Value::as_f64) {
        let next = total + number;
        lost += if total.abs() >= number.abs() { (total - next) + number } else { (number - next) + total };
        total = next;
        size += number.abs();
    }
    total += lost;
    values::float(if total.abs() <= RESIDUE * size { 0.0 } else { total })
}
