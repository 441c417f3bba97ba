//! Follows relationships, one row at a time.

use chalkline_spec::{Catalog, DataType, Dataset, Relationship, Value};
use polars::prelude::PlHashMap;

use super::RECOMPUTING;
use crate::store::Store;
use crate::{QueryError, check, memory, values};

/// For each row, the row that it leads to.
pub type Leads = Vec<Option<u32>>;

/// What a loaded cell takes beyond its text, and a key's entry in a hash table.
const VALUE_BYTES: u64 = 48;
const ENTRY_BYTES: u64 = 96;

/// The rows that one relationship leads to, by their keys.
pub struct Targets {
    /// For each of the key's columns, its types on the two sides.
    types: Vec<[DataType; 2]>,
    rows: PlHashMap<Vec<Value>, u32>,
}

pub fn whole_column(store: &Store, dataset: &Dataset, name: &str) -> Result<Vec<Value>, QueryError> {
    let position = check::position(dataset, name)?;
    store.memory.hold(dataset.rows * (VALUE_BYTES + memory::cell_bytes(&dataset.columns[position])), RECOMPUTING)?;
    Ok(values::all(&store.head(dataset, position, dataset.rows as usize)?))
}

impl Targets {
    pub fn of(store: &Store, catalog: &Catalog, hop: &Relationship) -> Result<Self, QueryError> {
        let (from, to) = (check::dataset(catalog, &hop.from)?, check::dataset(catalog, &hop.to)?);
        let (mut types, mut columns) = (Vec::new(), Vec::new());
        for (own, other) in hop.pairs() {
            let type_of =
                |dataset: &Dataset, name| check::position(dataset, name).map(|at| dataset.columns[at].data_type);
            types.push([type_of(from, own)?, type_of(to, other)?]);
            columns.push(whole_column(store, to, other)?);
        }
        store.memory.hold(to.rows * ENTRY_BYTES, RECOMPUTING)?;
        let mut targets = Self { types, rows: PlHashMap::default() };
        for row in 0..columns.first().map_or(0, Vec::len) {
            let mut key = Vec::new();
            if targets.write_key(columns.iter().map(|cells| &cells[row]), &mut key) {
                targets.rows.insert(key, row as u32);
            }
        }
        Ok(targets)
    }

    /// Where each row of some key columns leads.
    pub fn leads(&self, columns: &[&[Value]]) -> Leads {
        let mut key = Vec::new();
        let lead = |row: usize| {
            let has_key = self.write_key(columns.iter().map(|cells| &cells[row]), &mut key);
            has_key.then(|| self.rows.get(&key).copied()).flatten()
        };
        (0..columns.iter().map(|cells| cells.len()).min().unwrap_or_default()).map(lead).collect()
    }

    /// Says whether there is one, which there is not if any part is blank.
    fn write_key<'v>(&self, parts: impl Iterator<Item = &'v Value>, key: &mut Vec<Value>) -> bool {
        key.resize(self.types.len(), Value::Null);
        for ((slot, part), types) in key.iter_mut().zip(parts).zip(&self.types) {
            match part {
                Value::Null => return false,
                Value::Int(number) if types.contains(&DataType::Text) => *slot = Value::Text(number.to_string()),
                Value::DateTime(moment) if types[1] == DataType::Date => *slot = Value::Date(moment.date()),
                Value::Date(date) if types[1] == DataType::DateTime => *slot = Value::DateTime((*date).into()),
                part => values::overwrite(slot, part),
            }
        }
        true
    }
}
