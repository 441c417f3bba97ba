//! Gives every refusal one shape.

use axum::Json;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use chalkline_spec::api::ErrorResponse;
use serde::de::DeserializeOwned;

use crate::ServiceError;

pub(super) fn refusal(status: StatusCode, code: &str, message: String) -> Response {
    (status, Json(ErrorResponse { code: code.to_owned(), message })).into_response()
}

pub(super) async fn no_route() -> Response {
    refusal(StatusCode::NOT_FOUND, "not_found", "There is nothing at this address. The app is at /.".to_owned())
}

pub(super) async fn wrong_method() -> Response {
    let message = "This route does not take that method. /api/v1/openapi.json lists those that it does.";
    refusal(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message.to_owned())
}

impl IntoResponse for ServiceError {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::NotPermitted(_) => StatusCode::FORBIDDEN,
            Self::NoDashboard(_) | Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Busy
            | Self::PlanReadOnly
            | Self::PlanNotPending
            | Self::PlanStale(_)
            | Self::PlanEmpty
            | Self::PlanBlocked(_)
            | Self::Stopped
            | Self::RepeatedRows(_)
            | Self::EditConflict(_)
            | Self::NothingToRedo
            | Self::NothingToUndo => StatusCode::CONFLICT,
            Self::Model(_) | Self::Database(_) => StatusCode::BAD_GATEWAY,
            Self::UnreadableFile(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::DataFolder(_) | Self::Storage(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        refusal(status, self.code(), self.to_string())
    }
}

/// A JSON request body.
pub(super) struct Payload<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Payload<T> {
    type Rejection = ServiceError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ServiceError> {
        let json = Json::from_request(request, state).await;
        json.map(|Json(body)| Self(body)).map_err(|rejection| ServiceError::Invalid(rejection.body_text()))
    }
}

/// The query string.
pub(super) struct Options<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Options<T> {
    type Rejection = ServiceError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ServiceError> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(options)| Self(options)).map_err(|rejection| ServiceError::Invalid(rejection.body_text()))
    }
}
