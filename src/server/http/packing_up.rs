//! The TD says that boards are about to be switched off.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::ApiError;
use super::range::AskedRange;
use crate::backend::SharedBackend;
use crate::server::attention::BoardRange;

#[derive(Deserialize)]
pub struct PackingUp {
    on: bool,
    #[serde(flatten)]
    range: BoardRange,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PackingUpState {
    on: bool,
}

pub async fn set(
    State(backend): State<SharedBackend>,
    request: Result<Json<PackingUp>, JsonRejection>,
) -> Result<Json<PackingUpState>, ApiError> {
    let Json(PackingUp { on, range }) = request?;
    let AskedRange(range) = AskedRange::new(range)?;
    let done = backend.pack_up(range.boards(), on).await;
    let status = StatusCode::SERVICE_UNAVAILABLE;
    done.map_err(|error| ApiError::new(status, format!("It was not done, since {error}.")))?;
    Ok(Json(PackingUpState { on }))
}
