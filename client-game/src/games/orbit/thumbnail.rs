//! The tile of Orbit: three ships that chase each other round a sun.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, RibbonNode, THUMBNAIL_SIZE, clock_s};

use super::liveries::livery;
use super::neon::star;
use super::objects::draw_hull;
use super::sky::SUN_COLOURS;

const ORBIT: Vec2 = vec2(80.0, 38.0);

pub(super) fn draw(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x0a0c26),
        Colour::hex(0x190a2e),
    );
    for tip in star(14, &[54.0, 40.0], 0.1 * clock_s()) {
        let node =
            |centre: Vec2, width: f32, light: f32| RibbonNode { centre, width, colour: SUN_COLOURS[0].additive(light) };
        canvas.streak([node(Vec2::ZERO, 6.0, 0.7), node(tip, 20.0, 0.0)]);
    }
    canvas.glow(Vec2::ZERO, 40.0, SUN_COLOURS[0].additive(0.9));
    canvas.draw(Primitive::disc(Vec2::ZERO, 13.0).blurred(3.0), Colour::hex(0xfff2c4));
    for (turn, livery) in [0, 4, 8].map(livery).into_iter().enumerate() {
        let angle = 0.8 * clock_s() + TAU * turn as f32 / 3.0;
        let place = |lag: f32| Vec2::from_angle(angle - lag) * ORBIT;
        let node = |share: f32| RibbonNode {
            centre: place(1.2 * share),
            width: 9.0,
            colour: livery.colour.additive(1.0 - share),
        };
        canvas.streak((0..=10).map(|index| node(index as f32 / 10.0)));
        canvas.at(place(0.0), (place(0.0) - place(0.05)).normalize() * 0.72, |canvas| draw_hull(canvas, livery));
    }
}
