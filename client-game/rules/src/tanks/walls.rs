//! Toys on the table, which stop tanks and shells. Arms do not, because players reach over the field to their controls.

use glam::Vec2;
use tabletide_protocol::{Point, Ring, ShapeKind, State, ring};

use crate::{Board, STEP_S, polygons};

/// A toy that appears on top of a tank pushes it out at this speed, so that the tank does not jump.
const PUSH_MM_S: f32 = 400.0;

/// The outlines of the objects that touch the table, in board space.
#[derive(Debug, Default)]
pub struct Walls(Vec<Ring>);

impl Walls {
    pub(super) fn read(&mut self, table: &State, board: &Board) {
        let objects = table.shapes().filter(|shape| table.kind_of(shape.id) == Some(ShapeKind::Object));
        let outlines = objects.flat_map(|shape| polygons(&shape.contacts)).map(|(outline, _)| outline);
        self.0 =
            outlines.map(|outline| outline.iter().map(|&point| Point::from(board.point(point))).collect()).collect();
    }

    pub fn cover(&self, place: Vec2) -> bool {
        self.0.iter().any(|wall| ring::contains(wall, place.into()))
    }

    /// Whether a disc at a place would touch a wall.
    pub(super) fn block(&self, place: Vec2, radius: f32) -> bool {
        self.cover(place) || self.0.iter().any(|wall| place.distance(ring::nearest(wall, place.into()).into()) < radius)
    }

    /// Moves a disc one step's way out of the walls. One that drives at a wall slides along it.
    pub(super) fn push_out(&self, place: &mut Vec2, radius: f32) {
        for wall in &self.0 {
            let side = if ring::contains(wall, (*place).into()) { -1.0 } else { 1.0 };
            let from_wall = *place - Vec2::from(ring::nearest(wall, (*place).into()));
            let overlap = radius - from_wall.length() * side;
            *place += from_wall.normalize_or_zero() * side * overlap.clamp(0.0, PUSH_MM_S * STEP_S);
        }
    }
}
