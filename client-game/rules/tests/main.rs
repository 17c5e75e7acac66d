//! The games' rules, without a window.

mod cannons;
mod orbit;
mod play;
mod sandbox;
mod tanks;
mod turns;
