//! Each game's rules, physics and bots, on a fixed step and a seeded generator.
//!
//! Nothing here draws, does I/O or reads a clock, so the same seed and input always give the same game.

mod arena;
mod obstacles;
mod practice;
pub mod sandbox;
mod triangles;

use tabletide_protocol::{State, Touch};

pub use practice::practise;
pub use triangles::{Triangles, polygons};

/// The time that one step takes.
pub const STEP_S: f32 = 1.0 / 120.0;

pub trait Game {
    /// What drawing and sound react to.
    type Event: std::fmt::Display;

    fn new(seed: u64, has_bots: bool) -> Self;

    /// Plays for [`STEP_S`]. `touches` are the events since the last step.
    fn step(&mut self, table: &State, touches: &[Touch], events: &mut Vec<Self::Event>);

    /// How the game stands, in one line.
    fn figures(&self) -> String;
}
