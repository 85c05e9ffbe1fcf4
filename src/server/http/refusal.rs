//! How a request fails: a status, and a sentence in JSON.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::access::PENALTY;
use crate::backend::Backend;
use crate::store::BoardNumber;

pub struct ApiError {
    status: StatusCode,
    text: String,
}

impl ApiError {
    pub fn new(status: StatusCode, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { status, text }
    }

    pub fn unless_in(hall: &impl Backend, board: BoardNumber) -> Result<(), Self> {
        if hall.boards().borrow().contains_key(&board) {
            return Ok(());
        }
        let text = format!("There is no board {board} here.");
        Err(Self::new(StatusCode::NOT_FOUND, text))
    }
}

impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        let text = format!("The journal cannot be read: {error:#}.");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, text)
    }
}

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl From<QueryRejection> for ApiError {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl From<JsonRejection> for ApiError {
    fn from(rejection: JsonRejection) -> Self {
        let status = match rejection.status() {
            StatusCode::UNPROCESSABLE_ENTITY => StatusCode::BAD_REQUEST,
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                return Self::new(status, "The request is too large, so nothing was done.");
            }
            status => status,
        };
        Self::new(status, rejection.body_text())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(json!({"error": self.text}))).into_response();
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, PENALTY.as_secs().into())),
            _ => None,
        };
        response.headers_mut().extend(advice);
        response
    }
}
