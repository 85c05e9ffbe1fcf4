//! How a request fails: a status, and a sentence in JSON.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::sync::watch;

use super::access::PENALTY;
use crate::backend::LiveBoards;
use crate::games::BoardNumber;
use crate::store;

pub struct ApiError {
    status: StatusCode,
    text: String,
}

impl ApiError {
    pub fn new(status: StatusCode, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { status, text }
    }

    pub fn not_found(text: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, text)
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn unless_among(
        boards: &watch::Receiver<LiveBoards>,
        board: BoardNumber,
    ) -> Result<(), Self> {
        if boards.borrow().contains_key(&board) {
            return Ok(());
        }
        Err(Self::not_found(format!("There is no board {board} here.")))
    }
}

impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        let text = format!("The journal cannot be read: {error:#}.");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, text)
    }
}

impl From<store::Error> for ApiError {
    fn from(error: store::Error) -> Self {
        anyhow::Error::from(error).into()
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
