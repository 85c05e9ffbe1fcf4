//! The TD's claims and decisions.

use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};

use super::{ApiError, Caller};
use crate::backend::{BoardCommand, Receipt, SharedBackend};
use crate::games::BoardNumber;

pub async fn take(
    State(backend): State<SharedBackend>,
    Extension(caller): Extension<Caller>,
    path: Result<Path<BoardNumber>, PathRejection>,
    command: Result<Json<BoardCommand>, JsonRejection>,
) -> Result<Response, ApiError> {
    let (Path(board), Json(mut command)) = (path?, command?);
    if let Some(name) = caller.name() {
        command.td = name.to_owned();
    }
    ApiError::unless_among(&backend.boards(), board)?;
    let receipt = backend.act(board, command).await.map_err(|error| {
        let text = format!("The board has not answered: {error:#}. It is safe to send this again.");
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, text)
    })?;
    let status = match receipt {
        Receipt::Taken | Receipt::AlreadyTaken => StatusCode::OK,
        Receipt::Pending => StatusCode::ACCEPTED,
        Receipt::Stale(_) => StatusCode::CONFLICT,
        Receipt::Invalid(_) => StatusCode::BAD_REQUEST,
    };
    Ok((status, Json(receipt)).into_response())
}
