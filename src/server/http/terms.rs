//! What a game can be played under: the built-in books, and time controls and starts read back.

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use boardwatch_core::chess::{BySide, Side, StartNumber};
use boardwatch_core::rules::{Book, TimeControl};
use boardwatch_core::time::Millis;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ApiError;
use crate::server::json_name;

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
