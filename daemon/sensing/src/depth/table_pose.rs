//! Where the table is in camera space.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat3, Vec2, Vec3};
use tabletide_input::DepthImage;

use crate::settings::DepthCorners;
use crate::statistics::robust_fit;

#[derive(Debug, Clone, Copy)]
pub(super) struct TablePose {
    pub corners: [Vec3; 4],
    pub up: Vec3,
    pub size_mm: Vec2,
    /// The width and height that the corners really span, which may differ from the configured `size_mm`.
    pub span_mm: Vec2,
    /// Takes an offset from the first corner to shares of the top and left sides, and a height.
    sides_from_camera: Mat3,
    /// How far the far corner is from making a parallelogram, in shares of those sides.
    twist: Vec2,
}

impl TablePose {
    pub fn new(given @ DepthCorners { corners, up, .. }: DepthCorners, size_mm: Option<[f32; 2]>) -> Self {
        let [a, b, c, d] = corners;
        let sides_from_camera = Mat3::from_cols(b - a, d - a, up).inverse();
        let twist = (sides_from_camera * (a - b + c - d)).truncate();
        let size_mm = size_mm.unwrap_or(given.size_mm()).into();
        Self { corners, up, size_mm, span_mm: given.span_mm(), sides_from_camera, twist }
    }

    /// The depth of the table's middle.
    pub fn distance_mm(&self) -> f32 {
        self.corners.iter().map(|corner| corner.z).sum::<f32>() / 4.0
    }

    /// How high the camera is above the table's plane.
    pub fn camera_height_mm(&self) -> f32 {
        -self.up.dot(self.corners[0])
    }

    /// The point on the plane at these shares of the width and the height.
    #[inline(always)]
    pub fn camera_from_shares(&self, shares: Vec2) -> Vec3 {
        let [a, b, c, d] = self.corners;
        let left = a + (d - a) * shares.y;
        let right = b + (c - b) * shares.y;
        left + (right - left) * shares.x
    }

    /// Converts a point's x, y and height to camera space.
    pub fn camera_from_table(&self, point: Vec3) -> Vec3 {
        self.camera_from_shares(point.truncate() / self.size_mm) + self.up * point.z
    }

    /// How far a position is inside the table's edge. It is negative outside.
    #[inline(always)]
    pub fn inset_mm(&self, position: Vec2) -> f32 {
        position.min(self.size_mm - position).min_element()
    }

    /// Converts points in camera space to x, y and height. Inverting the bilinear map takes the root of a quadratic.
    #[inline(always)]
    pub fn table_from_camera<S: Simd>(&self, [x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
        let Mat3 { x_axis, y_axis, z_axis } = self.sides_from_camera;
        let origin = self.corners[0];
        let twist = self.twist;
        let x = x - origin.x;
        let y = y - origin.y;
        let z = z - origin.z;
        let across = x * x_axis.x + y * y_axis.x + z * z_axis.x;
        let down = x * x_axis.y + y * y_axis.y + z * z_axis.y;
        let product = across * down;
        let linear = across * twist.y + down * twist.x + 1.0;
        let both = product * 2.0 / (linear + (linear * linear - product * (4.0 * twist.x * twist.y)).sqrt());
        [
            (across - both * twist.x) * self.size_mm.x,
            (down - both * twist.y) * self.size_mm.y,
            x * x_axis.z + y * y_axis.z + z * z_axis.z,
        ]
    }

    /// [`Self::table_from_camera`] for one point.
    #[inline]
    pub fn point_from_camera(&self, point: Vec3) -> Vec3 {
        let Vec3 { x: across, y: down, z: height_mm } = self.sides_from_camera * (point - self.corners[0]);
        let product = across * down;
        let linear = across * self.twist.y + down * self.twist.x + 1.0;
        let both = product * 2.0 / (linear + (linear * linear - product * 4.0 * self.twist.x * self.twist.y).sqrt());
        ((Vec2::new(across, down) - both * self.twist) * self.size_mm).extend(height_mm)
    }

    /// For each side, the outward normal of its wall, and that wall's distance along it from the camera.
    pub fn walls(&self) -> [(Vec3, f32); 4] {
        std::array::from_fn(|side| {
            let [from, to, opposite] = [0, 1, 2].map(|step| self.corners[(side + step) % 4]);
            let normal = (to - from).cross(self.up).normalize();
            let outward = normal * normal.dot(from - opposite).signum();
            (outward, outward.dot(from))
        })
    }
}

/// The corners of everything that the camera sees, on the plane that fits most of what is in the middle.
pub(super) fn whole_view(DepthImage { image, lens, unit_mm }: &DepthImage) -> Option<DepthCorners> {
    const SAMPLES_ACROSS: usize = 64;
    const MIN_SAMPLES: usize = 16;
    /// A plane that runs off this steeply is the floor of a room, and has no corners in view.
    const MIN_INVERSE_DEPTH_SHARE: f32 = 0.3;
    /// What is this much nearer or farther than the middle is the room around the box.
    const ROOM_SHARE: f32 = 0.2;
    let stride = image.width().div_ceil(SAMPLES_ACROSS);
    let mut samples = Vec::new();
    for v in (0..image.height()).step_by(stride) {
        for (u, &depth) in image.row(v).iter().enumerate().step_by(stride).filter(|&(_, &depth)| depth > 0) {
            // On a plane, the inverse of depth is linear in the ray.
            let [x, y] = lens.ray([u as f32, v as f32]);
            samples.push(([1.0, x, y, 0.0], 1.0 / (f32::from(depth) * unit_mm)));
        }
    }
    let off_axis = |([_, x, y, _], _): &([f32; 4], f32)| x * x + y * y;
    samples.sort_by(|a, b| off_axis(a).total_cmp(&off_axis(b)));
    let ([ahead, per_x, per_y, _], _) = robust_fit(&samples[..samples.len() / 4])?;
    samples.retain(|([_, x, y, _], inverse_depth)| {
        (inverse_depth / (ahead + per_x * x + per_y * y) - 1.0).abs() < ROOM_SHARE
    });
    let ([ahead, per_x, per_y, _], _) = robust_fit(&samples).filter(|_| samples.len() >= MIN_SAMPLES)?;
    let [right, bottom] = image.size().map(|side| side as f32 - 0.5);
    let rays = [[-0.5, -0.5], [right, -0.5], [right, bottom], [-0.5, bottom]].map(|pixel| lens.ray(pixel));
    let inverse_depth = |[x, y]: [f32; 2]| ahead + per_x * x + per_y * y;
    let is_level = rays.iter().all(|&ray| inverse_depth(ray) > MIN_INVERSE_DEPTH_SHARE * ahead);
    DepthCorners::new(
        rays.map(|ray| [ray[0], ray[1], 1.0].map(|part| part / if is_level { inverse_depth(ray) } else { ahead })),
    )
    .ok()
}
