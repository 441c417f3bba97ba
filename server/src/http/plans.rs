//! The routes of plan versions and recipes.

use axum::body::Body;
use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::api::{AnswersRequest, Approval, BindRequest, NameRequest, StepRequest, StoredRecipe, TextRequest};
use chalkline_spec::{DashboardId, PlanHash};
use schemars::JsonSchema;
use serde::Deserialize;

use super::gate::{App, EDITOR};
use super::refusal::{Options, Payload};
use super::table::{Answer, Route, Status, route};
use super::uploads::{UploadOptions, receive};
use crate::{Arrival, ServiceError, recipe_to_yaml};

type Version = Path<(DashboardId, PlanHash)>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(EDITOR, Method::GET, "/dashboards/{id}/plans/{hash}/plan.md", markdown, "Read a plan as Markdown")
            .gives_media("text/plain"),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/revise", revise, "Revise a plan in words")
            .takes::<TextRequest>()
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/choose", choose, "Change a plan's assumptions")
            .takes::<AnswersRequest>()
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/steps", tick, "Untick a step, or tick it again")
            .takes::<StepRequest>()
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/bind", bind, "Bind a dataset to a slot")
            .takes::<BindRequest>()
            .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/files", bind_file, "Bind a new file to a slot")
            .takes_a_file()
            .with::<UploadOptions>()
            .with::<SlotOptions>()
            .starts_work(),
        route(
            EDITOR,
            Method::POST,
            "/dashboards/{id}/plans/{hash}/approve",
            approve,
            "Approve and run this very version",
        )
        .with::<Approval>()
        .starts_work(),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/abandon", abandon, "Abandon a plan"),
        route(EDITOR, Method::POST, "/dashboards/{id}/plans/{hash}/recipe", save_recipe, "Save a plan as a recipe")
            .takes::<NameRequest>()
            .gives::<StoredRecipe>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/recipes/{hash}", run_recipe, "Offer a recipe as a plan")
            .starts_work(),
        route(EDITOR, Method::GET, "/recipes", recipes, "List the recipes").gives::<Vec<StoredRecipe>>(),
        route(EDITOR, Method::DELETE, "/recipes/{hash}", delete_recipe, "Delete a recipe"),
        route(EDITOR, Method::GET, "/recipes/{hash}/recipe.yaml", recipe_file, "Read a recipe as a file")
            .gives_media("text/plain"),
    ]
}

async fn markdown(Extension(service): App, Path((id, hash)): Version) -> Result<String, ServiceError> {
    service.plan_markdown(&id, &hash)
}

async fn revise(Extension(service): App, Path((id, hash)): Version, Payload(request): Payload<TextRequest>) -> Status {
    service.revise(&id, &hash, request).map(|_| StatusCode::ACCEPTED)
}

async fn tick(Extension(service): App, Path((id, hash)): Version, Payload(request): Payload<StepRequest>) -> Status {
    service.tick(&id, &hash, request).map(|_| StatusCode::ACCEPTED)
}

async fn choose(
    Extension(service): App,
    Path((id, hash)): Version,
    Payload(request): Payload<AnswersRequest>,
) -> Status {
    service.choose(&id, &hash, request.answers).map(|_| StatusCode::ACCEPTED)
}

async fn bind(Extension(service): App, Path((id, hash)): Version, Payload(request): Payload<BindRequest>) -> Status {
    service.bind(&id, &hash, request).map(|_| StatusCode::ACCEPTED)
}

#[derive(Deserialize, JsonSchema)]
struct SlotOptions {
    slot: String,
}

async fn bind_file(
    Extension(service): App,
    Path((id, hash)): Version,
    Options(SlotOptions { slot }): Options<SlotOptions>,
    Options(options): Options<UploadOptions>,
    body: Body,
) -> Status {
    let (upload, name, _) = receive(&service, &options, body).await?;
    service
        .bind_file(&id, &hash, &slot, Arrival { path: upload.path(), name: &name })
        .await
        .map(|_| StatusCode::ACCEPTED)
}

async fn approve(Extension(service): App, Path((id, hash)): Version, Options(approval): Options<Approval>) -> Status {
    service.approve_with(&id, &hash, approval).map(|_| StatusCode::ACCEPTED)
}

async fn abandon(Extension(service): App, Path((id, hash)): Version) -> Status {
    service.abandon(&id, &hash).map(|()| StatusCode::NO_CONTENT)
}

async fn save_recipe(
    Extension(service): App,
    Path((id, hash)): Version,
    Payload(request): Payload<NameRequest>,
) -> Answer<StoredRecipe> {
    service.save_recipe(&id, &hash, &request.name).map(Json)
}

async fn run_recipe(Extension(service): App, Path((id, hash)): Version) -> Status {
    service.run_recipe(&id, service.recipe(&hash)?, Default::default()).map(|_| StatusCode::ACCEPTED)
}

async fn recipes(Extension(service): App) -> Answer<Vec<StoredRecipe>> {
    service.recipes().map(Json)
}

async fn delete_recipe(Extension(service): App, Path(hash): Path<PlanHash>) -> Status {
    service.delete_recipe(&hash).map(|()| StatusCode::NO_CONTENT)
}

async fn recipe_file(Extension(service): App, Path(hash): Path<PlanHash>) -> Result<String, ServiceError> {
    recipe_to_yaml(&service.recipe(&hash)?).map_err(|error| ServiceError::Invalid(format!("{error:#}")))
}
