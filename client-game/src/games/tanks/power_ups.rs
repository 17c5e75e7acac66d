//! Each kind of power-up has a colour, and a sign that reads from any side.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive};
use tabletide_rules::tanks::{PowerUp, PowerUpKind};

use super::colours::SHADE;
use crate::games::sides::{STEEL, YELLOW};

const FADE_IN_S: f32 = 0.3;
const FADES_S: f32 = 1.5;

pub(super) fn kind_colour(kind: PowerUpKind) -> Colour {
    match kind {
        PowerUpKind::Health => Colour::hex(0x6dffb0),
        PowerUpKind::Speed => YELLOW,
        PowerUpKind::RapidFire => Colour::hex(0xe58bff),
    }
}

pub(super) fn draw(canvas: &mut Canvas, &PowerUp { kind, position, age_s }: &PowerUp) {
    let colour = kind_colour(kind);
    let body = Primitive::disc(Vec2::ZERO, PowerUp::RADIUS);
    let presence = (age_s / FADE_IN_S).min((PowerUp::LASTS_S - age_s) / FADES_S).clamp(0.01, 1.0);
    canvas.at(position, Vec2::X * presence * (1.0 + 0.05 * (4.0 * age_s).sin()), |canvas| {
        canvas.draw(Primitive { centre: Vec2::splat(6.0), ..body }.blurred(10.0), SHADE.faded(0.5));
        canvas.draw(body.grown(22.0 * age_s.fract()).outlined(2.5), colour.faded(1.0 - age_s.fract()));
        canvas.draw(body, STEEL.mix(colour, 0.1));
        canvas.draw(body.grown(-1.5).outlined(3.0), colour);
        match kind {
            PowerUpKind::Health => {
                for size in [vec2(19.0, 6.5), vec2(6.5, 19.0)] {
                    canvas.draw(Primitive::rect(Vec2::ZERO, size, 1.5), Colour::WHITE);
                }
            }
            PowerUpKind::Speed => {
                for x in [-4.0, 4.0] {
                    for y in [-6.5, 6.5] {
                        canvas.draw(Primitive::capsule(vec2(x - 3.0, y), vec2(x + 3.5, 0.0), 3.2), Colour::WHITE);
                    }
                }
            }
            PowerUpKind::RapidFire => {
                for x in [-6.5, 0.0, 6.5] {
                    canvas.draw(Primitive::capsule(vec2(x, -5.5), vec2(x, 5.5), 4.2), Colour::WHITE);
                }
            }
        }
    });
}
