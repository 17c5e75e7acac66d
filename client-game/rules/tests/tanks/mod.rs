//! Tanks, on tables that are made up here, and on scans of real sand.

mod driving;
mod matches;
mod mines;
mod power_ups;
mod rig;
mod shooting;
mod toys;
