//! Says in plain words why a request cannot be read. The parsers' own words are for programmers.

use std::error::Error;

use axum::extract::path::ErrorKind;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::StatusCode;

use super::ApiError;
use super::limits::{MAX_BODY, body_too_large};

/// What serde calls the values that it expects, and what they are.
const EXPECTED: [(&str, &str); 10] = [
    ("a nonzero u16", "a whole number from 1 to 65535"),
    ("u8", "a whole number from 0 to 255"),
    ("u16", "a whole number from 0 to 65535"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("u64", "a whole number of 0 or more"),
    ("usize", "a whole number of 0 or more"),
    ("i64", "a whole number"),
    ("a boolean", "true or false"),
    ("a string", "text"),
    ("a sequence", "a list"),
];

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        let cause = match &rejection {
            PathRejection::FailedToDeserializePathParams(error) => match error.kind() {
                ErrorKind::ParseErrorAtKey { value, .. }
                | ErrorKind::ParseErrorAtIndex { value, .. }
                | ErrorKind::ParseError { value, .. } => {
                    format!("`{value:.40}` is not a number that fits there")
                }
                ErrorKind::Message(message) | ErrorKind::DeserializeError { message, .. } => {
                    in_plain_words(message)
                }
                _ => "it is not text".to_owned(),
            },
            _ => "a part is missing".to_owned(),
        };
        unreadable("address", &cause)
    }
}

impl From<QueryRejection> for ApiError {
    fn from(rejection: QueryRejection) -> Self {
        unreadable("address", &cause_of(&rejection))
    }
}

impl From<JsonRejection> for ApiError {
    fn from(rejection: JsonRejection) -> Self {
        match rejection {
            JsonRejection::JsonDataError(error) => unreadable("request", &cause_of(&error)),
            JsonRejection::JsonSyntaxError(error) => {
                let message = error.body_text();
                let place = message.rfind(" at line ").map_or("", |at| &message[at..]);
                unreadable("request", &format!("it stops being JSON{place}"))
            }
            JsonRejection::MissingJsonContentType(error) => {
                let text = "Send JSON, with the header `Content-Type: application/json`.";
                Self::new(error.status(), text)
            }
            _ if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => body_too_large(MAX_BODY),
            _ => cut_short(),
        }
    }
}

pub fn cut_short() -> ApiError {
    unreadable("request", "it was cut short")
}

fn unreadable(what: &str, cause: &str) -> ApiError {
    let text = format!("The {what} cannot be used: {cause:.400}.");
    ApiError::new(StatusCode::BAD_REQUEST, text)
}

/// A rejection's text is its own heading, then the field if that is known, then serde's message.
fn cause_of(rejection: &impl Error) -> String {
    let whole = rejection.to_string();
    let rest = whole.split_once(": ").map_or(&*whole, |(_, rest)| rest);
    let rest = rest.rsplit_once(" at line ").map_or(rest, |(it, _)| it);
    match rest.split_once(": ").filter(|(it, _)| !it.contains(' ')) {
        Some((field, message)) => format!("in `{field:.80}`, {}", in_plain_words(message)),
        None => in_plain_words(rest),
    }
}

/// A message that is none of serde's is one of our own types', and is kept.
fn in_plain_words(message: &str) -> String {
    let after = |opening| message.strip_prefix(opening);
    let wrong = after("invalid type: ").or(after("invalid value: "));
    if let Some(field) = after("missing field ") {
        format!("{field} is missing")
    } else if let Some(field) = after("duplicate field ") {
        format!("{field} is given twice")
    } else if let Some(rest) = after("unknown variant ").or(after("unknown field ")) {
        let (given, known) = rest.rsplit_once(", expected ").unwrap_or((rest, "known"));
        format!("{given:.60} is not {known}")
    } else if let Some((given, expected)) = wrong.and_then(|it| it.rsplit_once(", expected ")) {
        let given = given.find(['`', '"']).map_or("a value", |at| &given[at..]);
        match EXPECTED.iter().find(|(name, _)| *name == expected) {
            Some((_, words)) => format!("{given:.60} is not {words}"),
            None => format!("{given:.60} is not of the right kind"),
        }
    } else if message.contains("digit") && message.ends_with("in string")
        || message.starts_with("cannot parse integer")
    {
        "a whole number is needed".to_owned()
    } else if message.ends_with("to fit in target type") || message == "number out of range" {
        "the number is out of range".to_owned()
    } else if message.starts_with("provided string was not") {
        "true or false is needed".to_owned()
    } else if message.starts_with("invalid length") || message.starts_with("data did not match") {
        "a value is not of the right kind".to_owned()
    } else {
        message.to_owned()
    }
}
