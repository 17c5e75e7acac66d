//! Rocks. They orbit and pass through each other, so only the players disturb them.

use fastrand::Rng;
use glam::Vec2;
use tabletide_kit_core::RngExt;

use super::{ARRIVAL_S, Body};

/// The radius and the points of each size. A rock splits into two of the next size.
const SIZES: [(f32, u32); 3] = [(33.0, 20), (20.0, 30), (11.5, 50)];
const SPLIT_SPEED: f32 = 24.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rock {
    pub body: Body,
    /// Decides its outline and its spin.
    pub seed: u32,
    pub age_s: f32,
    /// An index into `SIZES`.
    pub(super) size: usize,
    pub(super) is_hit: bool,
}

impl Rock {
    pub fn large(position: Vec2, velocity: Vec2, seed: u32) -> Self {
        Self { body: Body { position, velocity, radius: SIZES[0].0 }, seed, age_s: 0.0, size: 0, is_hit: false }
    }

    pub fn has_arrived(&self) -> bool {
        self.age_s >= ARRIVAL_S
    }

    pub(super) fn points(&self) -> u32 {
        SIZES[self.size].1
    }

    /// The two pieces of a split rock. They part along the orbit's radius, which disturbs the orbit least.
    pub(super) fn pieces(&self, random: &mut Rng) -> Option<[Self; 2]> {
        let &(radius, _) = SIZES.get(self.size + 1)?;
        let across = self.body.velocity.normalize_or(Vec2::X).perp();
        Some([-1.0, 1.0].map(|side| {
            let way = Vec2::from_angle(random.within(-0.5..0.5)).rotate(across * side);
            let position = self.body.position + way * radius * 0.7;
            let velocity = self.body.velocity + way * SPLIT_SPEED;
            let body = Body { position, velocity, radius };
            Self { body, seed: random.u32(..), size: self.size + 1, is_hit: false, ..*self }
        }))
    }
}
