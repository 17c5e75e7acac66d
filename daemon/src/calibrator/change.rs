//! The calibration steps that show no targets. Each needs at most a few camera frames.

use serde::{Deserialize, Serialize};

pub(super) type Quad = [[f32; 2]; 4];

/// Without a name, `sensor` is the first camera. No change can name a file or a command.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    FindSandbox,
    /// Gives one of several depth cameras its corners, from the sand that another sees too. Without a name, it is the
    /// first that has none.
    Place {
        sensor: Option<String>,
    },
    /// `from` is where the corners were before the drag. If they are no longer there, somebody else has changed them.
    Corners {
        sensor: Option<String>,
        from: Quad,
        pixels: Quad,
    },
    Mirror {
        sensor: Option<String>,
    },
    Rotate {
        sensor: Option<String>,
    },
    Size([f32; 2]),
    HeightRange([f32; 2]),
    Floor(Option<f32>),
    Background {
        /// Whether to take it even if something lies on the glass.
        is_forced: bool,
    },
    ProjectorCorners {
        from: Option<Quad>,
        places: Quad,
    },
    ForgetProjector,
    Sarndbox {
        layout: String,
        matrix: Option<Vec<u8>>,
    },
}

impl Change {
    /// The step's name on the Undo button.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::FindSandbox => "finding the table",
            Self::Place { .. } => "placing the camera",
            Self::Corners { .. } => "the table's corners",
            Self::Mirror { .. } => "the mirroring",
            Self::Rotate { .. } => "the rotation",
            Self::Size(_) => "the size",
            Self::HeightRange(_) | Self::Floor(_) => "the heights",
            Self::Background { .. } => "the background",
            Self::ProjectorCorners { .. } => "the projector's corners",
            Self::ForgetProjector => "forgetting the projector",
            Self::Sarndbox { .. } => "the import",
        }
    }
}

/// The name on the Undo button for changes that were saved together.
pub(super) fn step_name(changes: &[Change]) -> String {
    let mut names: Vec<&str> = changes.iter().map(Change::name).collect();
    names.dedup();
    names.join(" and ")
}
