//! What can go wrong with the store, sorted by what is to be done about it.

use std::io;

use rusqlite::ErrorCode;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The file must be left as it is.
    #[error("it was written by a newer boardwatch, so upgrade, or use another state directory")]
    Newer,
    /// The file must be set aside.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The disk is full, read-only or failing, which may pass.
    #[error("{0}")]
    Disk(String),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};

        let bad_pages = matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        );
        let bad_value = matches!(
            error,
            FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..)
        );
        // Our statements are right, so this is a schema that lacks a table or a column.
        let bad_schema = matches!(error, rusqlite::Error::SqlInputError { .. })
            || error.sqlite_error_code() == Some(ErrorCode::Unknown);
        if bad_pages || bad_value || bad_schema {
            Self::Damaged(error.to_string())
        } else {
            Self::Disk(error.to_string())
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}
