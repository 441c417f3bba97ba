//! Connecting to PostgreSQL and Trino.

use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::api::DatabaseRequest;
use chalkline_spec::{DashboardId, Dataset, DatasetId};

use super::gate::{ADMIN, App, EDITOR};
use super::refusal::Payload;
use super::table::{Answer, Route, Status, route};

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(ADMIN, Method::POST, "/database-tables", tables, "List a database's tables")
            .takes::<DatabaseRequest>()
            .gives::<Vec<String>>(),
        route(ADMIN, Method::POST, "/dashboards/{id}/tables", connect, "Add tables that stay in their database")
            .takes::<DatabaseRequest>()
            .gives::<Vec<Dataset>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/datasets/{dataset}/refresh", refresh, "Profile a table again")
            .starts_work(),
    ]
}

async fn tables(Extension(service): App, Payload(request): Payload<DatabaseRequest>) -> Answer<Vec<String>> {
    service.database_tables(&request).await.map(Json)
}

async fn connect(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<DatabaseRequest>,
) -> Answer<Vec<Dataset>> {
    service.connect(&id, &request).await.map(Json)
}

async fn refresh(Extension(service): App, Path((id, dataset)): Path<(DashboardId, DatasetId)>) -> Status {
    service.refresh(&id, &dataset).await.map(|_| StatusCode::ACCEPTED)
}
