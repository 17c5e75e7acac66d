//! What a client may ask of the daemon.

use serde::{Deserialize, Serialize};

use crate::Point;

/// One message to the daemon. One that is unknown or not allowed is answered with `refused`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Moves a hand of the simulator.
    Steer(Steer),
}

/// Where a simulated hand should go. It leaves unless it is steered again within 2 seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Steer {
    /// Which of the four hands, from 0.
    #[serde(default)]
    pub hand: u8,
    /// Where the fingertip goes when it points, and otherwise the middle of the hand.
    pub position: Point,
    /// Where it points. By default it reaches in from the nearest side.
    pub angle: Option<f32>,
    /// What it does there.
    pub pose: Pose,
}

/// What a simulated hand does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Pose {
    /// It leaves the table.
    Away,
    /// It is held in the air.
    Hover,
    /// It lies flat.
    Rest,
    /// One fingertip touches.
    Point,
    /// It scoops sand out. On glass it lies flat.
    Dig,
    /// It pours sand on. On glass it lies flat.
    Pile,
}
