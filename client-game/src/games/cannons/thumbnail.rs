//! The tile of Cannons: shots from both sides, and a hand that turns them back.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, THUMBNAIL_SIZE, clock_s};
use tabletide_rules::cannons::Side;

use super::guns;
use crate::games::sides::{STEEL, side_colour};

const SKIN: Colour = Colour::hex(0xffe9c2);
/// Each finger's root and tip.
const FINGERS: [[Vec2; 2]; 5] = [
    [vec2(-9.0, 20.0), vec2(-25.0, 3.0)],
    [vec2(-9.0, 4.0), vec2(-14.0, -22.0)],
    [vec2(-2.0, 2.0), vec2(-3.0, -28.0)],
    [vec2(5.0, 3.0), vec2(8.5, -24.0)],
    [vec2(10.5, 7.0), vec2(19.0, -13.0)],
];

pub(super) fn draw(canvas: &mut Canvas) {
    let [red, blue] = Side::BOTH.map(|side| STEEL.mix(side_colour(side), 0.3));
    let turned = Primitive::rect(Vec2::ZERO, vec2(THUMBNAIL_SIZE.y, THUMBNAIL_SIZE.x), 12.0);
    canvas.draw_gradient(Primitive { direction: Vec2::NEG_Y, ..turned }, red, blue);
    canvas.glow(4.0 * Vec2::Y, 54.0, SKIN.additive(0.3));
    canvas.draw(Primitive::rect(vec2(0.5, 14.0), vec2(29.0, 34.0), 12.0), SKIN);
    for [root, tip] in FINGERS {
        canvas.draw(Primitive::capsule(root, tip, 8.0), SKIN);
    }
    for side in Side::BOTH {
        let forward = side.forward();
        let flown = (0.7 * clock_s() + 0.5 * side as u8 as f32).fract();
        let cannon = forward * -80.0 + 28.0 * Vec2::Y;
        let palm = forward * -24.0 - 6.0 * Vec2::Y;
        let place = |flown: f32| {
            let bounced = vec2(-forward.x * 62.0, -40.0) * (2.0 * flown - 0.8).max(0.0) / 1.2;
            cannon.lerp(palm, (flown / 0.4).clamp(0.0, 1.0)) + bounced
        };
        let trail = (1..=8).map(|index| index as f32 / 8.0).map(|age| (place(flown - 0.45 * age), age));
        canvas
            .faded(6.0 * (1.0 - flown), |canvas| guns::draw_shot(canvas, place(flown), trail, 4.5, side_colour(side)));
        let recoil = (1.0 - 4.0 * flown).max(0.0);
        canvas.at(cannon, 0.44 * Vec2::X, |canvas| {
            guns::draw_cannon(
                canvas,
                Vec2::ZERO,
                (palm - cannon).normalize(),
                side_colour(side),
                [0.5 * flown, recoil],
            );
        });
    }
}
