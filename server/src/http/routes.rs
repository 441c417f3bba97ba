use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::api::{
    self, AnswersRequest, DashboardSummary, EditRequest, Edited, FormulaRequest, FormulaResponse, KeepRequest,
    LlmRequest, LlmStatus, ModeRequest, ResultsRequest, ResultsResponse, RowsRequest, RowsResponse, Sent, TextRequest,
    Typing, ValuesRequest, ValuesResponse, Word,
};
use chalkline_spec::{DashboardId, Query, Settings, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use super::gate::{ADMIN, App, EDITOR, GUEST, VIEWER};
use super::refusal::{Options, Payload};
use super::stream;
use super::table::{Answer, Route, Status, route};
use crate::{Actor, ServiceError};

type Id = Path<DashboardId>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(VIEWER, Method::GET, "/dashboards", list, "List the dashboards, last changed first")
            .gives::<Vec<DashboardSummary>>(),
        route(EDITOR, Method::POST, "/dashboards", create, "Start a dashboard").gives::<DashboardSummary>(),
        route(GUEST, Method::GET, "/dashboards/{id}", state, "Read a dashboard's state").gives::<api::State>(),
        route(EDITOR, Method::DELETE, "/dashboards/{id}", delete, "Delete a dashboard with its data, for good"),
        route(GUEST, Method::GET, "/dashboards/{id}/events", stream::events, "Follow its entries and states")
            .with::<stream::StreamOptions>()
            .gives_media("text/event-stream"),
        route(EDITOR, Method::POST, "/dashboards/{id}/answers", reply, "Answer the open questions")
            .takes::<AnswersRequest>(),
        route(EDITOR, Method::GET, "/dashboards/{id}/words", words, "List names and values to suggest")
            .gives::<Vec<Word>>(),
        route(
            EDITOR,
            Method::GET,
            "/dashboards/{id}/completions",
            completions,
            "Complete a request that is being typed",
        )
        .with::<Typing>()
        .gives::<Vec<String>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/rows", rows, "Read a page of a dataset")
            .takes::<RowsRequest>()
            .gives::<RowsResponse>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/formula", try_formula, "Try a formula")
            .takes::<FormulaRequest>()
            .gives::<FormulaResponse>(),
        route(EDITOR, Method::PUT, "/dashboards/{id}/mode", set_mode, "Switch between Plan and Act")
            .takes::<ModeRequest>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/messages", send, "Send a request or a question")
            .takes::<TextRequest>()
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/stop", stop, "Stop the work in hand").starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/resume", resume, "Offer the rest of a run that was cut short")
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/edits", edit, "Apply operations, all or none")
            .takes::<EditRequest>()
            .with::<EditOptions>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/review", review, "Run the reviewers").starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/keep", keep, "Overrule the reviewers on a choice")
            .takes::<KeepRequest>()
            .starts_work(),
        route(EDITOR, Method::GET, "/dashboards/{id}/dashboard.yaml", dashboard_file, "Read the dashboard as a file")
            .gives_media("text/plain"),
        route(EDITOR, Method::POST, "/dashboards/{id}/undo", undo, "Take back your last change"),
        route(GUEST, Method::POST, "/dashboards/{id}/results", results, "Work out every widget")
            .takes::<ResultsRequest>()
            .gives::<ResultsResponse>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/query", query, "Answer a query")
            .takes::<Query>()
            .gives::<Table>(),
        route(GUEST, Method::POST, "/dashboards/{id}/values", values, "List a filter's choices")
            .takes::<ValuesRequest>()
            .gives::<ValuesResponse>(),
        route(EDITOR, Method::GET, "/dashboards/{id}/sent", sent, "List the latest requests to a model")
            .gives::<Vec<Sent>>(),
        route(EDITOR, Method::GET, "/settings", settings, "Read the settings").gives::<Settings>(),
        route(ADMIN, Method::PUT, "/settings", set_settings, "Replace the settings").takes::<Settings>(),
        route(ADMIN, Method::PATCH, "/settings", edit_settings, "Change some of the settings")
            .takes::<Edited<Settings>>(),
        route(ADMIN, Method::PUT, "/settings/llm-key", set_llm_key, "Store a model's key").takes::<LlmRequest>(),
        route(ADMIN, Method::DELETE, "/settings/llm-key", remove_llm_key, "Remove the stored key"),
        route(ADMIN, Method::GET, "/settings/llm", llm_status, "Read what the settings do not say of the model")
            .gives::<LlmStatus>(),
        route(ADMIN, Method::POST, "/settings/llm-test", test_llm, "Try a model, with no data").takes::<LlmRequest>(),
    ]
}

async fn list(Extension(service): App) -> Answer<Vec<DashboardSummary>> {
    service.dashboards().map(Json)
}

async fn create(Extension(service): App) -> Answer<DashboardSummary> {
    service.create_dashboard().map(Json)
}

