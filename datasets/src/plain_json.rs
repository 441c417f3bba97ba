//! A result's cells as plain JSON, for programs. There may be millions, which is why it is in this optimised crate.

use std::iter::repeat_n;

use chalkline_spec::{DatePart, Dimension, Value};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

/// `dimensions` are those of each row's first cells. If they `are_counted`, a row's last cell says how often it comes.
pub fn json_rows(dimensions: &[Dimension], rows: &[Vec<Value>], are_counted: bool) -> Option<Box<RawValue>> {
    to_raw_value(&Rows { dimensions, rows, are_counted }).ok()
}

/// With the dimension that it is a key of.
pub fn json_cell(dimension: Option<&Dimension>, value: &Value) -> serde_json::Value {
    serde_json::json!(Cell(dimension, value))
}

struct Rows<'a> {
    dimensions: &'a [Dimension],
    rows: &'a [Vec<Value>],
    are_counted: bool,
}

#[derive(Clone)]
struct Row<'a>(&'a [Dimension], &'a [Value]);

struct Cell<'a>(Option<&'a Dimension>, &'a Value);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows.iter().flat_map(|row| match row.split_last().filter(|_| self.are_counted) {
            Some((count, cells)) => repeat_n(Row(self.dimensions, cells), count.as_f64().unwrap_or_default() as usize),
            None => repeat_n(Row(self.dimensions, row), 1),
        }))
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().enumerate().map(|(place, value)| Cell(self.0.get(place), value)))
    }
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.1) {
            (_, Value::Null) => serializer.serialize_none(),
            (Some(by @ Dimension::Part { part, .. }), key) if *part != DatePart::Hour => {
                by.label(key).serialize(serializer)
            }
            (_, Value::Bool(flag)) => flag.serialize(serializer),
            (_, Value::Int(number)) => number.serialize(serializer),
            (_, Value::Float(number)) => number.serialize(serializer),
            (_, Value::Date(date)) => date.serialize(serializer),
            (_, Value::DateTime(moment)) => moment.serialize(serializer),
            (_, Value::Text(text)) => text.serialize(serializer),
            (_, other @ Value::Other(_)) => serializer.collect_str(other),
        }
    }
}
