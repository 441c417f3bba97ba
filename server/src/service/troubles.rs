//! What is wrong or in doubt with a dashboard's files, and the readings that would settle it.

use std::cell::LazyCell;

use chalkline_agents::{Caution, Heading, cautions_on, doubts_on, lineage};
use chalkline_spec::api::{Fix, Mend, OpenDoubt, Rereading};
use chalkline_spec::{Catalog, Dashboard, DatasetId, Doubt, Filter, Ruling, Selection, Widget, WidgetId};

use super::Service;
use crate::ServiceError;
use crate::stock::Source;

impl Service {
    /// The repair for stored rows that fail their checksum.
    pub(super) fn damage(&self, source: &Source, catalog: &Catalog) -> Option<Mend> {
        let Source { dataset, reading, .. } = source;
        let in_use = catalog.dataset(&dataset.id).unwrap_or(dataset);
        (!tokio::task::block_in_place(|| self.engine.is_whole(in_use))).then(|| Mend {
            dataset: dataset.id.clone(),
            message: format!(
                "The stored rows of “{}” are damaged or missing. Chalkline keeps a copy of its file.",
                dataset.name
            ),
            action: "Read the file again".to_owned(),
            reading: reading.clone(),
            is_likely: true,
            others: Vec::new(),
            widgets: Vec::new(),
        })
    }
}

/// The widgets that could draw on a source, and cannot run.
fn stopped_widgets(dashboard: &Dashboard, catalog: &Catalog, source: &DatasetId) -> Vec<WidgetId> {
    // A look-up that has broken is no longer in the catalog, so any related table may be the cause.
    let linked = catalog.links.iter().any(|link| link.relationship.to == *source);
    let is_stopped = |widget: &&Widget| {
        (linked || lineage(catalog.datasets_read(&widget.query), &dashboard.model).contains(source))
            && chalkline_datasets::check(catalog, &catalog.drawn_query(widget, &Selection::default())).is_err()
    };
    dashboard.widgets.iter().filter(is_stopped).map(|widget| widget.id.clone()).collect()
}

/// Whether a widget, a filter, a definition or a relationship may have stopped for want of one of a source's columns.
pub(super) fn is_missed(source: &Source, dashboard: &Dashboard, catalog: &Catalog) -> bool {
    let is_lost =
        |filter: &Filter| catalog.dataset(&filter.dataset).is_none_or(|held| held.column(&filter.column).is_none());
    !stopped_widgets(dashboard, catalog, &source.dataset.id).is_empty()
        || dashboard.filters.iter().any(is_lost)
        || !catalog.problems.is_empty()
        || catalog.links.iter().any(|link| link.broken.is_some())
}

/// Refuses a source's new rows if they stop a widget, a filter, a definition or a relationship that worked.
pub(super) fn require_no_harm(
    new: &Source,
    before: (&Dashboard, &Catalog),
    after: (&Dashboard, &Catalog),
) -> Result<(), ServiceError> {
    let harms = |(dashboard, catalog): (&Dashboard, &Catalog)| {
        let stopped = stopped_widgets(dashboard, catalog, &new.dataset.id);
        let stopped =
            stopped.iter().filter_map(|id| Some(format!("“{}” would stop working.", dashboard.widget(id)?.title)));
        let lost = dashboard
            .filters
            .iter()
            .filter(|it| catalog.dataset(&it.dataset).is_none_or(|held| held.column(&it.column).is_none()));
        let broken = catalog.links.iter().filter_map(|link| link.broken.clone());
        let causes = broken.chain(catalog.problems.iter().map(|problem| problem.message.clone()));
        Vec::from_iter(
            causes.chain(stopped).chain(lost.map(|it| format!("The filter on {} would stop working.", it.column))),
        )
    };
    let (known, found) = (harms(before), harms(after));
    let Some(harm) = found.iter().find(|harm| found.len() > known.len() && !known.contains(harm)) else {
        return Ok(());
    };
    let drift = new.drift().mends(&[]).into_iter().next().map(|mend| mend.message + " ").unwrap_or_default();
    Err(ServiceError::SourceInDoubt(format!(
        "{drift}{harm} Mend the source, or take it anyway and repair the dashboard."
    )))
}

pub(super) fn mends(source: &Source, dashboard: &Dashboard, catalog: &Catalog) -> Vec<Mend> {
    let drift = source.drift();
    // Format 1 left its expectations behind after any change that nothing missed.
    let is_outdated = || {
        !drift.is_appended && !source.arrived.iter().any(Heading::has_values) && !is_missed(source, dashboard, catalog)
    };
    if drift.mends(&[]).is_empty() || is_outdated() {
        return Vec::new();
    }
    drift.mends(&stopped_widgets(dashboard, catalog, &source.dataset.id))
}

pub(super) fn doubts(sources: &[Source], shown: &Dashboard, catalog: &Catalog) -> Vec<OpenDoubt> {
    // Most data has no doubts, and then no widget is looked at.
    let borne = LazyCell::new(|| {
        Vec::from_iter(shown.widgets.iter().map(|widget| (&widget.id, doubts_on(widget, catalog, &shown.model))))
    });
    let open = &|source: &Source, doubt: &Doubt| {
        let rereading = |ruling: &Ruling| Rereading { action: ruling.action(), reading: source.reading.with(ruling) };
        let affected = borne.iter().filter(|(_, doubts)| doubts.contains(&(&source.dataset.id, doubt)));
        OpenDoubt {
            dataset: source.dataset.id.clone(),
            message: doubt.message.clone(),
            readings: doubt.rulings.iter().map(rereading).collect(),
            fixes: Vec::new(),
            widgets: affected.map(|&(id, _)| id.clone()).collect(),
        }
    };
    let of_reading =
        sources.iter().flat_map(|source| source.dataset.doubts.iter().map(move |doubt| open(source, doubt)));
    of_reading.chain(cautions(shown, catalog)).collect()
}

fn cautions(shown: &Dashboard, catalog: &Catalog) -> Vec<OpenDoubt> {
    let mut found: Vec<(Caution, Vec<WidgetId>)> = Vec::new();
    for widget in &shown.widgets {
        for caution in cautions_on(widget, catalog, &shown.model) {
            match found.iter_mut().find(|(known, _)| *known == caution) {
                Some((_, widgets)) => widgets.push(widget.id.clone()),
                None => found.push((caution, vec![widget.id.clone()])),
            }
        }
    }
    let open = |(Caution { dataset, message, fixes }, widgets)| {
        let fixes = fixes.into_iter().map(|(action, definition)| Fix { action, definition }).collect();
        OpenDoubt { dataset, message, readings: Vec::new(), fixes, widgets }
    };
    found.into_iter().map(open).collect()
}
