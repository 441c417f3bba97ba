//! Keeps other sites' pages away, and the browser from running anything but the app.

use axum::Extension;
use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use super::Site;
use super::refusal::refusal;

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// For the page of a link that may be shown in frames.
pub(super) fn policy_within(origins: &[String]) -> Option<HeaderValue> {
    let policy = POLICY.replace("frame-ancestors 'none'", &format!("frame-ancestors {}", origins.join(" ")));
    HeaderValue::from_str(&policy).ok().filter(|_| !origins.is_empty())
}

pub(super) async fn own_pages_only(Extension(site): Extension<Site>, request: Request, next: Next) -> Response {
    // Under another name the app must still load, to say where to go.
    let is_app = site.origin().is_some() && request.uri().path().starts_with("/assets/");
    let mut response = if is_app || is_own(&site, request.headers()) {
        next.run(request).await
    } else {
        let remedy = site.origin().map_or_else(
            || "the address that it printed. Behind a proxy, start it with --public-url".to_owned(),
            str::to_owned,
        );
        let message = format!("Chalkline answers only its own pages. Open it at {remedy}.");
        refusal(StatusCode::FORBIDDEN, "foreign_origin", message)
    };
    // A page's address can be a share link, and an answer can be anyone's salary.
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn is_own(site: &Site, headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else { return false };
    let comes_from = |own: &str| headers.get(ORIGIN).is_none_or(|origin| origin == own);
    match site {
        // With no login, neither a name that was pointed at this machine nor a proxy may lead here.
        Site::Local => {
            matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]")
                && !["forwarded", "x-forwarded-for"].iter().any(|name| headers.contains_key(*name))
                && comes_from(&format!("http://{host}"))
        }
        // Under another name a browser sends no cookie, so the host needs no check.
        Site::Team { origin: Some(origin) } => comes_from(origin),
        Site::Team { origin: None } => ["http", "https"].iter().any(|scheme| comes_from(&format!("{scheme}://{host}"))),
    }
}
