//! The rows behind a widget's numbers.

use chalkline_agents::Viewing;
use chalkline_datasets::MAX_PAGE_ROWS;
use chalkline_spec::api::{Page, RowsResponse, SourceRowsRequest, SourceRowsResponse};
use chalkline_spec::{Catalog, Condition, DashboardId, Query};

use super::Service;
use crate::ServiceError;

impl Service {
    pub async fn source_rows(
        &self,
        id: &DashboardId,
        request: &SourceRowsRequest,
    ) -> Result<SourceRowsResponse, ServiceError> {
        let page = Page { limit: request.page.limit.min(MAX_PAGE_ROWS), ..request.page.clone() };
        self.any_source_rows(id, &SourceRowsRequest { page, ..request.clone() }).await
    }

    /// However long the page.
    pub(super) async fn any_source_rows(
        &self,
        id: &DashboardId,
        request: &SourceRowsRequest,
    ) -> Result<SourceRowsResponse, ServiceError> {
        let (session, viewpoint) = (self.session(id)?, &request.viewpoint);
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), viewpoint.plan.as_ref()).await?;
        let widget = dashboard.widget(&request.widget).ok_or(ServiceError::NotFound("widget"))?;
        let catalog = inspector.catalog().clone();
        let viewing = Viewing::new(&dashboard, viewpoint, &inspector);
        let drawn = viewing.drawn_query(&viewing.widget(widget));
        let query = drawn.rows_behind(&request.mark, widget.query.measures.len());
        let found = self.engine.source_rows(&catalog, &query, &request.page).await;
        let (rows, matching) = found.map_err(|error| ServiceError::Invalid(error.to_string()))?;
        let page = RowsResponse { dataset: inspector.dataset(&query.dataset)?.clone(), rows };
        Ok(SourceRowsResponse { page, matching, conditions: conditions(&query, &catalog) })
    }
}

pub(super) fn conditions(query: &Query, catalog: &Catalog) -> Vec<String> {
    let related = query.within.iter().map(|within| {
        let name = catalog.dataset(&within.dataset).map_or("related data", |dataset| &dataset.name);
        format!("It has a row in {name} where {}", Condition::describe_all(&within.filters))
    });
    let dataset = catalog.dataset(&query.dataset).map(|dataset| dataset.extended(&query.columns));
    let own = query.filters.iter().map(|condition| condition.explain(dataset.as_deref()));
    let among = query.among.iter().map(|among| format!("Only the rows of {}", among.describe()));
    own.chain(related).chain(among).collect()
}
