//! The `tabletide` command, as real processes.

mod bad_input;
mod cannons;
#[cfg(target_os = "linux")]
mod capture;
mod check;
mod export;
mod harness;
#[cfg(target_os = "linux")]
mod kernel;
mod live;
#[cfg(target_os = "linux")]
mod record;
mod recordings;
mod replay;
mod sandbox;
mod tanks;
mod window;
