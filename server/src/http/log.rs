//! One line for each request. It has the route's pattern and never its address, which can hold a link or a file's name.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;
use chalkline_spec::team::Identity;

use super::refusal::Code;

pub(super) async fn request(path: Option<MatchedPath>, request: Request, next: Next) -> Response {
    let (start, method) = (Instant::now(), request.method().clone());
    let response = next.run(request).await;
    let (route, status) = (path.as_ref().map(MatchedPath::as_str), response.status().as_u16());
    let code = response.extensions().get::<Code>().map(|code| code.0);
    let account =
        response.extensions().get::<Option<Identity>>().and_then(|identity| identity.as_ref()?.name.as_deref());
    let ms = start.elapsed().as_millis() as u64;
    if response.status().is_server_error() {
        tracing::error!(%method, route, status, code, account, ms, "request");
    } else {
        tracing::info!(%method, route, status, code, account, ms, "request");
    }
    response
}
