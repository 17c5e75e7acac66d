//! Turn-based games: a model that changes only by moves, a match that can undo and save them, and a computer player.

mod computer;
mod dice;
mod history;
mod model;
mod save;

pub use computer::{choose, play_out};
pub use dice::Dice;
pub use history::{Match, Occupant};
pub(crate) use model::leading_seats;
pub use model::{Finality, Model, Player, Refusal, SearchBudget};
pub use save::LoadError;

tabletide_kit_core::tuning! {
    /// The least time that the computer takes for a move, so that people can follow it.
    pace_s: f32 = 0.8 in 0..=10,
}
