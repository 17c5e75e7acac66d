//! A list of points in table space, stored so that vectors can read and write it.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

use crate::vector::vectorised;

/// The points' x, y and height, in three lists of the same length.
#[derive(Debug, Default)]
pub(super) struct Points([Vec<f32>; 3]);

impl Points {
    pub fn with_capacity(count: usize) -> Self {
        Self(std::array::from_fn(|_| Vec::with_capacity(count + 8)))
    }

    pub fn len(&self) -> usize {
        self.0[0].len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Vec3 {
        Vec3::new(self.0[0][index], self.0[1][index], self.0[2][index])
    }

    pub fn iter(&self) -> impl Iterator<Item = Vec3> + Clone {
        let [xs, ys, heights] = &self.0;
        xs.iter().zip(ys).zip(heights).map(|((&x, &y), &height)| Vec3::new(x, y, height))
    }

    /// The sum of the offsets from a position to the points that are within a radius of it.
    pub fn offsets_within(&self, centre: Vec2, radius_mm: f32) -> Vec2 {
        vectorised!(simd => {
            let mut sums = [f32x8::splat(simd, 0.0); 2];
            // The last few points are left out, which hardly turns the sum.
            for (xs, ys) in self.0[0].as_chunks().0.iter().zip(self.0[1].as_chunks().0) {
                let x = f32x8::load_array_ref(simd, xs) - centre.x;
                let y = f32x8::load_array_ref(simd, ys) - centre.y;
                let is_near = (x * x + y * y).simd_lt(radius_mm * radius_mm);
                sums = [is_near.select(sums[0] + x, sums[0]), is_near.select(sums[1] + y, sums[1])];
            }
            Vec2::from(sums.map(|sum| sum.to_array().iter().sum()))
        })
    }

    /// The eight points that end before `end`. There must be so many.
    #[inline(always)]
    pub fn eight_before<S: Simd>(&self, simd: S, end: usize) -> [f32x8<S>; 3] {
        let [xs, ys, heights] = &self.0;
        [
            f32x8::from_slice(simd, &xs[end - 8..end]),
            f32x8::from_slice(simd, &ys[end - 8..end]),
            f32x8::from_slice(simd, &heights[end - 8..end]),
        ]
    }

    /// Adds the first `count` of eight points.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, lanes: [f32x8<S>; 3], count: usize) {
        let length = self.len() + count.min(8);
        for (list, values) in self.0.iter_mut().zip(lanes) {
            list.extend_from_slice(&values.to_array());
            list.truncate(length);
        }
    }

    pub fn extend(&mut self, points: impl Iterator<Item = Vec3> + Clone) {
        for (axis, list) in self.0.iter_mut().enumerate() {
            list.extend(points.clone().map(|point| point[axis]));
        }
    }
}
