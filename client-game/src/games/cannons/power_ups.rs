//! Each kind of power-up has a colour and a sign that reads from any side.

use std::f32::consts::TAU;

use glam::Vec2;
use tabletide_kit::{Canvas, Colour, Primitive};
use tabletide_rules::cannons::{PowerUp, PowerUpKind};

use crate::games::sides::{STEEL, YELLOW};

pub(super) fn kind_colour(kind: PowerUpKind) -> Colour {
    match kind {
        PowerUpKind::ScatterBomb => YELLOW,
        PowerUpKind::Shield => Colour::hex(0x5ff5e6),
        PowerUpKind::Triple => Colour::hex(0xd97bff),
    }
}

pub(super) fn draw(canvas: &mut Canvas, power_up: &PowerUp) {
    let colour = kind_colour(power_up.kind);
    let age_s = power_up.age_s;
    let body = Primitive::disc(Vec2::ZERO, PowerUp::RADIUS);
    let beat = (5.0 * age_s).sin();
    let spokes = |count: u32| (0..count).map(move |index| Vec2::from_angle(index as f32 * TAU / count as f32));
    canvas.at(power_up.position, Vec2::from_angle(0.9 * age_s) * power_up.presence(), |canvas| {
        canvas.glow(Vec2::ZERO, 74.0, colour.additive(0.55 + 0.15 * beat));
        canvas.draw(body, STEEL.mix(colour, 0.12));
        canvas.draw(body.grown(-1.5).outlined(3.0), colour);
        match power_up.kind {
            PowerUpKind::ScatterBomb => {
                canvas.draw(Primitive::disc(Vec2::ZERO, 6.5 + beat), Colour::WHITE);
                for spoke in spokes(8) {
                    canvas.draw(Primitive::capsule(spoke * 11.5, spoke * (15.5 + beat), 3.6), colour);
                }
            }
            PowerUpKind::Shield => {
                let half = [[0.0, -15.0], [6.0, -12.0], [12.0, -11.0], [12.0, 1.0], [8.0, 9.0], [0.0, 15.0]];
                for side in [-1.0, 1.0] {
                    let outline = half.map(|[x, y]| [x * side, y]);
                    let shade = colour.mix(Colour::WHITE, side * 0.7);
                    canvas.fill(&outline, &[], shade);
                    canvas.line(outline.map(Vec2::from), true, 1.2, shade);
                }
            }
            PowerUpKind::Triple => {
                for heading in [-0.55, 0.0, 0.55].map(Vec2::from_angle) {
                    let start = -15.0 * Vec2::X;
                    let end = heading * 26.0 - 15.0 * Vec2::X;
                    canvas.draw(Primitive::capsule(start, end, 2.4), colour);
                    canvas.draw(Primitive::disc(end, 4.4), Colour::WHITE);
                }
            }
        }
    });
}
