//! Follows relationships, one row at a time.

use std::collections::BTreeMap;

use chalkline_spec::{Catalog, DataType, DatasetId, Relationship, Value};
use polars::prelude::Column;

use crate::store::Store;
use crate::{QueryError, check, values};

/// For each row, the row that it leads to.
pub type Leads = Vec<Option<usize>>;

/// Where each of the first `height` rows ends up.
pub fn follow(store: &Store, catalog: &Catalog, path: &[Relationship], height: usize) -> Result<Leads, QueryError> {
    let read = |id: &DatasetId, name: &str, most: usize| {
        let dataset = check::dataset(catalog, id)?;
        store.head(dataset, check::position(dataset, name)?, most.min(dataset.rows as usize))
    };
    let mut leads: Leads = (0..height).map(Some).collect();
    for (index, hop) in path.iter().enumerate() {
        let (mut own, mut other) = (Vec::new(), Vec::new());
        for (from_column, to_column) in hop.pairs() {
            let from = read(&hop.from, from_column, if index == 0 { height } else { usize::MAX })?;
            let to = read(&hop.to, to_column, usize::MAX)?;
            let types = [&from, &to].map(values::data_type);
            own.push((from, types));
            other.push((to, types));
        }
        let held = other.first().map_or(0, |(part, _)| part.len());
        let rows: BTreeMap<Vec<Value>, usize> = (0..held).filter_map(|row| Some((key(&other, row)?, row))).collect();
        for lead in &mut leads {
            *lead = lead.and_then(|row| rows.get(&key(&own, row)?).copied());
        }
    }
    Ok(leads)
}

/// Nothing, if any part is blank. Each comes with the types of its two sides.
fn key(parts: &[(Column, [DataType; 2])], row: usize) -> Option<Vec<Value>> {
    let comparable = |(part, types): &(Column, [DataType; 2])| match values::value(part.get(row).ok()?) {
        Value::Null => None,
        Value::Int(number) if types.contains(&DataType::Text) => Some(Value::Text(number.to_string())),
        Value::DateTime(moment) if types[1] == DataType::Date => Some(Value::Date(moment.date())),
        Value::Date(date) if types[1] == DataType::DateTime => Some(Value::DateTime(date.into())),
        value => Some(value),
    };
    parts.iter().map(comparable).collect()
}
