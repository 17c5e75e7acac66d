//! What the supervisor needs to know about a kind of capture process.

use std::process::Command;

use tabletide_config::is_serial_number;

use crate::sources::feed::Feed;

const HEALTHY_AFTER_FRAMES: u64 = 10;
/// After this many failed runs in a row, the operator is asked to unplug the camera.
pub(super) const REPLUG_AFTER_RUNS: u32 = 4;

/// What to run, and what its failures mean.
pub(super) trait Program {
    /// Whether it sends the visible picture only if it is started with `--visible`.
    const HAS_VISIBLE_FLAG: bool = true;

    fn command(&mut self) -> Command;

    /// Is called when the process reports its camera's serial number.
    fn identify(&mut self, _serial: &str, _feed: &Feed) {}

    /// The text for `status`, after a run has ended.
    fn explain(&mut self, report: RunReport) -> String;
}

/// How one run of the process ended.
pub(super) struct RunReport {
    pub frames: u64,
    pub reason: String,
    pub cause: Cause,
    /// The last lines of its standard error.
    pub errors: Vec<String>,
}

impl RunReport {
    /// Whether the camera worked until it failed.
    pub fn was_healthy(&self) -> bool {
        self.frames >= HEALTHY_AFTER_FRAMES && self.cause != Cause::Frozen
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    NoProgram,
    /// The program exists, but may not be run or lacks a library.
    CannotStart,
    /// The process reported that no camera is attached.
    NoCamera,
    /// The camera repeated one image.
    Frozen,
    /// The visible picture is now wanted, or is no longer wanted.
    OtherStreams,
    Fault,
}

/// Adds a camera's serial number to a program's arguments. The table is calibrated for this camera, so no other may take
/// its place.
pub(super) fn keep_to_camera(serial: &str, arguments: &mut Vec<String>, feed: &Feed) {
    if is_serial_number(serial) {
        feed.set_serial(serial);
        if !arguments.iter().any(|argument| argument.starts_with("--serial=")) {
            arguments.push(format!("--serial={serial}"));
        }
    }
}
