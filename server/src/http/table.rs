//! The API as one table. The router, the rules of access and the OpenAPI document are all made from it, so they cannot differ.

use axum::handler::Handler;
use axum::http::{Method, StatusCode};
use axum::routing::{MethodFilter, MethodRouter, get, on};
use axum::{Json, Router};
use chalkline_spec::api::ErrorResponse;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::API;
use super::gate::{ANYONE, Rule, Rules, SESSION_COOKIE};
use crate::ServiceError;

pub(super) type Answer<T> = Result<Json<T>, ServiceError>;
pub(super) type Status = Result<StatusCode, ServiceError>;

#[derive(Clone, Copy)]
enum Content {
    Json(fn(&mut SchemaGenerator) -> Schema),
    Other(&'static str),
}

pub(super) struct Route {
    rule: Rule,
    method: Method,
    path: &'static str,
    summary: &'static str,
    handler: MethodRouter,
    options: Vec<fn(&mut SchemaGenerator) -> Schema>,
    body: Option<Content>,
    answer: (u16, Option<Content>),
}

/// It answers 204 until it is told otherwise.
pub(super) fn route<T: 'static>(
    rule: Rule,
    method: Method,
    path: &'static str,
    handler: impl Handler<T, ()>,
    summary: &'static str,
) -> Route {
    let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET);
    Route {
        rule,
        method,
        path,
        summary,
        handler: on(filter, handler),
        options: Vec::new(),
        body: None,
        answer: (204, None),
    }
}

impl Route {
    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(Content::Json(SchemaGenerator::subschema_for::<T>)), ..self }
    }

    pub fn takes_a_file(self) -> Self {
        Self { body: Some(Content::Other("application/octet-stream")), ..self }
    }

    /// The type of its query string.
    pub fn with<T: JsonSchema>(mut self) -> Self {
        self.options.push(T::json_schema);
        self
    }

    pub fn gives<T: JsonSchema>(self) -> Self {
        Self { answer: (200, Some(Content::Json(SchemaGenerator::subschema_for::<T>))), ..self }
    }

    pub fn gives_media(self, media_type: &'static str) -> Self {
        Self { answer: (200, Some(Content::Other(media_type))), ..self }
    }

    pub fn starts_work(self) -> Self {
        Self { answer: (202, None), ..self }
    }

    pub fn redirects(self) -> Self {
        Self { answer: (303, None), ..self }
    }

    fn operation(&self, schemas: &mut SchemaGenerator) -> Value {
        let in_path = self.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let mut parameters: Vec<Value> = in_path
            .map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}))
            .collect();
        for options in self.options.iter().map(|describe| describe(schemas).to_value()) {
            let is_required =
                |name: &str| options["required"].as_array().is_some_and(|names| names.contains(&name.into()));
            let each = options["properties"].as_object().into_iter().flatten();
            parameters.extend(each.map(
                |(name, schema)| json!({"name": name, "in": "query", "required": is_required(name), "schema": schema}),
            ));
        }
        let mut content = |content: Content| match content {
            Content::Json(describe) => json!({"application/json": {"schema": describe(schemas)}}),
            Content::Other(media_type) => json!({media_type: {}}),
        };
        let refusal = content(Content::Json(SchemaGenerator::subschema_for::<ErrorResponse>));
        let (status, answer) = self.answer;
        let mut success = json!({"description": if status == 202 { "The work has begun, and reports on the event stream" } else { "Done" }});
        if let Some(answer) = answer {
            success["content"] = content(answer);
        }
        let responses =
            json!({status.to_string(): success, "default": {"description": "A refusal", "content": refusal}});
        let mut operation = json!({"summary": self.summary, "parameters": parameters, "responses": responses});
        operation["x-least-role"] = json!(self.rule);
        if self.rule == ANYONE {
            operation["security"] = json!([]);
        }
        if let Some(body) = self.body {
            operation["requestBody"] = json!({"required": true, "content": content(body)});
        }
        operation
    }
}

fn security_schemes() -> Value {
    json!({
        "token": {"type": "http", "scheme": "bearer", "description": "An API token. A server without accounts needs none."},
        "session": {"type": "apiKey", "in": "cookie", "name": SESSION_COOKIE, "description": "Set by logging in."},
    })
}

pub(super) fn router(routes: Vec<Route>, rules: &mut Rules) -> Router {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    let (mut schemas, mut paths) = (settings.into_generator(), json!({}));
    for route in &routes {
        paths[route.path][route.method.as_str().to_lowercase()] = route.operation(&mut schemas);
        rules.add(format!("{API}{}", route.path), route.method.clone(), route.rule);
    }
    let document = json!({
        "openapi": "3.1.0",
        "info": {"title": "Chalkline", "version": env!("CARGO_PKG_VERSION")},
        "servers": [{"url": API}],
        "paths": paths,
        "security": [{"token": []}, {"session": []}],
        "components": {"schemas": schemas.take_definitions(true), "securitySchemes": security_schemes()},
    });
    rules.add(format!("{API}/openapi.json"), Method::GET, ANYONE);
    let described = Router::new().route("/openapi.json", get(Json(document)));
    routes.into_iter().fold(described, |router, route| router.route(route.path, route.handler))
}
