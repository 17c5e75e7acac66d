//! Tanks, on tables that are made up here, and on scans of real sand.

#[path = "../common/mod.rs"]
mod common;
mod driving;
mod matches;
mod mines;
mod rig;
mod shooting;
