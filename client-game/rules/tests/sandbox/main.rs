//! The sandbox, on tables that are made up here.

#[path = "../common/mod.rs"]
mod common;
mod copying;
mod marbles;
mod rain;
mod water;
