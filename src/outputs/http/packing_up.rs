//! The TD says that boards are about to be switched off.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::Deserialize;

use super::Refusal;
use crate::journal::BoardNumber;
use crate::outputs::Hall;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    on: bool,
    first: Option<BoardNumber>,
    last: Option<BoardNumber>,
}

pub async fn set<H: Hall>(
    State(hall): State<H>,
    request: Result<Json<Request>, JsonRejection>,
) -> Result<StatusCode, Refusal> {
    let Json(Request { on, first, last }) = request?;
    let boards = first.unwrap_or(BoardNumber::MIN)..=last.unwrap_or(BoardNumber::MAX);
    if boards.is_empty() {
        let text = "`first` comes after `last`.";
        return Err(Refusal::new(StatusCode::BAD_REQUEST, text));
    }
    let failed = |error| {
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            format!("Not done: {error}."),
        )
    };
    hall.pack_up(boards, on).await.map_err(failed)?;
    Ok(StatusCode::NO_CONTENT)
}
