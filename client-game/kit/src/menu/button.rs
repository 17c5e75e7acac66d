//! A button on the table that can be tapped, held, hovered over or clicked.

use glam::{Affine2, Vec2};
use tabletide_kit_core::Board;
use tabletide_protocol::{Phase, State, Touch, TouchKind};

use super::recent_moves::RecentMoves;

/// A hand or a finger that is faster is passing, or digging.
const PASSING_MM_S: f32 = 100.0;
/// A button is larger by this margin for a hand, which is harder to aim than a finger.
const HAND_MARGIN: f32 = 14.0;
const DRAIN_S: f32 = 0.25;
const GLOW_FADE_S: f32 = 0.1;

/// The fingers, the hands and the mouse in one frame.
pub(crate) struct Pointers<'a> {
    pub board: &'a Board,
    pub table: &'a State,
    pub events: &'a [Touch],
    pub recent_moves: &'a RecentMoves,
    /// The fingers on the window itself, in table space.
    pub own_fingers: &'a [Option<Vec2>],
    /// The mouse's position in board space.
    pub mouse: Option<Vec2>,
    pub has_clicked: bool,
    pub elapsed_s: f32,
}

impl Pointers<'_> {
    /// The positions of the fingers that are still or slow.
    pub fn fingers(&self) -> impl Iterator<Item = Vec2> {
        let fingers = self.table.touches().filter(|touch| touch.kind != TouchKind::Object);
        let fingers = fingers.filter(|touch| is_slow(touch.velocity) || !self.recent_moves.contains(touch.id));
        let own = self.own_fingers.iter().flatten().map(|&finger| finger.into());
        fingers.map(|touch| touch.position).chain(own).map(|position| self.board.point(position))
    }

    /// The positions of the hands that are still or slow, except those that point with a finger.
    fn hands(&self) -> impl Iterator<Item = Vec2> {
        let slow = self.table.shapes().filter(|shape| is_slow(shape.velocity));
        let not_pointing = slow.filter(|shape| self.table.touches().all(|touch| touch.shape != Some(shape.id)));
        not_pointing.filter_map(|shape| Some(self.board.point(shape.hand?.position)))
    }
}

fn is_slow(velocity: [f32; 2]) -> bool {
    Vec2::from(velocity).length() < PASSING_MM_S
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Press {
    Clicked,
    Tapped,
    Held,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Button {
    /// A button's origin is its middle, and it is upright for whoever it faces.
    pub board_from_button: Affine2,
    pub size: Vec2,
    /// How far a hold has come, from 0 to 1.
    pub progress: f32,
    /// How brightly the button is lit, from 0 to 1.
    pub glow: f32,
    pub is_covered: bool,
    hold_s: f32,
    /// A finger or a hand that was on the button when it appeared, or last acted, must leave before a hold counts.
    is_armed: bool,
    finger: Option<u64>,
}

impl Button {
    pub fn new(board_from_seat: Affine2, centre: Vec2, size: Vec2, hold_s: f32) -> Self {
        let board_from_button = board_from_seat * Affine2::from_translation(centre);
        Self {
            board_from_button,
            size,
            progress: 0.0,
            glow: 0.0,
            is_covered: false,
            hold_s,
            is_armed: false,
            finger: None,
        }
    }

    pub fn centre(&self) -> Vec2 {
        self.board_from_button.translation
    }

    pub fn disarm(&mut self) {
        self.is_armed = false;
        self.progress = 0.0;
    }

    pub fn update(&mut self, pointers: &Pointers) -> Option<Press> {
        let button_from_board = self.board_from_button.inverse();
        let reach = self.size / 2.0;
        let contains =
            |point: Vec2, margin: f32| button_from_board.transform_point2(point).abs().cmple(reach + margin).all();
        let is_hovered = pointers.mouse.is_some_and(|mouse| contains(mouse, 0.0));
        self.is_covered = pointers.fingers().any(|finger| contains(finger, 0.0))
            || pointers.hands().any(|hand| contains(hand, HAND_MARGIN));

        let mut is_tapped = false;
        for event in pointers.events.iter().filter(|event| event.kind != TouchKind::Object) {
            let is_inside = contains(pointers.board.point(event.position), 0.0);
            match event.phase {
                Phase::Down if is_inside && !event.held => {
                    self.finger = Some(event.id);
                    self.is_armed = true;
                }
                Phase::Up => is_tapped |= self.finger.take_if(|id| *id == event.id).is_some() && is_inside,
                _ => {}
            }
        }
        self.is_armed |= !self.is_covered;
        let change = if self.is_covered && self.is_armed { 1.0 / self.hold_s } else { -1.0 / DRAIN_S };
        self.progress = (self.progress + change * pointers.elapsed_s).clamp(0.0, 1.0);
        let lighting = if self.is_covered || is_hovered { pointers.elapsed_s } else { -pointers.elapsed_s };
        self.glow = (self.glow + lighting / GLOW_FADE_S).clamp(0.0, 1.0);

        let press = if is_hovered && pointers.has_clicked {
            Press::Clicked
        } else if is_tapped {
            Press::Tapped
        } else if self.progress == 1.0 {
            Press::Held
        } else {
            return None;
        };
        self.finger = None;
        self.disarm();
        Some(press)
    }

    /// Lets a hold that goes on press the button again.
    pub fn rearm(&mut self) {
        self.is_armed = true;
    }
}
