//! What every route of the server can reach.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;

use super::access::Access;
use crate::calibrator::Calibrator;
use crate::hub::Hub;
use crate::lock::lock;
use crate::overview::{ConfigView, Overview, SensorView};
use crate::recorder::Recorder;
use crate::runtime::{Counters, Runtime, SensorCounters};
use crate::sources::Steering;
use crate::usage::UsageStore;

/// The limit on the body of a request, and on a message from a client.
pub(super) const MAX_REQUEST_BYTES: usize = 64 << 10;

pub(crate) struct ServerState {
    pub hub: Arc<Hub>,
    pub access: Access,
    pub counters: Arc<Counters>,
    pub steering: Steering,
    /// A replay has no runtime, no recorder and no calibrator.
    pub runtime: Option<Arc<Runtime>>,
    pub recorder: Option<Arc<Recorder>>,
    pub calibrator: Option<Arc<Calibrator>>,
    /// Compares the config file with what is in effect. It is set only for a daemon that `serve` has started.
    pub config_view: OnceLock<Box<dyn Fn() -> ConfigView + Send + Sync>>,
    pub usage: UsageStore,
    /// The latest picture of a game's window, for a glitch report.
    pub screenshots: watch::Sender<Option<Vec<u8>>>,
    /// The log that the game has sent with it.
    pub game_logs: watch::Sender<Option<String>>,
    /// A replay in lockstep never drops a client for being slow.
    pub waits_for_slow_clients: bool,
}

/// The two ends of a connection.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    pub own: SocketAddr,
    pub other: SocketAddr,
}

impl ServerState {
    pub fn overview(&self) -> Overview {
        let (table, sources) = self.hub.with_state(|state| (state.table().cloned(), state.sources().to_vec()));
        let sensor = |(status, counted): (_, &SensorCounters)| {
            let [processed, skipped, rejected] =
                [&counted.processed, &counted.skipped, &counted.rejected].map(|each| each.get());
            SensorView { status, processed, skipped, rejected, metrics: lock(&counted.metrics).clone() }
        };
        Overview {
            version: env!("CARGO_PKG_VERSION").into(),
            is_stuck: self.counters.is_stuck(),
            table,
            below_floor_share: self.hub.with_state(below_floor_share),
            sensors: sources.into_iter().zip(&self.counters.sensors).map(sensor).collect(),
            clients: self.hub.clients(),
            refused_requests: self.counters.refused_requests.get(),
            dropped_clients: self.counters.dropped_clients.get(),
            recorder: self.recorder.as_ref().map(|recorder| recorder.view()),
            calibration: self.calibrator.as_ref().map(|calibrator| calibrator.view()),
        }
    }

    pub(super) fn refuse(&self, status: StatusCode, reason: String) -> Response {
        if let Some(count) = self.counters.refused_requests.increment() {
            tracing::warn!("turned a request away: {} ({count} so far)", reason.escape_debug());
        }
        (status, reason + "\n").into_response()
    }
}

/// Only a sample of the cells is read, since the hub is locked meanwhile.
fn below_floor_share(state: &tabletide_protocol::State) -> Option<f32> {
    const SAMPLES: usize = 2003;
    /// A bare floor is measured a little above and below itself.
    const MARGIN_MM: f32 = 15.0;
    let floor_mm = state.table()?.floor_mm?;
    let cells = state.heights()?.cells();
    let sample = (0..SAMPLES).map(|index| f32::from(cells[index * cells.len() / SAMPLES]) / 10.0);
    Some(sample.filter(|&mm| mm < floor_mm - MARGIN_MM).count() as f32 / SAMPLES as f32)
}
