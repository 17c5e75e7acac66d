//! A seat's blind, which shows its secrets while a finger holds it or a hand lies on it.

use glam::Vec2;
use tabletide_kit::Board;
use tabletide_protocol::{Shape, State};

use super::picture::{Picture, TapTarget};
use super::taps::{SLIP_MARGIN, Taps};

/// A blind opens only after this long, so that a stray tap or a passing hand does not open it.
const OPENS_AFTER_S: f32 = 0.4;
/// A shape that has been still for longer is a cup, and shields nothing.
const MAX_STILL_S: f32 = 5.0;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Blind {
    /// A hand that was there before the blind was drawn must leave first.
    is_armed: bool,
    held_s: f32,
}

impl Blind {
    pub fn is_open(self) -> bool {
        self.held_s >= OPENS_AFTER_S
    }

    pub fn advance(&mut self, seconds: f32, seat: usize, taps: &Taps, picture: &Picture, table: &State, board: &Board) {
        let mut targets = picture.targets.iter().filter(|target| target.blind == Some(seat));
        let is_drawn = targets.clone().next().is_some();
        let has_hand = targets.any(|target| table.shapes().any(|shape| is_hand_on(target, shape, board)));
        self.is_armed = is_drawn && (self.is_armed || !has_hand);
        let is_held = taps.holds_blind(seat) || (has_hand && self.is_armed);
        self.held_s = if is_held { self.held_s + seconds } else { 0.0 };
    }
}

fn is_hand_on(target: &TapTarget, shape: &Shape, board: &Board) -> bool {
    let corners = shape.outline.iter().map(|&corner| board.point(corner));
    let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let middle = shape.hand.map_or(low.midpoint(high), |hand| board.point(hand.position));
    (shape.hand.is_some() || shape.still_s < MAX_STILL_S) && target.contains(middle - board.size / 2.0, SLIP_MARGIN)
}
