//! Exhaust, sparks and blasts, and the ripples that they send through the grid.

use glam::Vec2;
use tabletide_kit::{Burst, Colour, ParticleKind, RngExt, ViewContext};
use tabletide_rules::orbit::{Event, FoeKind, Orbit, Phase, Victim};

use super::grid::Grid;
use super::liveries::{HOSTILE, livery};
use super::objects::STONE;
use super::sky::SUN_COLOURS;

const EXHAUST: Burst = Burst::of(ParticleKind::Glint, 1, 170.0, 1.1, 3.0).cone(0.22);
const EXHAUST_PER_S: f32 = 190.0;
/// A ship that coasts leaves a faint trace of its orbit.
const WAKE: Burst = Burst { variation: 0.1, ..Burst::of(ParticleKind::Glint, 1, 0.0, 1.6, 2.4) };
const WAKE_PER_S: f32 = 40.0;
const WIND: Burst = Burst::of(ParticleKind::Glint, 1, 230.0, 1.3, 2.0).cone(0.1);
const WIND_PER_S: f32 = 70.0;
const CHEERS_PER_S: f32 = 2.5;

pub(super) struct Effects<'a> {
    pub context: &'a mut ViewContext,
    pub grid: &'a mut Grid,
    /// The number of sparks, as a multiple of the usual number.
    pub sparks: f32,
}

impl Effects<'_> {
    pub fn react(&mut self, event: &Event) {
        match *event {
            Event::Destroyed { victim, body, is_burnt } => {
                let (size, colour) = match victim {
                    Victim::Ship(pilot) => (1.7, livery(pilot).colour),
                    Victim::Rock => (0.25 + body.radius / 50.0, STONE),
                    Victim::Foe(FoeKind::Hive) => (3.0, HOSTILE),
                    Victim::Foe(_) => (0.25 + body.radius / 22.0, HOSTILE.mix(SUN_COLOURS[0], 0.15)),
                };
                self.explode(body.position, size, if is_burnt { colour.mix(SUN_COLOURS[0], 0.6) } else { colour });
            }
            Event::Glanced { pilot, position, direction } => {
                let colour = pilot.map_or(Colour::WHITE, |pilot| livery(pilot).colour);
                self.emit(Burst::of(ParticleKind::Glint, 9, 220.0, 0.5, 2.4).cone(1.2), position, direction, colour);
            }
            Event::Launched { pilot, position } | Event::Left { pilot, position: Some(position) } => {
                let ring = Burst { variation: 0.1, ..Burst::of(ParticleKind::Glint, 70, 150.0, 0.8, 2.6) };
                self.emit(ring, position, Vec2::X, livery(pilot).colour);
                self.grid.ripple(position, 8.0, livery(pilot).colour);
            }
            Event::SunLit { pilot, position } => self.explode(position, 1.0, livery(pilot).colour),
            Event::SunBurst { position } => self.explode(position, 3.0, SUN_COLOURS[1]),
            _ => {}
        }
    }

    /// Emits the effects that need no event: exhaust, the suns' wind, and the winner's fireworks.
    pub fn emit_continuous(&mut self, game: &Orbit) {
        for (pilot, ship) in game.ships() {
            let colour = livery(pilot).colour;
            let tail = ship.body.position - ship.heading * 11.0;
            for (burst, per_s, light) in [(EXHAUST, EXHAUST_PER_S * ship.thrust, 0.8), (WAKE, WAKE_PER_S, 0.5)] {
                for _ in 0..self.random_count(per_s * self.sparks) {
                    // The particles are spread over the frame's time, or a slow frame would leave clumps.
                    let earlier = tail - ship.body.velocity * self.context.elapsed_s * self.context.random.f32();
                    self.context.particles.emit(burst, earlier, -ship.heading, colour.additive(light));
                }
            }
        }
        for (sun, colour) in game.suns.iter().zip(SUN_COLOURS) {
            for _ in 0..self.random_count(WIND_PER_S * sun.mass * self.sparks) {
                let way = self.context.random.direction();
                self.context.particles.emit(WIND, sun.body.position + way * sun.body.radius, way, colour.additive(0.7));
            }
        }
        if let Phase::RoundOver(Some(winner)) = game.phase
            && self.random_count(CHEERS_PER_S) > 0
        {
            let place = game.field.centre + self.context.random.direction() * game.field.size * 0.38;
            self.explode(place, 1.3, livery(winner).colour);
        }
    }

    fn random_count(&mut self, per_s: f32) -> u32 {
        self.context.random.about(per_s * self.context.elapsed_s)
    }

    /// A small foe has a size of about 1.
    fn explode(&mut self, position: Vec2, size: f32, colour: Colour) {
        let count = 110.0 * size * size.sqrt();
        let speed = 330.0 * size.sqrt();
        let shell = Burst {
            variation: 0.25,
            ..Burst::of(ParticleKind::Glint, (0.5 * count) as u32, speed, 1.0 + 0.3 * size, 2.8)
        };
        self.emit(shell, position, Vec2::X, colour);
        self.emit(
            Burst::of(ParticleKind::Glint, count as u32, speed, 1.3 + 0.3 * size, 2.6),
            position,
            Vec2::X,
            colour.mix(Colour::WHITE, 0.3),
        );
        self.context.particles.emit(Burst::blast(62.0 * size, 0.5), position, Vec2::X, colour.additive(0.5));
        let flash = Burst { variation: 0.0, ..Burst::of(ParticleKind::Smoke, 1, 0.0, 0.3, 19.0 * size) };
        self.context.particles.emit(flash, position, Vec2::X, colour.mix(Colour::WHITE, 0.25).additive(0.55));
        self.grid.ripple(position, 13.0 * size, colour);
    }

    fn emit(&mut self, burst: Burst, position: Vec2, direction: Vec2, colour: Colour) {
        let count = (burst.count as f32 * self.sparks) as u32;
        self.context.particles.emit(Burst { count, ..burst }, position, direction, colour.additive(1.0));
    }
}
