//! Connecting to PostgreSQL and Trino.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{Method, StatusCode};
use chalkline_spec::api::DatabaseRequest;
use chalkline_spec::{DashboardId, Dataset, DatasetId};

use super::refusal::Payload;
use super::routes::{Answer, App, Status};
use super::table::{Route, route};

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(Method::POST, "/database-tables", tables, "List a database's tables")
            .takes::<DatabaseRequest>()
            .gives::<Vec<String>>(),
        route(Method::POST, "/dashboards/{id}/tables", connect, "Add tables that stay in their database")
            .takes::<DatabaseRequest>()
            .gives::<Vec<Dataset>>(),
        route(Method::POST, "/dashboards/{id}/datasets/{dataset}/refresh", refresh, "Profile a table again")
            .starts_work(),
    ]
}

async fn tables(State(service): App, Payload(request): Payload<DatabaseRequest>) -> Answer<Vec<String>> {
    service.database_tables(&request).await.map(Json)
}

async fn connect(
    State(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<DatabaseRequest>,
) -> Answer<Vec<Dataset>> {
    service.connect(&id, &request).await.map(Json)
}

async fn refresh(State(service): App, Path((id, dataset)): Path<(DashboardId, DatasetId)>) -> Status {
    service.refresh(&id, &dataset).await.map(|_| StatusCode::ACCEPTED)
}
