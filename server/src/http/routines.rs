//! Live sources, deliveries and alerts.

use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::api::{Refreshing, RoutineStatus, Sending};
use chalkline_spec::{DashboardId, Dataset, Feed, Routine, RoutineId};

use super::gate::{App, EDITOR};
use super::refusal::{Options, Payload};
use super::table::{Answer, Route, Status, route};
use crate::ServiceError;

type Id = Path<DashboardId>;
type One = Path<(DashboardId, RoutineId)>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(
            EDITOR,
            Method::POST,
            "/dashboards/{id}/feeds",
            follow,
            "Add the data at a path or a URL, and keep it current",
        )
        .takes::<Feed>()
        .gives::<Vec<Dataset>>(),
        route(EDITOR, Method::GET, "/dashboards/{id}/routines", list, "List the live sources, deliveries and alerts")
            .gives::<Vec<RoutineStatus>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/routines", add, "Set up a live source, a delivery or an alert")
            .takes::<Routine>()
            .gives::<RoutineStatus>(),
        route(
            EDITOR,
            Method::PUT,
            "/dashboards/{id}/routines/{routine}",
            change,
            "Replace a routine, and become its owner",
        )
        .takes::<Routine>()
        .gives::<RoutineStatus>(),
        route(EDITOR, Method::DELETE, "/dashboards/{id}/routines/{routine}", end, "End a routine"),
        route(EDITOR, Method::POST, "/dashboards/{id}/routines/{routine}/refresh", refresh, "Read a live source now")
            .with::<Refreshing>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/routines/{routine}/test", test, "Send a test to its recipients")
            .gives::<Vec<Sending>>(),
        route(EDITOR, Method::GET, "/dashboards/{id}/sendings", log, "List what was sent or held, newest first")
            .gives::<Vec<Sending>>(),
        route(
            EDITOR,
            Method::POST,
            "/dashboards/{id}/sendings/{sending}/again",
            again,
            "Send again what did not arrive",
        )
        .gives::<Sending>(),
    ]
}

/// Work that goes on if the caller leaves, so that closing a tab leaves no message in doubt.
async fn finished<T: Send + 'static>(
    work: impl Future<Output = Result<T, ServiceError>> + Send + 'static,
) -> Answer<T> {
    tokio::spawn(work).await.map_err(std::io::Error::other)?.map(Json)
}

async fn follow(Extension(service): App, Path(id): Id, Payload(feed): Payload<Feed>) -> Answer<Vec<Dataset>> {
    finished(async move { service.follow(&id, feed).await }).await
}

async fn list(Extension(service): App, Path(id): Id) -> Answer<Vec<RoutineStatus>> {
    service.routines(&id).map(Json)
}

async fn add(Extension(service): App, Path(id): Id, Payload(routine): Payload<Routine>) -> Answer<RoutineStatus> {
    finished(async move { service.set_routine(&id, None, routine).await }).await
}

async fn change(
    Extension(service): App,
    Path((id, old)): One,
    Payload(routine): Payload<Routine>,
) -> Answer<RoutineStatus> {
    finished(async move { service.set_routine(&id, Some(&old), routine).await }).await
}

async fn end(Extension(service): App, Path((id, routine)): One) -> Status {
    service.end_routine(&id, &routine).map(|()| StatusCode::NO_CONTENT)
}

async fn refresh(Extension(service): App, Path((id, routine)): One, Options(how): Options<Refreshing>) -> Status {
    finished(async move { service.refresh_now(&id, &routine, how.force).await }).await.map(|_| StatusCode::NO_CONTENT)
}

async fn test(Extension(service): App, Path((id, routine)): One) -> Answer<Vec<Sending>> {
    finished(async move { service.send_test(&id, &routine).await }).await
}

async fn log(Extension(service): App, Path(id): Id) -> Answer<Vec<Sending>> {
    service.sendings(&id).map(Json)
}

async fn again(Extension(service): App, Path((id, sending)): Path<(DashboardId, String)>) -> Answer<Sending> {
    let sending = sending.parse().map_err(|_| ServiceError::NotFound("message"))?;
    finished(async move { service.send_again(&id, sending).await }).await
}
