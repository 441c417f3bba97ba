//! Every widget's numbers under a viewer's selection, and getting ready for the next one.

use std::sync::Arc;

use chalkline_agents::reads_own_sql;
use chalkline_spec::api::{PrepareRequest, ResultsRequest, ResultsResponse, RowCount, Viewpoint, WidgetResult};
use chalkline_spec::{
    ApplyError, Catalog, Clause, Dashboard, DashboardId, Dataset, Dimension, Drills, FilterKind, Grain, MAX_WIDGETS,
    Measure, Query, Selected, Selection, Source, Test, Widget,
};

use super::Service;
use super::viewing::drilled;
use crate::ServiceError;

/// A pass over fewer rows is too quick to be worth making ahead.
const LEAST_ROWS_PREPARED: u64 = 200_000;

impl Service {
    /// One that fails leaves the others alone.
    pub async fn results(&self, id: &DashboardId, request: &ResultsRequest) -> Result<ResultsResponse, ServiceError> {
        let session = self.session(id)?;
        let snapshot = session.snapshot();
        let (dashboard, inspector) = self.view(&session, &snapshot, request.plan.as_ref()).await?;
        self.confine_picks(&request.selection, &dashboard)?;
        self.confine(request.trying.iter().all(|widget| dashboard.widgets.contains(widget)))?;
        if request.trying.len() > MAX_WIDGETS {
            return Err(ServiceError::Invalid(ApplyError::TooManyWidgets.to_string()));
        }
        let (catalog, shown) =
            (inspector.catalog(), if request.trying.is_empty() { &dashboard.widgets } else { &request.trying });
        let queries = queries(catalog, shown, &request.selection, &request.drills);
        let mut tables = inspector.query_all(&queries).await;
        // If a count fails, so do its dataset's widgets, and each says why.
        let rows = datasets(catalog, shown).zip(tables.split_off(shown.len())).filter_map(|(dataset, count)| {
            let selected = count.ok()?.figure()? as u64;
            // A table in a database may have changed since its rows were counted.
            let total = if request.selection.0.is_empty() { selected } else { dataset.rows.max(selected) };
            Some(RowCount { dataset: dataset.id.clone(), selected, total })
        });
        let widgets = shown.iter().zip(&queries).zip(tables).map(|((widget, query), table)| WidgetResult {
            widget: drilled(&catalog.current_widget(widget), &request.drills),
            narrowed: *query != catalog.drawn_query(widget, &Selection::default()),
            reads_own_sql: reads_own_sql(widget.kind, query, catalog, &dashboard.model),
            table: table.map_err(|error| self.cause(error.0)),
        });
        let data_stamp = snapshot.stock.stamp(&snapshot.record.work.dashboard.model);
        let response = ResultsResponse { widgets: widgets.collect(), rows: rows.collect(), data_stamp };
        if *request == ResultsRequest::default() && is_long(catalog) {
            tokio::spawn(self.clone().prepare_all(catalog.clone(), dashboard));
        }
        Ok(response)
    }

    /// Builds what will answer any pick in one chart or filter, on top of what is picked elsewhere.
    pub async fn prepare(&self, id: &DashboardId, request: &PrepareRequest) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), request.viewpoint.plan.as_ref()).await?;
        self.confine_picks(&request.viewpoint.selection, &dashboard)?;
        if is_long(inspector.catalog()) {
            self.prepare_for(inspector.catalog(), &dashboard, &request.source, &request.viewpoint).await;
        }
        Ok(())
    }

    async fn prepare_all(self, catalog: Arc<Catalog>, dashboard: Dashboard) {
        let widgets = dashboard.widgets.iter().map(|widget| Source::Widget(widget.id.clone()));
        for source in widgets.chain(dashboard.filters.iter().map(|filter| Source::Filter(filter.id.clone()))) {
            self.prepare_for(&catalog, &dashboard, &source, &Viewpoint::default()).await;
        }
    }

    async fn prepare_for(&self, catalog: &Arc<Catalog>, dashboard: &Dashboard, source: &Source, from: &Viewpoint) {
        let Some(any) = any_pick(dashboard, source, &from.drills) else { return };
        let others = from.selection.0.iter().filter(|selected| selected.source != *source).cloned();
        let selection = Selection(others.chain([any]).collect());
        let queries = queries(catalog, &dashboard.widgets, &selection, &from.drills);
        let further: Vec<Query> = queries.iter().flat_map(Query::further).collect();
        // The pick itself will meet any failure, and show it.
        self.engine.prepare(catalog, [queries, further].concat()).await.ok();
    }
}

fn is_long(catalog: &Catalog) -> bool {
    catalog.datasets.iter().any(|dataset| !dataset.live && dataset.rows >= LEAST_ROWS_PREPARED)
}

fn datasets<'a>(catalog: &'a Catalog, widgets: &'a [Widget]) -> impl Iterator<Item = &'a Dataset> {
    catalog.datasets.iter().filter(|dataset| widgets.iter().any(|widget| widget.query.dataset == dataset.id))
}

/// One for each widget, then a count of the rows of each of their datasets.
fn queries(catalog: &Catalog, widgets: &[Widget], selection: &Selection, drills: &Drills) -> Vec<Query> {
    let drawn = |widget| catalog.drawn_query(&drilled(&catalog.current_widget(widget), drills), selection);
    let count = |dataset: &Dataset| {
        catalog.narrowed(Query::new(dataset.id.clone(), Vec::new(), vec![Measure::row_count()]), selection)
    };
    widgets.iter().map(drawn).chain(datasets(catalog, widgets).map(count)).collect()
}

/// A pick that keeps every row, on the field that the source picks by.
fn any_pick(dashboard: &Dashboard, source: &Source, drills: &Drills) -> Option<Selected> {
    let (dataset, field) = match source {
        Source::Widget(id) => {
            let widget = drilled(dashboard.widget(id)?, drills);
            (widget.query.dataset.clone(), widget.picks_by()?.clone())
        }
        Source::Filter(id) => {
            let filter = dashboard.filters.iter().find(|filter| filter.id == *id)?;
            let field = match filter.kind {
                FilterKind::DateRange => Dimension::period(&filter.column, Grain::Day),
                FilterKind::Dropdown | FilterKind::NumberRange => Dimension::of(&filter.column),
            };
            (filter.dataset.clone(), field)
        }
    };
    Some(Selected { source: source.clone(), dataset, clause: Clause { field, test: Test::NoneOf(Vec::new()) } })
}
