//! The sandbox's tile: an island, with marbles rolling round it.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, THUMBNAIL_SIZE, clock_s};
use tabletide_protocol::Point;

use super::marbles::COLOURS;

const TERRACES: [u32; 8] = [0x1b7cbd, 0x4fc6d2, 0xf2e0a8, 0x8fc461, 0x3d944f, 0xe8a84d, 0xb35c3d, 0xf7faff];

pub(super) fn draw(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x12549f),
        Colour::hex(0x0a2a63),
    );
    for (level, rgb) in TERRACES.into_iter().enumerate() {
        let level = level as f32;
        let colour = Colour::hex(rgb);
        let shore: [Point; 56] = std::array::from_fn(|index| {
            let angle = index as f32 * TAU / 56.0;
            let wobble = 1.0
                + 0.1 * (3.0 * angle + 0.3 * level).sin()
                + 0.05 * (5.0 * angle + 0.7 * clock_s() - 0.4 * level).sin();
            (vec2(4.0, -0.8) * level + Vec2::from_angle(angle) * vec2(86.0, 44.0) * (1.0 - level / 8.2) * wobble).into()
        });
        canvas.fill(&shore, &[], colour);
        canvas.line(shore.map(Vec2::from), true, 1.2, colour.mix(Colour::BLACK, 0.25));
    }
    for (index, rgb) in COLOURS.into_iter().enumerate().take(4) {
        let centre = Vec2::from_angle(0.8 * clock_s() + 1.7 * index as f32) * vec2(72.0, 36.0);
        canvas.draw(Primitive::disc(centre + 2.5, 7.0).blurred(5.0), Colour::BLACK.faded(0.5));
        canvas.draw_gradient(
            Primitive::disc(centre, 7.0),
            Colour::hex(rgb).mix(Colour::WHITE, 0.3),
            Colour::hex(rgb).mix(Colour::BLACK, 0.3),
        );
        canvas.draw(Primitive::disc(centre - 2.2, 1.8), Colour::WHITE);
    }
}
