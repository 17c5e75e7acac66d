//! The locks that the capture processes on a machine share.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
pub use tabletide_process::MachineLock;

/// This is well within the time that the daemon gives a capture process to start.
const SEARCH_LOCK_TIMEOUT: Duration = Duration::from_secs(4);
const RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Locks a camera. `None` if another capture process streams it.
pub fn lock_camera(serial: &str) -> Option<MachineLock> {
    named(&format!("camera/{serial}"))
}

/// Waits for the lock that lets one process at a time look for its camera and start it. librealsense learns a
/// camera's serial number only by opening it, and that would make another process's start fail.
pub fn lock_search() -> Result<MachineLock> {
    let start = Instant::now();
    while start.elapsed() < SEARCH_LOCK_TIMEOUT {
        if let Some(lock) = named("search") {
            return Ok(lock);
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
    named("search").context("another capture process is still starting its camera")
}

fn named(name: &str) -> Option<MachineLock> {
    MachineLock::try_take(&format!("tabletide-realsense/{name}"))
}
