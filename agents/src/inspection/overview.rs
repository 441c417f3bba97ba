//! The look-ups that the master makes before any planner drafts.

use chalkline_spec::wording::{counted, listed, number};
use chalkline_spec::{Catalog, Column, Dashboard, Dataset, DatasetId, Link, LookUp, Role, Value};

use crate::{Inspector, PortError};

const VALUES_SAMPLED: usize = 4;
const SAMPLE_LETTERS: usize = 40;

pub(crate) async fn report_data(inspector: &Inspector) -> Result<(), PortError> {
    let datasets = inspector.datasets();
    inspector.report(listing(datasets)).await?;
    if !inspector.catalog().links.is_empty() {
        inspector.report(relationships(inspector.catalog())).await?;
    }
    for dataset in datasets {
        inspector.report(profiles(dataset)).await?;
        let samples = samples(dataset);
        if !samples.result.is_empty() {
            inspector.report(samples).await?;
        }
    }
    Ok(())
}

pub(crate) fn widgets(dashboard: &Dashboard, is_planned: bool) -> LookUp {
    let widgets = dashboard
        .widgets
        .iter()
        .map(|widget| format!("{} ({}): {}", widget.title, widget.kind.noun(), widget.describe()));
    let mut result: Vec<String> =
        widgets.chain(dashboard.filters.iter().map(|filter| format!("Filter: {}", filter.column))).collect();
    if result.is_empty() {
        result.push("The dashboard is empty.".to_owned());
    }
    LookUp {
        title: format!(
            "Read {}",
            counted(dashboard.widgets.len(), if is_planned { "planned widget" } else { "existing widget" })
        ),
        reasoning: "Whatever the request does not name must stay as it is, and nothing should be built twice."
            .to_owned(),
        result,
    }
}

fn listing(datasets: &[Dataset]) -> LookUp {
    let line = |dataset: &Dataset| format!("{} (from {}): {}", dataset.name, dataset.file, dataset.size());
    LookUp {
        title: format!("Listed {}", counted(datasets.len(), "dataset")),
        reasoning: "Each file, and each sheet of a workbook, is a dataset that the plan could draw on.".to_owned(),
        result: datasets.iter().map(line).collect(),
    }
}

fn relationships(catalog: &Catalog) -> LookUp {
    LookUp {
        title: format!("Checked {}", counted(catalog.links.len(), "relationship")),
        reasoning: "Tables can be combined only where each row finds at most one row of the other.".to_owned(),
        result: catalog.links.iter().map(|link| describe_link(link, catalog)).collect(),
    }
}

/// "lines.product → products.id: 3 rows unmatched".
pub fn describe_link(link: &Link, catalog: &Catalog) -> String {
    let name = |id: &DatasetId| catalog.dataset(id).map_or_else(|| id.to_string(), |dataset| dataset.name.clone());
    let keys = &link.relationship;
    let state = match (&link.broken, link.unmatched_rows) {
        (Some(why), _) => why.clone(),
        (None, 0) => "every row matches".to_owned(),
        (None, rows) => format!("{} unmatched", counted(rows, "row")),
    };
    let [own, other] = keys.key_names();
    format!("{}.{own} → {}.{other}: {state}", name(&keys.from), name(&keys.to))
}

fn profiles(dataset: &Dataset) -> LookUp {
    LookUp {
        title: format!("Profiled {} of {}", counted(dataset.columns.len(), "column"), dataset.name),
        reasoning:
            "Types and ranges show what can be added up, what can group, and what is only an identifier or a year."
                .to_owned(),
        result: dataset.columns.iter().map(profile).collect(),
    }
}

fn profile(column: &Column) -> String {
    let profile = &column.profile;
    let mut line = format!(
        "{}: {}, {}, {} distinct",
        column.name,
        column.role.name(),
        column.data_type.name(),
        number(profile.distinct)
    );
    let bound = |value: &Value| match value.as_f64() {
        Some(amount) if column.role == Role::Measure => column.format.full(amount),
        Some(_) | None => value.to_string(),
    };
    if matches!(column.role, Role::Measure | Role::Time) && profile.distinct > 0 {
        line += &format!(", from {} to {}", bound(&profile.min), bound(&profile.max));
    }
    if profile.nulls > 0 {
        line += &format!(", {} blank", number(profile.nulls));
    }
    line
}

fn samples(dataset: &Dataset) -> LookUp {
    let line = |column: &Column| {
        let common = column.profile.common.iter().take(VALUES_SAMPLED);
        let mut values: Vec<String> =
            common.map(|seen| format!("{} ({})", shortened(&seen.value.to_string()), number(seen.count))).collect();
        let rest = column.profile.distinct.saturating_sub(values.len() as u64);
        if rest > 0 {
            values.push(format!("{} more", number(rest)));
        }
        format!("{}: {}", column.name, listed(values, "and"))
    };
    let categories =
        dataset.columns.iter().filter(|column| column.role == Role::Dimension && column.profile.distinct > 0);
    LookUp {
        title: format!("Sampled the values of {}", dataset.name),
        reasoning:
            "A plan may name only values that are really there, and their number decides which charts can be read."
                .to_owned(),
        result: categories.map(line).collect(),
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(SAMPLE_LETTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
