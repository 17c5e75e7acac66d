//! The fire, dust and spray of a battle.

use glam::{Vec2, vec4};
use tabletide_kit::{
    Burst, Colour,
    ParticleKind::{Fire, Smoke, Spark},
    Particles, RngExt, ViewContext,
};
use tabletide_rules::tanks::{Event, Phase, Tanks};

use super::power_ups;
use crate::games::sides::{FLAME, YELLOW};

/// This colour is half opaque and half additive, because an additive one would vanish on bright ground.
const BLAZE: Colour = Colour(vec4(0.62, 0.36, 0.1, 0.3));
const SOOT: Colour = Colour::hex(0x2a2628);
const DUST: Colour = Colour::hex(0xd9c49a);
const EARTH: Colour = Colour::hex(0x4a3420);
const SPRAY: Colour = Colour::hex(0xeaf8ff);
const LEAF: Colour = Colour::hex(0x4d9a3a);
/// A tank leaves one puff of dust for each such distance.
const PUFFS_APART: f32 = 13.0;
/// A tank with less than this share of its health smokes.
const SMOKES_BELOW: f32 = 0.4;
const SMOKE_PER_S: f32 = 9.0;
const FLAMES_PER_S: f32 = 70.0;

pub(super) fn emit(event: &Event, particles: &mut Particles) {
    let mut around = |burst: Burst, position: Vec2, colour: Colour| particles.emit(burst, position, Vec2::X, colour);
    match *event {
        Event::Fired { position, direction } => {
            particles.emit(Burst::of(Smoke, 4, 110.0, 1.0, 11.0).cone(0.7), position, direction, SPRAY.faded(0.4));
            particles.emit(Burst::of(Fire, 18, 420.0, 0.22, 8.0).cone(0.35), position, direction, BLAZE);
        }
        Event::Burst { position, is_in_water: true } => {
            around(Burst::blast(46.0, 0.9), position, SPRAY.faded(0.7));
            around(Burst::of(Spark, 44, 170.0, 0.7, 3.4), position, SPRAY);
        }
        Event::Burst { position, .. } => explode(particles, position, 1.0),
        Event::Detonated { position, .. } => explode(particles, position, 2.4),
        Event::Wrecked { position } => explode(particles, position, 3.0),
        Event::Hurt { position, .. } => around(Burst::of(Spark, 34, 520.0, 0.7, 2.8), position, YELLOW),
        Event::Landed { position } => {
            around(Burst::blast(90.0, 0.6), position, DUST.faded(0.7));
            around(Burst { variation: 0.3, ..Burst::of(Smoke, 12, 210.0, 0.8, 9.0) }, position, DUST.faded(0.3));
        }
        Event::Felled { position } => around(Burst::of(Spark, 14, 100.0, 0.9, 3.4), position, LEAF),
        Event::Appeared { kind, position } | Event::Collected { kind, position } => {
            around(Burst::blast(80.0, 0.6), position, power_ups::kind_colour(kind).faded(0.8));
            around(Burst::of(Spark, 30, 260.0, 0.7, 2.6), position, power_ups::kind_colour(kind));
        }
        Event::Uncovered { position, .. } => around(Burst::of(Spark, 40, 240.0, 0.6, 3.0), position, DUST),
        Event::Disarmed { position, .. } => {
            around(Burst::blast(120.0, 0.6), position, Colour::hex(0x6dffb0).faded(0.8))
        }
        Event::Began(_) | Event::Ready { .. } | Event::SweepSkipped => {}
    }
}

fn explode(particles: &mut Particles, position: Vec2, size: f32) {
    for (burst, colour) in [
        (Burst::of(Smoke, (5.0 * size) as u32, 55.0 * size, 1.7, 12.0 + 4.0 * size), SOOT.faded(0.55)),
        (Burst::blast(52.0 * size, 0.4), Colour::WHITE.faded(0.45)),
        (Burst::of(Fire, (34.0 * size) as u32, 140.0 * size, 0.4 + 0.2 * size, 8.0 + 3.0 * size), BLAZE),
        (Burst::of(Spark, (20.0 * size) as u32, 230.0 * size, 0.8, 3.2), EARTH),
    ] {
        particles.emit(burst, position, Vec2::X, colour);
    }
}

/// Emits dust or a wake behind each tank, and smoke from one that is damaged.
pub(super) fn trail(game: &Tanks, ViewContext { particles, random, elapsed_s, .. }: &mut ViewContext) {
    if game.phase == Phase::Shaping {
        return;
    }
    for tank in &game.tanks {
        let centre = tank.stance.position;
        let back = -tank.stance.heading;
        let harm = 1.0 - tank.health as f32 / (SMOKES_BELOW * game.tuning.health as f32);
        let wake = if game.terrain.is_wet(centre) { SPRAY.faded(0.55) } else { DUST.faded(0.3) };
        for (per_s, burst, behind, colour) in [
            (tank.speed / PUFFS_APART, Burst::of(Smoke, 1, 26.0, 0.9, 9.0), 27.0, wake),
            (SMOKE_PER_S * harm, Burst::of(Smoke, 1, 40.0, 2.0, 12.0), 12.0, SOOT.faded(0.5)),
            (FLAMES_PER_S * f32::from(tank.health == 0), Burst::of(Fire, 1, 70.0, 0.7, 11.0), 0.0, FLAME.additive(0.6)),
        ] {
            for _ in 0..random.about(per_s * *elapsed_s) {
                particles.emit(burst, centre + back * behind + back.perp() * random.within(-15.0..15.0), back, colour);
            }
        }
    }
}
