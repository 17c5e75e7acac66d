//! Each game's rules, physics and bots, on a fixed step and a seeded generator.
//!
//! Nothing here draws, does I/O or reads a clock, so the same seed and input always give the same game.

mod arena;
pub mod blitz;
pub mod cannons;
mod cliffs;
mod ground;
pub mod hearts;
mod obstacles;
pub mod orbit;
pub mod sandbox;
mod side;
mod solids;
pub mod tanks;
pub mod temple_raid;
pub mod trade_routes;
pub mod turns;

pub use ground::Ground;
pub use side::{END_GUARD_S, PlayedBy, Side};
