//! Gives every refusal one shape.

use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use chalkline_spec::api::ErrorResponse;
use serde::de::DeserializeOwned;

use crate::ServiceError;

pub(super) const MAX_BODY_BYTES: usize = 2_000_000;

/// Goes with a refusal as far as the log, which must not have its message.
#[derive(Clone, Copy)]
pub(super) struct Code(pub &'static str);

pub(super) fn refusal(status: StatusCode, code: &'static str, message: String) -> Response {
    (status, Extension(Code(code)), Json(ErrorResponse::new(code, message))).into_response()
}

pub(super) async fn no_route() -> Response {
    refusal(StatusCode::NOT_FOUND, "not_found", "There is nothing at this address. The app is at /.".to_owned())
}

pub(super) fn wrong_method() -> Response {
    let message = "This route does not take that method. /api/v1/openapi.json lists those that it does.";
    refusal(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message.to_owned())
}

impl IntoResponse for ServiceError {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::NotPermitted(_)
            | Self::Forbidden(_)
            | Self::SqlNotAllowed
            | Self::HeldToRows(_)
            | Self::OutOfBounds(_) => StatusCode::FORBIDDEN,
            Self::LoginRequired | Self::WrongPassword => StatusCode::UNAUTHORIZED,
            Self::TooManyAttempts(_) | Self::Overloaded(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::OverLimit(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NoDashboard(_) | Self::NotFound(_) | Self::NoLink | Self::LinkExpired => StatusCode::NOT_FOUND,
            Self::Busy
            | Self::PlanReadOnly
            | Self::PlanNotPending
            | Self::PlanStale(_)
            | Self::PlanEmpty
            | Self::PlanBlocked(_)
            | Self::Stopped
            | Self::RepeatedRows { .. }
            | Self::UndoConflict(_)
            | Self::EditConflict(_)
            | Self::NothingToRedo
            | Self::NothingToUndo => StatusCode::CONFLICT,
            Self::Model(_) | Self::Database(_) => StatusCode::BAD_GATEWAY,
            Self::UnreadableFile(_) | Self::Unsettled(_) | Self::SourceInDoubt(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::FolderInUse(_) | Self::NoDatabase(_) | Self::Damaged(_) | Self::DataFolder(_) | Self::Storage(_) => {
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        let changed_rows = if let Self::RepeatedRows { changed, .. } = self { changed } else { None };
        let body = ErrorResponse { changed_rows, ..ErrorResponse::new(self.code(), self.to_string()) };
        (status, Extension(Code(self.code())), Json(body)).into_response()
    }
}

/// A JSON request body.
pub(super) struct Payload<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Payload<T> {
    type Rejection = ServiceError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ServiceError> {
        let json = Json::from_request(request, state).await;
        json.map(|Json(body)| Self(body)).map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => ServiceError::OverLimit(format!(
                "The request is over the limit of {} MB. Send it in smaller parts.",
                MAX_BODY_BYTES / 1_000_000
            )),
            _ => ServiceError::Invalid(rejection.body_text()),
        })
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
