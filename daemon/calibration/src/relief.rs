//! The sand that a camera sees, as a height map over its own plane.

use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3};
use tabletide_input::DepthImage;

use crate::plane::Plane;
use crate::point_cloud::samples;

const SAMPLES_ACROSS: usize = 320;
/// What is farther from the sand's plane is the floor, or a person.
const MAX_OFF_PLANE_MM: f32 = 250.0;
/// The map reaches this far from the camera.
const MAX_REACH_MM: f32 = 2000.0;

pub(crate) struct Relief {
    cell_mm: f32,
    first_cell: IVec2,
    size: IVec2,
    /// The mean height in each cell, row by row. It is NaN where nothing is seen.
    heights: Vec<f32>,
}

/// The transform from camera space to a frame with z as the height above the sand, and the image's points in that frame.
pub(crate) fn level_points(depth: &DepthImage) -> Option<(Affine3A, Vec<Vec3>)> {
    let seen: Vec<_> = samples(depth, depth.image.width().div_ceil(SAMPLES_ACROSS)).collect();
    let size = Vec2::from(depth.image.size().map(|side| side as f32));
    let middle = seen.iter().filter(|(pixel, _)| (*pixel / size - 0.5).abs().max_element() < 0.25);
    let plane = Plane::fit_robust(middle.step_by(4).map(|&(_, point)| point))?;
    let [right, down] = plane.axes();
    let turn = Mat3::from_cols(right, down, plane.up).transpose();
    let level_from_camera = Affine3A::from_mat3_translation(turn, Vec3::Z * plane.camera_height_mm);
    let is_near = |point: &Vec3| point.z.abs() < MAX_OFF_PLANE_MM && point.abs().max_element() < MAX_REACH_MM;
    let points: Vec<Vec3> =
        seen.iter().map(|&(_, point)| level_from_camera.transform_point3(point)).filter(is_near).collect();
    (!points.is_empty()).then_some((level_from_camera, points))
}

impl Relief {
    /// There must be at least one point.
    pub fn new(points: &[Vec3], cell_mm: f32) -> Self {
        let cell = |point: &Vec3| (point.truncate() / cell_mm).round().as_ivec2();
        let first_cell = points.iter().map(cell).fold(IVec2::MAX, IVec2::min);
        let size = points.iter().map(cell).fold(IVec2::MIN, IVec2::max) - first_cell + 1;
        let mut sums = vec![(0.0, 0.0); size.element_product() as usize];
        for point in points {
            let at = cell(point) - first_cell;
            let (sum, count) = &mut sums[(at.y * size.x + at.x) as usize];
            *sum += point.z;
            *count += 1.0;
        }
        Self {
            cell_mm,
            first_cell,
            size,
            heights: sums.into_iter().map(|(sum, count): (f32, f32)| sum / count).collect(),
        }
    }

    /// NaN if the cell is not seen.
    #[inline]
    pub fn of_cell(&self, cell: IVec2) -> f32 {
        let at = cell - self.first_cell;
        let is_inside = (at.x as u32) < self.size.x as u32 && (at.y as u32) < self.size.y as u32;
        if is_inside { self.heights[(at.y * self.size.x + at.x) as usize] } else { f32::NAN }
    }

    /// The height and the slope at a position, if the sand all around it is seen.
    pub fn at(&self, position: Vec2) -> Option<(f32, Vec2)> {
        let cell = (position / self.cell_mm).floor();
        let share = position / self.cell_mm - cell;
        let [a, b, c, d] =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| self.of_cell(cell.as_ivec2() + step));
        let [top, bottom] = [a + (b - a) * share.x, c + (d - c) * share.x];
        let slope = Vec2::new((b - a) + (d - c - b + a) * share.y, bottom - top) / self.cell_mm;
        slope.is_finite().then_some((top + (bottom - top) * share.y, slope))
    }

    /// One point for each cell that is seen.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let point = |cell: IVec2| (cell.as_vec2() * self.cell_mm).extend(self.of_cell(cell));
        self.cells().map(point).filter(|point| point.is_finite())
    }

    /// Each height less the mean of its surroundings, which is the same whatever plane was fitted. A cell beside a step
    /// of more than `max_step_mm` is left out, because all walls look alike.
    pub fn details(&self, reach: i32, max_step_mm: f32) -> Self {
        let is_even = |cell: IVec2| {
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                .iter()
                .all(|&step| (self.of_cell(cell + step) - self.of_cell(cell)).abs() < max_step_mm)
        };
        let even = Self {
            heights: self.cells().map(|cell| if is_even(cell) { self.of_cell(cell) } else { f32::NAN }).collect(),
            ..*self
        };
        let detail = |cell: IVec2| {
            // Only opposite pairs count, so that a slope has no detail at the edge of the view either.
            let steps = (-reach..=reach).flat_map(|y| (0..=reach).map(move |x| IVec2::new(x, y)));
            let pairs =
                steps.map(|step| even.of_cell(cell + step) + even.of_cell(cell - step)).filter(|sum| sum.is_finite());
            even.of_cell(cell) - pairs.clone().sum::<f32>() / (2 * pairs.count()) as f32
        };
        Self { heights: self.cells().map(detail).collect(), ..*self }
    }

    /// The first cell, and the one beyond the last.
    pub fn bounds(&self) -> [IVec2; 2] {
        [self.first_cell, self.first_cell + self.size]
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| self.first_cell + IVec2::new(x, y)))
    }
}
