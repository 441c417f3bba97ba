//! Which numbers come from a person's own `SELECT`. The reviewers start from its rows, and cannot tell if those are right.

use chalkline_spec::{Catalog, Model, Query, Widget};

use crate::lineage;

/// Whether a widget of this kind shows such numbers: directly, through a look-up or a reshaping,
/// or narrowed by such rows.
pub fn reads_own_sql(widget: &Widget, query: &Query, catalog: &Catalog, model: &Model) -> bool {
    let bridges = query.within.iter().flat_map(|within| {
        let passing = Query { filters: within.filters.clone(), ..Query::new(within.dataset.clone(), vec![], vec![]) };
        catalog.datasets_read(&passing)
    });
    // Which columns a dataset that is worked out apart or matched looks up is not known here, so any may be.
    let apart = query.other_datasets();
    let beyond = apart.iter().filter_map(|name| catalog.dataset_named(name)).flat_map(|other| &other.related);
    let read = catalog.datasets_read(query).into_iter().chain(bridges).chain(beyond.map(|it| it.dataset.clone()));
    let read = lineage(read.collect(), model);
    widget.has_numbers() && catalog.datasets.iter().any(|dataset| dataset.sql.is_some() && read.contains(&dataset.id))
}
