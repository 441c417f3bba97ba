//! Holds a calculated column's stored cells against its formula, worked out one row at a time.

use std::collections::BTreeMap;

use chalkline_spec::formula::{on_day, row_formula};
use chalkline_spec::{CalculatedColumn, Catalog, Value, wording};

use super::formula::Row;
use crate::store::Store;
use crate::{QueryError, check, values};

const MAX_ROWS: usize = 20_000;
/// Past this the engine's whole numbers are exact, and the floats used here are not.
const MAX_WHOLE: u64 = 1_000_000_000_000_000;

/// The first difference, in words. `scale` is that of the column's own correction.
pub fn difference(
    store: &Store,
    catalog: &Catalog,
    column: &CalculatedColumn,
    scale: f64,
) -> Result<Option<String>, QueryError> {
    let dataset = check::dataset(catalog, &column.dataset)?;
    let height = MAX_ROWS.min(dataset.rows as usize);
    let cells =
        |name: &str| Ok::<_, QueryError>(values::all(&store.head(dataset, check::position(dataset, name)?, height)?));
    let formula = catalog.today.map_or_else(|| column.formula.clone(), |today| on_day(&column.formula, today));
    let (expression, _) =
        row_formula(&formula, &dataset.columns).map_err(|error| QueryError::Failed(error.to_string()))?;
    let mut columns = BTreeMap::new();
    for name in expression.names() {
        columns.insert(name, (check::find(dataset, name)?.data_type, cells(name)?));
    }
    let is_too_long =
        |cell: Option<&Value>| matches!(cell, Some(Value::Int(whole)) if whole.unsigned_abs() >= MAX_WHOLE);
    Ok(cells(&column.name)?.into_iter().enumerate().find_map(|(index, stored)| {
        let expected = Row { columns: &columns, index, whole_days: column.whole_days }.evaluate(&expression);
        let expected =
            expected.map_or(Value::Null, |value| value.as_f64().map_or(value, |it| Value::Float(it * scale)));
        let is_wrong =
            !is_alike(&stored, &expected) && !columns.values().any(|(_, cells)| is_too_long(cells.get(index)));
        is_wrong.then(|| {
            let row = wording::number(index as u64 + 1);
            format!("“{}” is {stored} in row {row}, but its formula gives {expected}", column.name)
        })
    }))
}

fn is_alike(a: &Value, b: &Value) -> bool {
    match (a.as_f64(), b.as_f64()) {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * a.abs().max(b.abs()),
        _ => a == b,
    }
}
