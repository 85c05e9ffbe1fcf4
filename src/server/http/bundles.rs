//! "This was wrong": a game's bundle, and what is in it.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::state::ApiState;
use super::{ApiError, games, marks, review_thread};
use crate::games::GameKey;
use crate::review::{Bundle, BundleContents, ReviewedGame};

type Asked = Result<Query<Vec<(String, String)>>, QueryRejection>;

pub async fn file(
    State(state): State<ApiState>,
    path: Result<Path<GameKey>, PathRejection>,
    asked: Asked,
) -> Result<Response, ApiError> {
    let Bundle { text, .. } = make(state, path?.0, asked).await?;
    Ok(([(header::CONTENT_TYPE, "application/jsonl")], text).into_response())
}

pub async fn contents(
    State(state): State<ApiState>,
    path: Result<Path<GameKey>, PathRejection>,
    asked: Asked,
) -> Result<Json<BundleContents>, ApiError> {
    Ok(Json(make(state, path?.0, asked).await?.contents))
}

async fn make(state: ApiState, game: GameKey, asked: Asked) -> Result<Bundle, ApiError> {
    let said = asked?.0.into_iter().filter(|(key, _)| key == "should");
    let should: Result<Vec<_>, String> = said.map(|(_, answer)| answer.parse()).collect();
    let should = should.map_err(|cause| ApiError::new(StatusCode::BAD_REQUEST, cause + "."))?;
    let record = games::find(state.backend.history(), game.clone()).await?;
    let trace = games::whole_trace(&state.backend, game.clone()).await?;
    let trace = trace.ok_or_else(games::no_evidence)?;
    let marks = marks::of_game(state, game.clone()).await?;
    let game = ReviewedGame {
        game,
        record,
        marks,
    };
    review_thread::run(move || {
        Bundle::of(&game, &trace, should).map_err(|cause| {
            let text = format!("No bundle can be made of that game, since {cause}.");
            ApiError::new(StatusCode::SERVICE_UNAVAILABLE, text)
        })
    })
    .await
}
