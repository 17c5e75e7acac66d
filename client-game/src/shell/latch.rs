//! What opens the pause menu. Hands lie all over a table, so it takes two steps that no stray one makes: hold a
//! corner, then move to the spot that appears beside it.

use glam::{Vec2, vec2};
use tabletide_rules::{Board, Seat};

use super::button::{Button, Pointers, Press};

const SIZE: Vec2 = Vec2::splat(64.0);
const INSET: f32 = 38.0;
const SLIDE: f32 = 130.0;
const CORNER_HOLD_S: f32 = 0.9;
const SPOT_HOLD_S: f32 = 0.4;
const OPEN_S: f32 = 3.0;
/// A flat hand makes several touches within this distance.
const HAND_SPAN: f32 = 100.0;

pub(super) struct Latch {
    pub seat: Seat,
    pub corner: Button,
    pub spot: Button,
    /// The spot is there while this is above 0.
    pub open_s: f32,
}

impl Latch {
    /// In the corner to the right of the seat.
    pub fn new(board: &Board, seat: Seat) -> Self {
        let (board_from_seat, centre) = (board.board_from_seat(seat), vec2(board.size.x / 2.0 - INSET, -INSET));
        let corner = Button::new(board_from_seat, centre, SIZE, CORNER_HOLD_S);
        let spot = Button::new(board_from_seat, centre - SLIDE * Vec2::X, SIZE, SPOT_HOLD_S);
        Self { seat, corner, spot, open_s: 0.0 }
    }

    pub fn is_sprung(&mut self, pointers: &Pointers) -> bool {
        for button in [&mut self.corner, &mut self.spot] {
            if pointers.fingers().filter(|finger| finger.distance(button.centre()) < HAND_SPAN).count() > 1 {
                button.disarm();
            }
        }
        match self.corner.feel(pointers) {
            // A mouse does not stray.
            Some(Press::Clicked) => return true,
            Some(Press::Held) => self.open_s = OPEN_S,
            Some(Press::Tapped) | None => self.open_s = (self.open_s - pointers.elapsed_s).max(0.0),
        }
        if self.open_s == 0.0 {
            self.spot.disarm();
            return false;
        }
        if self.corner.is_covered {
            self.spot.progress = 0.0;
        }
        self.spot.feel(pointers) == Some(Press::Held)
    }
}
