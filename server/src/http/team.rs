//! Accounts, API tokens, and what the whole server is connected to.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use chalkline_spec::api::NameRequest;
use chalkline_spec::server_settings::{MailTest, ServerSettings, ServerSettingsRequest};
use chalkline_spec::team::{Account, AccountChange, Address, Identity, NewAccount, NewToken, PasswordRequest, Token};

use super::Site;
use super::gate::{ADMIN, ANYONE, App, VIEWER};
use super::refusal::Payload;
use super::table::{Answer, Route, Status, route};
use crate::accounts::Whence;
use crate::store::Store;
use crate::{Service, ServiceError};

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(ANYONE, Method::GET, "/health", health, "Check that the server answers, and its database is sound"),
        route(ANYONE, Method::GET, "/site", site, "Read the address at which its pages work").gives::<Address>(),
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
        route(
            ADMIN,
            Method::PUT,
            "/accounts/{name}",
            change_account,
            "Set a role, a password, an address or groups, or allow SQL",
        )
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
        route(ADMIN, Method::GET, "/server-settings", server_settings, "Read the mail, sign-on and folder settings")
            .gives::<ServerSettings>(),
        route(
            ADMIN,
            Method::PUT,
            "/server-settings",
            set_server_settings,
            "Replace the mail, sign-on and folder settings",
        )
        .takes::<ServerSettingsRequest>(),
        route(ADMIN, Method::POST, "/server-settings/mail-test", test_mail, "Send an email with no data in it")
            .takes::<MailTest>(),
    ]
}

async fn health(Extension(store): Extension<Arc<Store>>) -> Status {
    store.check().map(|()| StatusCode::NO_CONTENT)
}

async fn site(Extension(site): Extension<Site>, Extension(store): Extension<Arc<Store>>) -> Json<Address> {
    let has_sign_on = store.server_settings().is_ok_and(|settings| settings.sign_on.is_some());
    Json(Address { origin: site.origin().map(str::to_owned), has_sign_on })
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
    accounts.verify(name, &request.old, |_| Whence::Known(String::new())).await?;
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

async fn server_settings(Extension(service): App) -> Answer<ServerSettings> {
    service.server_settings().map(Json)
}

async fn set_server_settings(Extension(service): App, Payload(request): Payload<ServerSettingsRequest>) -> Status {
    service.set_server_settings(&request).await.map(|()| StatusCode::NO_CONTENT)
}

async fn test_mail(Extension(service): App, Payload(MailTest { to }): Payload<MailTest>) -> Status {
    service.test_mail(to.trim()).await.map(|()| StatusCode::NO_CONTENT)
}
