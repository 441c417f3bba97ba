//! The page's address, which names the dashboard and holds what the viewer has picked.

use chalkline_spec::DashboardId;
use chalkline_spec::api::Viewpoint;
use js_sys::encode_uri_component;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

pub const HOME: &str = "/?home";

pub fn of(id: &DashboardId) -> String {
    format!("/?d={}", encode_uri_component(&id.0))
}

pub fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&location().search().ok()?).ok()?.get(name)
}

pub fn viewpoint() -> Result<Viewpoint, serde_json::Error> {
    parameter("view").map_or_else(|| Ok(Viewpoint::default()), |text| serde_json::from_str(&text))
}

pub fn showing(id: &DashboardId, viewpoint: &Viewpoint, is_presenting: bool) -> String {
    let view = serde_json::to_string(viewpoint).ok().filter(|_| *viewpoint != Viewpoint::default());
    let view = view.map(|text| format!("&view={}", encode_uri_component(&text))).unwrap_or_default();
    format!("{}{view}{}", of(id), if is_presenting { "&present" } else { "" })
}

pub fn is_presenting() -> bool {
    parameter("present").is_some()
}

/// Back then returns to the present one.
pub fn push(address: &str) {
    window().history().and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(address))).ok();
}

pub fn replace(address: &str) {
    window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(address))).ok();
}
