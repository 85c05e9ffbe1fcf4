//! What a game can be played under: the built-in books, and time controls read back.

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use boardwatch_core::chess::Side;
use boardwatch_core::rules::{Book, TimeControl};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ApiError;

pub async fn books() -> Json<Vec<Value>> {
    let describe = |book: Book| {
        json!({
            "name": book.name,
            "title": book.title,
            "has_handicap": book.handicap().is_some(),
            "may_shorten": book.clock.delay_may_shorten,
        })
    };
    Json(Book::built_in().map(describe).collect())
}

#[derive(Deserialize)]
pub struct Written {
    text: String,
    #[serde(default)]
    may_shorten: bool,
}

pub async fn time_control(
    written: Result<Query<Written>, QueryRejection>,
) -> Result<Json<Value>, ApiError> {
    let Query(Written { text, may_shorten }) = written?;
    let control = text.parse::<TimeControl>();
    let control = control.map_err(|why| ApiError::new(StatusCode::BAD_REQUEST, why.to_string()))?;
    let mut read = control.to_json();
    read["words"] = control.in_words().into();
    for (name, side) in [("white", Side::White), ("black", Side::Black)] {
        read[name]["starts_ms"] = control[side].starting_times(may_shorten).into();
    }
    Ok(Json(read))
}
