//! What happens in a board game, for the sounds and for `--events`.

use std::fmt;

use tabletide_kit::SynthParams;
use tabletide_rules::turns::Refusal;

#[derive(Debug)]
pub(crate) enum Event {
    /// A move was made, and the match now has this many.
    Moved {
        moves: usize,
        sound: Option<&'static SynthParams>,
    },
    Undone {
        moves: usize,
    },
    /// This many moves are on the disk.
    Saved {
        moves: usize,
    },
    StandIn {
        seat: usize,
        has_stand_in: bool,
    },
    /// These words are to be spoken.
    Prompted(String),
    Refused(Refusal),
    /// A tap that changed only the picture.
    Tapped,
    Reloaded,
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Moved { moves, .. } => write!(out, "Moved to {moves}"),
            Self::Undone { moves } => write!(out, "Undone to {moves}"),
            Self::Saved { moves } => write!(out, "Saved {moves}"),
            Self::StandIn { seat, has_stand_in: true } => write!(out, "The computer stands in at seat {seat}"),
            Self::StandIn { seat, .. } => write!(out, "Seat {seat} is taken back"),
            Self::Refused(refusal) => write!(out, "Refused: {refusal}"),
            other => write!(out, "{other:?}"),
        }
    }
}
