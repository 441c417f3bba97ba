//! What a plan reads, and how long it will take.

use chalkline_spec::{Catalog, Dashboard, Dataset, DatasetId, Dependency, Input, Operation, Target};

use crate::lineage;
use crate::review::recomputed_rows;

/// The reviewers' row loop takes most of a run. This is its pace on two cores, over one widget's checks.
const ROWS_REVIEWED_PER_SECOND: u64 = 600_000;

/// `after` and `catalog` are as the plan leaves them.
pub(crate) fn of(
    operations: &[Operation],
    depends_on: &[Dependency],
    after: &Dashboard,
    catalog: &Catalog,
    sources: &[Dataset],
) -> Vec<Input> {
    let used = used_columns(operations, after, catalog);
    let reshaped = used.iter().map(|(id, _)| id.clone()).filter(|id| sources.iter().all(|source| source.id != *id));
    let reshaped = lineage(reshaped.collect(), &after.model);
    let input = |source: &Dataset| {
        let all = || source.columns.iter().map(|column| column.name.clone());
        let own: Vec<&String> = used.iter().filter(|(id, _)| *id == source.id).map(|(_, name)| name).collect();
        // A reshaping or a calculated column may draw on any of them.
        let is_direct =
            !own.is_empty() && !reshaped.contains(&source.id) && own.iter().all(|name| source.column(name).is_some());
        let columns = all().filter(|name| !is_direct || own.contains(&name)).collect();
        let Dataset { id, name, file, rows, .. } = source;
        Input { id: id.clone(), name: name.clone(), file: file.clone(), rows: *rows, columns, reading: None }
    };
    let is_read = |source: &&Dataset| {
        depends_on.iter().any(|basis| matches!(basis, Dependency::Dataset { id, .. } if *id == source.id))
    };
    sources.iter().filter(is_read).map(input).collect()
}

/// Each with the dataset that stores it, under its original name.
fn used_columns(operations: &[Operation], after: &Dashboard, catalog: &Catalog) -> Vec<(DatasetId, String)> {
    let mut named: Vec<(&DatasetId, &str)> = Vec::new();
    for target in operations.iter().map(Operation::target) {
        if let Some(widget) = after.widgets.iter().find(|widget| target == Target::Widget(widget.id.clone())) {
            let query = &widget.query;
            let compared = widget.comparison.iter().map(|comparison| comparison.column.as_str());
            named.extend(query.columns_read().into_iter().chain(compared).map(|name| (&query.dataset, name)));
            named.extend(crate::queries::contents::columns_elsewhere(query, catalog));
        } else if let Some(filter) = after.filters.iter().find(|filter| target == Target::Filter(filter.id.clone())) {
            named.push((&filter.dataset, &filter.column));
        }
    }
    let mut stored = Vec::new();
    for (dataset, name) in named.into_iter().filter_map(|(id, name)| Some((catalog.dataset(id)?, name))) {
        let hops = dataset.look_up(name).into_iter().flat_map(|related| &related.path);
        let keys = hops.flat_map(|hop| hop.pairs().flat_map(|(own, other)| [(&hop.from, own), (&hop.to, other)]));
        let original = |(id, name): (&DatasetId, &str)| {
            Some((id.clone(), catalog.dataset(id)?.column(name)?.original_name().to_owned()))
        };
        stored.extend(dataset.origin(name).into_iter().chain(keys).filter_map(original));
    }
    stored
}

/// Every widget is reviewed after a pass, and not only the plan's own.
pub(crate) fn seconds(after: &Dashboard, catalog: &Catalog) -> u32 {
    let datasets = after.widgets.iter().filter_map(|widget| catalog.dataset(&widget.query.dataset));
    let reviewed = |dataset: &chalkline_spec::Dataset| {
        let (most, slice) = recomputed_rows(dataset);
        if dataset.rows > most { slice } else { dataset.rows }
    };
    let rows: u64 = datasets.map(reviewed).sum();
    u32::try_from(rows.div_ceil(ROWS_REVIEWED_PER_SECOND)).unwrap_or(u32::MAX).max(1)
}
