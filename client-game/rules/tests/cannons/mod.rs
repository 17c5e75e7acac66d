//! Cannons, on tables that are made up here.

mod aiming;
mod blocking;
mod matches;
mod power_ups;
mod rig;
mod seeded_shots;
