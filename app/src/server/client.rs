use std::sync::Arc;

use chalkline_spec::api::{
    AnswersRequest, Approval, BindRequest, ChangeRequest, ChangeResponse, DashboardSummary, DatabaseRequest,
    EditRequest, Edited, ErrorResponse, ExportRequest, FormulaRequest, FormulaResponse, KeepRequest, LlmRequest,
    LlmStatus, ModeRequest, NameRequest, PrepareRequest, Restoring, ResultsRequest, ResultsResponse, Revision,
    RowsRequest, RowsResponse, SelectChange, SelectPreview, SelectRequest, Sent, SourceRowsRequest, SourceRowsResponse,
    State, StepRequest, StoredRecipe, TextRequest, ValuesRequest, ValuesResponse, Word,
};
use chalkline_spec::server_settings::{MailTest, ServerSettingsRequest};
use chalkline_spec::{
    Answers, DashboardId, DatasetId, Mode, Operation, PlanHash, Reading, Repeats, Settings, check_upload,
};
use futures::lock::Mutex;
use gloo_net::http::{Request, Response};
use js_sys::encode_uri_component;
use serde::de::DeserializeOwned;
use web_sys::{AbortSignal, File};

use super::team::SERVER_SETTINGS;
use super::transfer::{save_file, send_file};
use super::{RoutineCommand, set_logged_out};
use crate::{address, clock};

const DASHBOARDS: &str = "/api/v1/dashboards";
const RECIPES: &str = "/api/v1/recipes";
const SETTINGS: &str = "/api/v1/settings";

pub(super) type Answer<T> = Result<T, ErrorResponse>;

/// Something a person asks of the server. What comes of it arrives on the event stream.
pub enum Command {
    SetMode(Mode),
    Message(TextRequest),
    Revise(PlanHash, TextRequest),
    Reply(Answers),
    Choose(PlanHash, Answers),
    Tick(PlanHash, StepRequest),
    Bind(PlanHash, BindRequest),
    Approve(PlanHash, Approval),
    Abandon(PlanHash),
    Edit(Operation),
    Edits(EditRequest),
    ReadAgain(DatasetId, Box<Edited<Reading>>),
    Review,
    Keep(KeepRequest),
    Stop,
    SaveRecipe(PlanHash, String),
    RunRecipe(PlanHash),
    DeleteRecipe(PlanHash),
    EditSettings(Box<Edited<Settings>>),
    SetLlmKey(LlmRequest),
    RemoveLlmKey,
    TestLlm(LlmRequest),
    Undo,
    Redo,
    Restore(usize, Restoring),
    LoadSample,
    Connect(DatabaseRequest),
    AddSelect(SelectRequest),
    ChangeSelect(DatasetId, SelectChange),
    Refresh(DatasetId),
    DeleteDataset(DatasetId),
    DeleteDashboard,
    Resume,
    Routine(RoutineCommand),
    SetServerSettings(Box<ServerSettingsRequest>),
    TestMail(String),
}

/// What becomes of a file's rows.
#[derive(Clone, PartialEq)]
pub enum Destination {
    New,
    Replace(DatasetId),
    Append(DatasetId, Repeats),
    /// A new dataset, bound to this slot of the pending plan.
    Slot(PlanHash, String),
}

/// The routes of one dashboard. The default has none, and serves for settings and recipes.
#[derive(Clone, Default)]
pub struct Client {
    pub(super) base: String,
    /// Commands go one at a time, so that a message can never overtake the switch to Plan that came before it.
    turn: Arc<Mutex<()>>,
}

pub async fn dashboards() -> Answer<Vec<DashboardSummary>> {
    fetch(Request::get(DASHBOARDS).build()).await
}

pub async fn create_dashboard() -> Answer<DashboardSummary> {
    fetch(Request::post(DASHBOARDS).build()).await
}

pub async fn database_tables(request: DatabaseRequest) -> Answer<Vec<String>> {
    fetch(Request::post("/api/v1/database-tables").json(&request)).await
}

pub async fn recipes() -> Answer<Vec<StoredRecipe>> {
    fetch(Request::get(RECIPES).build()).await
}

pub async fn settings() -> Answer<(Settings, LlmStatus)> {
    Ok((fetch(Request::get(SETTINGS).build()).await?, fetch(Request::get(&format!("{SETTINGS}/llm")).build()).await?))
}

pub fn recipe_url(id: &PlanHash) -> String {
    format!("{RECIPES}/{id}/recipe.yaml")
}

impl Client {
    pub fn new(id: &DashboardId) -> Self {
        Self { base: format!("{DASHBOARDS}/{}", encode_uri_component(&id.0)), turn: Arc::default() }
    }

    pub fn events_url(&self, after: u64) -> String {
        format!("{}/events?after={after}", self.base)
    }

