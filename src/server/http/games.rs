//! Games, past and present: the list, and each one's record, PGN, lifts and trace.

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;
use jiff::tz::TimeZone;

use super::error::ApiError;
use crate::backend::SharedBackend;
use crate::games::{
    BoardNumber, GameId, GameKey, GameRecord, HandMovements, Lifts, ListedGame, Pgn,
};
use crate::store::{GameFilter, History};

pub async fn list(
    State(backend): State<SharedBackend>,
    filter: Result<Query<GameFilter>, QueryRejection>,
) -> Result<Json<Vec<ListedGame>>, ApiError> {
    let Query(mut filter) = filter?;
    filter.current = backend.current_event();
    let mut games = (backend.history().off_thread(move |it| it.games(&filter))).await?;
    for listed in &mut games {
        listed.summary.closed |= is_off_the_board(&backend, &listed.game);
    }
    Ok(Json(games))
}

pub async fn record(
    State(backend): State<SharedBackend>,
    path: Result<Path<GameKey>, PathRejection>,
) -> Result<Json<GameRecord>, ApiError> {
    let Path(game) = path?;
    let mut record = find(backend.history(), game.clone()).await?;
    record.summary.closed |= is_off_the_board(&backend, &game);
    Ok(Json(record))
}

/// No event closes a game whose Pi was replaced, or whose journal was restored. It goes on if that
/// Pi is put back, so this is not stored.
fn is_off_the_board(backend: &SharedBackend, game: &GameKey) -> bool {
    let boards = backend.boards();
    let live = boards.borrow().get(&game.board).cloned();
    live.is_some_and(|live| live.game != *game)
}

pub async fn pgn(
    State(history): State<History>,
    path: Result<Path<GameKey>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(game) = path?;
    let record = find(&history, game.clone()).await?;
    let zone = history.off_thread(|_| Ok(TimeZone::system())).await?;
    let pgn = Pgn::of(&record, &zone).played_at(&game);
    let kind = "application/x-chess-pgn; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], pgn.whole()).into_response())
}

pub async fn lifts(
    State(backend): State<SharedBackend>,
    path: Result<Path<(BoardNumber, GameId, u32)>, PathRejection>,
) -> Result<Json<Lifts>, ApiError> {
    let Path((board, game_id, ply)) = path?;
    let game = GameKey { board, game_id };
    let record = find(backend.history(), game.clone()).await?;
    let mut hands = HandMovements::default();
    super::record::read_trace(&backend, game, |ms, input| hands.add(ms, input)).await?;
    let lifts = hands.around(ply, &record).map(Json);
    lifts.ok_or_else(|| ApiError::not_found("That game has no such move, or none was seen."))
}

/// A game's evidence, as a trace that `replay` reads.
pub async fn trace(
    State(backend): State<SharedBackend>,
    path: Result<Path<GameKey>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(game) = path?;
    ApiError::unless_among(&backend.boards(), game.board)?;
    let Some(trace) = backend.trace(game).await? else {
        let text = "That game is unknown, or so old that its evidence has been dropped.";
        return Err(ApiError::not_found(text));
    };
    let body = Body::from_stream(trace);
    Ok(([(header::CONTENT_TYPE, "application/jsonl")], body).into_response())
}

/// `None` if no evidence of the game is kept.
pub async fn whole_trace(backend: &SharedBackend, game: GameKey) -> anyhow::Result<Option<String>> {
    match backend.trace(game).await? {
        Some(pieces) => pieces.try_collect().await.map(Some),
        None => Ok(None),
    }
}

pub fn no_evidence() -> ApiError {
    ApiError::not_found("The evidence of that game is not kept here.")
}

pub async fn find(history: &History, game: GameKey) -> Result<GameRecord, ApiError> {
    let board = game.board;
    let record = history
        .off_thread(move |it| it.latest_record(&game))
        .await?;
    if !record.is_heard_of() {
        return Err(ApiError::not_found(format!(
            "Board {board} has no such game."
        )));
    }
    Ok((history.open_games().borrow()).with_troubles(board, GameRecord::clone(&record)))
}
