//! Draws a difference.

use glam::Vec3;
use tabletide_protocol::Point;

use super::comparison::Comparison;
use crate::drawing::{Colour, Drawing, GLASS};

const EXPECTED: Colour = Vec3::new(0.25, 0.65, 1.0);
const ACTUAL: Colour = Vec3::new(1.0, 0.55, 0.15);
/// Sand that is off by this many tolerances has the full colour.
const FULL_COLOUR_AT: f32 = 4.0;

/// What was expected, what came, and both in one: blue where more was expected, and orange where more came.
pub fn of(Comparison { expected, actual, tolerances, .. }: &Comparison, place: Option<Point>) -> Drawing {
    let mut both = Drawing::painted(actual, |point, _| {
        let maps = expected.heights().zip(actual.heights());
        let error_mm = maps.map_or(0.0, |(wanted, found)| found.height_at(point) - wanted.height_at(point));
        let strength = error_mm.abs() / (FULL_COLOUR_AT * tolerances.height_mm.max(0.1));
        GLASS.lerp(if error_mm > 0.0 { ACTUAL } else { EXPECTED }, strength.min(1.0))
    });
    for (state, colour) in [(expected, EXPECTED), (actual, ACTUAL)] {
        state.shapes().for_each(|shape| both.shape(shape, colour, colour));
        state.touches().for_each(|touch| both.touch(touch, colour));
    }
    place.into_iter().for_each(|place| both.point_at(place));
    Drawing::side_by_side(&[Drawing::of(expected), Drawing::of(actual), both])
}
