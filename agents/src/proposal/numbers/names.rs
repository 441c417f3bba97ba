//! Finds what an outside agent names, or says what it could have named.

use chalkline_spec::formula::FormulaError;
use chalkline_spec::{Catalog, Column, DataType, Dataset, NumberFormat, TimeUnit, Value};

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

/// The dataset of this name or, with none, the first that has the column.
pub(in crate::proposal) fn holder<'a>(
    catalog: &'a Catalog,
    name: Option<&str>,
    column: &str,
) -> Result<&'a Dataset, String> {
    let first = catalog.datasets.iter().find(|dataset| name.is_none() && dataset.column(column).is_some());
    first.map_or_else(|| dataset(catalog, name), Ok)
}

pub(crate) fn column<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column, String> {
    dataset.column(name).ok_or_else(|| {
        let mut names: Vec<&str> = dataset.all_columns().map(|column| column.name.as_str()).collect();
        // A looked-up column is often named without its dataset.
        let distance = |other: &str| strsim::levenshtein(&other.to_lowercase(), &name.to_lowercase());
        names.sort_by_cached_key(|other| distance(other).min(other.rsplit('.').next().map_or(usize::MAX, distance)));
        format!("{:?} has no column {name:?}. The nearest are {:?}.", dataset.name, &names[..names.len().min(3)])
    })
}

pub(in crate::proposal) fn columns(dataset: &Dataset, names: &[String]) -> Result<Vec<String>, String> {
    names.iter().map(|name| Ok(column(dataset, name)?.name.clone())).collect()
}

/// A column of numbers.
pub(super) fn amount<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column, String> {
    let found = column(dataset, name)?;
    let refusal = || format!("{:?} does not hold numbers. Count it with `distinct`, or group by it.", found.name);
    found.data_type.is_number().then_some(found).ok_or_else(refusal)
}

/// Models often write an empty text for what they mean to leave out.
pub(in crate::proposal) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

pub(in crate::proposal) fn listed<T>(items: &Option<Vec<T>>) -> &[T] {
    items.as_deref().unwrap_or_default()
}

/// Models write numbers both bare and in quotes.
pub(in crate::proposal) fn text(json: &serde_json::Value) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

pub(in crate::proposal) fn number(text: &str) -> Option<f64> {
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

pub(in crate::proposal) fn format(text: &str) -> Result<NumberFormat, String> {
    let known = match text.split_once(':').map_or((text, ""), |(kind, sign)| (kind, sign.trim())) {
        ("plain", "") => Some(NumberFormat::Plain),
        ("percent", "") => Some(NumberFormat::Percent),
        (_, "") => None,
        ("currency", symbol) => Some(NumberFormat::Currency(symbol.to_owned())),
        ("unit", unit) => Some(NumberFormat::Unit(unit.to_owned())),
        ("duration", unit) => TimeUnit::named(unit).map(NumberFormat::Duration),
        _ => None,
    };
    known.ok_or_else(|| format!("{text:?} is no format. Write plain, percent, currency:$, unit:kg or duration:hour."))
}

/// The language's own advice names a calculated column, which an outside agent makes in another place.
pub(super) fn formula_fault(cause: FormulaError) -> String {
    let place =
        if cause.message.contains("calculated column") { " That is one of the `columns` of `define`." } else { "" };
    format!("The formula does not work. {cause}{place}")
}
