//! Two places at each long side, over which a hand raises or lowers the sea.

use glam::{Vec2, vec2};
use tabletide_kit_core::{Board, STEP_S, Seat};
use tabletide_protocol::{Phase, State, Touch};

const SPEED_MM_S: f32 = 9.0;

#[derive(Debug, Clone, Copy)]
pub struct SeaButton {
    pub seat: Seat,
    /// In board space. It is well inside the table, where a camera knows a hand.
    pub centre: Vec2,
    /// 1 raises the sea, and -1 lowers it.
    pub direction: f32,
    pub is_held: bool,
}

#[derive(Default)]
pub struct SeaButtons {
    pub buttons: Vec<SeaButton>,
    /// The touches that are down. The table's state lacks the mouse's and the window's.
    touches: Vec<Touch>,
}

impl SeaButton {
    pub const RADIUS: f32 = 40.0;
}

impl SeaButtons {
    /// Returns how far the sea rises in this step.
    pub(super) fn step(&mut self, board: &Board, table: &State, events: &[Touch]) -> f32 {
        for event in events {
            self.touches.retain(|touch| touch.id != event.id);
            self.touches.extend(matches!(event.phase, Phase::Down | Phase::Move).then_some(event));
        }
        let hands = table.shapes().filter_map(|shape| Some(shape.hand?.position));
        let pointers = hands.chain(self.touches.iter().map(|touch| touch.position)).map(|at| board.point(at));
        self.buttons.clear();
        for (seat, direction) in [Seat::Bottom, Seat::Top].into_iter().flat_map(|seat| [(seat, -1.0), (seat, 1.0)]) {
            let centre = board
                .board_from_seat(seat)
                .transform_point2(vec2(board.size.x / 2.0 - 190.0 + 55.0 * direction, -170.0));
            let is_held = pointers.clone().any(|at| at.distance(centre) < 1.25 * SeaButton::RADIUS);
            self.buttons.push(SeaButton { seat, centre, direction, is_held });
        }
        let held = self.buttons.iter().filter(|button| button.is_held).map(|button| button.direction);
        held.sum::<f32>().clamp(-1.0, 1.0) * SPEED_MM_S * STEP_S
    }
}
