//! One game's evidence, as a trace that `replay` reads.

use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use super::ApiError;
use crate::backend::Backend;
use crate::store::{BoardNumber, GameId};

pub async fn of_game<H: Backend>(
    State(hall): State<H>,
    path: Result<Path<(BoardNumber, GameId)>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path((board, game_id)) = path?;
    ApiError::unless_in(&hall, board)?;
    let Some(trace) = hall.trace(board, &game_id).await? else {
        let text = "That game is unknown, or so old that its evidence has been dropped.";
        return Err(ApiError::new(StatusCode::NOT_FOUND, text));
    };
    let body = Body::from_stream(stream::iter(trace));
    Ok(([(header::CONTENT_TYPE, "application/jsonl")], body).into_response())
}
