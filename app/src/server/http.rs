//! One request, and its answer or refusal.

use chalkline_spec::api::ErrorResponse;
use futures::channel::oneshot;
use gloo_net::http::{Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, XmlHttpRequest};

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

/// `fetch` hands an answer over in two turns of the event loop, and a click between them costs a frame. This takes one.
pub(super) async fn fetch_promptly<T: DeserializeOwned>(
    url: &str,
    body: &impl Serialize,
    abort: Option<&AbortSignal>,
) -> Answer<T> {
    let body = serde_json::to_string(body).map_err(|error| unexpected(&error.to_string()))?;
    let send = |request: &XmlHttpRequest| {
        request.set_request_header("content-type", "application/json")?;
        request.send_with_opt_str(Some(&body))?;
        let Some(signal) = abort else { return Ok(()) };
        let stop: js_sys::Function = js_sys::Reflect::get(request, &"abort".into())?.unchecked_into();
        signal.set_onabort(Some(&stop.bind0(request)));
        Ok(())
    };
    serde_json::from_str(&post(url, send).await?).map_err(|error| unexpected(&error.to_string()))
}

/// By the older interface. `send` is given the request once it is open.
pub(super) async fn post(url: &str, send: impl FnOnce(&XmlHttpRequest) -> Result<(), JsValue>) -> Answer<String> {
    let exchange = async {
        let (request, (end, ended)) = (XmlHttpRequest::new()?, oneshot::channel());
        request.open("POST", url)?;
        let on_end = Closure::once_into_js(move || end.send(()).unwrap_or_default());
        request.set_onloadend(Some(on_end.unchecked_ref()));
        send(&request)?;
        ended.await.ok();
        Ok::<_, JsValue>((request.status()?, request.response_text()?.unwrap_or_default()))
    };
    match exchange.await {
        Ok((0, _)) | Err(_) => Err(unreachable()),
        Ok((200..300, body)) => Ok(body),
        Ok((status, body)) => Err(refusal(status, &body)),
    }
}

fn refusal(status: u16, body: &str) -> ErrorResponse {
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
