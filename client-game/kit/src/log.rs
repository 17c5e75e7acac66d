//! The games' log. It goes to standard error, and its end is kept for a glitch report.

use std::sync::{Mutex, PoisonError};

/// It fits into one message.
const MAX_KEPT_BYTES: usize = 32_000;

static RECENT: Mutex<String> = Mutex::new(String::new());

/// Like `eprintln!`, but the line also goes into a glitch report.
#[macro_export]
macro_rules! log {
    ($($format:tt)+) => { $crate::log_line(&format!($($format)+)) };
}

#[doc(hidden)]
pub fn log_line(line: &str) {
    eprintln!("{line}");
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    recent.extend([line, "\n"]);
    let excess = recent.ceil_char_boundary(recent.len().saturating_sub(MAX_KEPT_BYTES));
    recent.drain(..excess);
}

pub(crate) fn recent() -> String {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner).clone()
}