    pub async fn state(&self) -> Answer<State> {
        fetch(Request::get(&self.base).build()).await
    }

    pub async fn results(&self, request: &ResultsRequest, abort: Option<&AbortSignal>) -> Answer<ResultsResponse> {
        fetch(Request::post(&format!("{}/results", self.base)).abort_signal(abort).json(request)).await
    }

    pub async fn prepare(self, request: PrepareRequest) -> Answer<()> {
        send(Request::post(&format!("{}/prepare", self.base)).json(&request)).await.map(drop)
    }

    pub async fn values(&self, request: &ValuesRequest) -> Answer<ValuesResponse> {
        fetch(Request::post(&format!("{}/values", self.base)).json(request)).await
    }

    pub async fn words(&self) -> Answer<Vec<Word>> {
        fetch(Request::get(&format!("{}/words", self.base)).build()).await
    }

    pub async fn completions(&self, typed: &str) -> Answer<Vec<String>> {
        fetch(Request::get(&format!("{}/completions?typed={}", self.base, encode_uri_component(typed))).build()).await
    }

    pub async fn rows(self, request: RowsRequest) -> Answer<RowsResponse> {
        fetch(Request::post(&format!("{}/rows", self.base)).json(&request)).await
    }

    pub async fn source_rows(self, request: SourceRowsRequest) -> Answer<SourceRowsResponse> {
        fetch(Request::post(&format!("{}/source-rows", self.base)).json(&request)).await
    }

    pub async fn change(self, request: ChangeRequest) -> Answer<ChangeResponse> {
        fetch(Request::post(&format!("{}/change", self.base)).json(&request)).await
    }

    pub async fn preview_select(self, request: SelectRequest) -> Answer<SelectPreview> {
        fetch(Request::post(&format!("{}/select-preview", self.base)).json(&request)).await
    }

    pub async fn sent(self) -> Answer<Vec<Sent>> {
        fetch(Request::get(&format!("{}/sent", self.base)).build()).await
    }

    pub async fn history(self) -> Answer<Vec<Revision>> {
        fetch(Request::get(&format!("{}/history", self.base)).build()).await
    }

    pub async fn download(self, request: ExportRequest) -> Answer<()> {
        let response = send(Request::post(&format!("{}/export", self.base)).json(&request)).await?;
        let disposition = response.headers().get("content-disposition").unwrap_or_default();
        let bytes = response.binary().await.map_err(|_| unreachable())?;
        save_file(disposition.split('"').nth(1).unwrap_or_default(), &bytes)
            .map_err(|_| unexpected("the file could not be saved"))
    }

    pub async fn try_formula(&self, request: &FormulaRequest) -> Answer<FormulaResponse> {
        fetch(Request::post(&format!("{}/formula", self.base)).json(request)).await
    }

    pub async fn upload(&self, file: &File, to: &Destination, progress: impl Fn(f64) + 'static) -> Answer<()> {
        check_upload(&file.name(), file.size() as u64).map_err(|message| ErrorResponse::new("over_limit", message))?;
        let route = match to {
            Destination::New => format!("{}/files?", self.base),
            Destination::Slot(hash, slot) => {
                format!("{}/plans/{hash}/files?slot={}&", self.base, encode_uri_component(slot))
            }
            Destination::Replace(dataset) => format!("{}/replace?", self.dataset_url(dataset)),
            Destination::Append(dataset, repeats) => {
                let repeats = match repeats {
                    Repeats::Refuse => "refuse",
                    Repeats::Skip => "skip",
                    Repeats::Update => "update",
                    Repeats::Keep => "keep",
                };
                format!("{}/append?repeats={repeats}&", self.dataset_url(dataset))
            }
        };
        send_file(&format!("{route}name={}", encode_uri_component(&file.name())), file, progress).await
    }

    fn dataset_url(&self, dataset: &DatasetId) -> String {
        format!("{}/datasets/{}", self.base, encode_uri_component(&dataset.0))
    }

    /// Stops at the first that is refused.
    pub async fn commands(self, commands: Vec<Command>) -> Answer<()> {
        for command in commands {
            self.clone().command(command).await?;
        }
        Ok(())
    }

