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

/// The last lines.
pub fn recent() -> String {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

#[test]
fn only_the_end_is_kept_and_no_character_is_cut_in_two() {
    log!("first");
    log!("{}", "€".repeat(MAX_KEPT_BYTES / 3));
    log!("last");
    let kept = recent();
    assert!(kept.starts_with('€') && kept.ends_with("€\nlast\n") && kept.len() <= MAX_KEPT_BYTES);
}
