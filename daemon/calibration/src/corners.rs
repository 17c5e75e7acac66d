//! Reorders a sandbox's corners, and converts them between table space, camera space and the image.

use anyhow::{Context, Result};
use glam::{Affine3A, Mat3, Vec2, Vec3};
use tabletide_input::{DepthImage, Lens};
use tabletide_sensing::DepthCorners;

use crate::plane::Plane;
use crate::point_cloud::ray;

/// A change in the order of the corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reorder {
    /// Left and right change places.
    Mirror,
    /// The top left corner becomes the one that was the top right.
    Rotate,
}

impl Reorder {
    pub fn apply<T: Copy>(self, [a, b, c, d]: [T; 4]) -> [T; 4] {
        match self {
            Self::Mirror => [b, a, d, c],
            Self::Rotate => [b, c, d, a],
        }
    }
}

/// Rounds corners to a tenth of a millimetre, which keeps the config readable.
pub(crate) fn rounded(corners: [Vec3; 4]) -> Result<DepthCorners> {
    Ok(DepthCorners::new(corners.map(|corner| ((corner * 10.0).round() / 10.0).into()))?)
}

/// The pixels at which the camera sees the corners.
pub fn pixels_of(corners: &DepthCorners, lens: &Lens) -> [[f32; 2]; 4] {
    corners.points().map(|corner| lens.pixel([corner.x / corner.z, corner.y / corner.z]))
}

/// New corners, where the rays through four pixels hit the plane of the corners `plane`.
pub fn corners_at_pixels(plane: &DepthCorners, depth: &DepthImage, pixels: [[f32; 2]; 4]) -> Result<DepthCorners> {
    on_plane(Plane::through(plane.points()[0], plane.up()), depth, pixels)
}

pub(crate) fn on_plane(plane: Plane, depth: &DepthImage, pixels: [[f32; 2]; 4]) -> Result<DepthCorners> {
    let [a, b, c, d] = pixels.map(|pixel| {
        plane
            .intersect(ray(depth, pixel.into()))
            .context("a corner is not on the table's plane\n  move it onto the sand")
    });
    rounded([a?, b?, c?, d?])
}

/// Mirrors and rotates the order of `corners`, so that each is as near as possible to the same corner of `model`.
pub fn ordered_like(corners: &DepthCorners, model: &DepthCorners) -> Result<DepthCorners> {
    let misfit = |order: &[Vec3; 4]| order.iter().zip(model.points()).map(|(a, b)| a.distance_squared(b)).sum::<f32>();
    rounded(best_order(corners.given_mm().map(Vec3::from), misfit))
}

/// Of the eight ways to turn and mirror the order of four corners, the one with the least misfit.
pub(crate) fn best_order<T: Copy>(given: [T; 4], misfit: impl Fn(&[T; 4]) -> f32) -> [T; 4] {
    let turns = |first| std::iter::successors(Some(first), |&order| Some(Reorder::Rotate.apply(order))).take(4);
    let orders = turns(given).chain(turns(Reorder::Mirror.apply(given)));
    orders.min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(given)
}

/// Corners in another camera's space.
pub fn moved(corners: &DepthCorners, other_from_own: &Affine3A) -> Result<DepthCorners> {
    rounded(corners.points().map(|corner| other_from_own.transform_point3(corner)))
}

/// The same, where the other camera is known by the corners that both cameras have for one table.
pub fn for_other_camera(corners: &DepthCorners, both: [&DepthCorners; 2]) -> Result<DepthCorners> {
    rounded(corners.points().map(|corner| point_for_other_camera(corner, both)))
}

pub fn point_for_other_camera(point: Vec3, [own, other]: [&DepthCorners; 2]) -> Vec3 {
    camera_from_table(other, own.size_mm(), table_from_camera(own, own.size_mm(), point))
}

/// Interpolates bilinearly between the corners, and adds the point's height.
pub(crate) fn camera_from_table(corners: &DepthCorners, size_mm: [f32; 2], point: Vec3) -> Vec3 {
    let [a, b, c, d] = corners.points();
    let shares = point.truncate() / Vec2::from(size_mm);
    a.lerp(d, shares.y).lerp(b.lerp(c, shares.y), shares.x) + corners.up() * point.z
}

/// The inverse of [`camera_from_table`]. It iterates, because the corners need not form a parallelogram.
pub(crate) fn table_from_camera(corners: &DepthCorners, size_mm: [f32; 2], point: Vec3) -> Vec3 {
    const ROUNDS: usize = 12;
    let [a, b, c, d] = corners.points();
    let right = (b - a + c - d) / (2.0 * size_mm[0]);
    let down = (d - a + c - b) / (2.0 * size_mm[1]);
    let step_from_miss = Mat3::from_cols(right, down, corners.up()).inverse();
    let middle = (Vec2::from(size_mm) / 2.0).extend(0.0);
    (0..ROUNDS).fold(middle, |guess, _| guess + step_from_miss * (point - camera_from_table(corners, size_mm, guess)))
}
