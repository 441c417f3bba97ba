//! Connecting to a database, and making datasets there.

use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::api::{DatabaseRequest, SelectChange, SelectPreview, SelectRequest};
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
        route(EDITOR, Method::POST, "/dashboards/{id}/select-preview", preview, "Try a SELECT, if you are allowed SQL")
            .takes::<SelectRequest>()
            .gives::<SelectPreview>(),
        route(
            EDITOR,
            Method::POST,
            "/dashboards/{id}/selects",
            add_select,
            "Add a dataset from a SELECT, if you are allowed SQL",
        )
        .takes::<SelectRequest>()
        .gives::<Dataset>(),
        route(
            EDITOR,
            Method::PUT,
            "/dashboards/{id}/datasets/{dataset}/select",
            change_select,
            "Change its SELECT, if you are allowed SQL",
        )
        .takes::<SelectChange>()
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

async fn preview(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<SelectRequest>,
) -> Answer<SelectPreview> {
    service.preview_select(&id, &request).await.map(Json)
}

async fn add_select(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<SelectRequest>,
) -> Answer<Dataset> {
    service.add_select(&id, &request).await.map(Json)
}

async fn change_select(
    Extension(service): App,
    Path((id, dataset)): Path<(DashboardId, DatasetId)>,
    Payload(change): Payload<SelectChange>,
) -> Status {
    service.change_select(&id, &dataset, &change).await.map(|_| StatusCode::ACCEPTED)
}
