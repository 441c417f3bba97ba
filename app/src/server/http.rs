//! One request, and its answer or refusal.

use chalkline_spec::api::ErrorResponse;
use gloo_net::http::{Request, Response};
use serde::de::DeserializeOwned;

use super::login::set_logged_out;

pub(super) type Answer<T> = Result<T, ErrorResponse>;

pub(super) async fn fetch<T: DeserializeOwned>(request: Result<Request, gloo_net::Error>) -> Answer<T> {
    let response = send(request).await?;
    response.json().await.map_err(|error| unexpected(&error.to_string()))
}

pub(super) async fn send(request: Result<Request, gloo_net::Error>) -> Answer<Response> {
    let response = async { request?.send().await }.await.map_err(|_| unreachable())?;
    if response.ok() {
        return Ok(response);
    }
    Err(refusal(response.status(), &response.text().await.unwrap_or_default()))
}

pub(super) fn refusal(status: u16, body: &str) -> ErrorResponse {
    let error: ErrorResponse = serde_json::from_str(body).unwrap_or_else(|_| match status {
        // A proxy's own page.
        502..=504 => unreachable(),
        _ => unexpected(&format!("status {status}")),
    });
    if error.code != "login_required" {
        return error;
    }
    set_logged_out(true);
    ErrorResponse { message: "Your session had ended, so that was not done. Try it again.".to_owned(), ..error }
}

pub(super) fn unreachable() -> ErrorResponse {
    ErrorResponse::new("unreachable", "Chalkline cannot be reached. Check that it is still running, then try again.")
}

pub(super) fn unexpected(cause: &str) -> ErrorResponse {
    let message = format!("Chalkline gave an answer that this page cannot read ({cause}). Reload the page.");
    ErrorResponse::new("unexpected", message)
}
