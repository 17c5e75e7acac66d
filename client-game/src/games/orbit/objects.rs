//! Draws ships, rocks, foes, shots and strikers.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, RibbonNode, RngExt};
use tabletide_rules::PlayedBy;
use tabletide_rules::orbit::{ARRIVAL_S, Foe, FoeKind, Orbit, Rock, Ship, Shot, TrackedTouch, Zone};

use super::liveries::{HOSTILE, Livery, livery};
use super::neon::{NIGHT, polygon, star, stroke};

pub(super) const STONE: Colour = Colour::hex(0x93a3c8);
pub(super) const POLICE_BLUE: Colour = Colour::hex(0x3d6bff);
/// A new ship is tied to its zone for this long, so that its pilot finds it.
const TETHER_S: f32 = 2.5;

pub(super) fn draw_hazards(canvas: &mut Canvas, game: &Orbit, between_steps: f32) {
    for rock in &game.rocks {
        canvas.at(rock.body.shown(between_steps), Vec2::X, |canvas| draw_rock(canvas, rock, game.field.centre));
    }
    for striker in game.touches.strikers() {
        draw_striker(canvas, striker);
    }
    for shot in &game.shots {
        draw_shot(canvas, shot, between_steps);
    }
    for foe in game.foes.iter().filter(|foe| foe.age_s > 0.0) {
        canvas.at(foe.body.shown(between_steps), Vec2::X, |canvas| draw_foe(canvas, foe));
    }
}

pub(super) fn draw_ships(canvas: &mut Canvas, game: &Orbit, between_steps: f32) {
    for (pilot, ship) in game.ships() {
        let position = ship.body.shown(between_steps);
        if game.pilots[pilot].played_by == PlayedBy::Person {
            draw_guides(canvas, game, pilot, ship, position);
        }
        canvas.at(position, ship.heading, |canvas| draw_ship(canvas, ship, livery(pilot)));
    }
}

/// The hull points along x.
pub(super) fn draw_hull(canvas: &mut Canvas, Livery { colour, hull, .. }: Livery) {
    let mirrored = hull[1..hull.len() - 1].iter().rev().map(|&[x, y]| [x, -y]);
    let corners = hull.iter().copied().chain(mirrored).map(|[x, y]| vec2(x.into(), y.into()));
    polygon(canvas, corners, 2.2, colour, colour.mix(NIGHT, 0.42));
    canvas.draw(Primitive::disc(vec2(f32::from(hull[0][0]) / 3.0 - 4.0, 0.0), 2.3), Colour::WHITE);
}

fn draw_ship(canvas: &mut Canvas, ship: &Ship, livery: Livery) {
    // A dark halo keeps the ship visible in front of a sun or a blast.
    canvas.glow(Vec2::ZERO, 40.0, NIGHT.faded(0.75));
    canvas.glow(Vec2::ZERO, 42.0, livery.colour.additive(0.2));
    let length = ship.thrust * (34.0 + 7.0 * (61.0 * ship.age_s).sin());
    for (width, reach, colour) in [(19.0, 1.0, livery.colour), (9.0, 0.6, Colour::WHITE)] {
        let node = |along: f32, share: f32| RibbonNode {
            centre: Vec2::X * (-10.0 - along),
            width: width * share,
            colour: colour.additive(ship.thrust * share),
        };
        canvas.streak([node(0.0, 1.0), node(length * reach + 1.0, 0.2)]);
    }
    draw_hull(canvas, livery);
    let shield = ship.shield_s.min(1.0);
    canvas.draw(Primitive::disc(Vec2::ZERO, 25.0), livery.colour.additive(0.14 * shield));
    canvas
        .draw(Primitive::disc(Vec2::ZERO, 25.0).outlined(1.8), livery.colour.mix(Colour::WHITE, 0.4).additive(shield));
}

/// Shows where a person's ship came from, and where it fires.
fn draw_guides(canvas: &mut Canvas, game: &Orbit, pilot: usize, ship: &Ship, position: Vec2) {
    let colour = livery(pilot).colour;
    let fresh = (TETHER_S - ship.age_s).clamp(0.0, 1.0);
    let zone = game.field.clamp(Zone::of(pilot, &game.board).centre(), 0.0);
    let end = position + (zone - position).normalize_or_zero() * 27.0;
    canvas.faded(0.55 * fresh, |canvas| stroke(canvas, zone, end, 2.0, colour));
    let closing = 25.0 + 90.0 * (1.0 - 1.6 * ship.age_s).max(0.0).powi(2);
    canvas.draw(Primitive::disc(position, closing).outlined(3.0), colour.additive(fresh));
    let aim = game.pilots[pilot].controls.aim.unwrap_or(ship.heading);
    for dot in [0.0, 1.0, 2.0] {
        canvas.draw(Primitive::disc(position + aim * (34.0 + 12.0 * dot), 1.7), colour.additive(0.8 - 0.2 * dot));
    }
}

