//! Board space: table space, turned and scaled so that one layout suits every table.

use glam::{Affine2, Vec2, vec2};
use tabletide_protocol::Point;

/// On a table of this size, a unit of board space is a millimetre.
const USUAL_SIZE: Vec2 = vec2(1000.0, 750.0);

/// The whole table, with its longer side along x, and at least [`USUAL_SIZE`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Board {
    /// The length of its sides.
    pub size: Vec2,
    /// Converts points to table space. Give it to `Canvas::within` to draw in board space.
    pub table_from_board: Affine2,
    board_from_table: Affine2,
}

impl Default for Board {
    fn default() -> Self {
        Self::on(USUAL_SIZE.into())
    }
}

impl Board {
    /// The board of a table with this size.
    pub fn on(size_mm: Point) -> Self {
        let size_mm = Vec2::from(size_mm).max(Vec2::ONE);
        let sides_mm = vec2(size_mm.max_element(), size_mm.min_element());
        let mm_per_unit = (sides_mm / USUAL_SIZE).min_element();
        let (along, origin) =
            if size_mm.y > size_mm.x { (Vec2::Y, size_mm.with_y(0.0)) } else { (Vec2::X, Vec2::ZERO) };
        let table_from_board = Affine2::from_cols(along * mm_per_unit, along.perp() * mm_per_unit, origin);
        Self { size: sides_mm / mm_per_unit, table_from_board, board_from_table: table_from_board.inverse() }
    }

    /// Converts a point from table space.
    pub fn point(&self, on_table: Point) -> Vec2 {
        self.board_from_table.transform_point2(on_table.into())
    }

    /// Converts a vector from table space.
    pub fn vector(&self, on_table: impl Into<Vec2>) -> Vec2 {
        self.board_from_table.transform_vector2(on_table.into())
    }

    /// Converts a vector from table space, but keeps its length.
    pub fn direction(&self, on_table: Vec2) -> Vec2 {
        self.vector(on_table).normalize_or_zero() * on_table.length()
    }

    /// Converts a side of the table, as the screen shows it, to a side of the board.
    pub fn seat(&self, on_table: Seat) -> Seat {
        let right = self.direction(on_table.right());
        Seat::ALL.into_iter().find(|seat| seat.right().dot(right) > 0.5).unwrap_or(on_table)
    }

    /// A seat's space has its origin in the middle of the seat's edge. x points to the player's right, and y toward the
    /// player.
    pub fn board_from_seat(&self, seat: Seat) -> Affine2 {
        let toward = seat.right().perp();
        Affine2::from_cols(seat.right(), toward, (1.0 + toward) * self.size / 2.0)
    }
}

/// A side at which someone stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Seat {
    /// The long side that is nearest in the picture.
    #[default]
    Bottom,
    /// The left side.
    Left,
    /// The long side that is farthest in the picture.
    Top,
    /// The right side.
    Right,
}

impl Seat {
    /// Clockwise from the bottom.
    pub const ALL: [Self; 4] = [Self::Bottom, Self::Left, Self::Top, Self::Right];

    /// The direction to the right of someone who stands at this seat.
    pub fn right(self) -> Vec2 {
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][self as usize]
    }
}
