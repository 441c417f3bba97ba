use std::sync::Arc;

use chalkline_spec::api::{
    ChangeRequest, ChangeResponse, DashboardSummary, DatabaseRequest, EarlyPlan, ErrorResponse, ExportRequest,
    FormulaRequest, FormulaResponse, LlmStatus, PrepareRequest, ResultsRequest, ResultsResponse, Revision, RowsRequest,
    RowsResponse, SelectPreview, SelectRequest, Sent, SourceRowsRequest, SourceRowsResponse, State, StoredRecipe,
    ValuesRequest, ValuesResponse, Word,
};
use chalkline_spec::{DashboardId, DatasetId, PlanHash, Repeats, Settings, check_upload};
use futures::lock::Mutex;
use gloo_net::http::Request;
use js_sys::encode_uri_component;
use web_sys::{AbortSignal, File};

use super::http::{Answer, fetch, fetch_promptly, send, unexpected, unreachable};
use super::transfer::{save_file, send_file};

const DASHBOARDS: &str = "/api/v1/dashboards";
pub(super) const RECIPES: &str = "/api/v1/recipes";
pub(super) const SETTINGS: &str = "/api/v1/settings";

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
    pub(super) turn: Arc<Mutex<()>>,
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
        fetch_promptly(&format!("{}/results", self.base), request, abort).await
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

    pub async fn early_plan(&self, file: &File, request: &str) -> Answer<Option<EarlyPlan>> {
        let start = file.slice_with_i32_and_i32(0, EarlyPlan::MOST_BYTES as i32).map_err(|_| unreachable())?;
        let [name, text] = [&file.name(), request].map(encode_uri_component);
        fetch(Request::post(&format!("{}/early-plan?name={name}&text={text}", self.base)).body(start)).await
    }

    pub(super) fn dataset_url(&self, dataset: &DatasetId) -> String {
        format!("{}/datasets/{}", self.base, encode_uri_component(&dataset.0))
    }
}