async fn delete(Extension(service): App, Path(id): Id) -> Status {
    service.delete_dashboard(&id).map(|()| StatusCode::NO_CONTENT)
}

async fn state(Extension(service): App, Path(id): Id) -> Answer<api::State> {
    service.state(&id).await.map(Json)
}

async fn rows(Extension(service): App, Path(id): Id, Payload(request): Payload<RowsRequest>) -> Answer<RowsResponse> {
    service.rows(&id, &request).await.map(Json)
}

async fn try_formula(
    Extension(service): App,
    Path(id): Id,
    Payload(request): Payload<FormulaRequest>,
) -> Answer<FormulaResponse> {
    service.try_formula(&id, &request).await.map(Json)
}

async fn set_mode(Extension(service): App, Path(id): Id, Payload(request): Payload<ModeRequest>) -> Status {
    service.set_mode(&id, request.mode).map(|()| StatusCode::NO_CONTENT)
}

async fn send(Extension(service): App, Path(id): Id, Payload(request): Payload<TextRequest>) -> Status {
    service.send(&id, request).map(|_| StatusCode::ACCEPTED)
}

async fn stop(Extension(service): App, Path(id): Id) -> Status {
    service.stop(&id).map(|()| StatusCode::ACCEPTED)
}

async fn resume(Extension(service): App, Path(id): Id) -> Status {
    service.resume(&id).map(|_| StatusCode::ACCEPTED)
}

async fn reply(Extension(service): App, Path(id): Id, Payload(request): Payload<AnswersRequest>) -> Status {
    service.reply(&id, request.answers).map(|()| StatusCode::NO_CONTENT)
}

async fn words(Extension(service): App, Path(id): Id) -> Answer<Vec<Word>> {
    service.words(&id).await.map(Json)
}

async fn completions(Extension(service): App, Path(id): Id, Options(typing): Options<Typing>) -> Answer<Vec<String>> {
    service.completions(&id, &typing.typed).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
struct EditOptions {
    #[serde(default)]
    actor: Actor,
}

async fn edit(
    Extension(service): App,
    Path(id): Id,
    Options(options): Options<EditOptions>,
    Payload(request): Payload<EditRequest>,
) -> Status {
    service.edit_from(&id, options.actor, &request).await.map(|()| StatusCode::NO_CONTENT)
}

async fn review(Extension(service): App, Path(id): Id) -> Status {
    service.review(&id, &[]).map(|_| StatusCode::ACCEPTED)
}

async fn keep(Extension(service): App, Path(id): Id, Payload(request): Payload<KeepRequest>) -> Status {
    service.keep(&id, request).map(|_| StatusCode::ACCEPTED)
}

async fn settings(Extension(service): App) -> Answer<Settings> {
    service.settings().map(Json)
}

async fn llm_status(Extension(service): App) -> Json<LlmStatus> {
    Json(service.llm_status())
}

async fn remove_llm_key(Extension(service): App) -> Status {
    service.remove_llm_key().map(|()| StatusCode::NO_CONTENT)
}

async fn set_settings(Extension(service): App, Payload(settings): Payload<Settings>) -> Status {
    service.set_settings(&settings).map(|()| StatusCode::NO_CONTENT)
}

async fn edit_settings(Extension(service): App, Payload(edited): Payload<Edited<Settings>>) -> Status {
    service.edit_settings(&edited).map(|()| StatusCode::NO_CONTENT)
}

async fn set_llm_key(Extension(service): App, Payload(request): Payload<LlmRequest>) -> Status {
    service.set_llm_key(&request).map(|()| StatusCode::NO_CONTENT)
}

async fn test_llm(Extension(service): App, Payload(request): Payload<LlmRequest>) -> Status {
    service.test_llm(&request).await.map(|()| StatusCode::NO_CONTENT)
}

async fn sent(Extension(service): App, Path(id): Id) -> Answer<Vec<Sent>> {
    service.sent(&id).map(Json)
}

async fn dashboard_file(Extension(service): App, Path(id): Id) -> Result<String, ServiceError> {
    service.dashboard_file(&id, &[])?.to_yaml().map_err(|error| ServiceError::Invalid(format!("{error:#}")))
}

async fn undo(Extension(service): App, Path(id): Id) -> Status {
    service.undo(&id).await.map(|()| StatusCode::NO_CONTENT)
}

async fn results(
    Extension(service): App,
    Path(id): Id,
    Payload(request): Payload<ResultsRequest>,
) -> Answer<ResultsResponse> {
    service.results(&id, &request).await.map(Json)
}

async fn query(Extension(service): App, Path(id): Id, Payload(query): Payload<Query>) -> Answer<Table> {
    service.query_by_name(&id, query).await.map(Json)
}

async fn values(
    Extension(service): App,
    Path(id): Id,
    Payload(request): Payload<ValuesRequest>,
) -> Answer<ValuesResponse> {
    service.values(&id, &request).await.map(Json)
}
