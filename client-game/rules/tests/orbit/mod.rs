//! Orbit's rules, without a window.

mod fighting;
mod flying;
mod joining;
mod rig;
mod rounds;
