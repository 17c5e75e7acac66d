//! Random numbers in the forms that games want.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;

/// More ways to draw from a seeded generator.
pub trait RngExt {
    /// A number that is spread evenly over the range.
    fn within(&mut self, range: Range<f32>) -> f32;

    /// A whole number that is `expected` on average.
    fn about(&mut self, expected: f32) -> u32 {
        (expected + self.within(0.0..1.0)) as u32
    }

    /// A unit vector in a random direction.
    fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.within(0.0..TAU))
    }
}

impl RngExt for fastrand::Rng {
    fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.f32()
    }
}
