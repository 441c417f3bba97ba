use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// A file of its own, because the content security policy allows no inline script.
const START: &[u8] = br#"import start from "./app.js"; start({ module_or_path: "/assets/app_bg.wasm" });"#;

/// Path, media type and bytes.
static ASSETS: [(&str, &str, &[u8]); 8] = [
    ("/", "text/html; charset=utf-8", built!("index.html")),
    ("/assets/start.js", JAVASCRIPT, START),
    ("/assets/app.js", JAVASCRIPT, built!("app.js")),
    ("/assets/app_bg.wasm", "application/wasm", built!("app_bg.wasm")),
    ("/assets/app.css", "text/css; charset=utf-8", built!("app.css")),
    ("/assets/icon.svg", "image/svg+xml", built!("icon.svg")),
    ("/assets/fonts/Inter-Regular.otf", "font/otf", include_bytes!("../../../style/fonts/Inter-Regular.otf")),
    ("/assets/fonts/Inter-SemiBold.otf", "font/otf", include_bytes!("../../../style/fonts/Inter-SemiBold.otf")),
];

pub(super) fn routes() -> Router {
    ASSETS.into_iter().fold(Router::new(), |router, (path, media_type, bytes)| {
        router
            .route(path, get(move || async move { ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "no-cache")], bytes) }))
    })
}
