//! What a turn-based game provides: a state that changes only by moves, and the views of it.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::Dice;

/// The whole state of a game, with its secrets. It starts empty, and set-up is its first move.
pub trait Model: Clone + Debug + Default + PartialEq + 'static {
    /// The game's name in saved games.
    const NAME: &str;
    /// The number of seats. The index after the last is the house: a computer that deals, and moves the game on when
    /// time is up.
    const SEATS: usize;
    /// Each enum in a move or a view, with its variants, for scripts.
    const ENUMS: &[(&str, &[&str])];
    /// The computer plays on through this many final moves and ends of turns before it evaluates a state.
    const LOOKAHEAD: u32;
    const SEARCH_BUDGET: SearchBudget;

    type Move: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send;
    /// What anybody at the table may see.
    type PublicView: Serialize;
    /// What one seat knows. It has no field for another's secret.
    type SeatView: Serialize + Send + 'static;

    /// Makes a move. After a refusal the caller throws this model away, so it may be left half changed.
    fn apply(&mut self, seat: usize, play: &Self::Move, dice: &mut Dice) -> Result<Finality, Refusal>;

    /// The seats that may move. There are none before set-up, or after the end.
    fn movers(&self) -> impl Iterator<Item = usize>;

    /// Adds all of a mover's legal moves. They must follow from that seat's view.
    fn list_moves(&self, seat: usize, moves: &mut Vec<Self::Move>);

    /// `None` for an empty seat.
    fn player(&self, seat: usize) -> Option<Player>;

    fn is_computer(&self, seat: usize) -> bool {
        seat >= Self::SEATS || self.player(seat) == Some(Player::Computer)
    }

    /// A set-up with the computer in every seat.
    fn exhibition() -> Self::Move;

    fn public_view(&self) -> Self::PublicView;

    fn seat_view(&self, seat: usize) -> Self::SeatView;

    /// A random state that agrees with everything that a seat knows.
    fn sample_state(view: &Self::SeatView, dice: &mut Dice) -> Self;

    /// How good the state is for a seat. More is better.
    fn evaluate(&self, seat: usize) -> f32;

    /// How the game stands, in a few words.
    fn summary(&self) -> String;

    /// Whether the search should stop at this state, as at the end of a hand.
    fn is_search_cutoff(&self) -> bool {
        false
    }

    /// How long the computer waits with a move, from when the seat could first make it.
    fn delay_s(&self, _play: &Self::Move, pace_s: f32) -> f32 {
        pace_s
    }

    /// Writes into a move how long its player took, replacing any time that the phone has claimed.
    fn set_elapsed_ms(_play: &mut Self::Move, _ms: u32) {}
}

/// How much the computer searches for one move.
#[derive(Debug, Clone, Copy)]
pub struct SearchBudget {
    /// How many of the moves that look best at once are played out.
    pub moves: usize,
    /// In how many sampled states each of them is played out.
    pub games: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
pub enum Player {
    Person,
    Computer,
}

/// Whether a move can be undone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finality {
    /// The move can be undone, unless it has rolled the dice.
    Undoable,
    /// The move can be undone in the same way. It ends a turn, so the search counts it.
    EndsTurn,
    /// The move has revealed a secret.
    Final,
}

/// Why nothing was changed, in words for the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub &'static str);

impl Refusal {
    pub fn unless(is_allowed: bool, reason: &'static str) -> Result<(), Self> {
        if is_allowed { Ok(()) } else { Err(Self(reason)) }
    }
}

/// The seats that share the highest score. A seat whose score is `None` is empty, and never leads.
pub(crate) fn leading_seats<T: Ord>(seats: usize, score: impl Fn(usize) -> Option<T>) -> Vec<usize> {
    let best = (0..seats).filter_map(&score).max();
    (0..seats).filter(|&seat| best.is_some() && score(seat) == best).collect()
}
