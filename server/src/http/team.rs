//! Logging in, accounts, API tokens and share links.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::header::{ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use chalkline_spec::DashboardId;
use chalkline_spec::api::NameRequest;
use chalkline_spec::team::{
    Account, AccountChange, Address, Identity, LoginRequest, NewAccount, NewToken, PasswordRequest, Share, Token,
};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

use super::Site;
use super::gate::{ADMIN, ANYONE, App, EDITOR, SESSION_COOKIE, VIEWER, secret};
use super::refusal::Payload;
use super::table::{Answer, Route, Status, route};
use crate::accounts::SESSION_HOURS;
use crate::store::Store;
use crate::{Accounts, Service, ServiceError};

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(ANYONE, Method::GET, "/health", health, "Check that the server answers, and its database is sound"),
        route(ANYONE, Method::GET, "/site", site, "Read the address at which its pages work").gives::<Address>(),
        route(ANYONE, Method::POST, "/login", log_in, "Start a session, held in a cookie").takes::<LoginRequest>(),
        route(VIEWER, Method::POST, "/logout", log_out, "End the session"),
        route(VIEWER, Method::GET, "/identity", identity, "Read who you are").gives::<Identity>(),
        route(VIEWER, Method::PUT, "/password", set_password, "Change your password, and end your sessions")
            .takes::<PasswordRequest>(),
        route(VIEWER, Method::GET, "/tokens", tokens, "List your API tokens").gives::<Vec<Token>>(),
        route(VIEWER, Method::POST, "/tokens", add_token, "Make an API token")
            .takes::<NameRequest>()
            .gives::<NewToken>(),
        route(VIEWER, Method::DELETE, "/tokens/{token}", revoke_token, "Revoke one of your API tokens"),
        route(ADMIN, Method::GET, "/accounts", accounts, "List the accounts").gives::<Vec<Account>>(),
        route(ADMIN, Method::POST, "/accounts", add_account, "Add an account").takes::<NewAccount>(),
        route(ADMIN, Method::PUT, "/accounts/{name}", change_account, "Set a role or a password, or allow SQL")
            .takes::<AccountChange>(),
        route(ADMIN, Method::DELETE, "/accounts/{name}", remove_account, "Remove an account"),
        route(ADMIN, Method::GET, "/accounts/{name}/tokens", tokens_of, "List an account's API tokens")
            .gives::<Vec<Token>>(),
        route(
            ADMIN,
            Method::DELETE,
            "/accounts/{name}/tokens/{token}",
            revoke_token_of,
            "Revoke an account's API token",
        ),
        route(EDITOR, Method::GET, "/dashboards/{id}/link", link, "Read the share link").gives::<Share>(),
        route(EDITOR, Method::PUT, "/dashboards/{id}/link", share, "Make a share link, unless there is one")
            .gives::<Share>(),
        route(EDITOR, Method::DELETE, "/dashboards/{id}/link", revoke_link, "Revoke the share link"),
    ]
}

async fn health(Extension(store): Extension<Arc<Store>>) -> Status {
    store.check().map(|()| StatusCode::NO_CONTENT)
}

async fn site(Extension(site): Extension<Site>) -> Json<Address> {
    Json(Address { origin: site.origin().map(str::to_owned) })
}

fn with_session(secret: String, lifetime: Duration, is_secure: bool) -> impl IntoResponse {
    let cookie = Cookie::build((SESSION_COOKIE, secret)).path("/").http_only(true).same_site(SameSite::Strict);
    (StatusCode::NO_CONTENT, [(SET_COOKIE, cookie.secure(is_secure).max_age(lifetime).to_string())])
}

async fn log_in(
    Extension(accounts): Extension<Accounts>,
    Extension(site): Extension<Site>,
    headers: HeaderMap,
    Payload(request): Payload<LoginRequest>,
) -> Result<impl IntoResponse, ServiceError> {
    let origin = site.origin().or_else(|| headers.get(ORIGIN)?.to_str().ok());
    let is_secure = origin.is_some_and(|origin| origin.starts_with("https:"));
    Ok(with_session(
        accounts.log_in(&request.name, &request.password).await?,
        Duration::hours(SESSION_HOURS),
        is_secure,
    ))
}

async fn log_out(Extension(service): App, headers: HeaderMap) -> Result<impl IntoResponse, ServiceError> {
    service.accounts().log_out(&secret(&headers).unwrap_or_default())?;
    service.recheck_watchers();
    Ok(with_session(String::new(), Duration::ZERO, false))
}

async fn identity(Extension(service): App) -> Json<Identity> {
    Json(service.identity().clone())
}

fn own_name(service: &Service) -> Result<&str, ServiceError> {
    let why = "This Chalkline serves only its own machine, and has no login. Start it with --host or --public-url.";
    service.identity().name.as_deref().ok_or_else(|| ServiceError::Invalid(why.to_owned()))
}

/// Someone may have lost access, and must not go on watching.
fn access_changed(service: &Service) -> StatusCode {
    service.recheck_watchers();
    StatusCode::NO_CONTENT
}

async fn set_password(Extension(service): App, Payload(request): Payload<PasswordRequest>) -> Status {
    let (accounts, name) = (service.accounts(), own_name(&service)?);
    accounts.verify(name, &request.old).await?;
    accounts.change(name, &AccountChange { password: Some(request.new), ..AccountChange::default() }).await?;
    Ok(access_changed(&service))
}

async fn tokens(Extension(service): App) -> Answer<Vec<Token>> {
    service.accounts().tokens(own_name(&service)?).map(Json)
}

async fn add_token(Extension(service): App, Payload(request): Payload<NameRequest>) -> Answer<NewToken> {
    service.accounts().add_token(own_name(&service)?, &request.name).map(Json)
}

async fn revoke_token(Extension(service): App, Path(token): Path<String>) -> Status {
    service.accounts().revoke_token(own_name(&service)?, &token).map(|()| access_changed(&service))
}

async fn accounts(Extension(service): App) -> Answer<Vec<Account>> {
    service.accounts().all().map(Json)
}

async fn add_account(Extension(service): App, Payload(account): Payload<NewAccount>) -> Status {
    service.accounts().add(&account).await.map(|()| StatusCode::NO_CONTENT)
}

async fn change_account(
    Extension(service): App,
    Path(name): Path<String>,
    Payload(change): Payload<AccountChange>,
) -> Status {
    service.accounts().change(&name, &change).await.map(|()| access_changed(&service))
}

async fn remove_account(Extension(service): App, Path(name): Path<String>) -> Status {
    service.accounts().remove(&name).map(|()| access_changed(&service))
}

async fn tokens_of(Extension(service): App, Path(name): Path<String>) -> Answer<Vec<Token>> {
    service.accounts().tokens(&name).map(Json)
}

async fn revoke_token_of(Extension(service): App, Path((name, token)): Path<(String, String)>) -> Status {
    service.accounts().revoke_token(&name, &token).map(|()| access_changed(&service))
}

async fn link(Extension(service): App, Path(id): Path<DashboardId>) -> Answer<Share> {
    service.link(&id).map(Json)
}

async fn share(Extension(service): App, Path(id): Path<DashboardId>) -> Answer<Share> {
    service.share(&id).map(Json)
}

async fn revoke_link(Extension(service): App, Path(id): Path<DashboardId>) -> Status {
    service.revoke_link(&id).map(|()| StatusCode::NO_CONTENT)
}
