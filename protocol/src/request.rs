//! What a client may ask of the daemon.

use serde::{Deserialize, Serialize};

use crate::Point;

/// One message to the daemon. The daemon answers with `refused` if it is unknown or not allowed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Moves a hand of the simulator.
    Steer(Steer),
    /// Gives the simulator's projector the window's picture, as a PNG. It is used only while a pattern is shown.
    Project(Vec<u8>),
    /// Adds to the table's statistics for today.
    Count(Usage),
    /// The window's picture, as a JPEG. It answers `screenshot_wanted`.
    Screenshot(Vec<u8>),
    /// The end of the game's log. It is sent just before the `screenshot`.
    Log(String),
}

/// How much the table has been used since the last such report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Usage {
    /// The game that was played or chosen, if any.
    pub game: Option<String>,
    /// How often people have come to the table.
    pub visits: u32,
    /// How often the game has been chosen.
    pub chosen: u32,
    /// How long it has been played.
    pub played_s: f32,
}

/// Where a simulated hand should go. The hand leaves unless it is steered again within 2 seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Steer {
    /// Which of the four hands to move, counted from 0.
    #[serde(default)]
    pub hand: u8,
    /// Where the fingertip goes if the hand points. In other poses, where the middle of the hand goes.
    pub position: Point,
    /// The direction in which the hand points. By default it reaches in from the nearest side.
    pub angle: Option<f32>,
    /// What the hand does there.
    pub pose: Pose,
}

/// What a simulated hand does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Pose {
    /// The hand leaves the table.
    Away,
    /// The hand is held in the air.
    Hover,
    /// The hand lies flat.
    Rest,
    /// One fingertip touches.
    Point,
    /// The hand scoops sand out. On glass it lies flat.
    Dig,
    /// The hand pours sand on. On glass it lies flat.
    Pile,
}
