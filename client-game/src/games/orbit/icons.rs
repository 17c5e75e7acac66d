//! The pictures on the buttons. Each is drawn round the origin.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive};

use super::neon::star;

fn bars(canvas: &mut Canvas, ends: impl IntoIterator<Item = [Vec2; 2]>, width: f32, colour: Colour) {
    for [from, to] in ends {
        canvas.draw(Primitive::capsule(from, to, width), colour);
    }
}

pub(super) fn arrows(canvas: &mut Canvas, colour: Colour) {
    for way in star(4, &[1.0], 0.0) {
        bars(canvas, [-1.0, 1.0].map(|side| [way * 25.0, way.rotate(vec2(19.5, 5.5 * side))]), 2.4, colour);
    }
}

pub(super) fn sights(canvas: &mut Canvas, colour: Colour) {
    canvas.draw(Primitive::disc(Vec2::ZERO, 13.0).outlined(2.4), colour);
    canvas.draw(Primitive::disc(Vec2::ZERO, 2.8), colour);
    bars(canvas, star(4, &[1.0], 0.0).map(|way| [way * 9.0, way * 20.0]), 2.4, colour);
}

pub(super) fn sun(canvas: &mut Canvas, colour: Colour) {
    canvas.draw(Primitive::disc(Vec2::ZERO, 5.0), colour);
    bars(canvas, star(8, &[1.0], 0.0).map(|way| [way * 8.5, way * 11.0]), 1.8, colour);
}

pub(super) fn cross(canvas: &mut Canvas, colour: Colour) {
    bars(
        canvas,
        star(2, &[1.0], 0.0).map(|way| Vec2::from_angle(FRAC_PI_4 * way.x) * 7.5).map(|end| [end, -end]),
        2.2,
        colour,
    );
}

pub(super) fn robot(canvas: &mut Canvas, colour: Colour) {
    canvas.draw(Primitive::rect(vec2(0.0, 2.5), vec2(18.0, 13.0), 3.5).outlined(1.8), colour);
    bars(canvas, [[vec2(0.0, -4.0), vec2(0.0, -8.0)]], 1.6, colour);
    for spot in [vec2(-4.0, 2.0), vec2(4.0, 2.0), vec2(0.0, -9.0)] {
        canvas.draw(Primitive::disc(spot, 2.0), colour);
    }
}

/// Draws a hand with one finger out, whose tip is at the origin.
pub(super) fn finger(canvas: &mut Canvas, colour: Colour) {
    canvas.draw(Primitive::rect(vec2(5.5, 25.0), vec2(23.0, 17.0), 7.0), colour);
    bars(canvas, [[Vec2::ZERO, vec2(0.0, 22.0)], [vec2(-10.0, 18.0), vec2(-2.0, 28.0)]], 7.0, colour);
    bars(canvas, [[7.5, 13.5], [14.0, 15.5]].map(|[x, y]| [vec2(x, y), vec2(x, 22.0)]), 6.0, colour);
}

pub(super) fn microphone(canvas: &mut Canvas, colour: Colour) {
    canvas.draw(Primitive::capsule(vec2(0.0, -7.0), vec2(0.0, -1.0), 7.0), colour);
    canvas.arc(vec2(0.0, -1.0), 7.0, [0.0, 2.0 * FRAC_PI_2], 1.7, colour);
    bars(canvas, [[vec2(0.0, 6.0), vec2(0.0, 10.0)], [vec2(-4.0, 10.0), vec2(4.0, 10.0)]], 1.7, colour);
}
