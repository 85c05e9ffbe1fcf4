//! The TD marks an alert right or wrong.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;

use super::state::ApiState;
use super::{ApiError, games, review_thread};
use crate::games::GameKey;
use crate::review::{Mark, Marks};
use crate::store;

pub async fn list(
    State(state): State<ApiState>,
    path: Result<Path<GameKey>, PathRejection>,
) -> Result<Json<Vec<Mark>>, ApiError> {
    Ok(Json(of_game(state, path?.0).await?))
}

pub async fn set(
    State(state): State<ApiState>,
    path: Result<Path<GameKey>, PathRejection>,
    mark: Result<Json<Mark>, JsonRejection>,
) -> Result<Json<Vec<Mark>>, ApiError> {
    let (Path(game), Json(mark)) = (path?, mark?);
    let record = games::find(state.backend.history(), game.clone()).await?;
    if !record.alerts.iter().any(|it| it.alert.id == mark.alert) {
        return Err(ApiError::not_found("That game has no such alert."));
    }
    let (directory, key) = (state.state_dir.clone(), game.clone());
    review_thread::run(move || Marks::store(&directory, &key, mark).map_err(unusable)).await?;
    Ok(Json(of_game(state, game).await?))
}

pub async fn of_game(state: ApiState, game: GameKey) -> Result<Vec<Mark>, ApiError> {
    review_thread::run(move || Ok(Marks::read(&state.state_dir).map_err(unusable)?.of(&game))).await
}

fn unusable(error: store::Error) -> ApiError {
    let text = format!("The marks in marks.db cannot be used: {error}.");
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, text)
}
