//! A hub hands out the file for each board's card. Those hold keys, so only a TD may ask.

use std::ops::RangeInclusive;
use std::sync::Arc;

use axum::extract::Path;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};

use super::{ApiError, Caller};
use crate::games::BoardNumber;
use crate::store::off_thread;

/// Each file is a write to the disk, and the TD waits for them all.
const MAX_BOARDS: u16 = 500;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardFile {
    first: BoardNumber,
    /// Above `first` for a machine that reads several boards.
    last: BoardNumber,
    name: String,
}

impl BoardFile {
    pub fn of(boards: RangeInclusive<BoardNumber>) -> Self {
        let (first, last) = boards.into_inner();
        let name = match first == last {
            true => format!("{first}.toml"),
            false => format!("{first}-{last}.toml"),
        };
        Self { first, last, name }
    }

    pub fn boards(&self) -> RangeInclusive<BoardNumber> {
        self.first..=self.last
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Each may wait for the disk.
pub trait BoardFiles: Send + Sync {
    /// `None` if the hall's authority is kept elsewhere.
    fn list(&self) -> anyhow::Result<Option<Vec<BoardFile>>>;

    fn read(&self, file: &BoardFile) -> anyhow::Result<String>;

    /// Makes the files that boards 1 to `last` lack.
    fn add_up_to(&self, last: BoardNumber) -> anyhow::Result<()>;

    /// Shuts out every card that has a file for this board, and renews those files.
    fn revoke(&self, board: BoardNumber) -> anyhow::Result<()>;
}

pub type SharedBoardFiles = Arc<dyn BoardFiles>;

type Offered = Option<Extension<SharedBoardFiles>>;
type Listing = Result<Json<Option<Vec<BoardFile>>>, ApiError>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FilesChange {
    AddUpTo(BoardNumber),
    Revoke(BoardNumber),
}

pub async fn list(Extension(caller): Extension<Caller>, files: Offered) -> Listing {
    match files {
        None => Ok(Json(None)),
        files => with_files(&caller, files, |it| it.list()).await.map(Json),
    }
}

pub async fn change(
    Extension(caller): Extension<Caller>,
    files: Offered,
    change: Result<Json<FilesChange>, JsonRejection>,
) -> Listing {
    let Json(change) = change?;
    if matches!(change, FilesChange::AddUpTo(last) if last.get() > MAX_BOARDS) {
        let text = format!("The console makes files for at most {MAX_BOARDS} boards.");
        return Err(ApiError::new(StatusCode::BAD_REQUEST, text));
    }
    let changed = with_files(&caller, files, move |files| {
        match change {
            FilesChange::AddUpTo(last) => files.add_up_to(last)?,
            FilesChange::Revoke(board) => files.revoke(board)?,
        }
        files.list()
    });
    changed.await.map(Json)
}

pub async fn download(
    Extension(caller): Extension<Caller>,
    files: Offered,
    name: Result<Path<String>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(name) = name?;
    let found = with_files(&caller, files, move |files| {
        let file = (files.list()?.into_iter().flatten()).find(|it| it.name == name);
        file.map(|it| Ok((files.read(&it)?, it.name))).transpose()
    });
    let (text, name) =
        (found.await?).ok_or_else(|| ApiError::not_found("No board has that file."))?;
    let headers = [
        (header::CONTENT_TYPE, "application/toml".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
    ];
    Ok((headers, text).into_response())
}

async fn with_files<T: Send + 'static>(
    caller: &Caller,
    files: Offered,
    work: impl FnOnce(&dyn BoardFiles) -> anyhow::Result<T> + Send + 'static,
) -> Result<T, ApiError> {
    let Extension(files) =
        files.ok_or_else(|| ApiError::not_found("Only a hub has boards' files."))?;
    if !caller.is_td() {
        let text = "The boards' files hold keys, so they need a TD's link, and not the token.";
        return Err(ApiError::new(StatusCode::FORBIDDEN, text));
    }
    off_thread(move || work(&*files)).await?.map_err(|error| {
        let text = format!("The hall's directory does not allow that: {error:#}.");
        ApiError::new(StatusCode::CONFLICT, text)
    })
}