    pub async fn command(self, command: Command) -> Answer<()> {
        let post = |route: &str| Request::post(&format!("{}/{route}", self.base));
        let placed = |text| TextRequest { zone: Some(clock::zone()), viewpoint: address::viewpoint().ok(), ..text };
        let request = match command {
            Command::SetMode(mode) => Request::put(&format!("{}/mode", self.base)).json(&ModeRequest { mode }),
            Command::Message(text) => post("messages").json(&placed(text)),
            Command::Revise(hash, text) => post(&format!("plans/{hash}/revise")).json(&placed(text)),
            Command::Reply(answers) => post("answers").json(&AnswersRequest { answers }),
            Command::Choose(hash, answers) => post(&format!("plans/{hash}/choose")).json(&AnswersRequest { answers }),
            Command::Tick(hash, request) => post(&format!("plans/{hash}/steps")).json(&request),
            Command::Bind(hash, request) => post(&format!("plans/{hash}/bind")).json(&request),
            Command::Approve(hash, Approval { accept_unbound, fresh }) => {
                post(&format!("plans/{hash}/approve?accept_unbound={accept_unbound}&fresh={fresh}")).build()
            }
            Command::Abandon(hash) => post(&format!("plans/{hash}/abandon")).build(),
            Command::Edit(operation) => {
                post("edits").json(&EditRequest { operations: vec![operation], ..EditRequest::default() })
            }
            Command::Edits(request) => post("edits").json(&request),
            Command::ReadAgain(dataset, reading) => {
                Request::patch(&format!("{}/reading", self.dataset_url(&dataset))).json(&reading)
            }
            Command::Review => post("review").build(),
            Command::Keep(request) => post("keep").json(&request),
            Command::DeleteDataset(dataset) => Request::delete(&self.dataset_url(&dataset)).build(),
            Command::DeleteDashboard => Request::delete(&self.base).build(),
            Command::Resume => post("resume").build(),
            Command::Stop => post("stop").build(),
            Command::SaveRecipe(hash, name) => post(&format!("plans/{hash}/recipe")).json(&NameRequest { name }),
            Command::RunRecipe(id) => post(&format!("recipes/{id}")).build(),
            Command::DeleteRecipe(id) => Request::delete(&format!("{RECIPES}/{id}")).build(),
            Command::EditSettings(settings) => Request::patch(SETTINGS).json(&settings),
            Command::SetLlmKey(request) => Request::put(&format!("{SETTINGS}/llm-key")).json(&request),
            Command::RemoveLlmKey => Request::delete(&format!("{SETTINGS}/llm-key")).build(),
            Command::TestLlm(request) => {
                return send(Request::post(&format!("{SETTINGS}/llm-test")).json(&request)).await.map(drop);
            }
            Command::SetServerSettings(request) => Request::put(SERVER_SETTINGS).json(&request),
            Command::TestMail(to) => Request::post(&format!("{SERVER_SETTINGS}/mail-test")).json(&MailTest { to }),
            Command::Routine(command) => return self.routine(command).await,
            Command::Undo => post("undo").build(),
            Command::Redo => post("redo").build(),
            Command::Restore(version, Restoring { data }) => {
                post(&format!("history/{version}/restore?data={data}")).build()
            }
            Command::LoadSample => post("sample").build(),
            // Profiling can take a while, and other commands need not wait for it.
            Command::Connect(request) => return send(post("tables").json(&request)).await.map(drop),
            Command::AddSelect(request) => return send(post("selects").json(&request)).await.map(drop),
            Command::ChangeSelect(dataset, change) => {
                return send(Request::put(&format!("{}/select", self.dataset_url(&dataset))).json(&change))
                    .await
                    .map(drop);
            }
            Command::Refresh(dataset) => {
                return send(Request::post(&format!("{}/refresh", self.dataset_url(&dataset))).build()).await.map(drop);
            }
        };
        let _turn = self.turn.lock().await;
        send(request).await.map(drop)
    }
}

pub(super) async fn fetch<T: DeserializeOwned>(request: Result<Request, gloo_net::Error>) -> Answer<T> {
    let response = send(request).await?;
    response.json().await.map_err(|error| unexpected(&error.to_string()))
}

pub(super) async fn send(request: Result<Request, gloo_net::Error>) -> Answer<Response> {
    let response = async { request?.send().await }.await.map_err(|_| unreachable())?;
    if response.ok() {
        return Ok(response);
    }
    Err(refusal(response.status(), &response.text().await.unwrap_or_default()))
}

pub(super) fn refusal(status: u16, body: &str) -> ErrorResponse {
    let error: ErrorResponse = serde_json::from_str(body).unwrap_or_else(|_| match status {
        // A proxy's own page.
        502..=504 => unreachable(),
        _ => unexpected(&format!("status {status}")),
    });
    if error.code != "login_required" {
        return error;
    }
    set_logged_out(true);
    ErrorResponse { message: "Your session had ended, so that was not done. Try it again.".to_owned(), ..error }
}

pub(super) fn unreachable() -> ErrorResponse {
    ErrorResponse::new("unreachable", "Chalkline cannot be reached. Check that it is still running, then try again.")
}

pub(super) fn unexpected(cause: &str) -> ErrorResponse {
    let message = format!("Chalkline gave an answer that this page cannot read ({cause}). Reload the page.");
    ErrorResponse::new("unexpected", message)
}
