//! Lets Ctrl-C end a long job as an error does, so that its drafts are removed.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A second Ctrl-C ends the process at once.
pub fn catch() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    })?)
}

pub fn check() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "it was interrupted, and nothing was written");
    Ok(())
}
