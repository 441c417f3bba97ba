//! Looking behind a dashboard, back over it, and taking it away.

use axum::extract::Path;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use chalkline_spec::DashboardId;
use chalkline_spec::api::{
    ChangeRequest, ChangeResponse, ExportRequest, PrepareRequest, Restoring, Revision, SourceRowsRequest,
    SourceRowsResponse,
};

use super::gate::{App, EDITOR, GUEST, VIEWER};
use super::refusal::{Options, Payload};
use super::table::{Answer, Route, Status, route};
use crate::ServiceError;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(EDITOR, Method::POST, "/dashboards/{id}/source-rows", source_rows, "Read the rows behind a widget")
            .takes::<SourceRowsRequest>()
            .gives::<SourceRowsResponse>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/change", change, "Find where a widget's change lies")
            .takes::<ChangeRequest>()
            .gives::<ChangeResponse>(),
        route(GUEST, Method::POST, "/dashboards/{id}/prepare", prepare, "Get ready for a pick in a chart or filter")
            .takes::<PrepareRequest>(),
        route(VIEWER, Method::POST, "/dashboards/{id}/export", export, "Write a dashboard or a widget as a file")
            .takes::<ExportRequest>()
            .gives_media("*/*"),
        route(EDITOR, Method::POST, "/dashboards/{id}/redo", redo, "Bring back what was undone"),
        route(EDITOR, Method::GET, "/dashboards/{id}/history", history, "List the changes, oldest first")
            .gives::<Vec<Revision>>(),
        route(
            EDITOR,
            Method::POST,
            "/dashboards/{id}/history/{version}/restore",
            restore,
            "Restore an earlier version",
        )
        .with::<Restoring>(),
    ]
}

async fn source_rows(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<SourceRowsRequest>,
) -> Answer<SourceRowsResponse> {
    service.source_rows(&id, &request).await.map(Json)
}

async fn change(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<ChangeRequest>,
) -> Answer<ChangeResponse> {
    service.change(&id, &request).await.map(Json)
}

async fn prepare(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<PrepareRequest>,
) -> Status {
    service.prepare(&id, &request).await.map(|()| StatusCode::NO_CONTENT)
}

async fn export(
    Extension(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<ExportRequest>,
) -> Result<impl IntoResponse, ServiceError> {
    let file = service.export(&id, &request).await?;
    let disposition = format!("attachment; filename=\"{}\"", file.name);
    Ok(([(CONTENT_TYPE, file.media_type.to_owned()), (CONTENT_DISPOSITION, disposition)], file.bytes))
}

async fn redo(Extension(service): App, Path(id): Path<DashboardId>) -> Status {
    service.redo(&id).await.map(|()| StatusCode::NO_CONTENT)
}

async fn history(Extension(service): App, Path(id): Path<DashboardId>) -> Answer<Vec<Revision>> {
    service.history(&id).map(Json)
}

async fn restore(
    Extension(service): App,
    Path((id, version)): Path<(DashboardId, String)>,
    Options(restoring): Options<Restoring>,
) -> Status {
    let version = version.parse().map_err(|_| ServiceError::NotFound("earlier version"))?;
    service.restore(&id, version, restoring).await.map(|()| StatusCode::NO_CONTENT)
}
