//! The requests that the calibrator takes.

use serde::{Deserialize, Serialize};

use super::change::Change;

/// A request from the console or from `tabletide calibrate`. The format may change with every version.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum CalibrationRequest {
    /// These changes are saved together, as one step.
    Change(Vec<Change>),
    Undo,
    Redo,
    /// Has the projector show a frame with these corners.
    Preview([[f32; 2]; 4]),
    EndPreview,
    /// Without a name, the patterns are read by the main depth camera, or else by each infrared camera.
    Patterns {
        sensor: Option<String>,
        /// Whether to keep the camera's images, for the operator to fetch.
        #[serde(default)]
        is_kept: bool,
    },
    DiscTargets,
    /// Without a name, the targets are for the first infrared camera or touch source.
    TouchTargets {
        sensor: Option<String>,
    },
    SkipTarget,
    Cancel,
}
