//! The pieces of SQL that every database writes alike, and how values come back.

use chalkline_spec::{DataType, Relation, Value};
use chrono::NaiveDateTime;

use crate::values;

/// A stored column's. The database's own names appear only where a table is first selected.
pub fn name(position: usize) -> String {
    format!("c{position}")
}

/// The other way round from [`name`].
pub fn position(name: &str) -> Option<usize> {
    name.strip_prefix('c')?.parse().ok()
}

/// A person's own query as a table. It may end in a comment, so it has lines of its own.
pub fn subquery(query: &str) -> String {
    format!("(\n{query}\n) own")
}

/// Nothing, if the text is not of that type.
pub fn value(text: &str, data_type: DataType) -> Option<Value> {
    match data_type {
        DataType::Integer => text.parse().ok().map(values::integer),
        DataType::Float => text.parse().ok().map(values::float),
        DataType::Text => Some(text.into()),
        DataType::Boolean => Some(Value::Bool(matches!(text, "t" | "true" | "1"))),
        DataType::Date => text.parse().ok().map(Value::Date),
        DataType::DateTime => NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f").ok().map(Value::DateTime),
    }
}

pub fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "=",
        Relation::NotEqual => "<>",
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Greater => ">",
        Relation::AtLeast => ">=",
    }
}
