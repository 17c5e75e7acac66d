//! The tile of Tanks: two of them, lobbing shells over a hill.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, THUMBNAIL_SIZE, clock_s};
use tabletide_rules::Side;
use tabletide_rules::tanks::Stance;

use super::colours::SHADE;
use super::shells;
use super::vehicles::{TankSprite, draw_tank};
use crate::games::sides::side_colour;

const HILL: [u32; 4] = [0x7ba243, 0xa3a551, 0x9a8a72, 0xf0f5fa];
const TREES: [Vec2; 6] =
    [vec2(-86.0, -36.0), vec2(-68.0, -42.0), vec2(-48.0, -33.0), vec2(52.0, 38.0), vec2(72.0, 42.0), vec2(89.0, 33.0)];

pub(super) fn draw(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x5d9e3c),
        Colour::hex(0x3f7f35),
    );
    canvas.glow(vec2(10.0, 8.0), 48.0, SHADE.faded(0.8));
    for (level, rgb) in HILL.into_iter().enumerate() {
        let terrace = Primitive::disc(Vec2::splat(-2.0 * level as f32), 36.0 - 9.0 * level as f32);
        canvas.draw_gradient(terrace.blurred(5.0), Colour::hex(rgb), Colour::hex(rgb).mix(SHADE, 0.25));
    }
    for tree in TREES {
        canvas.draw(Primitive::disc(tree + 3.0, 8.0).blurred(4.0), SHADE.faded(0.4));
        canvas.draw_gradient(Primitive::disc(tree, 8.0), Colour::hex(0x3f9440), Colour::hex(0x1c5230));
    }
    for side in Side::BOTH {
        let position = side.forward().rotate(vec2(-72.0, 18.0));
        let flown = (0.6 * clock_s() + 0.5 * side as u8 as f32).fract();
        let heading = -position.normalize();
        let stance = Stance { position: Vec2::ZERO, heading, height: 0.0, slope: Vec2::ZERO };
        let sprite =
            TankSprite { stance, paint: side_colour(side), travelled: 0.0, recoil: (1.0 - 5.0 * flown).max(0.0) };
        canvas.at(position, 0.72 * Vec2::X, |canvas| draw_tank(canvas, &sprite));
        let place = position + heading * (28.0 + 96.0 * flown);
        let height = 4.0 * flown * (1.0 - flown);
        canvas.faded(8.0 * (1.0 - flown), |canvas| {
            canvas.draw(Primitive::disc(place + 14.0 * height, 3.0).blurred(3.0), SHADE.faded(0.6));
            shells::draw_shell(
                canvas,
                place,
                heading * 30.0 * (4.0 * flown).clamp(0.01, 1.0),
                2.5 + 2.5 * height,
                side_colour(side),
            );
        });
    }
}
