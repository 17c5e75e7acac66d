//! Listens for banned words. Sound goes down a pipe to pocketsphinx, and only the catches come out of here.

mod dictionary;
mod pauses;
mod recogniser;
mod watchlist;

pub use dictionary::Dictionary;
pub use pauses::loudness;
pub use recogniser::Recogniser;

/// What the acoustic model was trained on.
pub const SAMPLE_RATE: u32 = 16_000;
/// How many samples are heard at a time.
pub const BLOCK: usize = 800;
/// One to a line.
pub const USUAL_WORDS: &str = include_str!("words.txt");
pub const MOST_ENTRIES: usize = 200;
