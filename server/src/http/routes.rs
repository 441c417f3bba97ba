use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post, put};
use axum::{Json, Router};
use chalkline_spec::api::{
    self, AnswersRequest, DashboardSummary, EditRequest, FormulaRequest, FormulaResponse, KeepRequest, ModeRequest,
    ResultsRequest, ResultsResponse, RowsRequest, RowsResponse, TextRequest, ValuesRequest, ValuesResponse, Word,
};
use chalkline_spec::{DashboardId, Dataset, DatasetId, Reading, Repeats, Settings};
use futures::StreamExt;
use serde::Deserialize;
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

use super::refusal::{Options, Payload};
use super::{exploring, plans, stream};
use crate::{Actor, Arrival, Service, ServiceError};

pub(super) type Answer<T> = Result<Json<T>, ServiceError>;
pub(super) type Status = Result<StatusCode, ServiceError>;
pub(super) type App = State<Service>;
type Id = Path<DashboardId>;
type Data = Path<(DashboardId, DatasetId)>;

pub(super) fn api() -> Router<Service> {
    Router::new()
        .route("/dashboards", get(list).post(create))
        .route("/dashboards/{id}", get(state))
        .route("/dashboards/{id}/events", get(stream::events))
        .route("/dashboards/{id}/files", post(upload))
        .route("/dashboards/{id}/sample", post(sample))
        .route("/dashboards/{id}/datasets/{dataset}/replace", post(replace))
        .route("/dashboards/{id}/datasets/{dataset}/append", post(append))
        .route("/dashboards/{id}/datasets/{dataset}/reading", put(read_again))
        .route("/dashboards/{id}/answers", post(reply))
        .route("/dashboards/{id}/words", get(words))
        .route("/dashboards/{id}/rows", post(rows))
        .route("/dashboards/{id}/formula", post(try_formula))
        .route("/dashboards/{id}/mode", put(set_mode))
        .route("/dashboards/{id}/messages", post(send))
        .route("/dashboards/{id}/stop", post(stop))
        .route("/dashboards/{id}/edits", post(edit))
        .route("/dashboards/{id}/review", post(review))
        .route("/dashboards/{id}/keep", post(keep))
        .route("/dashboards/{id}/dashboard.yaml", get(dashboard_file))
        .route("/dashboards/{id}/undo", post(undo))
        .route("/dashboards/{id}/results", post(results))
        .route("/dashboards/{id}/values", post(values))
        .route("/settings", get(settings).put(set_settings))
        .merge(plans::routes())
        .merge(exploring::routes())
}

async fn list(State(service): App) -> Answer<Vec<DashboardSummary>> {
    service.dashboards().map(Json)
}

async fn create(State(service): App) -> Answer<DashboardSummary> {
    service.create_dashboard().map(Json)
}

async fn state(State(service): App, Path(id): Id) -> Answer<api::State> {
    service.state(&id).await.map(Json)
}

#[derive(Deserialize)]
pub(super) struct UploadOptions {
    /// Only ever shown, and asked for its extension. It is never opened as a path.
    name: String,
    #[serde(default)]
    repeats: Repeats,
}

/// Streams a request's body to disk.
pub(super) async fn receive(
    service: &Service,
    options: &UploadOptions,
    body: Body,
) -> Result<(NamedTempFile, String), ServiceError> {
    let name = options.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let upload = service.upload_file()?;
    let mut file = tokio::fs::File::from_std(upload.reopen()?);
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|_| ServiceError::UnreadableFile(format!("{name} did not arrive whole. Add it again.")))?;
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok((upload, name))
}

