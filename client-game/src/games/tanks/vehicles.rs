//! The tanks, tilted as the ground under them is.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine2, Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive};
use tabletide_rules::tanks::{DROP_HEIGHT, Phase, PowerUpKind, Stance, Tank, Tanks};

use super::colours::SHADE;
use super::power_ups;
use crate::games::sides::{STEEL, side_colour};
use crate::games::sunlight::{SHADOW_OFFSET, SUN};

const TRACK: Vec2 = vec2(54.0, 11.0);
const LINKS_APART: f32 = 6.5;
const RECOILS_S: f32 = 0.25;
const WRECK: Colour = Colour::hex(0x3a3633);

/// How a tank is to be drawn.
pub(super) struct TankSprite {
    pub stance: Stance,
    pub paint: Colour,
    pub travelled: f32,
    /// From 0 to 1.
    pub recoil: f32,
}

pub(super) fn draw(canvas: &mut Canvas, game: &Tanks, between_steps: f32) {
    // While players dig, the tanks must not hide a mine.
    let opacity = match game.phase {
        Phase::Shaping => return,
        Phase::Sweep => 0.35,
        _ => 1.0,
    };
    for tank in &game.tanks {
        let stance = Stance { position: tank.earlier.lerp(tank.stance.position, between_steps), ..tank.stance };
        let paint = if tank.health == 0 { WRECK } else { side_colour(tank.side) };
        let height = tank.altitude / DROP_HEIGHT;
        let since_shot_s = if tank.reload_s > 0.0 { tank.full_reload_s - tank.reload_s } else { RECOILS_S };
        let sprite =
            TankSprite { stance, paint, travelled: tank.travelled, recoil: (1.0 - since_shot_s / RECOILS_S).max(0.0) };
        canvas.faded(opacity, |canvas| {
            let shadow = Primitive::rect(
                stance.position + SHADOW_OFFSET * (Tank::HEIGHT * 0.7 + 0.5 * tank.altitude),
                vec2(54.0, 44.0),
                10.0,
            );
            canvas.draw(
                Primitive { direction: stance.heading, ..shadow }.blurred(9.0 + 30.0 * height),
                SHADE.faded(0.55 - 0.25 * height),
            );
            if game.phase == Phase::Battle {
                draw_boosts(canvas, tank, stance.position, game.tuning.boost_s);
            }
            let zoom = 1.0 + 1.3 * height;
            canvas.at(stance.position * (1.0 - zoom), zoom * Vec2::X, |canvas| draw_tank(canvas, &sprite));
        });
    }
}

pub(super) fn draw_tank(canvas: &mut Canvas, &TankSprite { stance, paint, travelled, recoil }: &TankSprite) {
    let ahead = stance.ahead();
    let up = stance.up();
    let deck = |height: f32| {
        Affine2::from_cols(ahead.truncate(), up.cross(ahead).truncate(), stance.position + up.truncate() * height)
    };
    let glare = up.dot(SUN) - SUN.z;
    let paint = paint.mix(Colour::WHITE, 0.7 * glare).mix(STEEL, -0.7 * glare);
    let dark = paint.mix(STEEL, 0.55);
    let pale = paint.mix(Colour::WHITE, 0.3);
    // The direction toward the sun, in the tank's own space.
    let sunward = vec2(stance.heading.x, -stance.heading.y).rotate(SUN.truncate().normalize());
    let mut raised = |height: f32, draw: &dyn Fn(&mut Canvas)| canvas.within(deck(height), draw);
    let bevelled = |canvas: &mut Canvas, part: Primitive, casts: f32| {
        canvas.draw(Primitive { centre: part.centre - sunward * casts, ..part }.blurred(3.0), SHADE.faded(0.55));
        canvas.draw(part, dark);
        canvas.draw(Primitive { centre: part.centre + sunward * 0.8, ..part.grown(-1.0) }, pale);
        canvas.draw(part.grown(-1.8), paint);
    };
    raised(0.0, &|canvas| {
        for y in [-16.0, 16.0] {
            canvas.draw(Primitive::rect(y * Vec2::Y, TRACK, 4.0), Colour::hex(0x17191f));
            for link in 0..7 {
                let x = (link as f32 - 3.5) * LINKS_APART + travelled.rem_euclid(LINKS_APART);
                canvas.draw(Primitive::rect(vec2(x, y), vec2(2.2, TRACK.y - 2.5), 0.8), Colour::hex(0x59606b));
            }
        }
    });
    raised(0.45 * Tank::HEIGHT, &|canvas| {
        bevelled(canvas, Primitive::rect(Vec2::ZERO, vec2(48.0, 29.0), 6.0), 1.5);
        for x in [-20.0, -17.0] {
            canvas.draw(Primitive::capsule(vec2(x, -7.0), vec2(x, 7.0), 1.5), dark);
        }
        for y in [-9.5, 9.5] {
            canvas.draw(Primitive::disc(vec2(20.0, y), 2.0), Colour::hex(0xfff2c4));
        }
    });
    raised(Tank::HEIGHT, &|canvas| {
        let muzzle = (36.0 - 8.0 * recoil) * Vec2::X;
        canvas.draw(Primitive::capsule(-3.0 * sunward, muzzle - 4.5 * sunward, 5.5).blurred(3.0), SHADE.faded(0.45));
        canvas.draw_gradient(Primitive::capsule(Vec2::ZERO, muzzle, 5.5), Colour::hex(0xc3c9d4), Colour::hex(0x4a505c));
        canvas.draw(Primitive::rect(muzzle, vec2(7.0, 8.0), 2.0), Colour::hex(0x2b2f38));
        bevelled(canvas, Primitive::rect(-1.5 * Vec2::X, vec2(25.0, 22.0), 9.5), 3.0);
        canvas.draw(Primitive::disc(vec2(-4.0, 2.0), 4.6), dark);
        canvas.draw(Primitive::disc(vec2(-4.0, 2.0) + 0.6 * sunward, 3.2), pale);
    });
}

/// Draws a ring for each active power-up, which runs down with its time.
fn draw_boosts(canvas: &mut Canvas, tank: &Tank, centre: Vec2, boost_s: f32) {
    for (kind, left_s, radius) in
        [(PowerUpKind::Speed, tank.speed_boost_s, 42.0), (PowerUpKind::RapidFire, tank.rapid_fire_s, 48.0)]
    {
        if left_s > 0.0 {
            canvas.arc(centre, radius, [-FRAC_PI_2, TAU * left_s / boost_s], 3.5, power_ups::kind_colour(kind));
        }
    }
}
