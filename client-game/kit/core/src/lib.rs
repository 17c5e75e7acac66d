//! The part of `tabletide-kit` that a game's rules use. The kit exports all of it again.
//!
//! Nothing here draws, does I/O or reads a clock, so rules that use only this crate always play alike.

#![warn(missing_docs)]

mod ball;
mod board;
mod game;
mod input;
mod practice;
mod rng_ext;
mod triangles;
mod tuning;

pub use ball::Ball;
pub use board::{Board, Seat};
pub use game::{Game, STEP_S};
pub use input::{Input, PLAYERS, Stick, is_new_press};
pub use practice::practise;
pub use rng_ext::RngExt;
pub use triangles::{Triangulator, polygons};
pub use tuning::{Knob, Tuning};
