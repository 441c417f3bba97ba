//! Files to and from the person's disk.

use std::time::Duration;

use chalkline_spec::api::ErrorResponse;
use leptos::prelude::{document, set_timeout};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File, HtmlAnchorElement, ProgressEvent, Url, XmlHttpRequest};

use super::http::post;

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
    let sent = Closure::<dyn Fn(ProgressEvent)>::new(move |event: ProgressEvent| {
        progress(event.loaded() / event.total().max(1.0));
    });
    let send = |request: &XmlHttpRequest| {
        request.upload()?.set_onprogress(Some(sent.as_ref().unchecked_ref()));
        request.send_with_opt_blob(Some(file))
    };
    post(url, send).await.map(drop)
}
