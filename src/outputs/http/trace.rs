//! One game's evidence, as a trace that `replay` reads.

use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use super::Refusal;
use crate::journal::{BoardNumber, GameId};
use crate::outputs::Hall;

pub async fn of_game<H: Hall>(
    State(hall): State<H>,
    path: Result<Path<(BoardNumber, GameId)>, PathRejection>,
) -> Result<Response, Refusal> {
    let Path((board, game_id)) = path?;
    Refusal::unless_in(&hall, board)?;
    let Some(trace) = hall.trace(board, &game_id).await? else {
        let text = "That game is unknown, or so old that its evidence has been dropped.";
        return Err(Refusal::new(StatusCode::NOT_FOUND, text));
    };
    let body = Body::from_stream(stream::iter(trace));
    Ok(([(header::CONTENT_TYPE, "application/jsonl")], body).into_response())
}
