//! A list of points in table space, stored so that vectors can read and write it.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;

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
