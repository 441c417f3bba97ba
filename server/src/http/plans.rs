//! The routes of plan versions and recipes.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{Method, StatusCode};
use chalkline_spec::api::{AnswersRequest, Approval, BindRequest, NameRequest, StoredRecipe, TextRequest};
use chalkline_spec::{DashboardId, PlanHash};
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::{Options, Payload};
use super::routes::{Answer, App, Status, UploadOptions, receive};
use super::table::{Route, route};
use crate::{Arrival, ServiceError, recipe_to_yaml};

type Version = Path<(DashboardId, PlanHash)>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(Method::GET, "/dashboards/{id}/plans/{hash}/plan.md", markdown, "Read a plan as Markdown")
            .gives_media("text/plain"),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/revise", revise, "Revise a plan in words")
            .takes::<TextRequest>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/choose", choose, "Change a plan's assumptions")
            .takes::<AnswersRequest>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/bind", bind, "Bind a dataset to a slot")
            .takes::<BindRequest>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/files", bind_file, "Bind a new file to a slot")
            .takes_a_file()
            .with::<UploadOptions>()
            .with::<SlotOptions>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/approve", approve, "Approve and run this very version")
            .with::<Approval>()
            .starts_work(),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/abandon", abandon, "Abandon a plan"),
        route(Method::POST, "/dashboards/{id}/plans/{hash}/recipe", save_recipe, "Save a plan as a recipe")
            .takes::<NameRequest>()
            .gives::<StoredRecipe>(),
        route(Method::POST, "/dashboards/{id}/recipes/{hash}", run_recipe, "Offer a recipe as a plan").starts_work(),
        route(Method::GET, "/recipes", recipes, "List the recipes").gives::<Vec<StoredRecipe>>(),
        route(Method::DELETE, "/recipes/{hash}", delete_recipe, "Delete a recipe"),
        route(Method::GET, "/recipes/{hash}/recipe.yaml", recipe_file, "Read a recipe as a file")
            .gives_media("text/plain"),
    ]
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

#[derive(Deserialize, JsonSchema)]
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
