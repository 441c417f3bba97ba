//! The HTTP adapter: the JSON API, its event stream, MCP, and the embedded web app.

mod assets;
mod databases;
mod exploring;
mod gate;
mod guard;
mod log;
mod login;
mod plans;
mod refusal;
mod routes;
mod routines;
mod sharing;
mod stream;
mod table;
mod team;
mod uploads;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::Method;
use axum::{Extension, Router, middleware};
use chalkline_spec::team::Rank;

use self::gate::{ANYONE, Gate, Rules};
use crate::Service;
use crate::mcp::Mcp;

const API: &str = "/api/v1";

/// Whom a server is for.
#[derive(Clone, Debug, Default)]
pub enum Site {
    /// This machine, with no login.
    #[default]
    Local,
    /// People with accounts. `origin` is where they reach it, such as `https://charts.example`, if that is known.
    Team { origin: Option<String> },
}

impl Site {
    fn origin(&self) -> Option<&str> {
        match self {
            Self::Local => None,
            Self::Team { origin } => origin.as_deref(),
        }
    }
}

pub fn router(service: Service, site: Site) -> Router {
    let api = [
        routes::routes(),
        uploads::routes(),
        plans::routes(),
        exploring::routes(),
        databases::routes(),
        routines::routes(),
        sharing::routes(),
        login::routes(),
        team::routes(),
    ];
    let mut rules = Rules::default();
    let api = table::router(api.into_iter().flatten().collect(), &mut rules);
    assets::paths().for_each(|path| rules.add(path.to_owned(), Method::GET, ANYONE));
    // Its tools read any column.
    rules.add("/mcp".to_owned(), Method::POST, Some(Rank::Editor));
    let mcp = Mcp::over_http(service.clone(), site.origin().unwrap_or_default().to_owned(), refusal::MAX_BODY_BYTES);
    Router::new()
        .nest(API, api)
        .route_service("/mcp", mcp)
        .merge(assets::routes())
        .route_layer(middleware::from_fn_with_state(Arc::new(Gate::new(service, rules)), gate::admit))
        .fallback(refusal::no_route)
        .layer(DefaultBodyLimit::max(refusal::MAX_BODY_BYTES))
        .layer(middleware::from_fn(guard::own_pages_only))
        .layer(Extension(site))
        .layer(middleware::from_fn(log::request))
}
