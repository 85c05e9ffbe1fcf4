//! The settings that a TD changes while the boards run, and the board check that proposes some.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use boardwatch_core::board_check::CheckCommand;
use boardwatch_core::{BookChoice, RunningSettings, Settings};
use serde::Serialize;

use super::ApiError;
use crate::backend::{BoardControl, SettingsChange, SharedBackend};
use crate::games::BoardNumber;

/// Boards whose settings stand alike.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingsGroup {
    boards: Vec<BoardNumber>,
    /// As the boards last showed them. Empty if they are too old to have any changed.
    in_force: RunningSettings,
    /// What a hub has been told to change, and they have yet to show.
    waiting: RunningSettings,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingsReply {
    /// The largest first.
    groups: Vec<SettingsGroup>,
    defaults: RunningSettings,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangeReply {
    /// The changes that, made in this order, put back what was there before.
    undo: Vec<SettingsChange>,
}

pub async fn show(State(backend): State<SharedBackend>) -> Json<SettingsReply> {
    let (groups, defaults) = (groups(&backend, None), defaults());
    Json(SettingsReply { groups, defaults })
}

pub async fn change(
    State(backend): State<SharedBackend>,
    change: Result<Json<SettingsChange>, JsonRejection>,
) -> Result<Json<ChangeReply>, ApiError> {
    let Json(change) = change?;
    if change.settings.is_empty() || change.boards.as_ref().is_some_and(Vec::is_empty) {
        let text = "It names no board, or no setting that can be changed.";
        return Err(ApiError::new(StatusCode::BAD_REQUEST, text));
    }
    for &board in change.boards.iter().flatten() {
        ApiError::unless_among(&backend.boards(), board)?;
    }
    if let Some(Err(cause)) = change.settings.book.as_ref().map(BookChoice::book) {
        return Err(ApiError::new(StatusCode::BAD_REQUEST, format!("{cause}.")));
    }
    let mut undo = Vec::new();
    for group in groups(&backend, change.boards.as_deref()) {
        let before = group.waiting.or(&group.in_force).or(&defaults());
        check(&change.settings.or(&before))?;
        let is_whole_hall = change.boards.is_none() && undo.is_empty();
        undo.push(SettingsChange {
            boards: (!is_whole_hall).then_some(group.boards),
            settings: before.within(&change.settings),
        });
    }
    if undo.is_empty() {
        check(&change.settings)?;
        let (boards, settings) = (None, defaults().within(&change.settings));
        undo.push(SettingsChange { boards, settings });
    }
    backend.change_settings(change).await.map_err(not_done)?;
    Ok(Json(ChangeReply { undo }))
}

/// The board's view shows what came of it.
pub async fn board_check(
    State(backend): State<SharedBackend>,
    path: Result<Path<BoardNumber>, PathRejection>,
    command: Result<Json<CheckCommand>, JsonRejection>,
) -> Result<(StatusCode, Json<CheckCommand>), ApiError> {
    let (Path(board), Json(command)) = (path?, command?);
    ApiError::unless_among(&backend.boards(), board)?;
    let live = backend.boards().borrow().get(&board).cloned();
    let obstacle = live.and_then(|live| match &live.link {
        Some(link) if !link.online => Some("is offline"),
        _ if live.view.settings.is_empty() => Some("needs a newer boardwatch for a check"),
        _ if live.has_game_in_play() => Some("has a game in play. Give that a result first"),
        _ => None,
    });
    if let Some(obstacle) = obstacle {
        let text = format!("Board {board} {obstacle}.");
        return Err(ApiError::new(StatusCode::CONFLICT, text));
    }
    let sent = backend.control(board, BoardControl::Check(command)).await;
    sent.map_err(not_done)?;
    Ok((StatusCode::ACCEPTED, Json(command)))
}

/// Refuses thresholds that make no sense, taking the defaults for those that are not given.
pub fn check(settings: &RunningSettings) -> Result<(), ApiError> {
    let checked = settings.over(Settings::default()).thresholds.check();
    checked.map_err(|cause| ApiError::new(StatusCode::BAD_REQUEST, format!("{cause}.")))
}

fn defaults() -> RunningSettings {
    RunningSettings::of(&Settings::default())
}

pub fn not_done(error: anyhow::Error) -> ApiError {
    let text = format!("It was not done, since {error:#}.");
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, text)
}

fn groups(backend: &SharedBackend, only: Option<&[BoardNumber]>) -> Vec<SettingsGroup> {
    let (mut boards, wanted) = (backend.boards().borrow().clone(), backend.wanted_settings());
    boards.retain(|board, _| only.is_none_or(|only| only.contains(board)));
    let mut groups = Vec::<SettingsGroup>::new();
    for (board, live) in boards {
        let in_force = live.view.settings.clone();
        let waiting = wanted.borrow().at(board).unlike(&in_force);
        let is_alike = |it: &&mut SettingsGroup| it.in_force == in_force && it.waiting == waiting;
        match groups.iter_mut().find(is_alike) {
            Some(group) => group.boards.push(board),
            None => groups.push(SettingsGroup {
                boards: vec![board],
                in_force,
                waiting,
            }),
        }
    }
    groups.sort_by_key(|it| std::cmp::Reverse(it.boards.len()));
    groups
}
