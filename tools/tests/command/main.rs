//! The `tabletide` command, as real processes.

mod bad_input;
mod cannons;
#[cfg(target_os = "linux")]
mod capture;
mod harness;
#[cfg(target_os = "linux")]
mod kernel;
mod live;
mod recordings;
mod window;
