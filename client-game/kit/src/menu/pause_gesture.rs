//! The gesture that opens the pause menu. Hands lie all over a table, so it has two steps that no stray hand makes:
//! hold one button, then move to a second one that appears beside it.

use glam::{Vec2, vec2};
use tabletide_kit_core::{Board, Seat};

use super::button::{Button, Pointers, Press};

const SIZE: Vec2 = Vec2::splat(64.0);
/// A camera tells a hand from the sand, and a finger from its hand, only once this much of it is over the table.
const INSET: f32 = 135.0;
const SLIDE: f32 = 130.0;
const FIRST_HOLD_S: f32 = 1.0;
const SECOND_HOLD_S: f32 = 0.6;
const OPEN_S: f32 = 3.0;
/// A flat hand makes several touches within this distance.
const HAND_SPAN: f32 = 100.0;

pub(crate) struct PauseGesture {
    pub seat: Seat,
    pub first: Button,
    pub second: Button,
    /// The seconds for which the second button still shows.
    pub open_s: f32,
}

impl PauseGesture {
    /// Makes one gesture on each long side. A game with a rim gets only one, in the middle of the rim's bottom side.
    pub fn all(board: &Board, rim: Option<f32>) -> Vec<Self> {
        match rim {
            None => [Seat::Bottom, Seat::Top].map(|seat| Self::new(board, seat, vec2(0.0, -INSET))).into(),
            Some(rim) => vec![Self::new(board, Seat::Bottom, -vec2(SLIDE, rim) / 2.0)],
        }
    }

    fn new(board: &Board, seat: Seat, centre: Vec2) -> Self {
        let board_from_seat = board.board_from_seat(seat);
        let first = Button::new(board_from_seat, centre, SIZE, FIRST_HOLD_S);
        let second = Button::new(board_from_seat, centre + SLIDE * Vec2::X, SIZE, SECOND_HOLD_S);
        Self { seat, first, second, open_s: 0.0 }
    }

    /// Returns whether the gesture has been completed.
    pub fn update(&mut self, pointers: &Pointers) -> bool {
        for button in [&mut self.first, &mut self.second] {
            if pointers.fingers().filter(|finger| finger.distance(button.centre()) < HAND_SPAN).count() > 1 {
                button.disarm();
            }
        }
        match self.first.update(pointers) {
            // A click is always deliberate, so it needs no second step.
            Some(Press::Clicked) => return true,
            Some(Press::Held) => self.open_s = OPEN_S,
            Some(Press::Tapped) | None => self.open_s = (self.open_s - pointers.elapsed_s).max(0.0),
        }
        if self.open_s == 0.0 {
            self.second.disarm();
            return false;
        }
        if self.first.is_covered {
            self.second.progress = 0.0;
        }
        self.second.update(pointers) == Some(Press::Held)
    }
}
