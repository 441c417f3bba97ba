//! Files on their way in, and datasets on their way out.

use std::io::Write;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_datasets::Passing;
use chalkline_spec::api::{EarlyPlan, Edited};
use chalkline_spec::wording::number;
use chalkline_spec::{DashboardId, Dataset, DatasetId, Reading, Repeats, check_upload};
use futures::StreamExt;
use schemars::JsonSchema;
use serde::Deserialize;
use tempfile::NamedTempFile;
use tokio::sync::mpsc;

use super::gate::{App, EDITOR};
use super::refusal::{Options, Payload};
use super::table::{Answer, Route, Status, route};
use crate::store::fingerprint_from;
use crate::{Arrival, Service, ServiceError};

const CHUNKS_WAITING: usize = 8;

type Id = Path<DashboardId>;
type Data = Path<(DashboardId, DatasetId)>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(EDITOR, Method::POST, "/dashboards/{id}/files", upload, "Add a file")
            .takes_a_file()
            .with::<UploadOptions>()
            .gives::<Vec<Dataset>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/early-plan", early_plan, "Outline a plan from a file's start")
            .takes_a_file()
            .with::<EarlyPlanOptions>()
            .gives::<Option<EarlyPlan>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/sample", sample, "Add the synthetic sample")
            .gives::<Vec<Dataset>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/datasets/{dataset}/replace", replace, "Replace a dataset's rows")
            .takes_a_file()
            .with::<UploadOptions>()
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/datasets/{dataset}/append", append, "Append a file to a dataset")
            .takes_a_file()
            .with::<UploadOptions>()
            .starts_work(),
        route(
            EDITOR,
            Method::PUT,
            "/dashboards/{id}/datasets/{dataset}/reading",
            read_again,
            "Read a dataset's files another way",
        )
        .takes::<Reading>()
        .starts_work(),
        route(
            EDITOR,
            Method::PATCH,
            "/dashboards/{id}/datasets/{dataset}/reading",
            edit_reading,
            "Change part of how a dataset is read, and plan a waiting plan again",
        )
        .takes::<Edited<Reading>>()
        .starts_work(),
        route(
            EDITOR,
            Method::DELETE,
            "/dashboards/{id}/datasets/{dataset}",
            delete,
            "Delete a dataset and all that uses it, for good",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct UploadOptions {
    /// Only ever shown, and asked for its extension. It is never opened as a path.
    name: String,
    #[serde(default)]
    repeats: Repeats,
}

#[derive(Deserialize, JsonSchema)]
struct EarlyPlanOptions {
    /// The file's.
    name: String,
    /// The request that waits for it.
    text: String,
}

/// Streams a request's body to disk. Gives the file, its name and its fingerprint.
pub(super) async fn receive(
    service: &Service,
    options: &UploadOptions,
    body: Body,
) -> Result<(NamedTempFile, String, String), ServiceError> {
    let name = options.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let check_size = |bytes| check_upload(&name, bytes).map_err(ServiceError::OverLimit);
    check_size(body.size_hint().lower())?;
    let upload = service.upload_file()?;
    let (mut file, (arrived, mut waiting)) = (Passing::from(upload.reopen()?), mpsc::channel::<Bytes>(CHUNKS_WAITING));
    let writing = tokio::task::spawn_blocking(move || {
        std::iter::from_fn(|| waiting.blocking_recv()).try_for_each(|chunk| file.write_all(&chunk))
    });
    let (mut chunks, mut size, mut contents) = (body.into_data_stream(), 0, blake3::Hasher::new());
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|_| ServiceError::UnreadableFile(format!("{name} did not arrive whole. Add it again.")))?;
        size += chunk.len() as u64;
        check_size(size)?;
        contents.update(&chunk);
        // A browser reads no answer until it has sent everything, so a full disk is reported only at the end.
        arrived.send(chunk).await.ok();
    }
    drop(arrived);
    writing.await.map_err(std::io::Error::other)??;
    Ok((upload, name, fingerprint_from(&contents)))
}

async fn upload(
    Extension(service): App,
    Path(id): Id,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Answer<Vec<Dataset>> {
    let (upload, name, print) = receive(&service, &options, body).await?;
    service.import_printed(&id, Arrival { path: upload.path(), name: &name }, &print).await.map(Json)
}

async fn early_plan(
    Extension(service): App,
    Path(id): Id,
    Options(EarlyPlanOptions { name, text }): Options<EarlyPlanOptions>,
    body: Body,
) -> Answer<Option<EarlyPlan>> {
    let most = EarlyPlan::MOST_BYTES;
    let too_long =
        |_| ServiceError::OverLimit(format!("Send no more than the first {} bytes of {name}.", number(most as u64)));
    let start = axum::body::to_bytes(body, most).await.map_err(too_long)?;
    service.early_plan(&id, &name, &start, &text).await.map(Json)
}

async fn replace(
    Extension(service): App,
    Path((id, dataset)): Data,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Status {
    let (upload, name, _) = receive(&service, &options, body).await?;
    service.replace(&id, &dataset, Arrival { path: upload.path(), name: &name }).await.map(|_| StatusCode::ACCEPTED)
}

async fn append(
    Extension(service): App,
    Path((id, dataset)): Data,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Status {
    let (upload, name, _) = receive(&service, &options, body).await?;
    let file = Arrival { path: upload.path(), name: &name };
    service.append(&id, &dataset, file, options.repeats).await.map(|_| StatusCode::ACCEPTED)
}

async fn read_again(Extension(service): App, Path((id, dataset)): Data, Payload(reading): Payload<Reading>) -> Status {
    service.read_again(&id, &dataset, reading).await.map(|_| StatusCode::ACCEPTED)
}

async fn edit_reading(
    Extension(service): App,
    Path((id, dataset)): Data,
    Payload(edited): Payload<Edited<Reading>>,
) -> Status {
    service.edit_reading(&id, &dataset, &edited).await.map(|_| StatusCode::ACCEPTED)
}

async fn sample(Extension(service): App, Path(id): Id) -> Answer<Vec<Dataset>> {
    service.import_sample(&id).await.map(Json)
}

async fn delete(Extension(service): App, Path((id, dataset)): Data) -> Status {
    service.delete_dataset(&id, &dataset).await.map(|()| StatusCode::NO_CONTENT)
}
