//! The range of boards that a request asks about.

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};

use super::ApiError;
use crate::server::attention::BoardRange;

/// A range with some board in it.
pub struct AskedRange(pub BoardRange);

impl AskedRange {
    pub fn new(range: BoardRange) -> Result<Self, ApiError> {
        if range.boards().is_empty() {
            let text = "`first` comes after `last`.";
            return Err(ApiError::new(StatusCode::BAD_REQUEST, text));
        }
        Ok(Self(range))
    }

    pub fn in_query_of(uri: &Uri) -> Result<Self, ApiError> {
        Self::new(Query::try_from_uri(uri)?.0)
    }
}

impl<S: Sync> FromRequestParts<S> for AskedRange {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        Self::in_query_of(&parts.uri)
    }
}
