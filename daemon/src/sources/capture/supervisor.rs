//! Restarts a capture process whenever it ends, with exponential backoff.

use std::time::Duration;

use super::program::{Cause, Program};
use super::reader;
use crate::sources::feed::Feed;

/// The pause before a restart doubles up to the maximum, and starts again after a healthy run.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_PAUSE: Duration = Duration::from_secs(2);

pub(super) fn supervise(mut program: impl Program, feed: &Feed) {
    let mut pause = FIRST_PAUSE;
    let mut last_errors = Vec::new();
    while let Some(mut report) = reader::run(&mut program, feed) {
        if report.cause == Cause::OtherStreams {
            continue;
        }
        if report.was_healthy() {
            pause = FIRST_PAUSE;
        }
        // The same traceback every two seconds would bury the log.
        if report.errors != last_errors {
            last_errors = std::mem::take(&mut report.errors);
            for line in &last_errors {
                tracing::warn!("the capture process said: {line}");
            }
        }
        feed.lose(&program.explain(report));
        if !feed.sleep(pause) {
            return;
        }
        pause = MAX_PAUSE.min(2 * pause);
    }
}
