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

/// Enough for a twentieth of a pixel in the corner of a wide lens.
const UNDISTORT_ROUNDS: usize = 12;

impl Lens {
    /// The pixel that sees the camera-space point `[x, y, 1]`.
    #[inline(always)]
    pub fn pixel(&self, ray: [f32; 2]) -> [f32; 2] {
        let (scale, [dx, dy]) = self.bend(ray);
        [(ray[0] * scale + dx) * self.fx + self.cx, (ray[1] * scale + dy) * self.fy + self.cy]
    }

    /// The inverse of [`pixel`](Self::pixel).
    pub fn ray(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let seen = [(u - self.cx) / self.fx, (v - self.cy) / self.fy];
        if self.distortion == [0.0; 5] {
            return seen;
        }
        (0..UNDISTORT_ROUNDS).fold(seen, |ray, _| {
            let (scale, [dx, dy]) = self.bend(ray);
            // Beyond the lens's field the polynomial folds over, and would throw the ray to infinity.
            let scale = scale.max(0.25);
            [(seen[0] - dx) / scale, (seen[1] - dy) / scale].map(|part| part.clamp(-10.0, 10.0))
        })
    }

    /// The radial scale and the tangential shift.
    #[inline(always)]
    fn bend(&self, [x, y]: [f32; 2]) -> (f32, [f32; 2]) {
        let [k1, k2, p1, p2, k3] = self.distortion;
        let r2 = x * x + y * y;
        let shift = [2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x), p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y];
        (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3)), shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_barrel_lens_pulls_the_edge_in_and_the_ray_undoes_it() {
        let lens = Lens { fx: 400.0, fy: 400.0, cx: 320.0, cy: 240.0, distortion: [-0.2, 0.05, 0.0, 0.0, 0.0] };
        assert!((lens.pixel([0.5, 0.0])[0] - 510.625).abs() < 1e-3);
        let lens = Lens { distortion: [-0.2, 0.05, 0.002, -0.001, 0.0], ..lens };
        let [u, v] = lens.pixel(lens.ray([3.0, 470.0]));
        assert!((u - 3.0).abs() < 0.05 && (v - 470.0).abs() < 0.05, "{u} {v}");
    }
}
