//! Glowing outlines, as on a vector display.

use std::f32::consts::TAU;

use glam::Vec2;
use tabletide_kit::{Canvas, Colour, Primitive};

pub(super) const NIGHT: Colour = Colour::hex(0x05060f);
const MAX_CORNERS: usize = 16;

pub(super) fn stroke(canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32, colour: Colour) {
    canvas.draw(Primitive::capsule(from, to, 2.2 * width).blurred(4.0 * width), colour.additive(0.4));
    canvas.draw(Primitive::capsule(from, to, width), colour.mix(Colour::WHITE, 0.22));
}

/// Draws a glowing polygon, filled with `fill`.
pub(super) fn polygon(
    canvas: &mut Canvas,
    corners: impl Iterator<Item = Vec2>,
    width: f32,
    colour: Colour,
    fill: Colour,
) {
    let mut points = [[0.0; 2]; MAX_CORNERS];
    let count = points.iter_mut().zip(corners).map(|(point, corner)| *point = corner.into()).count();
    if fill.0.w > 0.0 {
        canvas.fill(&points[..count], &[], fill);
    }
    for index in 0..count {
        stroke(canvas, points[index].into(), points[(index + 1) % count].into(), width, colour);
    }
}

/// Returns `count` corners around the origin, whose distances from it cycle through `radii`.
pub(super) fn star(count: usize, radii: &[f32], turn_rad: f32) -> impl Iterator<Item = Vec2> {
    (0..count)
        .map(move |index| Vec2::from_angle(turn_rad + TAU * index as f32 / count as f32) * radii[index % radii.len()])
}
