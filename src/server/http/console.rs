//! The console's own files. They hold no data, so anyone may have them.

use std::hash::{DefaultHasher, Hasher};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(($path, include_bytes!(concat!("../../../console/", $path))),)*]
    };
}

const FILES: &[(&str, &[u8])] = files![
    "icon.svg",
    "index.html",
    "lib/actions.js",
    "lib/api.js",
    "lib/chess.js",
    "lib/game.js",
    "lib/hall.js",
    "lib/range.js",
    "lib/router.js",
    "lib/session.js",
    "lib/sound.js",
    "lib/store.js",
    "lib/stream.js",
    "lib/tournament.js",
    "lib/tiles.js",
    "lib/ui.js",
    "lib/words.js",
    "main.js",
    "parts/casual.js",
    "parts/diagram.js",
    "parts/evidence.js",
    "parts/frame.js",
    "parts/hall.js",
    "parts/history.js",
    "parts/icon.js",
    "parts/item.js",
    "parts/page.js",
    "parts/pairing.js",
    "parts/table.js",
    "screens.js",
    "screens/alert.js",
    "screens/boards.js",
    "screens/claim.js",
    "screens/decisions.js",
    "screens/details.js",
    "screens/game.js",
    "screens/games.js",
    "screens/lifts.js",
    "screens/packing-up.js",
    "screens/position.js",
    "screens/queue.js",
    "screens/report.js",
    "screens/rounds/import.js",
    "screens/rounds/pairing.js",
    "screens/rounds/print.js",
    "screens/rounds/roster.js",
    "screens/rounds/round.js",
    "screens/rounds/tournament.js",
    "screens/ruling.js",
    "screens/settings.js",
    "screens/sign-in.js",
    "styles/base.css",
    "styles/frame.css",
    "styles/game.css",
    "styles/hall.css",
    "styles/parts.css",
    "styles/print.css",
    "styles/rounds.css",
    "vendor/credits.txt",
    "vendor/hooks.js",
    "vendor/htm.js",
    "vendor/pieces.svg",
    "vendor/preact.js",
];

pub fn routes() -> Router {
    FILES.iter().fold(Router::new(), |routes, &(path, bytes)| {
        let route = format!("/{}", path.strip_suffix("index.html").unwrap_or(path));
        routes.route(&route, get(async move |asked| serve(path, bytes, &asked)))
    })
}

/// A browser asks each time whether a file has changed, so an upgrade shows at once.
fn serve(path: &str, bytes: &'static [u8], asked: &HeaderMap) -> Response {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    let tag = format!("\"{:x}\"", hasher.finish());
    let is_known = (asked.get(header::IF_NONE_MATCH)).is_some_and(|known| *known == tag);
    let headers = [
        (header::CONTENT_TYPE, content_type(path)),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
    ];
    match is_known {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, bytes).into_response(),
    }
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn every_file_of_the_console_is_served() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("console");
        let mut folders = vec![root.clone()];
        while let Some(folder) = folders.pop() {
            for file in fs::read_dir(folder).unwrap() {
                let path = file.unwrap().path();
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
                if path.is_dir() {
                    folders.push(path);
                } else if !name.ends_with(".d.ts") {
                    assert!(FILES.iter().any(|file| file.0 == name), "list {name}");
                }
            }
        }
    }
}
