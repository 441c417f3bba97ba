//! Starting and ending a session, by a password or by single sign-on.

use std::net::{IpAddr, SocketAddr};

use axum::Extension;
use axum::extract::ConnectInfo;
use axum::http::header::{HOST, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName, Method, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use chalkline_spec::team::LoginRequest;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use schemars::JsonSchema;
use serde::Deserialize;

use super::gate::{ANYONE, App, SESSION_COOKIE, VIEWER, cookie, secret};
use super::refusal::{Options, Payload};
use super::table::{Route, route};
use super::{API, Site};
use crate::accounts::SESSION_HOURS;
use crate::accounts::sign_on::SignOn;
use crate::{Accounts, ServiceError};

/// Shows that this browser has given the right password before.
const BROWSER_COOKIE: &str = "chalkline-browser";
const JOURNEY_COOKIE: &str = "chalkline-sign-on";
/// A browser drops a cookie of over 4,096 bytes.
const MOST_ADDRESS_BYTES: usize = 2000;

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(ANYONE, Method::POST, "/login", log_in, "Start a session, held in a cookie").takes::<LoginRequest>(),
        route(VIEWER, Method::POST, "/logout", log_out, "End the session"),
        route(ANYONE, Method::GET, "/sign-on", sign_on, "Send a browser to the identity provider")
            .with::<Departure>()
            .redirects(),
        route(ANYONE, Method::GET, "/sign-on/callback", come_back, "Take a browser back from the identity provider")
            .with::<Return>()
            .redirects(),
    ]
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Departure {
    /// The query string of the page to open afterwards.
    then: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Return {
    code: String,
    state: String,
}

/// The browser comes back from the provider's site, and would not send a strict cookie from there.
fn setting(name: &'static str, value: String, lifetime: Duration, origin: &str) -> (HeaderName, String) {
    let same_site = if name == JOURNEY_COOKIE { SameSite::Lax } else { SameSite::Strict };
    let cookie = Cookie::build((name, value)).path("/").http_only(true).same_site(same_site);
    (SET_COOKIE, cookie.secure(origin.starts_with("https:")).max_age(lifetime).to_string())
}

fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> &str {
    headers.get_all(name).iter().next_back().and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Only a server that was told of a proxy believes the address that the proxy adds.
fn client_address(site: &Site, headers: &HeaderMap, peer: Option<SocketAddr>) -> Option<IpAddr> {
    let forwarded =
        site.origin().and_then(|_| header(headers, "x-forwarded-for").rsplit(',').next()?.trim().parse().ok());
    forwarded.or(peer.map(|peer| peer.ip()))
}

async fn log_in(
    Extension(accounts): Extension<Accounts>,
    Extension(site): Extension<Site>,
    peer: Option<Extension<ConnectInfo<SocketAddr>>>,
    headers: HeaderMap,
    Payload(request): Payload<LoginRequest>,
) -> Result<impl IntoResponse, ServiceError> {
    let (origin, browser) = (site.origin().unwrap_or(header(&headers, ORIGIN)), cookie(&headers, BROWSER_COOKIE));
    let address = client_address(&site, &headers, peer.map(|Extension(ConnectInfo(peer))| peer));
    let (session, browser) = accounts.log_in(&request, address, browser.as_deref()).await?;
    let cookies = [
        setting(SESSION_COOKIE, session, Duration::hours(SESSION_HOURS), origin),
        setting(BROWSER_COOKIE, browser, Duration::days(365), origin),
    ];
    Ok((StatusCode::NO_CONTENT, AppendHeaders(cookies)))
}

async fn log_out(Extension(service): App, headers: HeaderMap) -> Result<impl IntoResponse, ServiceError> {
    service.accounts().log_out(&secret(&headers).unwrap_or_default())?;
    service.recheck_watchers();
    Ok((StatusCode::NO_CONTENT, [setting(SESSION_COOKIE, String::new(), Duration::ZERO, "")]))
}

fn callback(site: &Site, headers: &HeaderMap) -> String {
    let origin = site.origin().map_or_else(|| format!("http://{}", header(headers, HOST)), str::to_owned);
    format!("{origin}{API}/sign-on/callback")
}

/// The login page has the words for each cause, so that no address can put others there.
fn turned_away(cause: &str) -> Response {
    Redirect::to(&format!("/?sign-on={cause}")).into_response()
}

fn failed(error: &ServiceError) -> Response {
    tracing::warn!(%error, "single sign-on failed");
    turned_away(if matches!(error, ServiceError::LoginRequired) { "expired" } else { "failed" })
}

async fn sign_on(
    Extension(sign_on): Extension<SignOn>,
    Extension(site): Extension<Site>,
    headers: HeaderMap,
    Options(Departure { mut then }): Options<Departure>,
) -> Response {
    if then.len() > MOST_ADDRESS_BYTES || !then.bytes().all(|byte| byte.is_ascii_graphic()) {
        then.clear();
    }
    let callback = callback(&site, &headers);
    match sign_on.begin(&callback, then).await {
        Ok((url, journey)) => {
            ([setting(JOURNEY_COOKIE, journey, Duration::minutes(15), &callback)], Redirect::to(&url)).into_response()
        }
        Err(error) => failed(&error),
    }
}

async fn come_back(
    Extension(sign_on): Extension<SignOn>,
    Extension(site): Extension<Site>,
    headers: HeaderMap,
    Options(Return { code, state }): Options<Return>,
) -> Response {
    if code.is_empty() {
        return turned_away("declined");
    }
    let (callback, journey) = (callback(&site, &headers), cookie(&headers, JOURNEY_COOKIE).unwrap_or_default());
    match sign_on.finish(&callback, &journey, &state, code).await {
        Ok((Some(session), then)) => {
            let cookies = [
                setting(SESSION_COOKIE, session, Duration::hours(SESSION_HOURS), &callback),
                setting(JOURNEY_COOKIE, String::new(), Duration::ZERO, &callback),
            ];
            (AppendHeaders(cookies), Redirect::to(&format!("/?{then}"))).into_response()
        }
        Ok((None, _)) => turned_away("no-role"),
        Err(error) => failed(&error),
    }
}
