//! The console's static files. They hold nothing of the table, so they need no token.

use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../console/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "index.html",
    "console.css",
    "icon.svg",
    "backup.js",
    "calibration.js",
    "camera.js",
    "colours.js",
    "daemon.js",
    "fields.js",
    "main.js",
    "page.js",
    "quad.js",
    "recording.js",
    "report.js",
    "sensors.js",
    "corner-editor.js",
    "steering.js",
    "stream.js",
    "table.js",
    "usage.js"
];

const CLIENT: (&str, &str) = ("tabletide.js", include_str!("../../../protocol/clients/js/tabletide.js"));

fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = path.strip_prefix('/').map(|name| if name.is_empty() { "index.html" } else { name })?;
    FILES.iter().copied().chain([CLIENT]).find(|&(name, _)| name == wanted)
}

pub(super) fn has(path: &str) -> bool {
    find(path).is_some()
}

pub(super) async fn file(uri: Uri, headers: HeaderMap) -> Result<impl IntoResponse, StatusCode> {
    let (name, text) = find(uri.path()).ok_or(StatusCode::NOT_FOUND)?;
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let policy = policy(&host.ok_or(StatusCode::BAD_REQUEST)?);
    let content_type = mime_guess::from_path(name).first_or_text_plain().to_string();
    Ok(([(CONTENT_TYPE, content_type), (CONTENT_SECURITY_POLICY, policy)], text))
}

/// In Safari before version 16, `'self'` does not cover WebSockets, so the policy names the page's own host for them.
fn policy(host: &Authority) -> String {
    // Only what a policy's grammar allows is copied from the request. It has no form for an IPv6 address.
    let is_plain = host.host().chars().all(|each| each.is_ascii_alphanumeric() || ".-".contains(each));
    let name = if is_plain { host.host() } else { "*" };
    let port = host.port_u16().map(|port| format!(":{port}")).unwrap_or_default();
    format!(
        "default-src 'self'; connect-src 'self' ws://{name}{port} wss://{name}{port}; \
         frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    )
}

#[test]
fn the_policy_lets_a_socket_reach_the_pages_own_host_and_takes_nothing_else_from_it() {
    for (host, sources) in [
        ("table.local:7878", "ws://table.local:7878 wss://table.local:7878"),
        ("192.0.2.1", "ws://192.0.2.1 wss://192.0.2.1"),
        ("[::1]:7878", "ws://*:7878 wss://*:7878"),
        ("localhost:1;sandbox", "ws://localhost wss://localhost"),
        ("a;sandbox,b:7878", "ws://*:7878 wss://*:7878"),
    ] {
        let policy = policy(&host.parse().unwrap());
        assert!(policy.contains(&format!("; connect-src 'self' {sources}; frame-ancestors")), "{policy}");
    }
}
