//! Says on a file where its numbers come from, and what they leave out.

use std::path::Path;

use chalkline_spec::{Catalog, Dataset, Kind, Role, Value, Widget, wording};
use chrono::NaiveDate;

/// A line for each dataset that is drawn, then one for the filters.
pub(crate) fn stamp(widgets: &[Widget], catalog: &Catalog, filters: &[String], today: NaiveDate) -> Vec<String> {
    let is_drawn = |dataset: &&Dataset| {
        widgets.iter().any(|widget| widget.query.dataset == dataset.id && widget.kind != Kind::Text)
    };
    let filters = if filters.is_empty() { "No filters".to_owned() } else { format!("Filters: {}", filters.join("; ")) };
    let last = format!("{filters} · Exported {}", Value::Date(today));
    catalog.datasets.iter().filter(is_drawn).map(source).chain([last]).collect()
}

/// "orders.csv · 9,994 rows · Order Date from 3 Jan 2021 to 30 Dec 2024".
fn source(dataset: &Dataset) -> String {
    let is_sheet = Path::new(&dataset.file).file_stem().is_some_and(|stem| *stem != *dataset.name);
    let sheet = if is_sheet { format!(" ({})", dataset.name) } else { String::new() };
    let time = dataset.all_columns().find(|column| column.role == Role::Time && !column.profile.min.is_null());
    let span = time.map(|time| {
        let [first, last] =
            [&time.profile.min, &time.profile.max].map(|end| end.as_date().map_or_else(|| end.clone(), Value::Date));
        format!("{} from {first} to {last}", time.name)
    });
    let parts = [format!("{}{sheet}", dataset.file), wording::counted(dataset.rows, "row")];
    parts
        .into_iter()
        .chain(span)
        .chain(dataset.synthetic.then(|| "synthetic".to_owned()))
        .collect::<Vec<_>>()
        .join(" · ")
}
