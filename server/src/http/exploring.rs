//! Looking behind a dashboard, back over it, and taking it away.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use chalkline_spec::DashboardId;
use chalkline_spec::api::{ExportRequest, FileFormat, Revision, SourceRowsRequest, SourceRowsResponse};

use super::refusal::Payload;
use super::routes::{Answer, App, Status};
use crate::{Service, ServiceError};

pub(super) fn routes() -> Router<Service> {
    Router::new()
        .route("/dashboards/{id}/source-rows", post(source_rows))
        .route("/dashboards/{id}/export", post(export))
        .route("/dashboards/{id}/redo", post(redo))
        .route("/dashboards/{id}/history", get(history))
        .route("/dashboards/{id}/history/{version}/restore", post(restore))
}

async fn source_rows(
    State(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<SourceRowsRequest>,
) -> Answer<SourceRowsResponse> {
    service.source_rows(&id, &request).await.map(Json)
}

async fn export(
    State(service): App,
    Path(id): Path<DashboardId>,
    Payload(request): Payload<ExportRequest>,
) -> Result<impl IntoResponse, ServiceError> {
    let file = service.export(&id, &request).await?;
    let media_type = match request.format {
        FileFormat::Html => "text/html; charset=utf-8",
        FileFormat::Png => "image/png",
        FileFormat::Pdf => "application/pdf",
        FileFormat::Svg => "image/svg+xml",
        FileFormat::Csv => "text/csv; charset=utf-8",
        FileFormat::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    };
    let disposition = format!("attachment; filename=\"{}\"", file.name);
    Ok(([(CONTENT_TYPE, media_type.to_owned()), (CONTENT_DISPOSITION, disposition)], file.bytes))
}

async fn redo(State(service): App, Path(id): Path<DashboardId>) -> Status {
    service.redo(&id).map(|()| StatusCode::NO_CONTENT)
}

async fn history(State(service): App, Path(id): Path<DashboardId>) -> Answer<Vec<Revision>> {
    service.history(&id).map(Json)
}

async fn restore(State(service): App, Path((id, version)): Path<(DashboardId, u64)>) -> Status {
    service.restore(&id, version).map(|()| StatusCode::NO_CONTENT)
}
