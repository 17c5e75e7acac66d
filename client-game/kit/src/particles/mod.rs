//! Smoke, fire, sparks and blasts. Each kind has a ring buffer, which the GPU animates and draws in one call.

mod gpu;
mod kind;
mod ring;

use anyhow::Result;
use fastrand::Rng;
use glam::Vec2;
use macroquad::miniquad::Bindings;

use crate::canvas::{Canvas, Colour, Program};
use kind::KINDS;
pub use kind::{Burst, ParticleKind};
use ring::{Particle, RingBuffer};
use tabletide_kit_core::RngExt;

/// Smoke, fire and sparks, which the GPU animates.
pub struct Particles {
    program: Program,
    layers: [(RingBuffer, Bindings); KINDS.len()],
    random: Rng,
}

impl Particles {
    pub(crate) fn new() -> Result<Self> {
        let layers = KINDS.map(|(capacity, _)| (RingBuffer::new(capacity), gpu::buffers(capacity)));
        Ok(Self { program: gpu::program()?, layers, random: Rng::with_seed(1) })
    }

    /// Starts a burst.
    pub fn emit(&mut self, burst: Burst, position: Vec2, direction: Vec2, colour: Colour) {
        let ring = &mut self.layers[burst.kind as usize].0;
        let random = &mut self.random;
        for _ in 0..burst.count {
            let heading = Vec2::from_angle(random.within(-burst.spread_rad..burst.spread_rad)).rotate(direction);
            let [speed, life, size] = [1.0, 0.6, 0.6].map(|weight| 1.0 - weight * burst.variation * random.f32());
            ring.add(Particle {
                position: position.into(),
                velocity: (heading * burst.speed * speed).into(),
                at_s: ring.now_s,
                life_s: burst.life_s * life,
                radius: burst.radius * size,
                colour: colour.bytes(),
            });
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        for (ring, _) in &mut self.layers {
            ring.advance(seconds);
        }
    }

    pub(crate) fn alive(&self) -> usize {
        let alive = |ring: &RingBuffer| {
            ring.particles.iter().filter(|particle| particle.at_s + particle.life_s > ring.now_s).count()
        };
        self.layers.iter().map(|(ring, _)| alive(ring)).sum()
    }

    /// Removes all particles.
    pub fn clear(&mut self) {
        for (ring, _) in &mut self.layers {
            ring.clear();
        }
    }

    /// Draws all particles in the canvas's local space.
    pub fn draw(&mut self, canvas: &Canvas) {
        for ((ring, buffers), (_, behaviour)) in self.layers.iter_mut().zip(KINDS) {
            if !ring.particles.is_empty() {
                gpu::draw(canvas, &mut self.program, buffers, ring, behaviour);
            }
        }
    }
}
