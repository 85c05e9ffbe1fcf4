//! The evening's report, and what its evidence gives with other thresholds.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use boardwatch_core::RunningSettings;
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use super::state::ApiState;
use super::{ApiError, games, review_thread, settings};
use crate::games::GameKey;
use crate::review::{Evening, Replayed, Report};
use crate::store::JournalReader;

/// How many traces are on their way from the boards at once.
const FETCHED_AT_ONCE: usize = 4;

#[derive(Deserialize)]
pub struct WhichEvening {
    /// How many evenings before the latest.
    #[serde(default)]
    back: usize,
}

pub async fn show(
    State(state): State<ApiState>,
    which: Result<Query<WhichEvening>, QueryRejection>,
) -> Result<Json<Report>, ApiError> {
    let evening = open(&state, which?.0).await?;
    review_thread::run(move || Ok(Json(evening.report()?))).await
}

/// It is worked out a game at a time, so it stops when its asker has gone.
pub async fn replay(
    State(state): State<ApiState>,
    which: Result<Query<WhichEvening>, QueryRejection>,
    tried: Result<Query<RunningSettings>, QueryRejection>,
) -> Result<Json<Replayed>, ApiError> {
    let Query(tried) = tried?;
    settings::check(&tried)?;
    let mut evening = open(&state, which?.0).await?;
    let keys: Vec<_> = evening.games.iter().map(|it| it.game.clone()).collect();
    let fetch = |game: GameKey| {
        let backend = state.backend.clone();
        tokio::spawn(async move {
            let trace = games::whole_trace(&backend, game.clone()).await;
            (game, trace.ok().flatten())
        })
    };
    let mut traces = stream::iter(keys).map(fetch).buffered(FETCHED_AT_ONCE);
    let mut replayed = Replayed::trying(tried);
    while let Some(fetched) = traces.next().await {
        let (game, trace) = fetched.map_err(anyhow::Error::from)?;
        (evening, replayed) = review_thread::run(move || {
            replayed.add(&evening.read(&game)?, trace.as_deref());
            Ok((evening, replayed))
        })
        .await?;
    }
    Ok(Json(replayed))
}

async fn open(state: &ApiState, which: WhichEvening) -> Result<Evening, ApiError> {
    let directory = state.state_dir.clone();
    let current = state.backend.current_event();
    review_thread::run(move || {
        let journal = JournalReader::open(&directory)?;
        let journal = journal.ok_or_else(|| ApiError::not_found("Nothing has been stored."))?;
        let mut evening = Evening::open(journal, &directory)?;
        evening.narrow_to(which.back, &current);
        Ok(evening)
    })
    .await
}
