//! Games, past and present: the list, and each one's record, PGN and lifts.

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use boardwatch_core::chess::Side;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::ApiError;
use crate::backend::Backend;
use crate::games::{Filed, GameRecord, Ledger, Pgn};
use crate::server::{Archive, archive};
use crate::store::{BoardNumber, GameId};

const PAGE: usize = 50;

#[derive(Deserialize)]
pub struct Wanted {
    board: Option<BoardNumber>,
    /// Part of either player's name.
    player: Option<String>,
    /// The last game of the page before.
    before: Option<GameId>,
}

impl Wanted {
    fn page(&self, ledger: &Ledger) -> Vec<Filed> {
        let mut games = ledger.games().rev();
        if let Some(before) = &self.before {
            games.find(|game| game.game_id == *before);
        }
        let player = self.player.as_deref().map(str::to_lowercase);
        let has_player = |game: &Filed, part: &str| {
            let names = Side::BOTH.map(|side| &game.summary.details.players[side].name);
            (names.into_iter().flatten()).any(|name| name.to_lowercase().contains(part))
        };
        games
            .filter(|game| self.board.is_none_or(|board| game.board == board))
            .filter(|game| player.as_ref().is_none_or(|part| has_player(game, part)))
            .take(PAGE)
            .cloned()
            .collect()
    }
}

pub async fn list(
    Extension(mut archive): Extension<Archive>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Json<Vec<Filed>>, ApiError> {
    let Query(wanted) = wanted?;
    Ok(Json(archive.read(|ledger| wanted.page(ledger)).await?))
}

pub async fn record<H: Backend>(
    State(hall): State<H>,
    Extension(archive): Extension<Archive>,
    path: Result<Path<(BoardNumber, GameId)>, PathRejection>,
) -> Result<Json<GameRecord>, ApiError> {
    let Path((board, game_id)) = path?;
    Ok(Json(find(&hall, archive, board, &game_id).await?))
}

pub async fn pgn<H: Backend>(
    State(hall): State<H>,
    Extension(archive): Extension<Archive>,
    path: Result<Path<(BoardNumber, GameId)>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path((board, game_id)) = path?;
    let record = find(&hall, archive, board, &game_id).await?;
    let pgn = Pgn::of(&record, &TimeZone::system()).played_at(board, &game_id);
    let kind = "application/x-chess-pgn; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], pgn.whole()).into_response())
}

pub async fn lifts<H: Backend>(
    State(hall): State<H>,
    Extension(archive): Extension<Archive>,
    path: Result<Path<(BoardNumber, GameId, u32)>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path((board, game_id, ply)) = path?;
    let record = find(&hall, archive, board, &game_id).await?;
    let hands = archive::hands(&hall, board, &game_id).await?;
    let hands = hands.ok_or_else(|| not_found("The evidence of that game is not kept here."))?;
    let lifts = hands.around(ply, &record);
    let lifts = lifts.ok_or_else(|| not_found("That game has no such move, or none was seen."))?;
    Ok(Json(lifts).into_response())
}

async fn find(
    hall: &impl Backend,
    mut archive: Archive,
    board: BoardNumber,
    game_id: &str,
) -> Result<GameRecord, ApiError> {
    let record = archive.record(hall, board, game_id).await?;
    record.ok_or_else(|| not_found(&format!("Board {board} has no such game.")))
}

fn not_found(text: &str) -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, text)
}
