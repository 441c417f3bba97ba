//! Files to and from the person's disk.

use std::time::Duration;

use chalkline_spec::api::ErrorResponse;
use futures::channel::oneshot;
use leptos::prelude::{document, set_timeout};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File, HtmlAnchorElement, ProgressEvent, Url, XmlHttpRequest};

use super::http::{refusal, unreachable};

/// Long enough for any browser to have started the download.
const LINK_LIFE: Duration = Duration::from_secs(60);

pub fn save_file(name: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)))?;
    let (url, link) = (
        Url::create_object_url_with_blob(&blob)?,
        document().create_element("a")?.unchecked_into::<HtmlAnchorElement>(),
    );
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), LINK_LIFE);
    Ok(())
}

/// `progress` is told the fraction sent so far. `fetch` cannot report that, so this uses the older interface.
pub async fn send_file(url: &str, file: &File, progress: impl Fn(f64) + 'static) -> Result<(), ErrorResponse> {
    let (status, body) = exchange(url, file, progress).await.map_err(|_| unreachable())?;
    match status {
        0 => Err(unreachable()),
        200..300 => Ok(()),
        _ => Err(refusal(status, &body)),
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
