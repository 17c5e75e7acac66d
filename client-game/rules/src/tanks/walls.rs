//! Toys on the table, which stop tanks and shells. Arms do not, because players reach over the field to their controls.

use glam::Vec2;
use tabletide_kit_core::{Board, STEP_S, polygons};
use tabletide_protocol::{Point, Ring, ShapeKind, State, ring};

use crate::Ground;

/// A toy that appears on top of a tank pushes it out at this speed, so that the tank does not jump.
const PUSH_MM_S: f32 = 400.0;
/// The height map blurs a toy's edge over this distance.
const BLUR_MM: f32 = 16.0;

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

    pub fn outlines(&self) -> &[Ring] {
        &self.0
    }

    /// Takes the toys out of the ground. The battle freezes that, so a toy that is moved would leave a hill behind.
    pub(super) fn remove_from(&self, ground: &mut Ground) {
        for wall in &self.0 {
            let outside = |(from, to): (Point, Point)| {
                let [from, to] = [from, to].map(Vec2::from);
                let across = (to - from).perp().normalize_or_zero() * BLUR_MM;
                let places = [from.midpoint(to) + across, from.midpoint(to) - across];
                let place = places.into_iter().min_by(|&a, &b| ground.height_at(a).total_cmp(&ground.height_at(b)))?;
                Some((place, ground.height_at(place)))
            };
            let around: Vec<(Vec2, f32)> = ring::edges(wall).filter_map(outside).collect();
            let corners = || wall.iter().map(|&corner| Vec2::from(corner));
            let [first, last] =
                [corners().fold(Vec2::MAX, Vec2::min) - BLUR_MM, corners().fold(Vec2::MIN, Vec2::max) + BLUR_MM]
                    .map(|corner| ground.index(corner));
            for row in first / ground.columns..=last / ground.columns {
                for column in first % ground.columns..=last % ground.columns {
                    let place = (Vec2::new(column as f32, row as f32) + 0.5) * ground.cell();
                    if is_within(wall, place, BLUR_MM) {
                        let height = &mut ground.heights[row * ground.columns + column];
                        *height = height.min(interpolate(&around, place));
                    }
                }
            }
        }
        ground.update_summary();
    }

    pub fn cover(&self, place: Vec2) -> bool {
        self.0.iter().any(|wall| ring::contains(wall, place.into()))
    }

    /// Whether a disc at a place would touch a wall.
    pub(super) fn block(&self, place: Vec2, radius: f32) -> bool {
        self.0.iter().any(|wall| is_within(wall, place, radius))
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

fn is_within(wall: &Ring, place: Vec2, distance: f32) -> bool {
    ring::contains(wall, place.into()) || place.distance(ring::nearest(wall, place.into()).into()) < distance
}

/// Inverse distance weighting of some places' heights.
fn interpolate(heights: &[(Vec2, f32)], place: Vec2) -> f32 {
    let weighted =
        heights.iter().map(|&(known, height)| Vec2::new(height, 1.0) / (known.distance_squared(place) + 1.0));
    let sums: Vec2 = weighted.sum();
    sums.x / sums.y
}
