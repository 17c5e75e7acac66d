//! A camera's lens model, which maps between rays and pixels.

use std::ops::{Add, Mul, RangeInclusive};

pub const FOCAL_PX: RangeInclusive<f32> = 10.0..=100_000.0;
pub const CENTRE_PX: RangeInclusive<f32> = -10_000.0..=10_000.0;
pub const DISTORTION: RangeInclusive<f32> = -100.0..=100.0;

/// A camera's intrinsics, as OpenCV has them: (0, 0) is the centre of the top left pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lens {
    pub fx: f32,
    pub fy: f32,
    pub cx: f32,
    pub cy: f32,
    /// Brown-Conrady coefficients: k1, k2, p1, p2, k3.
    pub distortion: [f32; 5],
}

/// This many iterations are exact to a twentieth of a pixel in the corner of a wide lens.
const UNDISTORT_ITERATIONS: usize = 12;

/// An `f32`, or a vector of them.
pub trait Number:
    Copy + Add<Output = Self> + Mul<Output = Self> + Add<f32, Output = Self> + Mul<f32, Output = Self>
{
}
impl<T: Copy + Add<Output = T> + Mul<Output = T> + Add<f32, Output = T> + Mul<f32, Output = T>> Number for T {}

impl Lens {
    /// A lens without distortion whose axis goes through the image's middle. The angles are across and down, in radians.
    pub fn of_field_of_view(angles: [f32; 2], size: [usize; 2]) -> Self {
        let [fx, fy] = [0, 1].map(|axis| size[axis] as f32 / 2.0 / libm::tanf(angles[axis] / 2.0));
        let [cx, cy] = size.map(|side| (side as f32 - 1.0) / 2.0);
        Self { fx, fy, cx, cy, distortion: [0.0; 5] }
    }

    /// The pixel that sees the camera-space point `[x, y, 1]`.
    #[inline(always)]
    pub fn pixel<T: Number>(&self, [mut x, mut y]: [T; 2]) -> [T; 2] {
        if self.is_distorted() {
            let (scale, [dx, dy]) = self.distortion_at([x, y]);
            x = x * scale + dx;
            y = y * scale + dy;
        }
        [x * self.fx + self.cx, y * self.fy + self.cy]
    }

    /// The same lens for an image that is `across` times as wide and `down` times as high.
    pub fn scaled(self, [across, down]: [f32; 2]) -> Self {
        let cx = (self.cx + 0.5) * across - 0.5;
        let cy = (self.cy + 0.5) * down - 0.5;
        Self { fx: self.fx * across, fy: self.fy * down, cx, cy, ..self }
    }

    /// The inverse of [`pixel`](Self::pixel).
    pub fn ray(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let seen = [(u - self.cx) / self.fx, (v - self.cy) / self.fy];
        if !self.is_distorted() {
            return seen;
        }
        (0..UNDISTORT_ITERATIONS).fold(seen, |ray, _| {
            let (scale, [dx, dy]) = self.distortion_at(ray);
            // Beyond the lens's field the polynomial folds over, and would throw the ray to infinity.
            let scale = scale.max(0.25);
            [(seen[0] - dx) / scale, (seen[1] - dy) / scale].map(|part| part.clamp(-10.0, 10.0))
        })
    }

    #[inline(always)]
    fn is_distorted(&self) -> bool {
        self.distortion.iter().fold(0, |bits, part| bits | part.to_bits()) != 0
    }

    /// The distortion of a ray: its radial scale and its tangential shift.
    #[inline(always)]
    fn distortion_at<T: Number>(&self, [x, y]: [T; 2]) -> (T, [T; 2]) {
        let [k1, k2, p1, p2, k3] = self.distortion;
        let r2 = x * x + y * y;
        let xy = x * y * 2.0;
        let shift = [xy * p1 + (r2 + x * x * 2.0) * p2, xy * p2 + (r2 + y * y * 2.0) * p1];
        (((r2 * k3 + k2) * r2 + k1) * r2 + 1.0, shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_barrel_lens_pulls_the_edge_in_and_the_ray_undoes_it() {
        let lens = Lens { fx: 400.0, fy: 400.0, cx: 320.0, cy: 240.0, distortion: [-0.2, 0.05, 0.0, 0.0, 0.0] };
        assert!((lens.pixel([0.5_f32, 0.0])[0] - 510.625).abs() < 1e-3);
        let lens = Lens { distortion: [-0.2, 0.05, 0.002, -0.001, 0.0], ..lens };
        let [u, v] = lens.pixel(lens.ray([3.0, 470.0]));
        assert!((u - 3.0).abs() < 0.05 && (v - 470.0).abs() < 0.05, "{u} {v}");
    }
}
