//! Every widget's numbers under a viewer's selection, and getting ready for the next one.

use chalkline_agents::{Inspector, Viewing, explain_change, reads_own_sql};
use chalkline_spec::api::{
    ChangeRequest, ChangeResponse, PrepareRequest, ResultsRequest, ResultsResponse, RowCount, Viewpoint, WidgetResult,
};
use chalkline_spec::{
    ApplyError, Catalog, Clause, Dashboard, DashboardId, Dataset, Dimension, Drills, FilterKind, Grain, MAX_WIDGETS,
    PlanHash, Query, Selected, Selection, Source, Table, Test, Widget,
};

use super::Service;
use super::audience::HIDDEN;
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
        let (selection, drills) = (request.selection.clone(), request.drills.clone());
        let viewpoint = Viewpoint { plan: None, selection, drills, period: request.period };
        let viewing = Viewing::new(&dashboard, &viewpoint, &inspector);
        let seen: Vec<Widget> = shown.iter().map(|widget| viewing.widget(widget)).collect();
        let counts: Vec<Query> = datasets(catalog, shown).map(|dataset| viewing.count(dataset)).collect();
        let mut tables = viewing.tables(&seen, &counts).await;
        // If a count fails, so do its dataset's widgets, and each says why.
        let counted = datasets(catalog, shown).zip(&counts).zip(tables.split_off(shown.len()));
        let rows = counted.filter_map(|((dataset, query), count)| {
            let selected = count.ok()?.figure()? as u64;
            // A table in a database may have changed since its rows were counted.
            let total =
                if query.filters.is_empty() && query.within.is_empty() { selected } else { dataset.rows.max(selected) };
            Some(RowCount { dataset: dataset.id.clone(), selected, total })
        });
        let is_drilled = |widget: &Widget| request.drills.get(&widget.id).is_some_and(|path| !path.is_empty());
        let widgets = seen.into_iter().zip(tables).map(|(widget, table)| WidgetResult {
            narrowed: viewing.narrows(&widget)
                || is_drilled(&widget)
                || viewing.dating.as_ref().is_some_and(|dating| dating.is_moved),
            reads_own_sql: reads_own_sql(&widget, &viewing.drawn_query(&widget), catalog, &dashboard.model),
            table: table.map_err(|error| {
                if Self::is_hidden(&widget, catalog) { HIDDEN.to_owned() } else { self.cause(error.0) }
            }),
            widget,
        });
        let data_stamp = snapshot.stock.stamp(&snapshot.record.work.dashboard.model);
        let (dates, earlier_dates) = viewing.dating.clone().map(|it| (it.recent, it.earlier)).unwrap_or_default();
        let response =
            ResultsResponse { widgets: widgets.collect(), rows: rows.collect(), data_stamp, dates, earlier_dates };
        if *request == ResultsRequest::default() && is_long(catalog) {
            tokio::spawn(self.clone().prepare_all(inspector.clone(), dashboard));
        }
        Ok(response)
    }

    /// Where the change in a widget's first measure lies.
    pub async fn change(&self, id: &DashboardId, request: &ChangeRequest) -> Result<ChangeResponse, ServiceError> {
        let session = self.session(id)?;
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), request.viewpoint.plan.as_ref()).await?;
        dashboard.widget(&request.widget).ok_or(ServiceError::NotFound("widget"))?;
        explain_change(&dashboard, request, &inspector).await.map_err(|error| ServiceError::Invalid(error.0))
    }

    /// Each widget as the dashboard opens, with its result before anything is folded or capped.
    pub(crate) async fn whole_results(
        &self,
        id: &DashboardId,
        plan: Option<&PlanHash>,
    ) -> Result<Vec<(Widget, Result<Table, ServiceError>)>, ServiceError> {
        let session = self.session(id)?;
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), plan).await?;
        let viewing = Viewing::at_first(&dashboard, &inspector);
        let mut results = Vec::new();
        for widget in dashboard.widgets.iter().map(|widget| viewing.widget(widget)) {
            let table = viewing.whole_table(&widget).await.map_err(|error| ServiceError::Invalid(self.cause(error.0)));
            results.push((widget, table));
        }
        Ok(results)
    }

    /// Builds what will answer any pick in one chart or filter, on top of what is picked elsewhere.
    pub async fn prepare(&self, id: &DashboardId, request: &PrepareRequest) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), request.viewpoint.plan.as_ref()).await?;
        self.confine_picks(&request.viewpoint.selection, &dashboard)?;
        if is_long(inspector.catalog()) {
            self.prepare_for(&inspector, &dashboard, &request.source, &request.viewpoint).await;
        }
        Ok(())
    }

    async fn prepare_all(self, inspector: Inspector, dashboard: Dashboard) {
        let widgets = dashboard.widgets.iter().map(|widget| Source::Widget(widget.id.clone()));
        for source in widgets.chain(dashboard.filters.iter().map(|filter| Source::Filter(filter.id.clone()))) {
            self.prepare_for(&inspector, &dashboard, &source, &Viewpoint::default()).await;
        }
    }

    async fn prepare_for(&self, inspector: &Inspector, dashboard: &Dashboard, source: &Source, from: &Viewpoint) {
        let Some(any) = any_pick(dashboard, source, &from.drills) else { return };
        let others = from.selection.0.iter().filter(|selected| selected.source != *source).cloned();
        let selection = Selection(others.chain([any]).collect());
        let (viewing, catalog) =
            (Viewing::new(dashboard, &Viewpoint { selection, ..from.clone() }, inspector), inspector.catalog());
        let drawn = dashboard.widgets.iter().flat_map(|widget| viewing.queries(&viewing.widget(widget)));
        let queries: Vec<Query> =
            drawn.chain(datasets(catalog, &dashboard.widgets).map(|it| viewing.count(it))).collect();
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

/// A pick that keeps every row, on the field that the source picks by.
fn any_pick(dashboard: &Dashboard, source: &Source, drills: &Drills) -> Option<Selected> {
    let (dataset, field) = match source {
        Source::Widget(id) => {
            let widget = dashboard.widget(id)?.drilled(drills.get(id).map_or(&[], Vec::as_slice));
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
