//! The two sides of a game, and who plays them.

use glam::Vec2;
use tabletide_kit_core::{Board, Seat};

/// Input is ignored for this long after a match, so that a player who is still firing does not start the next.
pub const END_GUARD_S: f32 = 2.5;
pub(crate) const BOTS_CELEBRATE_S: f32 = 8.0;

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

    /// The side in whose half a place is.
    pub fn of_half(board: &Board, place: Vec2) -> Self {
        Self::BOTH[usize::from(place.x > board.size.x / 2.0)]
    }

    /// The direction toward the other side.
    pub fn forward(self) -> Vec2 {
        -self.seat().right().perp()
    }

    /// The place that is so far to the right of the middle of this side's edge, and so far in from it.
    pub fn place(self, board: &Board, right: f32, forward: f32) -> Vec2 {
        board.board_from_seat(self.seat()).transform_point2(Vec2::new(right, -forward))
    }
}

/// Who plays a side, a tank or a ship.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayedBy {
    Nobody,
    Person,
    Bot,
}

/// A bot's skill against a person. `lead` is by how much its share of health exceeds the person's. It eases off while
/// it leads, even below 0, and tries harder while it trails. A `skill` of 0 or 1 is kept exactly.
pub(crate) fn suited_skill(skill: f32, lead: f32) -> f32 {
    (skill - 32.0 * skill * (1.0 - skill) * lead).clamp(-3.0, 1.0)
}
