//! What happens in Tanks, for drawing and sound to react to.

use glam::Vec2;

use super::{Phase, PowerUpKind};
use crate::Side;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Began(Phase),
    Ready {
        side: Side,
    },
    Landed {
        position: Vec2,
    },
    Fired {
        position: Vec2,
        direction: Vec2,
    },
    /// A shell has come down.
    Burst {
        position: Vec2,
        is_in_water: bool,
    },
    Hurt {
        side: Side,
        position: Vec2,
        damage: u32,
    },
    Wrecked {
        position: Vec2,
    },
    Felled {
        position: Vec2,
    },
    Appeared {
        kind: PowerUpKind,
        position: Vec2,
    },
    Collected {
        kind: PowerUpKind,
        position: Vec2,
    },
    /// There is too little sand to bury mines in.
    SweepSkipped,
    Uncovered {
        side: Side,
        position: Vec2,
    },
    Disarmed {
        side: Side,
        position: Vec2,
    },
    Detonated {
        side: Side,
        position: Vec2,
    },
}

impl std::fmt::Display for Event {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{self:.0?}")
    }
}
