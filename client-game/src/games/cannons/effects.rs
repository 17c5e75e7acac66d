//! The fire, sparks and smoke of a fight.

use glam::Vec2;
use tabletide_kit::{
    Burst, Colour,
    ParticleKind::{Fire, Smoke, Spark},
    Particles, RngExt, ViewContext,
};
use tabletide_rules::cannons::{Cannons, Event, Surface};

use super::power_ups;
use crate::games::sides::{FLAME, YELLOW, side_colour};

const SOOT: Colour = Colour::hex(0x4a4450);
/// A bounce with less force makes no sparks and no sound.
pub(super) const MIN_FORCE: f32 = 60.0;
/// The rate of flames, for each unit of a base's width.
const FLAMES_PER_S: f32 = 2.2;
const CRITICAL_FLAMES_PER_S: f32 = 0.4;

pub(super) fn emit(event: &Event, particles: &mut Particles) {
    match *event {
        Event::Fired { side, position, direction, power } => {
            let muzzle = position + direction * 8.0;
            let flame = Burst::of(Fire, 14 + (22.0 * power) as u32, 300.0 + 500.0 * power, 0.3, 8.0 + 5.0 * power);
            particles.emit(flame.cone(0.35), muzzle, direction, FLAME.additive(0.45));
            particles.emit(
                Burst::of(Spark, 10, 600.0, 0.4, 2.4).cone(0.6),
                muzzle,
                direction,
                side_colour(side).additive(1.0),
            );
            particles.emit(Burst::of(Smoke, 3, 110.0, 1.2, 17.0).cone(0.7), muzzle, direction, SOOT.faded(0.4));
        }
        Event::Bounced { off, position, normal, force, power } if force > MIN_FORCE => {
            let sparks = Burst::of(Spark, 4 + (10.0 * power) as u32, 150.0 + 0.3 * force, 0.45, 2.3).cone(1.3);
            particles.emit(sparks, position, normal, YELLOW.mix(Colour::WHITE, 0.5).additive(1.0));
            match off {
                Surface::Shape(_) => particles.emit(
                    Burst::blast(40.0 + 40.0 * power, 0.35),
                    position,
                    normal,
                    Colour::WHITE.additive(0.6),
                ),
                Surface::Sand => {
                    particles.emit(
                        Burst::of(Smoke, 3, 70.0, 0.9, 12.0).cone(1.2),
                        position,
                        normal,
                        Colour::hex(0xc9a36b).faded(0.5),
                    );
                }
                Surface::Wall | Surface::Cannon | Surface::Base(_) => {}
            }
        }
        Event::Hit { position, normal, damage, .. } => {
            let size = damage.min(4) as f32;
            let fire = Burst::of(Fire, 30 + 30 * size as u32, 200.0 + 110.0 * size, 0.8, 10.0 + 2.0 * size);
            particles.emit(fire.cone(1.4), position, normal, FLAME.additive(0.36));
            particles.emit(Burst::of(Spark, 22, 700.0, 0.8, 2.6).cone(1.5), position, normal, YELLOW.additive(1.0));
            particles.emit(Burst::of(Smoke, 4, 120.0, 1.8, 22.0).cone(1.2), position, normal, SOOT.faded(0.45));
        }
        Event::Destroyed { position, .. } => {
            particles.emit(Burst::blast(300.0, 0.7), position, Vec2::X, FLAME.mix(Colour::WHITE, 0.4).additive(0.7));
            particles.emit(Burst::of(Fire, 320, 760.0, 1.4, 23.0), position, Vec2::X, FLAME.additive(0.33));
            particles.emit(Burst::of(Spark, 180, 1300.0, 1.6, 3.0), position, Vec2::X, YELLOW.additive(1.0));
            particles.emit(Burst::of(Smoke, 14, 220.0, 3.0, 36.0), position, Vec2::X, SOOT.faded(0.5));
        }
        Event::SetOff { kind, position, .. } => {
            let colour = power_ups::kind_colour(kind);
            particles.emit(Burst::blast(190.0, 0.55), position, Vec2::X, colour.additive(0.8));
            particles.emit(
                Burst::of(Spark, 70, 800.0, 0.9, 2.8),
                position,
                Vec2::X,
                colour.mix(Colour::WHITE, 0.3).additive(1.0),
            );
        }
        Event::Appeared { kind, position } => {
            particles.emit(Burst::blast(70.0, 0.6), position, Vec2::X, power_ups::kind_colour(kind).additive(0.7))
        }
        Event::Crushed { position } => {
            particles.emit(Burst::of(Spark, 16, 300.0, 0.5, 2.4), position, Vec2::X, Colour::WHITE.additive(1.0))
        }
        Event::Bounced { .. } | Event::Charged { .. } | Event::Won { .. } => {}
    }
}

/// Emits flames along the bases that have fallen, or are about to.
pub(super) fn emit_flames(game: &Cannons, ViewContext { particles, random, elapsed_s, .. }: &mut ViewContext) {
    for base in &game.bases {
        let rate = if base.stands() {
            CRITICAL_FLAMES_PER_S * f32::from(base.is_critical())
        } else {
            FLAMES_PER_S * base.presence.sqrt()
        };
        let [from, to] = base.ends();
        for _ in 0..random.about(rate * base.width * *elapsed_s) {
            let position = from.lerp(to, random.f32()) + random.direction() * 12.0;
            particles.emit(
                Burst::of(Fire, 1, 170.0, 0.9, 15.0).cone(1.0),
                position,
                base.side.forward(),
                FLAME.additive(0.45),
            );
            if random.f32() < 0.06 {
                particles.emit(
                    Burst::of(Smoke, 1, 110.0, 2.2, 22.0).cone(0.8),
                    position,
                    base.side.forward(),
                    SOOT.faded(0.45),
                );
            }
        }
    }
}
