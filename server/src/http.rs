//! The HTTP adapter: the JSON API, its event stream, and the embedded web app.

mod assets;
mod exploring;
mod guard;
mod plans;
mod refusal;
mod routes;
mod stream;

use axum::{Router, middleware};

use crate::Service;

pub fn router(service: Service) -> Router {
    Router::new()
        .nest("/api/v1", routes::api().with_state(service))
        .merge(assets::routes())
        .fallback(refusal::no_route)
        .layer(middleware::from_fn(guard::local_pages_only))
}
