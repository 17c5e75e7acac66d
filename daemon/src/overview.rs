//! How a daemon is doing, for the console, the metrics and the commands. The format may change with every version.

use serde::{Deserialize, Serialize};
use tabletide_protocol::{Source, Table};

#[derive(Debug, Serialize, Deserialize)]
pub struct Overview {
    pub version: String,
    pub is_stuck: bool,
    pub table: Option<Table>,
    /// The share of the sand that is lower than `table.floor_mm`.
    pub below_floor_share: Option<f32>,
    pub sensors: Vec<SensorView>,
    pub clients: Vec<ClientView>,
    pub refused_requests: u64,
    pub dropped_clients: u64,
    /// A replay has no recorder and no calibration.
    pub recorder: Option<RecorderView>,
    pub calibration: Option<CalibrationView>,
}

impl Overview {
    /// Whether some client would draw a calibration's targets.
    pub fn has_projector(&self) -> bool {
        self.clients.iter().any(|client| client.streams.iter().any(|stream| stream == "guides"))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SensorView {
    pub status: Source,
    pub processed: u64,
    pub skipped: u64,
    pub rejected: u64,
    pub metrics: SensorMetrics,
}

/// The monitor's last sample, which is a few seconds old at most.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SensorMetrics {
    pub rate_hz: Option<f32>,
    /// A reading's standard deviation: in millimetres, or in grey levels out of 255.
    pub noise: Option<f32>,
    /// The share of the table's pixels that have no depth, or are blinded by glare.
    pub lost_share: Option<f32>,
    /// The median grey level, out of 255.
    pub brightness: Option<f32>,
    pub image_px: Option<[usize; 2]>,
    /// How far the camera has moved since it was calibrated, if it has.
    pub moved_mm: Option<f32>,
    /// Whether the camera has seen no box for a while, though it did when it was calibrated.
    pub has_lost_box: bool,
    /// What a tracker's senders call themselves.
    pub trackers: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ClientView {
    pub address: String,
    pub name: String,
    pub streams: Vec<String>,
    pub connected_s: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RecorderView {
    pub recordings: u64,
    pub left_out: u64,
    pub kept_s: Option<f64>,
    pub kept_mb: Option<f64>,
}

/// How the config file compares with what is in effect.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ConfigView {
    pub file: Option<String>,
    /// What a reload would change, in words.
    pub difference: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CalibrationView {
    /// The file that the calibration is saved in.
    pub file: Option<String>,
    /// The name of the step that can be undone, or of the one that can be redone.
    pub undo: Option<String>,
    pub redo: Option<String>,
    /// The places of the table's corners in the projector's picture.
    pub projector: Option<[[f32; 2]; 4]>,
    pub knows_heights: bool,
    pub has_background: bool,
    /// How often the table has calibrated itself after a knock.
    pub recalibrations: u64,
    /// The targets that are being shown.
    pub round: Option<RoundView>,
    /// How the last round of targets ended, until another step is taken.
    pub outcome: Option<Result<String, String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RoundView {
    pub text: String,
    pub has_targets: bool,
    /// From 0 to 1, over all the targets of the round.
    pub progress: f32,
}
