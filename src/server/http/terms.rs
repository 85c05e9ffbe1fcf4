//! What a game can be played under: the books, and time controls and starts read back.

use axum::Json;
use axum::body::Bytes;
use axum::extract::Query;
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::http::StatusCode;
use boardwatch_core::BookChoice;
use boardwatch_core::chess::{BySide, Side, StartNumber};
use boardwatch_core::rules::{Book, TimeControl};
use boardwatch_core::time::Millis;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ApiError;
use super::limits::{MAX_BODY, body_too_large};
use super::rejections::cut_short;
use crate::server::json_name;
use crate::text_file;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookSummary {
    name: String,
    title: String,
    has_handicap: bool,
    may_shorten: bool,
}

pub async fn books() -> Json<Vec<BookSummary>> {
    let summarise = |book: Book| BookSummary {
        has_handicap: book.handicap().is_some(),
        may_shorten: book.clock.delay_may_shorten,
        name: book.name,
        title: book.title,
    };
    Json(Book::built_in().map(summarise).collect())
}

#[derive(Deserialize)]
pub struct FileName {
    name: String,
}

/// A club's book that has been read, in the form in which settings take it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookFile {
    book: BookChoice,
    title: String,
    /// Its encoding is a guess.
    note: Option<String>,
}

/// Reads a club's file as one on the disk is read, and changes nothing.
pub async fn book_file(
    query: Result<Query<FileName>, QueryRejection>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<BookFile>, ApiError> {
    let Query(FileName { name }) = query?;
    let bytes = file.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => body_too_large(MAX_BODY),
        _ => cut_short(),
    })?;
    let refusal = |cause: String| ApiError::new(StatusCode::BAD_REQUEST, format!("{cause}."));
    let (text, note) = text_file::decode_written(&bytes)
        .map_err(|cause| refusal(format!("{name:.100}: {cause}")))?;
    let book = BookChoice::file(name, &text);
    let title = book.book().map_err(refusal)?.title;
    Ok(Json(BookFile { book, title, note }))
}

#[derive(Deserialize)]
pub struct TimeControlQuery {
    text: String,
    #[serde(default)]
    may_shorten: bool,
}

/// A time control as `boardwatch time-control --json` gives it, and what the console needs besides.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TimeControlReading {
    #[serde(flatten)]
    sides: BySide<SideReading>,
    words: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SideReading {
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    allowance: Value,
    /// The times that a rightly set clock can start from.
    starts_ms: Vec<Millis>,
}

pub async fn time_control(
    query: Result<Query<TimeControlQuery>, QueryRejection>,
) -> Result<Json<TimeControlReading>, ApiError> {
    let Query(TimeControlQuery { text, may_shorten }) = query?;
    let control = text.parse::<TimeControl>();
    let control = control.map_err(|why| ApiError::new(StatusCode::BAD_REQUEST, why.to_string()))?;
    let json = control.to_json();
    let sides = BySide::from_fn(|side: Side| SideReading {
        allowance: json[json_name(side)].clone(),
        starts_ms: control[side].starting_times(may_shorten),
    });
    let words = control.in_words();
    Ok(Json(TimeControlReading { sides, words }))
}

#[derive(Deserialize)]
pub struct StartQuery {
    text: String,
}

/// A Chess960 position, as the daemon has read it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StartReading {
    number: StartNumber,
    /// White's first rank, as in `RNBQKBNR`.
    letters: String,
    /// A FEN's first field.
    board: String,
}

pub async fn start_position(
    query: Result<Query<StartQuery>, QueryRejection>,
) -> Result<Json<StartReading>, ApiError> {
    let number = query?.text.parse::<StartNumber>();
    let number = number.map_err(|why| ApiError::new(StatusCode::BAD_REQUEST, why.to_string()))?;
    Ok(Json(StartReading {
        number,
        letters: number.letters(),
        board: number.board().to_string(),
    }))
}
