//! The HTTP adapter: the JSON API, its event stream, MCP, and the embedded web app.

mod assets;
mod databases;
mod exploring;
mod guard;
mod plans;
mod refusal;
mod routes;
mod stream;
mod table;

use axum::{Router, middleware};

use crate::Service;
use crate::mcp::Mcp;

pub fn router(service: Service) -> Router {
    let api =
        [routes::routes(), plans::routes(), exploring::routes(), databases::routes()].into_iter().flatten().collect();
    Router::new()
        .nest(
            "/api/v1",
            table::router(api).method_not_allowed_fallback(refusal::wrong_method).with_state(service.clone()),
        )
        .route_service("/mcp", Mcp::over_http(service))
        .merge(assets::routes())
        .fallback(refusal::no_route)
        .layer(middleware::from_fn(guard::local_pages_only))
}
