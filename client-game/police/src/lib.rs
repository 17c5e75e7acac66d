//! Listens for banned words. Sound goes down a pipe to Whisper, and only the times of detections come back.

mod audio;
mod lag;
mod phrase;
mod recogniser;

pub use audio::{BLOCK_SAMPLES, SAMPLE_RATE, loudness};
pub use lag::LagCheck;
pub use phrase::check_phrase;
pub use recogniser::Recogniser;

/// The default banned words, one to a line.
pub const DEFAULT_WORDS: &str = include_str!("words.txt");
pub const MAX_ENTRIES: usize = 200;
