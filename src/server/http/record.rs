//! What putting a record right, and an appeal, need beyond the record itself.

use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use boardwatch_core::rules::EventTerms;
use boardwatch_core::time::Moment;
use boardwatch_core::{ActionRefusal, EditPreview, Input, MoveEdit};
use futures_util::TryStreamExt;
use serde::Deserialize;

use super::error::ApiError;
use super::games::no_evidence;
use super::state::ApiState;
use crate::backend::SharedBackend;
use crate::devices::trace::{TraceEntry, TraceLine};
use crate::games::{ClockLog, GameKey, RecordedMoves};
use crate::store::History;

pub fn routes() -> Router<ApiState> {
    Router::new()
        .route("/api/move-preview", post(preview))
        .route("/api/boards/{board}/games/{game_id}/clock", get(clock_log))
}

#[derive(Deserialize)]
struct PreviewRequest {
    #[serde(flatten)]
    edit: MoveEdit,
    game: Option<GameKey>,
    /// With no `game`, the terms that give a scoresheet its start.
    #[serde(default)]
    terms: EventTerms,
}

async fn preview(
    State(history): State<History>,
    request: Result<Json<PreviewRequest>, JsonRejection>,
) -> Result<Json<EditPreview>, ApiError> {
    let Json(PreviewRequest { edit, game, terms }) = request?;
    let preview = history.off_thread(move |history| {
        let list = match game {
            Some(game) => history.latest_record(&game)?.move_list(),
            None => RecordedMoves::default().list(terms.set_up()),
        };
        Ok(list.preview(&edit))
    });
    preview.await?.map(Json).map_err(|refusal| {
        let status = match refusal {
            ActionRefusal::Stale(_) => StatusCode::CONFLICT,
            ActionRefusal::Invalid(_) => StatusCode::BAD_REQUEST,
        };
        ApiError::new(status, refusal.to_string())
    })
}

async fn clock_log(
    State(backend): State<SharedBackend>,
    path: Result<Path<GameKey>, PathRejection>,
) -> Result<Json<ClockLog>, ApiError> {
    let Path(game) = path?;
    let mut log = ClockLog::default();
    read_trace(&backend, game, |ms, input| log.add(ms, input)).await?;
    Ok(Json(log))
}

/// Gives `take` each input of a game's trace.
pub async fn read_trace(
    backend: &SharedBackend,
    game: GameKey,
    mut take: impl FnMut(Moment, &Input),
) -> Result<(), ApiError> {
    let mut trace = backend.trace(game).await?.ok_or_else(no_evidence)?;
    while let Some(lines) = trace.try_next().await? {
        // A line that this version cannot read is not one of the sensors'.
        for line in lines.lines().flat_map(TraceLine::parse) {
            if let TraceEntry::Input(input) = line.entry {
                take(line.ms, &input);
            }
        }
    }
    Ok(())
}
