//! What the console's page and the commands ask of the daemon. The routes under /console are private to one version.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use chrono::NaiveDate;
use tabletide_input::png::encode_infrared;
use tabletide_protocol::Sense;

use super::state::ServerState;
use crate::calibrator::CalibrationRequest;
use crate::images;
use crate::overview::{ConfigView, Overview};
use crate::runtime::Runtime;
use crate::sources::SensorInput;
use crate::usage::{self, Statistics};

pub(super) type Refusal = (StatusCode, String);

/// Runs `work` on a thread that may block. `part` is one that only a live daemon has.
async fn with_live<P: Send + Sync + 'static, T: Send + 'static>(
    part: Option<Arc<P>>,
    work: impl FnOnce(&P) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let part = part.ok_or((StatusCode::CONFLICT, "it is a replay, which has no cameras".into()))?;
    tokio::task::spawn_blocking(move || work(&part))
        .await
        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}

pub(super) async fn overview(State(server): State<Arc<ServerState>>) -> Json<Overview> {
    Json(server.overview())
}

/// This reads the config file, so it is not part of the overview, which is polled.
pub(super) async fn config(State(server): State<Arc<ServerState>>) -> Json<ConfigView> {
    let view = tokio::task::spawn_blocking(move || server.config_view.get().map(|view| view())).await;
    Json(view.ok().flatten().unwrap_or_default())
}

/// A camera's next image as a grey PNG, with the table's corners in it as a header.
pub(super) async fn picture(State(server): State<Arc<ServerState>>, Path(sensor): Path<usize>) -> impl IntoResponse {
    let picture = move |runtime: &Runtime| {
        let frame = runtime.workers.get(sensor).filter(|worker| worker.sense() != Sense::Touch)?.next_image()?;
        let (_, corners) = images::size_and_corners(&frame, &runtime.config().sensors[sensor].sensor)?;
        let headers = [("content-type", "image/png".into()), ("table-corners", serde_json::to_string(&corners).ok()?)];
        Some((headers, encode_infrared(&images::preview(frame)?)))
    };
    with_live(server.runtime.clone(), move |runtime| {
        picture(runtime).ok_or((StatusCode::NOT_FOUND, "there is no image".into()))
    })
    .await
}

pub(super) async fn calibrate(
    State(server): State<Arc<ServerState>>,
    Json(request): Json<CalibrationRequest>,
) -> Result<String, Refusal> {
    let refusal = |error: anyhow::Error| (StatusCode::CONFLICT, format!("{error:#}"));
    with_live(server.calibrator.clone(), move |calibrator| calibrator.handle(&request).map_err(refusal)).await
}

/// The images of the last patterns, if the operator asked for them to be kept. They are given out once.
pub(super) async fn scan(State(server): State<Arc<ServerState>>) -> Result<Vec<u8>, Refusal> {
    let none = (StatusCode::CONFLICT, "the camera has given no images of patterns".into());
    with_live(server.calibrator.clone(), |calibrator| calibrator.take_kept_scan().ok_or(none)).await
}

/// Today's date at the table, and the statistics.
pub(super) async fn usage(State(server): State<Arc<ServerState>>) -> Json<(NaiveDate, Statistics)> {
    Json((usage::today(), server.usage.statistics()))
}

/// Excel reads UTF-8 only after a byte order mark.
pub(super) async fn usage_csv(State(server): State<Arc<ServerState>>) -> impl IntoResponse {
    let csv = server.usage.statistics().csv().unwrap_or_default();
    ([("content-type", "text/csv; charset=utf-8")], if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") })
}
