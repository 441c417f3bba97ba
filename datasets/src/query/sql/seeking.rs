//! A scan's filters as looser tests on the table's own columns, which its indexes can serve.

use std::ops::Bound;

use chalkline_spec::{DataType, Test, Value};

use crate::query::scan::{Condition, Input, Logic, Scan, Step, Working};
use crate::remote::{Ends, Remote};
use crate::values;

/// Every row that passes the condition passes this.
pub fn loosened(remote: &Remote, scan: &Scan, Condition { key, test }: &Condition) -> Option<String> {
    let column = match &scan.inputs[key.input] {
        Input::Values(path, source) if path.is_empty() => remote.stored_column(source.position)?,
        Input::Worked(worked) if let Working::Test(logic) = &worked.working => {
            return of_logic(remote, &worked.scan, logic);
        }
        Input::Values(..) | Input::RowNumbers(_) | Input::Worked(_) => return None,
    };
    // The lowest and the highest value of the column that have this key.
    let span = |value: &Value| -> Ends {
        match key.step {
            Step::Itself => ends_in(key.data_type, value),
            Step::Period(grain, calendar) => {
                let start = value.as_date();
                [start, start.map(|start| calendar.end(grain, start))].map(|end| end.map(Value::Date))
            }
            Step::Bins(width) => [-1.0, 2.0].map(|spare| Some(Value::Float((value.as_f64()? + spare) * width))),
            Step::Part(_) => [None, None],
        }
    };
    match test {
        Test::OneOf(keys) if !keys.iter().any(Value::is_null) => {
            let keys = values::all(&values::series(key.data_type, keys).ok()?.drop_nulls().into());
            if key.step == Step::Itself {
                return column.one_of(remote.dialect(), &keys);
            }
            let in_type = |ends| whole_ends(scan.inputs[key.input].data_type(), ends);
            column.within(remote.dialect(), keys.iter().map(span).map(in_type).collect())
        }
        Test::Range { from, to } => {
            let end = |bound: &Bound<Value>, side: usize| match bound {
                Bound::Included(end) | Bound::Excluded(end) => span(end)[side].clone(),
                Bound::Unbounded => None,
            };
            let highest = match (to, key.step) {
                // Stopping short of a period's first day spares its whole partition.
                (Bound::Excluded(Value::Date(day)), Step::Itself) => day.pred_opt().map(Value::Date),
                (Bound::Excluded(Value::Date(day)), Step::Period(..)) => {
                    day.pred_opt().and_then(|last| span(&Value::Date(last))[1].clone())
                }
                _ => end(to, 1),
            };
            let ends = whole_ends(scan.inputs[key.input].data_type(), [end(from, 0), highest]);
            column.within(remote.dialect(), vec![ends])
        }
        Test::OneOf(_) | Test::NoneOf(_) | Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_) => None,
    }
}

/// A column of fractions is compared as floats, even with a whole number.
fn ends_in(data_type: DataType, value: &Value) -> Ends {
    let value = if data_type == DataType::Float { value.as_f64().map(Value::Float) } else { Some(value.clone()) };
    [value.clone(), value]
}

/// A fraction would make the database convert a column of whole numbers, and pass over its index.
fn whole_ends(data_type: DataType, [lowest, highest]: Ends) -> Ends {
    let whole = |end: Option<Value>, outwards: fn(f64) -> f64| match end? {
        Value::Float(number) if data_type == DataType::Integer => {
            (number.abs() < values::EXACT).then(|| Value::Int(outwards(number) as i64))
        }
        other => Some(other),
    };
    [whole(lowest, f64::floor), whole(highest, f64::ceil)]
}

fn of_logic(remote: &Remote, scan: &Scan, logic: &Logic) -> Option<String> {
    let part = |part| of_logic(remote, scan, part);
    let (tests, word): (Vec<String>, _) = match logic {
        Logic::Is(condition) => return loosened(remote, scan, condition),
        Logic::Any(parts) => (parts.iter().map(part).collect::<Option<_>>()?, " OR "),
        Logic::All(parts) => (parts.iter().filter_map(part).collect(), " AND "),
        Logic::Not(_) | Logic::Compare(..) => return None,
    };
    (!tests.is_empty()).then(|| format!("({})", tests.join(word)))
}
