//! Who may open a dashboard, and its links.

use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::DashboardId;
use chalkline_spec::access::{Access, Grantee, LinkTerms, SharedLink};
use chalkline_spec::team::Share;

use super::gate::{App, EDITOR};
use super::refusal::Payload;
use super::table::{Answer, Route, Status, route};

type Id = Path<DashboardId>;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(EDITOR, Method::GET, "/grantees", grantees, "List the people and the groups").gives::<Vec<Grantee>>(),
        route(EDITOR, Method::GET, "/dashboards/{id}/access", access, "Read who may open it").gives::<Access>(),
        route(
            EDITOR,
            Method::PUT,
            "/dashboards/{id}/access",
            set_access,
            "Say who may open it, as its owner or an admin",
        )
        .takes::<Access>(),
        route(EDITOR, Method::GET, "/dashboards/{id}/links", links, "List the links").gives::<Vec<SharedLink>>(),
        route(EDITOR, Method::POST, "/dashboards/{id}/links", add_link, "Make a link")
            .takes::<LinkTerms>()
            .gives::<SharedLink>(),
        route(EDITOR, Method::DELETE, "/dashboards/{id}/links/{link}", revoke_link, "Revoke a link"),
        route(EDITOR, Method::GET, "/dashboards/{id}/link", link, "Read the link that has no terms").gives::<Share>(),
        route(EDITOR, Method::PUT, "/dashboards/{id}/link", share, "Make a link with no terms, unless there is one")
            .gives::<Share>(),
        route(EDITOR, Method::DELETE, "/dashboards/{id}/link", revoke_links, "Revoke every link"),
    ]
}

async fn grantees(Extension(service): App) -> Answer<Vec<Grantee>> {
    service.grantees().map(Json)
}

async fn access(Extension(service): App, Path(id): Id) -> Answer<Access> {
    service.access(&id).map(Json)
}

async fn set_access(Extension(service): App, Path(id): Id, Payload(access): Payload<Access>) -> Status {
    service.set_access(&id, access).await.map(|()| StatusCode::NO_CONTENT)
}

async fn links(Extension(service): App, Path(id): Id) -> Answer<Vec<SharedLink>> {
    service.links(&id).map(Json)
}

async fn add_link(Extension(service): App, Path(id): Id, Payload(terms): Payload<LinkTerms>) -> Answer<SharedLink> {
    service.add_link(&id, terms).await.map(Json)
}

async fn revoke_link(Extension(service): App, Path((id, link)): Path<(DashboardId, String)>) -> Status {
    service.revoke_links(&id, Some(&link)).map(|()| StatusCode::NO_CONTENT)
}

async fn link(Extension(service): App, Path(id): Id) -> Answer<Share> {
    service.link(&id).map(Json)
}

async fn share(Extension(service): App, Path(id): Id) -> Answer<Share> {
    service.share(&id).map(Json)
}

async fn revoke_links(Extension(service): App, Path(id): Id) -> Status {
    service.revoke_links(&id, None).map(|()| StatusCode::NO_CONTENT)
}
