//! The console's static files. They hold nothing of the table, so they need no token.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../console/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "index.html",
    "console.css",
    "icon.svg",
    "calibration.js",
    "camera.js",
    "colours.js",
    "daemon.js",
    "main.js",
    "page.js",
    "quad.js",
    "recording.js",
    "sensors.js",
    "stage.js",
    "steering.js",
    "stream.js",
    "table.js"
];

const CLIENT: (&str, &str) = ("tabletide.js", include_str!("../../../protocol/clients/js/tabletide.js"));

fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = path.strip_prefix('/').map(|name| if name.is_empty() { "index.html" } else { name })?;
    FILES.iter().copied().chain([CLIENT]).find(|&(name, _)| name == wanted)
}

pub(super) fn has(path: &str) -> bool {
    find(path).is_some()
}

pub(super) async fn file(uri: Uri) -> Result<impl IntoResponse, StatusCode> {
    let (name, text) = find(uri.path()).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(CONTENT_TYPE, mime_guess::from_path(name).first_or_text_plain().to_string())], text))
}
