//! Says on a file where its numbers come from, and what they leave out.

use std::path::Path;

use chalkline_spec::{Catalog, Clause, Dataset, Dating, Role, Selected, Value, wording};
use chrono::NaiveDate;

use crate::stock::Stock;

/// A line for each dataset that is drawn, with how many of its rows pass, then one for the period and the filters.
pub(crate) fn stamp(
    stock: &Stock,
    counts: &[(&Dataset, Option<u64>)],
    dating: Option<&Dating>,
    filters: &[String],
    today: NaiveDate,
) -> Vec<String> {
    let period = dating.and_then(|Dating { recent, earlier, .. }| {
        let against = earlier.as_ref().map(|earlier| format!(", against {}", earlier.label));
        Some(format!("Period: {}{} · ", recent.as_ref()?.label, against.unwrap_or_default()))
    });
    let filters = if filters.is_empty() { "No filters".to_owned() } else { format!("Filters: {}", filters.join("; ")) };
    let last = format!("{}{filters} · Exported {}", period.unwrap_or_default(), Value::Date(today));
    counts.iter().map(|(dataset, passing)| source(stock, dataset, *passing, dating)).chain([last]).collect()
}

pub(crate) fn in_words(Selected { dataset, clause, .. }: &Selected, catalog: &Catalog) -> String {
    let label = catalog.dataset(dataset).map(|dataset| dataset.label(clause.field.column()));
    label.map_or_else(
        || clause.describe(),
        |label| Clause { field: clause.field.clone().on(&label), ..clause.clone() }.describe(),
    )
}

/// "orders.csv · 3,203 of 9,994 rows · Order Date from 3 Jan 2021 to 30 Dec 2024".
fn source(stock: &Stock, dataset: &Dataset, passing: Option<u64>, dating: Option<&Dating>) -> String {
    let is_sheet = Path::new(&dataset.file).file_stem().is_some_and(|stem| *stem != *dataset.name);
    let sheet = if is_sheet { format!(" ({})", dataset.name) } else { String::new() };
    let times = dataset.all_columns().filter(|column| column.role == Role::Time && !column.profile.min.is_null());
    let own = dating.map(|dating| (&dating.filter.dataset, dating.filter.column.as_str()));
    let span = times.min_by_key(|time| own.is_none() || dataset.origin(&time.name) != own).map(|time| {
        let [first, last] =
            [&time.profile.min, &time.profile.max].map(|end| end.as_date().map_or_else(|| end.clone(), Value::Date));
        let [first, last] =
            [first, last].map(|end| if let Value::Int(year) = end { year.to_string() } else { end.to_string() });
        format!("{} from {first} to {last}", dataset.label(&time.name))
    });
    let part = passing.filter(|passing| *passing < dataset.rows).map(|passing| wording::number(passing) + " of ");
    let later = stock.source(&dataset.id).map(|source| source.parts.len().saturating_sub(1)).filter(|later| *later > 0);
    let later = later.map(|later| format!(" and {}", wording::counted(later, "more file"))).unwrap_or_default();
    let parts =
        [format!("{}{later}{sheet}", dataset.file), part.unwrap_or_default() + &wording::counted(dataset.rows, "row")];
    parts
        .into_iter()
        .chain(span)
        .chain(dataset.synthetic.then(|| "synthetic".to_owned()))
        .collect::<Vec<_>>()
        .join(" · ")
}
