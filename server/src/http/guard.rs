use axum::extract::Request;
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use super::refusal::refusal;

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// There is no login, so another site's page must not be able to read data or approve a plan.
pub(super) async fn local_pages_only(request: Request, next: Next) -> Response {
    if !is_local(request.headers()) {
        let message = "Chalkline answers only its own pages. Open it at the address that it printed.";
        return refusal(StatusCode::FORBIDDEN, "foreign_origin", message.to_owned());
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn is_local(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else { return false };
    matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]")
        && headers.get(ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}
