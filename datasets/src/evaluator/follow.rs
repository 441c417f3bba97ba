//! Follows relationships, one row at a time.

use std::collections::BTreeMap;

use chalkline_spec::{Catalog, DataType, DatasetId, Relationship, Value};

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
        let from = read(&hop.from, &hop.from_column, if index == 0 { height } else { usize::MAX })?;
        let to = read(&hop.to, &hop.to_column, usize::MAX)?;
        let (from_type, to_type) = (values::data_type(&from), values::data_type(&to));
        let comparable = |key: Value| match key {
            Value::Int(number) if from_type == DataType::Text || to_type == DataType::Text => {
                Value::Text(number.to_string())
            }
            Value::DateTime(moment) if to_type == DataType::Date => Value::Date(moment.date()),
            Value::Date(date) if to_type == DataType::DateTime => Value::DateTime(date.into()),
            key => key,
        };
        let mut rows: BTreeMap<Value, usize> = values::all(&to).into_iter().map(comparable).zip(0..).collect();
        rows.remove(&Value::Null);
        for lead in &mut leads {
            let key = lead.and_then(|row| from.get(row).ok()).map(values::value);
            *lead = key.and_then(|key| rows.get(&comparable(key)).copied());
        }
    }
    Ok(leads)
}
