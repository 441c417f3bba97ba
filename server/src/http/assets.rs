//! The embedded web app, compressed when it was built, and sent again only when it has changed.

use std::sync::{Arc, OnceLock};

use axum::extract::Query;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};

use super::guard::policy_within;
use crate::store::Store;

struct Asset {
    path: &'static str,
    media_type: &'static str,
    bytes: &'static [u8],
    /// Empty where the build left it out.
    brotli: &'static [u8],
    tag: OnceLock<String>,
}

macro_rules! built {
    ($path:literal, $media_type:expr, $name:literal) => {
        Asset {
            path: $path,
            media_type: $media_type,
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name)),
            brotli: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".br")),
            tag: OnceLock::new(),
        }
    };
}

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

static ASSETS: [Asset; 9] = [
    built!("/", "text/html; charset=utf-8", "index.html"),
    built!("/assets/start.js", JAVASCRIPT, "start.js"),
    built!("/assets/app.js", JAVASCRIPT, "app.js"),
    built!("/assets/app_bg.wasm", "application/wasm", "app_bg.wasm"),
    built!("/assets/app.css", "text/css; charset=utf-8", "app.css"),
    built!("/assets/outlines.txt", "text/plain; charset=utf-8", "outlines.txt"),
    built!("/assets/icon.svg", "image/svg+xml", "icon.svg"),
    built!("/assets/fonts/Inter-Regular.otf", "font/otf", "Inter-Regular.otf"),
    built!("/assets/fonts/Inter-SemiBold.otf", "font/otf", "Inter-SemiBold.otf"),
];

pub(super) fn paths() -> impl Iterator<Item = &'static str> {
    ASSETS.iter().map(|asset| asset.path)
}

pub(super) fn routes() -> Router {
    ASSETS.iter().fold(Router::new(), |router, asset| {
        let answer = move |Extension(store): Extension<Arc<Store>>, uri: Uri, asked: HeaderMap| async move {
            let mut response = asset.response(&asked);
            response.headers_mut().extend(framing(&store, &uri).map(|policy| (CONTENT_SECURITY_POLICY, policy)));
            response
        };
        router.route(asset.path, get(answer))
    })
}

/// The app opens the first `d` of its address, so only that one counts.
fn framing(store: &Store, uri: &Uri) -> Option<HeaderValue> {
    let Query(options) = Query::<Vec<(String, String)>>::try_from_uri(uri).ok()?;
    let (_, link) = options.into_iter().find(|(name, _)| name == "d")?;
    policy_within(&store.link(&link).ok()??.1.origins)
}

impl Asset {
    fn response(&self, asked: &HeaderMap) -> Response {
        let tag = self.tag.get_or_init(|| format!("W/\"{}\"", hex::encode(&blake3::hash(self.bytes).as_bytes()[..12])));
        let lists = |name, wanted: &str| {
            let lines = asked.get_all(name).iter().filter_map(|line| line.to_str().ok());
            lines.flat_map(|line| line.split(',')).any(|item| item.trim() == wanted)
        };
        let headers =
            [(CONTENT_TYPE, self.media_type), (CACHE_CONTROL, "no-cache"), (VARY, "accept-encoding"), (ETAG, tag)];
        if lists(IF_NONE_MATCH, tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if lists(ACCEPT_ENCODING, "br") && !self.brotli.is_empty() {
            (headers, [(CONTENT_ENCODING, "br")], self.brotli).into_response()
        } else {
            (headers, self.bytes).into_response()
        }
    }
}
