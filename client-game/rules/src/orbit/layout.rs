//! The field, the ten zones around it, and the four corners.

use glam::{Affine2, Vec2, vec2};
use tabletide_kit_core::{Board, PLAYERS, Seat};

use super::body::{Body, Contact};

/// How far the zones reach in from the table's edge.
pub const RIM: f32 = 78.0;
/// Pilots with a lower index have a zone. The others have keys or a pad, and a corner.
pub const ZONES: usize = 9;
pub const PILOTS: usize = ZONES + PLAYERS;

/// A zone's place along a side of the table.
#[derive(Clone, Copy)]
struct Slot {
    seat: Seat,
    /// How many zones that side has.
    count: f32,
    /// How many zone widths to the right of the side's middle this one is.
    offset: f32,
}

/// Where each zone is, clockwise from the menu.
const SLOTS: [Slot; ZONES] = [
    Slot { seat: Seat::Bottom, count: 3.0, offset: -1.0 },
    Slot { seat: Seat::Left, count: 2.0, offset: 0.5 },
    Slot { seat: Seat::Left, count: 2.0, offset: -0.5 },
    Slot { seat: Seat::Top, count: 3.0, offset: 1.0 },
    Slot { seat: Seat::Top, count: 3.0, offset: 0.0 },
    Slot { seat: Seat::Top, count: 3.0, offset: -1.0 },
    Slot { seat: Seat::Right, count: 2.0, offset: 0.5 },
    Slot { seat: Seat::Right, count: 2.0, offset: -0.5 },
    Slot { seat: Seat::Bottom, count: 3.0, offset: 1.0 },
];

#[derive(Debug, Clone, Copy)]
pub struct Zone {
    /// A zone's space has its origin in the zone's middle, and is upright for whoever stands there.
    pub board_from_zone: Affine2,
    pub size: Vec2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Leave,
    Stick,
    Gun,
    Sun,
    /// The button in the menu's zone that turns bots on and off.
    Bots,
}

impl Control {
    /// The control's centre, in its zone's space.
    pub fn place(self) -> Vec2 {
        let x = match self {
            Self::Leave => -118.0,
            Self::Stick => -62.0,
            Self::Gun => 62.0,
            Self::Sun => 118.0,
            Self::Bots => 116.0,
        };
        Vec2::X * x
    }

    pub fn radius(self) -> f32 {
        if matches!(self, Self::Stick | Self::Gun) { 32.0 } else { 17.0 }
    }

    pub(super) fn is_at(self, in_zone: Vec2) -> bool {
        in_zone.distance(self.place()) < self.radius() + 4.0
    }
}

impl Zone {
    pub fn of(pilot: usize, board: &Board) -> Self {
        match pilot.checked_sub(ZONES) {
            None => Self::along(board, SLOTS[pilot]),
            Some(player) => {
                let seat = [Seat::Bottom, Seat::Top][player / 2];
                let side = [-1.0, 1.0][player % 2];
                Self::at(board, seat, side * (board.size.x - RIM) / 2.0, RIM)
            }
        }
    }

    pub fn menu(board: &Board) -> Self {
        Self::along(board, Slot { seat: Seat::Bottom, count: 3.0, offset: 0.0 })
    }

    pub fn centre(&self) -> Vec2 {
        self.board_from_zone.translation
    }

    /// Converts a point to the zone's space, if it is inside. Points beyond the table's edge count as inside.
    pub(super) fn find(&self, point: Vec2) -> Option<Vec2> {
        let inside = self.board_from_zone.inverse().transform_point2(point);
        (inside.x.abs() <= self.size.x / 2.0 && inside.y >= -self.size.y / 2.0).then_some(inside)
    }

    fn along(board: &Board, Slot { seat, count, offset }: Slot) -> Self {
        let width = (board.size.dot(seat.right().abs()) - 2.0 * RIM) / count;
        Self::at(board, seat, offset * width, width)
    }

    fn at(board: &Board, seat: Seat, right: f32, width: f32) -> Self {
        let seat_from_zone = Affine2::from_translation(vec2(right, -RIM / 2.0));
        Self { board_from_zone: board.board_from_seat(seat) * seat_from_zone, size: vec2(width, RIM) }
    }
}

/// The rectangle inside the zones, in which everything flies.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub centre: Vec2,
    pub size: Vec2,
}

impl Field {
    pub(super) fn on(board: &Board) -> Self {
        Self { centre: board.size / 2.0, size: board.size - 2.0 * RIM }
    }

    /// The nearest position at which a disc is wholly inside the field.
    pub fn clamp(&self, position: Vec2, radius: f32) -> Vec2 {
        let reach = self.size / 2.0 - radius;
        position.clamp(self.centre - reach, self.centre + reach)
    }

    pub(super) fn wall(&self, body: &Body) -> Option<Contact> {
        let inward = self.clamp(body.position, body.radius) - body.position;
        inward.try_normalize().map(|normal| Contact { normal, depth: inward.length(), velocity: Vec2::ZERO })
    }
}
