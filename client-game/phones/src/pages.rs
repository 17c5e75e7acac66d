//! Serves the files in pages/, which are embedded unchanged.

use axum::Json;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tabletide_words::Language;

macro_rules! pages {
    ($($name:literal)+) => { &[$(($name, include_bytes!(concat!("../pages/", $name)))),+] };
}

const PAGES: &[(&str, &[u8])] = pages! {
    "index.html" "phone.css" "phone.js" "connection.js" "parts.js" "storage.js" "moves.js" "name.js"
    "awake.js" "awake.mp4" "words.js"
    "sandbox/sandbox.css" "sandbox/remote.html" "sandbox/remote.js" "sandbox/landscape.html" "sandbox/landscape.js"
    "sandbox/screen.html" "sandbox/screen.js" "sandbox/relief.js" "sandbox/relief.vert" "sandbox/relief.frag"
    "sandbox/section.js"
    "hearts.js" "temple-raid.js" "blitz.js"
    "blitz/reaction.js" "blitz/count.js" "blitz/memory.js" "blitz/odd.js"
    "blitz/sum.js" "blitz/ink.js" "blitz/greatest.js" "blitz/series.js"
};
/// Older Safaris do not count a WebSocket as `'self'`.
const POLICY: &str =
    "default-src 'self'; connect-src 'self' ws:; img-src 'self' data:; media-src data:; frame-ancestors 'none'";

pub(crate) async fn serve(uri: Uri) -> Response {
    let wanted = match uri.path().trim_matches('/') {
        "" => "index.html",
        "remote" => "sandbox/remote.html",
        "screen" => "sandbox/screen.html",
        "l" => "sandbox/landscape.html",
        path => path,
    };
    let Some(&(name, bytes)) = PAGES.iter().find(|&&(name, _)| name == wanted) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = mime_guess::from_path(name).first_raw().unwrap_or("text/plain");
    ([(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "no-cache")], bytes).into_response()
}

pub(crate) async fn language() -> Json<Value> {
    let Language { code, words } = Language::current();
    Json(json!({ "code": code, "words": words }))
}
