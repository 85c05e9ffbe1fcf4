//! The console's own files. They hold no data, so anyone may have them.

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "console"]
struct ConsoleFiles;

pub fn routes() -> Router {
    ConsoleFiles::iter().fold(Router::new(), |routes, path| {
        let route = format!("/{}", path.strip_suffix("index.html").unwrap_or(&path));
        routes.route(
            &route,
            get(async move |asked| serve(&path, &asked).ok_or(StatusCode::NOT_FOUND)),
        )
    })
}

/// A browser asks each time whether a file has changed, so an upgrade shows at once.
fn serve(path: &str, asked: &HeaderMap) -> Option<Response> {
    let file = ConsoleFiles::get(path)?;
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..8]));
    let is_known = (asked.get(header::IF_NONE_MATCH)).is_some_and(|known| *known == tag);
    let headers = [
        (
            header::CONTENT_TYPE,
            format!("{}; charset=utf-8", file.metadata.mimetype()),
        ),
        (header::CACHE_CONTROL, "no-cache".to_owned()),
        (header::ETAG, tag),
    ];
    Some(match is_known {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, file.data).into_response(),
    })
}
