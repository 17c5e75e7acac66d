//! What a lane has learned, so that another can start from there.

use tabletide_input::{DepthImage, InfraredImage, Reading};

use crate::settings::DepthCorners;

/// It is put in terms of what the sensor gives, so it holds under other settings, and for later engines.
#[derive(Debug, Clone, PartialEq)]
pub enum Memory {
    Sand(SandMemory),
    /// The empty table.
    Background(InfraredImage),
    /// Inputs that put down what is down now. A tracker does not repeat where a still token lies.
    Touches(Vec<Reading>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct SandMemory {
    /// The bare sand, with no reading where it has never been seen.
    pub depth: DepthImage,
    /// What the camera's readings have been multiplied by since it started.
    pub drift: f32,
    /// Those that were found, if the settings have none.
    pub corners: Option<DepthCorners>,
}
