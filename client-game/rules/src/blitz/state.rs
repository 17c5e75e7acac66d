//! The state of Blitz, its moves and its views. Saved games, scripts and phones use these names.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::VariantNames;

use super::puzzles::Puzzle;
use crate::turns::Player;

pub const SEATS: usize = 8;
/// The time that players have to answer, once a puzzle is open.
pub(super) const LIMIT_MS: u32 = 6000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(deny_unknown_fields)]
pub enum Move {
    SetUp {
        players: [Option<Player>; SEATS],
        rounds: u32,
        /// How many of [`MINI_GAMES`] existed when the match began, so that a new mini-game changes no saved game.
        minis: usize,
    },
    Answer(Answer),
    /// The house sets a puzzle, or ends one.
    Next,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub choice: u32,
    /// The time since the puzzle appeared.
    #[serde(default)]
    pub ms: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, VariantNames)]
pub enum Phase {
    #[default]
    Lobby,
    Ready,
    Asking,
    Judged,
    Over,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, VariantNames)]
pub enum Verdict {
    Right,
    Wrong,
    Early,
    Late,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Racer {
    pub player: Player,
    pub points: u32,
    pub has_answered: bool,
    /// The verdict, the time taken and the points gained in the round that has just been judged.
    pub verdict: Option<Verdict>,
    pub ms: u32,
    pub gain: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PublicView {
    pub phase: Phase,
    /// Rounds are counted from 1.
    pub round: u32,
    pub rounds: u32,
    /// How many mini-games there are.
    pub minis: usize,
    /// The name of the current mini-game.
    pub mini: &'static str,
    pub title: &'static str,
    pub hint: &'static str,
    pub racers: [Option<Racer>; SEATS],
    pub winners: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SeatView {
    pub seat: usize,
    pub table: PublicView,
    /// The puzzle, which is only sent while it is being asked.
    pub puzzle: Option<Value>,
    /// The computer is told what it will answer. If it solved the puzzle itself, it would never be wrong.
    #[serde(skip)]
    pub(super) planned_answer: Option<Answer>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Blitz {
    pub(super) table: PublicView,
    /// The indices of the mini-games still to be played. The next one is at the end.
    pub(super) upcoming: Vec<usize>,
    pub(super) puzzle: Puzzle,
    pub(super) answers: [Option<Answer>; SEATS],
    pub(super) planned_answers: [Option<Answer>; SEATS],
}
