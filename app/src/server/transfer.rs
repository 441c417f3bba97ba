//! Sends a file. `fetch` cannot report how much of a body has gone, so this uses the older interface.

use chalkline_spec::api::ErrorResponse;
use futures::channel::oneshot;
use wasm_bindgen::prelude::*;
use web_sys::{File, ProgressEvent, XmlHttpRequest};

use super::client::{unexpected, unreachable};

/// `progress` is told the fraction sent so far.
pub async fn send_file(url: &str, file: &File, progress: impl Fn(f64) + 'static) -> Result<(), ErrorResponse> {
    let (status, body) = exchange(url, file, progress).await.map_err(|_| unreachable())?;
    match status {
        0 => Err(unreachable()),
        200..300 => Ok(()),
        _ => Err(serde_json::from_str(&body).unwrap_or_else(|_| unexpected(&format!("status {status}")))),
    }
}

async fn exchange(url: &str, file: &File, progress: impl Fn(f64) + 'static) -> Result<(u16, String), JsValue> {
    let request = XmlHttpRequest::new()?;
    request.open("POST", url)?;
    let sent = Closure::<dyn Fn(ProgressEvent)>::new(move |event: ProgressEvent| {
        progress(event.loaded() / event.total().max(1.0));
    });
    request.upload()?.set_onprogress(Some(sent.as_ref().unchecked_ref()));
    let (end, ended) = oneshot::channel();
    let on_end = Closure::once_into_js(move || end.send(()).unwrap_or_default());
    request.set_onloadend(Some(on_end.unchecked_ref()));
    request.send_with_opt_blob(Some(file))?;
    ended.await.ok();
    Ok((request.status()?, request.response_text()?.unwrap_or_default()))
}
