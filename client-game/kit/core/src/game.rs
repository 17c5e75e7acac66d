//! What every real-time game provides, and the fixed step on which they all run.

use tabletide_protocol::State;

use crate::{Input, Tuning};

/// The time that one step takes.
pub const STEP_S: f32 = 1.0 / 120.0;

/// A game's rules. They draw nothing and read no clock, so they can be tested on a recording.
pub trait Game {
    /// The events that drawing and sound react to. `--headless` can print them.
    type Event: std::fmt::Display;
    /// The numbers that the settings file can change: a type that [`tuning!`](crate::tuning) has made, or `()`.
    type Tuning: Tuning;

    /// Bots stop practising after this long, if the match is not over by then.
    const PRACTICE_S: f32 = 60.0;

    /// Starts a match. With `has_bots`, the computer plays whatever people leave alone.
    fn new(seed: u64, has_bots: bool, tuning: Self::Tuning) -> Self;

    /// Advances the game by [`STEP_S`].
    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Self::Event>);

    /// Whether the match has ended, so that it can be left without a question.
    fn is_over(&self) -> bool {
        false
    }

    /// Whether a start button is meant for the game just now, and not for the pause menu.
    fn awaits_start(&self) -> bool {
        false
    }

    /// How the game stands, in one line.
    fn status_line(&self) -> String;
}
