//! `/healthz`, and `/metrics` in Prometheus's text format.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use tabletide_protocol::{Sense, Source, SourceState};

use super::state::ServerState;
use crate::overview::SensorView;
use crate::usage::{GameTotals, Totals, today};

/// A name, its help, and its value. A name that ends in `_total` is a counter.
type Metric<Value> = (&'static str, &'static str, Value);
type Gauge = fn(&SensorView) -> Option<f64>;

const OF_SENSORS: [Metric<Gauge>; 9] = [
    ("sensor_up", "Whether the source is working", |it| Some(is_up(&it.status).into())),
    ("sensor_calibrated", "Whether the sensor has corners", |it| Some(it.status.calibrated.into())),
    ("sensor_moved_meters", "How far the camera has moved", |it| {
        Some(f64::from(it.metrics.moved_mm.unwrap_or(0.0)) / 1e3)
    }),
    ("sensor_frames_total", "Images and packets that were processed", |it| Some(it.processed as f64)),
    ("sensor_skipped_total", "Images that a newer one replaced", |it| Some(it.skipped as f64)),
    ("sensor_rejected_total", "Inputs that could not be used", |it| Some(it.rejected as f64)),
    ("sensor_lost_ratio", "The share of the table without readings", |it| it.metrics.lost_share.map(f64::from)),
    ("depth_noise_meters", "A reading's standard deviation", |it| Some(noise(it, Sense::Depth)? / 1e3)),
    ("infrared_noise_ratio", "A pixel's standard deviation, as a share of white", |it| {
        Some(noise(it, Sense::Infrared)? / 255.0)
    }),
];

fn noise(sensor: &SensorView, sense: Sense) -> Option<f64> {
    sensor.metrics.noise.filter(|_| sensor.status.senses == sense).map(f64::from)
}

/// A tracker that is still waiting counts as up, since perhaps nobody has touched the table.
fn is_up(source: &Source) -> bool {
    source.state != SourceState::Lost && (source.state != SourceState::Waiting || source.senses == Sense::Touch)
}

/// This route needs no token, so its answer names no sensor.
pub(super) async fn health(State(server): State<Arc<ServerState>>) -> (StatusCode, &'static str) {
    if server.counters.is_stuck() {
        (StatusCode::SERVICE_UNAVAILABLE, "stuck\n")
    } else if server.hub.with_state(|state| state.sources().iter().all(is_up)) {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "a sensor is down\n")
    }
}

pub(super) async fn metrics(State(server): State<Arc<ServerState>>) -> impl IntoResponse {
    let overview = server.overview();
    let of_daemon: [Metric<f64>; 7] = [
        ("stuck", "Whether a sensor's worker or the server has stopped working", overview.is_stuck.into()),
        ("start_time_seconds", "When the daemon started, in Unix time", server.hub.started_unix_us as f64 / 1e6),
        ("clients", "Clients of the stream", overview.clients.len() as f64),
        (
            "clients_dropped_total",
            "Clients that were closed for being slow or breaking the protocol",
            overview.dropped_clients as f64,
        ),
        ("requests_refused_total", "Requests that were not let in", overview.refused_requests as f64),
        (
            "recalibrations_total",
            "Knocks after which the table has calibrated itself",
            overview.calibration.as_ref().map_or(0.0, |it| it.recalibrations as f64),
        ),
        ("recordings", "Recordings that are being made", overview.recorder.map_or(0.0, |it| it.recordings as f64)),
    ];
    let mut text = family("build_info", "The daemon's version", [(label("version", &overview.version), 1.0)]);
    text.extend(of_daemon.map(|(name, help, value)| family(name, help, [(String::new(), value)])));
    text.extend(OF_SENSORS.map(|(name, help, value)| {
        family(
            name,
            help,
            overview.sensors.iter().filter_map(|it| Some((label("sensor", &it.status.name), value(it)?))),
        )
    }));
    let mut statistics = server.usage.statistics();
    text += &usage_families(&statistics.total(), "total", "in all");
    text += &usage_families(&statistics.0.remove(&today()).unwrap_or_default(), "today", "today");
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}

fn usage_families(totals: &Totals, suffix: &str, when: &str) -> String {
    let by_game =
        |value: fn(&GameTotals) -> f64| totals.games.iter().map(move |(name, game)| (label("game", name), value(game)));
    [
        family(&format!("visits_{suffix}"), &format!("Visits {when}"), [(String::new(), totals.visits as f64)]),
        family(
            &format!("games_chosen_{suffix}"),
            &format!("Choices of a game {when}"),
            by_game(|game| game.chosen as f64),
        ),
        family(&format!("play_seconds_{suffix}"), &format!("Time of play {when}"), by_game(|game| game.played_s)),
    ]
    .concat()
}

fn family(name: &str, help: &str, samples: impl IntoIterator<Item = (String, f64)>) -> String {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    let lines = samples.into_iter().map(|(labels, value)| format!("tabletide_{name}{labels} {value}\n"));
    format!("# HELP tabletide_{name} {help}.\n# TYPE tabletide_{name} {kind}\n{}", String::from_iter(lines))
}

fn label(name: &str, value: &str) -> String {
    format!("{{{name}=\"{}\"}}", value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
