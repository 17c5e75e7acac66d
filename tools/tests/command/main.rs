//! The `tabletide` command, as real processes.

mod bad_input;
mod cannons;
mod harness;
mod live;
mod recordings;
mod window;
