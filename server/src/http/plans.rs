//! The routes of plan versions and recipes.

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use chalkline_spec::api::{AnswersRequest, Approval, BindRequest, NameRequest, StoredRecipe, TextRequest};
use chalkline_spec::{DashboardId, PlanHash};
use serde::Deserialize;

use super::refusal::{Options, Payload};
use super::routes::{Answer, App, Status, UploadOptions, receive};
use crate::{Arrival, Service, ServiceError, recipe_to_yaml};

type Version = Path<(DashboardId, PlanHash)>;

pub(super) fn routes() -> Router<Service> {
    Router::new()
        .route("/dashboards/{id}/plans/{hash}/plan.md", get(markdown))
        .route("/dashboards/{id}/plans/{hash}/revise", post(revise))
        .route("/dashboards/{id}/plans/{hash}/choose", post(choose))
        .route("/dashboards/{id}/plans/{hash}/bind", post(bind))
        .route("/dashboards/{id}/plans/{hash}/files", post(bind_file))
        .route("/dashboards/{id}/plans/{hash}/approve", post(approve))
        .route("/dashboards/{id}/plans/{hash}/abandon", post(abandon))
        .route("/dashboards/{id}/plans/{hash}/recipe", post(save_recipe))
        .route("/dashboards/{id}/recipes/{hash}", post(run_recipe))
        .route("/recipes", get(recipes))
        .route("/recipes/{hash}", delete(delete_recipe))
        .route("/recipes/{hash}/recipe.yaml", get(recipe_file))
}

async fn markdown(State(service): App, Path((id, hash)): Version) -> Result<String, ServiceError> {
    service.plan_markdown(&id, &hash)
}

async fn revise(State(service): App, Path((id, hash)): Version, Payload(request): Payload<TextRequest>) -> Status {
    service.revise(&id, &hash, request).map(|_| StatusCode::ACCEPTED)
}

async fn choose(State(service): App, Path((id, hash)): Version, Payload(request): Payload<AnswersRequest>) -> Status {
    service.choose(&id, &hash, request.answers).map(|_| StatusCode::ACCEPTED)
}

async fn bind(State(service): App, Path((id, hash)): Version, Payload(request): Payload<BindRequest>) -> Status {
    service.bind(&id, &hash, request).map(|_| StatusCode::ACCEPTED)
}

#[derive(Deserialize)]
struct SlotOptions {
    slot: String,
}

async fn bind_file(
    State(service): App,
    Path((id, hash)): Version,
    Options(SlotOptions { slot }): Options<SlotOptions>,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Status {
    let (upload, name) = receive(&service, &options, body).await?;
    service
        .bind_file(&id, &hash, &slot, Arrival { path: upload.path(), name: &name })
        .await
        .map(|_| StatusCode::ACCEPTED)
}

async fn approve(State(service): App, Path((id, hash)): Version, Options(approval): Options<Approval>) -> Status {
    service.approve_with(&id, &hash, approval).map(|_| StatusCode::ACCEPTED)
}

async fn abandon(State(service): App, Path((id, hash)): Version) -> Status {
    service.abandon(&id, &hash).map(|()| StatusCode::NO_CONTENT)
}

async fn save_recipe(
    State(service): App,
    Path((id, hash)): Version,
    Payload(request): Payload<NameRequest>,
) -> Answer<StoredRecipe> {
    service.save_recipe(&id, &hash, &request.name).map(Json)
}

async fn run_recipe(State(service): App, Path((id, hash)): Version) -> Status {
    service.run_recipe(&id, service.recipe(&hash)?, Default::default()).map(|_| StatusCode::ACCEPTED)
}

async fn recipes(State(service): App) -> Answer<Vec<StoredRecipe>> {
    service.recipes().map(Json)
}

async fn delete_recipe(State(service): App, Path(hash): Path<PlanHash>) -> Status {
    service.delete_recipe(&hash).map(|()| StatusCode::NO_CONTENT)
}

async fn recipe_file(State(service): App, Path(hash): Path<PlanHash>) -> Result<String, ServiceError> {
    recipe_to_yaml(&service.recipe(&hash)?).map_err(|error| ServiceError::Invalid(format!("{error:#}")))
}
