//! Begins a new chess event, which puts the last one's games and tournament away.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::{Extension, Json};
use boardwatch_core::ChessEventId;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::state::ApiState;
use super::{ApiError, Caller, settings};
use crate::backend::{EventStart, LiveBoard, SharedBackend};
use crate::games::BoardNumber;
use crate::tournament::model::TournamentCommand;
use crate::tournament::service::{LogEntry, TournamentHandle};

/// The most boards that a refusal names.
const MAX_NAMED: usize = 20;

/// Held while an event is begun, so that two requests are taken one after the other.
pub type EventLock = Arc<Mutex<()>>;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EventState {
    /// The event that was last begun here.
    event: Option<ChessEventId>,
    /// Some games may have been put away.
    has_earlier: bool,
    /// Why the boards allow no new event at present.
    obstacle: Option<String>,
    /// The boards that would hear of it only when they are back.
    offline: Vec<BoardNumber>,
    /// The boards that are too old to put anything away in their own consoles.
    too_old: Vec<BoardNumber>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewEventRequest {
    /// The event to put away. If that has been done already, nothing more is.
    #[serde(deserialize_with = "Option::deserialize")]
    after: Option<ChessEventId>,
    /// The TD's name. A sign-in link that has a name of its own overrides it.
    td: Option<String>,
}

impl EventState {
    fn of(backend: &SharedBackend) -> Self {
        let (current, boards) = (backend.current_event(), backend.boards().borrow().clone());
        let those = |is_so: fn(&LiveBoard) -> bool| {
            Vec::from_iter(
                boards
                    .values()
                    .filter(|it| is_so(it))
                    .map(|it| it.game.board),
            )
        };
        let is_lone = boards.values().any(|it| it.link.is_none());
        let own = current.of_boards.values().next().filter(|_| is_lone);
        let obstacle = match backend.has_joined_a_hall() {
            true => {
                Some("This machine is in a hall, so begin the event in the hall's console.".into())
            }
            // What was last heard of an offline board may never change.
            false => games_in_play(&those(|it| it.is_online() && it.has_game_in_play())),
        };
        Self {
            event: current.of_hall.as_ref().or(own).cloned(),
            has_earlier: current.of_hall.is_some() || !current.of_boards.is_empty(),
            obstacle,
            offline: those(|it| !it.is_online()),
            too_old: those(|it| it.view.events.is_none()),
        }
    }
}

fn games_in_play(boards: &[BoardNumber]) -> Option<String> {
    let named =
        Vec::from_iter(boards.iter().take(MAX_NAMED).map(BoardNumber::to_string)).join(", ");
    let place = match boards.len() {
        0 => return None,
        1 => format!("board {named}"),
        2..=MAX_NAMED => format!("boards {named}"),
        count => format!("boards {named} and {} more", count - MAX_NAMED),
    };
    Some(format!(
        "A game has no result at {place}. Let it finish, enter its result, or set the pieces up again."
    ))
}

pub async fn show(State(backend): State<SharedBackend>) -> Json<EventState> {
    Json(EventState::of(&backend))
}

/// Answers 201 if it began an event, and 200 if another request had.
pub async fn begin(
    State(state): State<ApiState>,
    Extension(caller): Extension<Caller>,
    request: Result<Json<NewEventRequest>, JsonRejection>,
) -> Result<(StatusCode, Json<EventState>), ApiError> {
    let Json(NewEventRequest { after, td }) = request?;
    let td = caller.name().map(Into::into).or(td);
    let td = td.ok_or_else(|| ApiError::new(StatusCode::BAD_REQUEST, "`td` is missing."))?;
    // A task of its own, since a phone that loses its Wi-Fi must not leave it half done.
    let task = tokio::spawn(async move {
        let _turn = state.event_lock.lock().await;
        let before = EventState::of(&state.backend);
        if before.event != after {
            return Ok((StatusCode::OK, Json(before)));
        }
        if let Some(obstacle) = before.obstacle {
            return Err(ApiError::new(StatusCode::CONFLICT, obstacle));
        }
        // First, since it can refuse, and does nothing the second time.
        finish_tournament(&state.tournament, td).await?;
        let begun = state
            .backend
            .begin_event(EventStart::now().told_after(Duration::ZERO))
            .await;
        begun.map_err(settings::not_done)?;
        Ok((StatusCode::CREATED, Json(EventState::of(&state.backend))))
    });
    task.await.map_err(anyhow::Error::from)?
}

async fn finish_tournament(tournament: &TournamentHandle, td: String) -> Result<(), ApiError> {
    let finished = tournament.call(move |service| {
        if service.read(|it, _, _| it.is_in_use())? {
            let (td, command) = (td.as_str(), &TournamentCommand::Finish);
            let commands = service
                .change(&LogEntry::Command { td, command }, |it, hall, defaults| {
                    TournamentCommand::Finish.execute(it, td, hall, defaults)
                })?;
            service.send(commands);
        }
        Ok(())
    });
    Ok(finished.await?)
}
