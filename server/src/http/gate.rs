//! Finds out who is calling, and holds them to the route's rule. A route without one is closed to all.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Extension;
use axum::extract::rejection::RawPathParamsRejection;
use axum::extract::{MatchedPath, RawPathParams, Request, State};
use axum::http::header::{AUTHORIZATION, COOKIE};
use axum::http::{HeaderMap, HeaderName, Method};
use axum::middleware::Next;
use axum::response::Response;
use chalkline_spec::team::{Identity, LINK_PREFIX, Rank};
use cookie::Cookie;
use tokio::sync::Semaphore;

use super::{Site, refusal};
use crate::service::Credential;
use crate::{Service, ServiceError};

pub(super) const SESSION_COOKIE: &str = "chalkline";
const MAX_REQUESTS_AT_ONCE: usize = 200;

/// The least role that may call a route, unless anyone may.
pub(super) type Rule = Option<Rank>;
pub(super) const ANYONE: Rule = None;
pub(super) const GUEST: Rule = Some(Rank::Guest);
pub(super) const VIEWER: Rule = Some(Rank::Viewer);
pub(super) const EDITOR: Rule = Some(Rank::Editor);
pub(super) const ADMIN: Rule = Some(Rank::Admin);

/// The service as the caller may use it. A route that anyone may call is not given one.
pub(super) type App = Extension<Service>;

#[derive(Default)]
pub(super) struct Rules(HashMap<(String, Method), Rule>);

impl Rules {
    pub fn add(&mut self, path: String, method: Method, rule: Rule) {
        self.0.insert((path, method), rule);
    }
}

pub(super) struct Gate {
    service: Service,
    rules: Rules,
    /// One for callers who are known and one for the rest, so that strangers cannot crowd a team out.
    rooms: [Semaphore; 2],
}

impl Gate {
    pub fn new(service: Service, rules: Rules) -> Self {
        Self { service, rules, rooms: [MAX_REQUESTS_AT_ONCE; 2].map(Semaphore::new) }
    }
}

pub(super) async fn admit(
    State(gate): State<Arc<Gate>>,
    Extension(site): Extension<Site>,
    path: MatchedPath,
    parameters: Result<RawPathParams, RawPathParamsRejection>,
    mut request: Request,
    next: Next,
) -> Result<Response, ServiceError> {
    let method = if request.method() == Method::HEAD { Method::GET } else { request.method().clone() };
    let Some(rule) = gate.rules.0.get(&(path.as_str().to_owned(), method)) else { return Ok(refusal::wrong_method()) };
    let mut identity: Option<Identity> = None;
    if let Some(least) = *rule {
        let id = parameters.iter().flatten().find(|(name, _)| *name == "id").map(|(_, id)| id);
        let mut service = gate.service.admit(match (id.filter(|id| id.starts_with(LINK_PREFIX)), site) {
            (Some(link), _) => Credential::Link(link.to_owned()),
            (None, Site::Local) => Credential::Local,
            (None, Site::Team { .. }) => {
                Credential::Secret(secret(request.headers()).ok_or(ServiceError::LoginRequired)?)
            }
        })?;
        if let Some(id) = id {
            service = service.enter(&id.into())?;
        }
        service.require(least)?;
        identity = Some(service.identity().clone());
        request.extensions_mut().insert(service);
    } else {
        request.extensions_mut().insert(gate.service.accounts().clone());
        request.extensions_mut().insert(gate.service.store().clone());
        request.extensions_mut().insert(gate.service.sign_on());
    }
    let is_known = identity.as_ref().is_some_and(|identity| identity.role > Rank::Guest);
    let _place =
        gate.rooms[usize::from(is_known)].try_acquire().map_err(|_| ServiceError::Overloaded(MAX_REQUESTS_AT_ONCE))?;
    let mut response = next.run(request).await;
    response.extensions_mut().insert(identity);
    Ok(response)
}

/// An API token, else the session's cookie. A proxy's own kind of authorization is passed over.
pub(super) fn secret(headers: &HeaderMap) -> Option<String> {
    let bearer = texts(headers, AUTHORIZATION)
        .filter_map(|text| text.split_once(' '))
        .find(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    bearer.map(|(_, token)| token.trim().to_owned()).or_else(|| cookie(headers, SESSION_COOKIE))
}

pub(super) fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    let mut cookies = texts(headers, COOKIE).flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

fn texts(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok())
}
