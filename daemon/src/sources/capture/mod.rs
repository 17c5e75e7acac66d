//! Cameras that run in a capture process, which the daemon starts, watches, and restarts.

pub(crate) mod listing;
mod process;
mod program;
mod reader;
pub(super) mod realsense;
pub(super) mod shell;
mod streams;
mod supervisor;
pub(super) mod vendor;