fn draw_shot(canvas: &mut Canvas, shot: &Shot, between_steps: f32) {
    let head = shot.body.shown(between_steps);
    let fading = (8.0 * shot.left_s).min(1.0);
    let Some(pilot) = shot.pilot else {
        canvas.glow(head, 15.0, HOSTILE.additive(fading));
        return canvas.draw(Primitive::disc(head, 3.4), HOSTILE.mix(Colour::WHITE, 0.65).faded(fading));
    };
    let colour = livery(pilot).colour;
    let trail = shot.body.velocity.clamp_length_max(700.0);
    canvas.streak([
        RibbonNode { centre: head, width: 15.0, colour: colour.additive(0.9 * fading) },
        RibbonNode { centre: head - trail * 0.07, width: 6.0, colour: colour.additive(0.0) },
    ]);
    canvas.draw(Primitive::capsule(head, head - trail * 0.016, 2.8), colour.mix(Colour::WHITE, 0.65).faded(fading));
}

/// The faces that look at the sun catch its light.
fn draw_rock(canvas: &mut Canvas, rock: &Rock, sun: Vec2) {
    let mut random = Rng::with_seed(rock.seed.into());
    let count = 6 + rock.body.radius as usize / 7;
    let turn_rad = random.within(-0.9..0.9) * rock.age_s;
    let radii: [f32; 12] = std::array::from_fn(|_| rock.body.radius * random.within(0.8..1.14));
    let peak = Vec2::from_angle(turn_rad) * rock.body.radius * 0.25;
    let sunward = (sun - rock.body.position).normalize_or_zero();
    canvas.faded((rock.age_s / ARRIVAL_S).powi(2), |canvas| {
        let next_corners = star(count, &radii, turn_rad).skip(1).chain(star(1, &radii, turn_rad));
        for (from, to) in star(count, &radii, turn_rad).zip(next_corners) {
            let lit = (from + to).normalize_or_zero().dot(sunward).mul_add(0.5, 0.5).powi(3);
            let face = Colour::hex(0x12162b).mix(Colour::hex(0xa8683c), 0.9 * lit + 0.08 * random.f32());
            canvas.fill(&[from.into(), to.into(), peak.into()], &[], face);
            canvas.draw(Primitive::capsule(from, peak, 1.0), STONE.faded(0.16));
        }
        polygon(canvas, star(count, &radii, turn_rad), 1.5, STONE.mix(NIGHT, 0.15), NIGHT.faded(0.0));
    });
}

pub(super) fn draw_foe(canvas: &mut Canvas, foe: &Foe) {
    let radius = foe.body.radius;
    let age_s = foe.age_s;
    let arrived = (foe.age_s / ARRIVAL_S).min(1.0);
    let colour = HOSTILE.mix(Colour::WHITE, 1.0 - 9.0 * foe.hurt_s);
    let dark = HOSTILE.mix(NIGHT, 0.8);
    let heart = HOSTILE.mix(Colour::WHITE, 0.6);
    let gate = Primitive::disc(Vec2::ZERO, radius * (1.0 + 2.2 * (1.0 - arrived))).outlined(1.5);
    canvas.draw(gate, HOSTILE.additive(3.0 * arrived * (1.0 - arrived)));
    canvas.at(Vec2::ZERO, foe.heading * (0.3 + 0.7 * arrived), |canvas| {
        canvas.faded(arrived, |canvas| match foe.kind {
            FoeKind::Drifter => {
                polygon(canvas, star(8, &[1.3 * radius, 0.45 * radius], 4.0 * age_s), 1.8, colour, dark)
            }
            FoeKind::Seeker => {
                let pulse = 0.16 * (9.0 * age_s).sin();
                polygon(canvas, star(4, &[(1.3 + pulse) * radius, (0.85 - pulse) * radius], 0.0), 1.8, colour, dark);
                canvas.draw(Primitive::disc(Vec2::ZERO, 2.2), heart);
            }
            FoeKind::Gunner => {
                polygon(canvas, star(6, &[radius], -age_s), 2.0, colour, dark);
                stroke(canvas, Vec2::ZERO, Vec2::X * 1.4 * radius, 3.5, colour);
                canvas.draw(Primitive::disc(Vec2::ZERO, 5.5), heart);
            }
            FoeKind::Hive => {
                polygon(canvas, star(16, &[1.22 * radius, 0.86 * radius], 0.4 * age_s), 2.4, colour, dark);
                polygon(canvas, star(6, &[0.48 * radius], -age_s), 2.0, colour, dark);
                canvas.glow(Vec2::ZERO, radius * (0.6 + 0.1 * (5.0 * age_s).sin()), heart.additive(1.0));
                let health = TAU * foe.health as f32 / foe.full_health as f32;
                canvas.arc(Vec2::ZERO, 0.68 * radius, [-FRAC_PI_2 - foe.heading.to_angle(), health], 3.5, heart);
            }
            FoeKind::Wasp => {
                let light = HOSTILE.mix(POLICE_BLUE, 0.5 + 3.0 * (9.0 * age_s + foe.body.position.x / 90.0).sin());
                canvas.glow(Vec2::ZERO, 24.0, light.additive(0.6));
                polygon(canvas, star(3, &[1.5 * radius, radius, radius], 0.0), 1.8, light, dark);
            }
        });
    });
}

fn draw_striker(canvas: &mut Canvas, striker: &TrackedTouch) {
    let rim = Primitive::disc(striker.body.position, striker.body.radius);
    canvas.draw(rim, NIGHT.faded(0.7));
    canvas.draw(rim.outlined(6.0).blurred(12.0), Colour::WHITE.additive(0.4));
    canvas.draw(rim.outlined(2.2), Colour::WHITE);
}