async fn upload(
    State(service): App,
    Path(id): Id,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Answer<Vec<Dataset>> {
    let (upload, name) = receive(&service, &options, body).await?;
    service.import(&id, upload.path(), &name).await.map(Json)
}

async fn replace(
    State(service): App,
    Path((id, dataset)): Data,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Status {
    let (upload, name) = receive(&service, &options, body).await?;
    service.replace(&id, &dataset, Arrival { path: upload.path(), name: &name }).await.map(|_| StatusCode::ACCEPTED)
}

async fn append(
    State(service): App,
    Path((id, dataset)): Data,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Status {
    let (upload, name) = receive(&service, &options, body).await?;
    let file = Arrival { path: upload.path(), name: &name };
    service.append(&id, &dataset, file, options.repeats).await.map(|_| StatusCode::ACCEPTED)
}

async fn read_again(State(service): App, Path((id, dataset)): Data, Payload(reading): Payload<Reading>) -> Status {
    service.read_again(&id, &dataset, reading).await.map(|_| StatusCode::ACCEPTED)
}

async fn rows(State(service): App, Path(id): Id, Payload(request): Payload<RowsRequest>) -> Answer<RowsResponse> {
    service.rows(&id, &request).await.map(Json)
}

async fn try_formula(
    State(service): App,
    Path(id): Id,
    Payload(request): Payload<FormulaRequest>,
) -> Answer<FormulaResponse> {
    service.try_formula(&id, &request).await.map(Json)
}

async fn sample(State(service): App, Path(id): Id) -> Answer<Vec<Dataset>> {
    service.import_sample(&id).await.map(Json)
}

async fn set_mode(State(service): App, Path(id): Id, Payload(request): Payload<ModeRequest>) -> Status {
    service.set_mode(&id, request.mode).map(|()| StatusCode::NO_CONTENT)
}

async fn send(State(service): App, Path(id): Id, Payload(request): Payload<TextRequest>) -> Status {
    service.send(&id, request).map(|_| StatusCode::ACCEPTED)
}

async fn stop(State(service): App, Path(id): Id) -> Status {
    service.stop(&id).map(|()| StatusCode::ACCEPTED)
}

async fn reply(State(service): App, Path(id): Id, Payload(request): Payload<AnswersRequest>) -> Status {
    service.reply(&id, request.answers).map(|()| StatusCode::NO_CONTENT)
}

async fn words(State(service): App, Path(id): Id) -> Answer<Vec<Word>> {
    service.words(&id).await.map(Json)
}

#[derive(Deserialize)]
struct EditOptions {
    #[serde(default)]
    actor: Actor,
}

async fn edit(
    State(service): App,
    Path(id): Id,
    Options(options): Options<EditOptions>,
    Payload(request): Payload<EditRequest>,
) -> Status {
    service.edit_from(&id, options.actor, &request.operations, &request.seen).await.map(|()| StatusCode::NO_CONTENT)
}

async fn review(State(service): App, Path(id): Id) -> Status {
    service.review(&id, &[]).map(|_| StatusCode::ACCEPTED)
}

async fn keep(State(service): App, Path(id): Id, Payload(request): Payload<KeepRequest>) -> Status {
    service.keep(&id, request).map(|_| StatusCode::ACCEPTED)
}

async fn settings(State(service): App) -> Answer<Settings> {
    service.settings().map(Json)
}

async fn set_settings(State(service): App, Payload(settings): Payload<Settings>) -> Status {
    service.set_settings(&settings).map(|()| StatusCode::NO_CONTENT)
}

async fn dashboard_file(State(service): App, Path(id): Id) -> Result<String, ServiceError> {
    service.dashboard_file(&id, &[])?.to_yaml().map_err(|error| ServiceError::Invalid(format!("{error:#}")))
}

async fn undo(State(service): App, Path(id): Id) -> Status {
    service.undo(&id).map(|()| StatusCode::NO_CONTENT)
}

async fn results(
    State(service): App,
    Path(id): Id,
    Payload(request): Payload<ResultsRequest>,
) -> Answer<ResultsResponse> {
    service.results(&id, &request).await.map(Json)
}

async fn values(State(service): App, Path(id): Id, Payload(request): Payload<ValuesRequest>) -> Answer<ValuesResponse> {
    service.values(&id, &request).await.map(Json)
}
