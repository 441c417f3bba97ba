use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{Method, StatusCode};
use chalkline_spec::api::{
    self, AnswersRequest, DashboardSummary, EditRequest, FormulaRequest, FormulaResponse, KeepRequest, LlmRequest,
    ModeRequest, ResultsRequest, ResultsResponse, RowsRequest, RowsResponse, Sent, TextRequest, ValuesRequest,
    ValuesResponse, Word,
};
use chalkline_spec::{DashboardId, Dataset, DatasetId, Reading, Repeats, Settings};
use futures::StreamExt;
use schemars::JsonSchema;
use serde::Deserialize;
use tempfile::NamedTempFile;
use tokio::io::{AsyncWriteExt, BufWriter};

use super::refusal::{Options, Payload};
use super::stream;
use super::table::{Route, route};
use crate::{Actor, Arrival, Service, ServiceError};

pub(super) type Answer<T> = Result<Json<T>, ServiceError>;
pub(super) type Status = Result<StatusCode, ServiceError>;
pub(super) type App = State<Service>;
type Id = Path<DashboardId>;
type Data = Path<(DashboardId, DatasetId)>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(Method::GET, "/dashboards", list, "List the dashboards, last changed first")
            .gives::<Vec<DashboardSummary>>(),
        route(Method::POST, "/dashboards", create, "Start a dashboard").gives::<DashboardSummary>(),
        route(Method::GET, "/dashboards/{id}", state, "Read a dashboard's state").gives::<api::State>(),
        route(Method::GET, "/dashboards/{id}/events", stream::events, "Follow its entries and states")
            .with::<stream::StreamOptions>()
            .gives_media("text/event-stream"),
        route(Method::POST, "/dashboards/{id}/files", upload, "Add a file")
            .takes_a_file()
            .with::<UploadOptions>()
            .gives::<Vec<Dataset>>(),
        route(Method::POST, "/dashboards/{id}/sample", sample, "Add the synthetic sample").gives::<Vec<Dataset>>(),
        route(Method::POST, "/dashboards/{id}/datasets/{dataset}/replace", replace, "Replace a dataset's rows")
            .takes_a_file()
            .with::<UploadOptions>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/datasets/{dataset}/append", append, "Append a file to a dataset")
            .takes_a_file()
            .with::<UploadOptions>()
            .starts_work(),
        route(
            Method::PUT,
            "/dashboards/{id}/datasets/{dataset}/reading",
            read_again,
            "Read a dataset's files another way",
        )
        .takes::<Reading>()
        .starts_work(),
        route(Method::POST, "/dashboards/{id}/answers", reply, "Answer the open questions").takes::<AnswersRequest>(),
        route(Method::GET, "/dashboards/{id}/words", words, "List names and values to suggest").gives::<Vec<Word>>(),
        route(Method::POST, "/dashboards/{id}/rows", rows, "Read a page of a dataset")
            .takes::<RowsRequest>()
            .gives::<RowsResponse>(),
        route(Method::POST, "/dashboards/{id}/formula", try_formula, "Try a formula")
            .takes::<FormulaRequest>()
            .gives::<FormulaResponse>(),
        route(Method::PUT, "/dashboards/{id}/mode", set_mode, "Switch between Plan and Act").takes::<ModeRequest>(),
        route(Method::POST, "/dashboards/{id}/messages", send, "Send a request or a question")
            .takes::<TextRequest>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/stop", stop, "Stop the work in hand").starts_work(),
        route(Method::POST, "/dashboards/{id}/edits", edit, "Apply operations, all or none")
            .takes::<EditRequest>()
            .with::<EditOptions>(),
        route(Method::POST, "/dashboards/{id}/review", review, "Run the reviewers").starts_work(),
        route(Method::POST, "/dashboards/{id}/keep", keep, "Overrule the reviewers on a choice")
            .takes::<KeepRequest>()
            .starts_work(),
        route(Method::GET, "/dashboards/{id}/dashboard.yaml", dashboard_file, "Read the dashboard as a file")
            .gives_media("text/plain"),
        route(Method::POST, "/dashboards/{id}/undo", undo, "Take back the last change"),
        route(Method::POST, "/dashboards/{id}/results", results, "Work out every widget")
            .takes::<ResultsRequest>()
            .gives::<ResultsResponse>(),
        route(Method::POST, "/dashboards/{id}/values", values, "List a filter's choices")
            .takes::<ValuesRequest>()
            .gives::<ValuesResponse>(),
        route(Method::GET, "/dashboards/{id}/sent", sent, "List the latest requests to a model").gives::<Vec<Sent>>(),
        route(Method::GET, "/settings", settings, "Read the settings").gives::<Settings>(),
        route(Method::PUT, "/settings", set_settings, "Replace the settings").takes::<Settings>(),
        route(Method::PUT, "/settings/llm-key", set_llm_key, "Store a model's key").takes::<LlmRequest>(),
        route(Method::POST, "/settings/llm-test", test_llm, "Try a model, with no data").takes::<LlmRequest>(),
    ]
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

#[derive(Deserialize, JsonSchema)]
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
    let mut file = BufWriter::with_capacity(1 << 21, tokio::fs::File::from_std(upload.reopen()?));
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

#[derive(Deserialize, JsonSchema)]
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

async fn set_llm_key(State(service): App, Payload(request): Payload<LlmRequest>) -> Status {
    service.set_llm_key(&request).map(|()| StatusCode::NO_CONTENT)
}

async fn test_llm(State(service): App, Payload(request): Payload<LlmRequest>) -> Status {
    service.test_llm(&request).await.map(|()| StatusCode::NO_CONTENT)
}

async fn sent(State(service): App, Path(id): Id) -> Answer<Vec<Sent>> {
    service.sent(&id).map(Json)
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
