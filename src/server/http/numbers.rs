//! The TD numbers the boards of a process that has many.

use std::sync::Arc;

use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};

use super::ApiError;
use crate::devices::BoardId;
use crate::games::BoardNumber;
use crate::store::off_thread;

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NumberedBoard {
    pub board: BoardNumber,
    #[cfg_attr(test, ts(type = "string"))]
    pub id: BoardId,
}

/// Both may wait for the disk.
pub trait BoardNumbering: Send + Sync {
    fn boards(&self) -> Vec<NumberedBoard>;

    /// A refusal is a sentence for the TD. Asking again for what has been done changes nothing.
    fn set(&self, wanted: &NumberedBoard) -> Result<(), String>;
}

pub type SharedNumbering = Arc<dyn BoardNumbering>;

/// Empty where each board has its number from its own config.
pub async fn list(
    numbering: Option<Extension<SharedNumbering>>,
) -> Result<Json<Vec<NumberedBoard>>, ApiError> {
    let boards = off_thread(move || numbering.map(|it| it.boards()).unwrap_or_default());
    Ok(Json(boards.await?))
}

pub async fn set(
    numbering: Option<Extension<SharedNumbering>>,
    request: Result<Json<NumberedBoard>, JsonRejection>,
) -> Result<Json<Vec<NumberedBoard>>, ApiError> {
    let (Json(wanted), elsewhere) = (request?, "Here each board has its number from its config.");
    let numbering = numbering.ok_or_else(|| ApiError::not_found(elsewhere))?;
    let done = off_thread(move || numbering.set(&wanted).map(|()| numbering.boards())).await?;
    (done.map(Json)).map_err(|refusal| ApiError::new(StatusCode::CONFLICT, refusal))
}
