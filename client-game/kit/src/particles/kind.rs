//! The kinds of particle, and the bursts in which they are emitted.

use std::f32::consts::PI;

/// The kinds are drawn in this order, so the last is on top.
#[derive(Debug, Clone, Copy)]
pub enum ParticleKind {
    /// A soft puff that grows.
    Smoke,
    /// A ring that spreads.
    Blast,
    /// A hot streak that cools.
    Fire,
    /// A short streak.
    Spark,
    /// A fine spark, of which there can be very many.
    Glint,
}

/// How a kind behaves.
#[derive(Debug, Clone, Copy)]
pub(super) struct Behaviour {
    pub drag_per_s: f32,
    /// A particle's last radius, as a multiple of its first.
    pub growth: f32,
    /// Motion blur: a particle is stretched over the distance that it covers in twice this time.
    pub blur_s: f32,
    pub heat: f32,
    pub hollow: f32,
}

/// The capacity and the behaviour of each [`ParticleKind`]. The more pixels a particle covers, the fewer there may be.
pub(super) const KINDS: [(usize, Behaviour); 5] = [
    (256, Behaviour { drag_per_s: 1.5, growth: 2.6, blur_s: 0.0, heat: 0.0, hollow: 0.0 }),
    (48, Behaviour { drag_per_s: 1.0, growth: 8.0, blur_s: 0.0, heat: 0.0, hollow: 1.0 }),
    (2048, Behaviour { drag_per_s: 3.2, growth: 1.6, blur_s: 0.045, heat: 1.0, hollow: 0.0 }),
    (4096, Behaviour { drag_per_s: 2.6, growth: 0.75, blur_s: 0.05, heat: 0.0, hollow: 0.0 }),
    (20_480, Behaviour { drag_per_s: 2.2, growth: 0.6, blur_s: 0.035, heat: 0.0, hollow: 0.0 }),
];

/// Particles that leave one place together. Each gets at most this speed, life and radius.
#[derive(Debug, Clone, Copy)]
pub struct Burst {
    /// How they look and move.
    pub kind: ParticleKind,
    /// How many there are.
    pub count: u32,
    /// How fast they leave.
    pub speed: f32,
    /// How long they last.
    pub life_s: f32,
    /// Their size at the start.
    pub radius: f32,
    /// The widest angle from the burst's direction.
    pub spread_rad: f32,
    /// The share by which the particles differ from each other.
    pub variation: f32,
}

impl Burst {
    /// A burst in all directions.
    pub const fn of(kind: ParticleKind, count: u32, speed: f32, life_s: f32, radius: f32) -> Self {
        Self { kind, count, speed, life_s, radius, spread_rad: PI, variation: 0.8 }
    }

    /// A ring that spreads to this radius.
    pub const fn blast(radius: f32, life_s: f32) -> Self {
        Self {
            variation: 0.0,
            ..Self::of(ParticleKind::Blast, 1, 0.0, life_s, radius / KINDS[ParticleKind::Blast as usize].1.growth)
        }
    }

    /// The same burst, within this angle of its direction.
    pub const fn cone(self, spread_rad: f32) -> Self {
        Self { spread_rad, ..self }
    }
}
