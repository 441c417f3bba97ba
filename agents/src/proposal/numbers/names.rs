//! Finds what an outside agent names, or says what it could have named.

use chalkline_spec::{Catalog, Column, DataType, Dataset, Value};

pub(crate) fn dataset<'a>(catalog: &'a Catalog, name: Option<&str>) -> Result<&'a Dataset, String> {
    let names = || catalog.datasets.iter().map(|dataset| format!("{:?}", dataset.name)).collect::<Vec<_>>().join(", ");
    match (name.filter(|name| !name.is_empty()), &catalog.datasets[..]) {
        (Some(name), _) => {
            catalog.dataset_named(name).ok_or_else(|| format!("There is no dataset {name:?}. Use one of {}.", names()))
        }
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("Name the dataset: one of {}.", names())),
    }
}

pub(crate) fn column<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column, String> {
    dataset.column(name).ok_or_else(|| {
        let mut names: Vec<&str> = dataset.all_columns().map(|column| column.name.as_str()).collect();
        names.sort_by_cached_key(|other| strsim::levenshtein(&other.to_lowercase(), &name.to_lowercase()));
        format!("{:?} has no column {name:?}. The nearest are {:?}.", dataset.name, &names[..names.len().min(3)])
    })
}

pub(super) fn columns(dataset: &Dataset, names: &[String]) -> Result<Vec<String>, String> {
    names.iter().map(|name| Ok(column(dataset, name)?.name.clone())).collect()
}

/// A column of numbers.
pub(super) fn amount<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column, String> {
    let found = column(dataset, name)?;
    let refusal = || format!("{:?} does not hold numbers. Count it with `distinct`, or group by it.", found.name);
    found.data_type.is_number().then_some(found).ok_or_else(refusal)
}

/// Models often write an empty text for what they mean to leave out.
pub(super) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

pub(super) fn listed<T>(items: &Option<Vec<T>>) -> &[T] {
    items.as_deref().unwrap_or_default()
}

/// Models write numbers both bare and in quotes.
pub(super) fn text(json: &serde_json::Value) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn value(column: &Column, text: &str) -> Result<Value, String> {
    let (value, form) = match column.data_type {
        DataType::Text => return Ok(text.into()),
        DataType::Integer | DataType::Float => {
            (text.parse().ok().map(Value::Int).or_else(|| number(text).map(Value::Float)), "a plain number")
        }
        DataType::Date | DataType::DateTime => (text.parse().ok().map(Value::Date), "a date like 2024-03-31"),
        DataType::Boolean => (text.to_lowercase().parse().ok().map(Value::Bool), "true or false"),
    };
    value.ok_or_else(|| format!("{text:?} does not suit {:?}. Write {form}.", column.name))
}
