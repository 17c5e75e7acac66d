//! The two ends of the field.

use glam::Vec2;

use crate::{Board, Seat};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Red,
    Blue,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Red, Self::Blue];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self) -> &'static str {
        ["red", "blue"][self as usize]
    }

    pub fn seat(self) -> Seat {
        [Seat::Left, Seat::Right][self as usize]
    }

    /// Toward the other side.
    pub fn forward(self) -> Vec2 {
        -self.seat().right().perp()
    }

    /// The place that is so far to the right of the middle of this side's edge, and so far in from it.
    pub(super) fn place(self, board: &Board, right: f32, forward: f32) -> Vec2 {
        board.board_from_seat(self.seat()).transform_point2(Vec2::new(right, -forward))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commander {
    Nobody,
    Person,
    Bot,
}

/// Who plays a side, and what its power-ups still give it.
#[derive(Debug, Clone, Copy)]
pub struct Team {
    pub commander: Commander,
    pub shield_s: f32,
    pub triple_s: f32,
}

impl Team {
    pub(super) fn under(commander: Commander) -> Self {
        Self { commander, shield_s: 0.0, triple_s: 0.0 }
    }
}
