//! The glitch report: one zip file that is small enough for an e-mail.

mod secrets;

use std::io::{Cursor, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use tabletide_files::read_small_text;
use tabletide_protocol::{Message, PROTOCOL, ScreenshotWanted};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::console::Refusal;
use super::state::ServerState;
use crate::log;
use secrets::Secrets;

/// An e-mail may have 25 MB, and an attachment grows by a third in it.
const MAX_RECORDING_BYTES: usize = 16_000_000;
const SCREENSHOT_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) async fn download(State(server): State<Arc<ServerState>>) -> Result<impl IntoResponse, Refusal> {
    let screenshot = screenshot(&server).await;
    let zip =
        tokio::task::spawn_blocking(move || assemble(&server, screenshot)).await.context("it broke off").flatten();
    let refusal = |error| (StatusCode::INTERNAL_SERVER_ERROR, format!("cannot make the report: {error:#}"));
    Ok(([("content-type", "application/zip")], zip.map_err(refusal)?))
}

async fn screenshot(server: &ServerState) -> Result<Vec<u8>> {
    anyhow::ensure!(server.hub.has_client(|client| client.reports), "no game's window is connected");
    let mut screenshots = server.screenshots.subscribe();
    // A log is taken only while somebody waits for it.
    let _logs = server.game_logs.subscribe();
    server
        .hub
        .publish(vec![Message::ScreenshotWanted(ScreenshotWanted { within_s: SCREENSHOT_TIMEOUT.as_secs_f32() })]);
    let _ = tokio::time::timeout(SCREENSHOT_TIMEOUT, screenshots.changed()).await;
    server.screenshots.send_replace(None).context("the game's window did not answer")
}

/// A part that cannot be had is named in about.txt, with the reason.
fn assemble(server: &ServerState, screenshot: Result<Vec<u8>>) -> Result<Vec<u8>> {
    let config = server.runtime.as_ref().map(|runtime| runtime.config());
    let mut secrets = Secrets::of(config.as_ref());
    let path = config.as_ref().and_then(|config| config.path.clone()).context("the daemon has no config file");
    let config_text = path.and_then(|path| secrets.tidy_config(&read_small_text(&path)?));
    let overview = serde_json::to_string_pretty(&server.overview())?;
    let game_log = server.game_logs.send_replace(None).context("no game has sent one");
    let recorder = server.recorder.as_ref().context("it is a replay");
    let recording = recorder.and_then(|recorder| recorder.excerpt(MAX_RECORDING_BYTES));

    let mut about = versions();
    about.extend(recording.as_ref().ok().map(|excerpt| format!("recording.mcap: {}", excerpt.description)));
    let parts = [
        ("config.toml", config_text.map(String::into_bytes)),
        ("log.txt", Ok(secrets.hide(&log::recent()).into())),
        ("game-log.txt", game_log.map(|text| secrets.hide(&text).into())),
        ("status.json", Ok(secrets.hide(&overview).into())),
        ("picture.jpg", screenshot),
        ("recording.mcap", recording.map(|excerpt| excerpt.file)),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in parts {
        match part {
            Ok(bytes) => {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(&bytes)?;
            }
            Err(error) => about.push(format!("{name} is missing, because {error:#}")),
        }
    }
    zip.start_file("about.txt", SimpleFileOptions::default())?;
    writeln!(zip, "{}", secrets.hide(&about.join("\n")))?;
    Ok(zip.finish()?.into_inner())
}

fn versions() -> Vec<String> {
    use std::env::consts::{ARCH, OS};
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let distribution = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME=")).unwrap_or_default();
    let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    vec![
        format!("Tabletide {}, stream {PROTOCOL}", env!("CARGO_PKG_VERSION")),
        format!("System: {OS} {ARCH} {} {}", distribution.trim_matches('"'), kernel.trim()),
        format!("Made: {}", chrono::Local::now().to_rfc2822()),
    ]
}
