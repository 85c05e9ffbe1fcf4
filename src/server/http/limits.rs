//! How large a request may be.

use axum::extract::Request;
use axum::http::StatusCode;

use super::ApiError;

/// The limit on a body, unless its route has another.
pub const MAX_BODY: usize = 32 << 10;
/// The limit on a request's address and headers together.
pub const MAX_HEADERS: usize = 32 << 10;

pub fn body_too_large(limit: usize) -> ApiError {
    let kilobytes = limit >> 10;
    let text = format!("The request is too large, over {kilobytes} KB, so nothing was done.");
    ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, text)
}

/// hyper bounds only its buffer, which one read can overfill, and its refusal gives no reason.
pub async fn check_headers(request: Request) -> Result<Request, ApiError> {
    let address = request
        .uri()
        .path_and_query()
        .map_or(0, |it| it.as_str().len());
    let lines = request.headers().iter();
    let lines = lines.map(|(name, value)| name.as_str().len() + ": \r\n".len() + value.len());
    if address + lines.sum::<usize>() > MAX_HEADERS {
        let kilobytes = MAX_HEADERS >> 10;
        let text = format!("The request's headers are over {kilobytes} KB, so nothing was done.");
        return Err(ApiError::new(
            StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
            text,
        ));
    }
    Ok(request)
}
