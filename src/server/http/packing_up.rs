//! The TD says that boards are about to be switched off.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ApiError;
use super::grid::Range;
use crate::backend::Backend;

#[derive(Deserialize)]
pub struct Request {
    on: bool,
    #[serde(flatten)]
    range: Range,
}

pub async fn set<H: Backend>(
    State(hall): State<H>,
    request: Result<Json<Request>, JsonRejection>,
) -> Result<Json<Value>, ApiError> {
    let Json(Request { on, range }) = request?;
    let done = hall.pack_up(range.boards()?, on).await;
    let status = StatusCode::SERVICE_UNAVAILABLE;
    done.map_err(|error| ApiError::new(status, format!("It was not done, since {error}.")))?;
    Ok(Json(json!({"on": on})))
}
