//! Orbit's rules, without a window.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "there is no sand here")]
mod common;
mod fighting;
mod flying;
mod joining;
mod rig;
mod rounds;
