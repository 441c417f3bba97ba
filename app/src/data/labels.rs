//! How datasets and their cells are written.

use chalkline_spec::{Column, Dataset, Role, Value};

/// "orders.csv", "sales.xlsx (Returns)" for one sheet of several, or else its name. A sample always says that it is one.
pub fn dataset_label(dataset: &Dataset) -> String {
    let Dataset { name, file, sheet, synthetic, .. } = dataset;
    let label = match file.strip_prefix(name) {
        Some(extension) if extension.starts_with('.') => file.clone(),
        _ if sheet.as_ref() == Some(name) => format!("{file} ({name})"),
        _ => name.clone(),
    };
    label + if *synthetic { " (synthetic)" } else { "" }
}

/// Only a measure is formatted: a year or a code keeps its digits as they are.
pub fn cell_text(value: &Value, column: &Column) -> String {
    match value.as_f64() {
        Some(number) if column.role == Role::Measure => column.format.full(number),
        Some(_) | None => value.to_string(),
    }
}
