//! The TD's claims and decisions.

use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};

use super::{ApiError, Caller};
use crate::backend::{Backend, BoardCommand, Receipt};
use crate::store::BoardNumber;

pub async fn take<H: Backend>(
    State(hall): State<H>,
    Extension(caller): Extension<Caller>,
    path: Result<Path<BoardNumber>, PathRejection>,
    order: Result<Json<BoardCommand>, JsonRejection>,
) -> Result<Response, ApiError> {
    let (Path(board), Json(mut order)) = (path?, order?);
    if let Some(name) = caller.name() {
        order.td = name.to_owned();
    }
    ApiError::unless_in(&hall, board)?;
    let receipt = hall.act(board, order).await.map_err(|error| {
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
