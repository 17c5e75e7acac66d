//! Measures how far a camera has moved since it was calibrated.

use anyhow::Result;
use glam::{IVec2, Vec2};
use tabletide_input::InfraredImage;
use tabletide_sensing::DepthCorners;

use crate::corners::{camera_from_table, ordered_like, rounded, table_from_camera};

/// If the box's size seems to have changed by more, a wall was detected wrongly, and the shift is unknown.
const SAME_SIZE_MM: f32 = 14.0;
const CELLS_ACROSS: usize = 200;
/// The largest shift that is searched for.
const MAX_SHIFT_CELLS: i32 = 12;
/// A quarter of the image has moved if its best shift correlates this well with the old image, while no shift
/// correlates by less than `UNSHIFTED_SHARE` of that. An edge that has slid along itself looks the same, so the edges across
/// and down are also compared by themselves.
const MIN_CORRELATION: f32 = 0.6;
const UNSHIFTED_SHARE: f32 = 0.7;

/// The farthest that a corner of the box's walls has moved along its plane. A change in the sand's level is ignored.
pub fn depth_shift_mm(then: &DepthCorners, now: &DepthCorners) -> Option<f32> {
    let now = ordered_like(now, then).ok()?;
    let is_same = Vec2::from(then.size_mm()).abs_diff_eq(now.size_mm().into(), SAME_SIZE_MM);
    let shifts =
        now.points().into_iter().zip(then.points()).map(|(now, was)| (now - was).reject_from(then.up()).length());
    is_same.then(|| shifts.fold(0.0, f32::max))
}

/// Moves `corners` in camera space as the box's walls have moved, from `then` to `now`.
pub fn moved_with_walls(corners: &DepthCorners, then: &DepthCorners, now: &DepthCorners) -> Result<DepthCorners> {
    let now = ordered_like(now, then)?;
    let size_mm = then.size_mm();
    rounded(corners.points().map(|corner| camera_from_table(&now, size_mm, table_from_camera(then, size_mm, corner))))
}

/// The edges in an infrared image, such as the table's frame and the lamps' reflections, at a fixed resolution.
#[derive(Debug, Clone)]
pub struct EdgeMap {
    size: IVec2,
    gradients: Vec<Vec2>,
}

impl EdgeMap {
    pub fn of(image: &InfraredImage) -> Self {
        let [width, height] = image.size();
        let columns = CELLS_ACROSS;
        let rows = (CELLS_ACROSS * height / width).clamp(1, 2 * CELLS_ACROSS);
        let mut sums = vec![(0.0, 0.0_f32); columns * rows];
        for index in 0..width * height {
            let level = match image {
                InfraredImage::Eight(image) => f32::from(image.pixels()[index]),
                InfraredImage::Sixteen(image) => f32::from(image.pixels()[index]),
            };
            let (sum, count) = &mut sums[index / width * rows / height * columns + index % width * columns / width];
            *sum += level;
            *count += 1.0;
        }
        // The square root keeps a lamp's glare from outweighing all the rest.
        let levels: Vec<f32> = sums.iter().map(|(sum, count)| (sum / count.max(1.0)).sqrt()).collect();
        let gradient = |index: usize| {
            let is_inner = index % columns + 1 < columns && index + columns < levels.len();
            if is_inner { Vec2::new(levels[index + 1], levels[index + columns]) - levels[index] } else { Vec2::ZERO }
        };
        Self { size: IVec2::new(columns as i32, rows as i32), gradients: (0..levels.len()).map(gradient).collect() }
    }

    /// How far the view has moved, as a share of the image's width. It is 0 unless three of the image's quarters have
    /// moved, and `None` if the images differ in shape.
    pub fn shift_to(&self, now: &Self) -> Option<f32> {
        let quarters = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|quarter| quarter * (self.size / 2));
        let shifts: Vec<f32> = quarters.into_iter().filter_map(|corner| self.shift_of_quarter(now, corner)).collect();
        let shift = if shifts.len() >= 3 { shifts.into_iter().fold(0.0, f32::max) / CELLS_ACROSS as f32 } else { 0.0 };
        (self.size == now.size).then_some(shift)
    }

    /// Finds a quarter's shift in cells, by normalised cross-correlation of its strongest edges.
    fn shift_of_quarter(&self, now: &Self, corner: IVec2) -> Option<f32> {
        let half = self.size / 2;
        let mut edges: Vec<IVec2> =
            (0..half.x * half.y).map(|index| corner + IVec2::new(index % half.x, index / half.x)).collect();
        edges.sort_by(|a, b| self.at(*b).length_squared().total_cmp(&self.at(*a).length_squared()));
        edges.truncate(edges.len() / 20);
        let correlation = |shift: IVec2, axes: Vec2| {
            let pairs = edges.iter().map(|&cell| (self.at(cell) * axes, now.at(cell + shift) * axes));
            let [product, strength, energy] = pairs.fold([0.0; 3], |[product, strength, energy], (then, now)| {
                [product + then.dot(now), strength + then.length_squared(), energy + now.length_squared()]
            });
            product / (strength * energy).sqrt().max(1e-6)
        };
        let shifts = (-MAX_SHIFT_CELLS..=MAX_SHIFT_CELLS)
            .flat_map(|y| (-MAX_SHIFT_CELLS..=MAX_SHIFT_CELLS).map(move |x| IVec2::new(x, y)));
        let (shift, _) =
            shifts.map(|shift| (shift, correlation(shift, Vec2::ONE))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let has_moved = |axes: Vec2| {
            let best = correlation(shift, axes);
            best > MIN_CORRELATION && correlation(IVec2::ZERO, axes) < UNSHIFTED_SHARE * best
        };
        [Vec2::ONE, Vec2::X, Vec2::Y].into_iter().any(has_moved).then(|| shift.as_vec2().length())
    }

    fn at(&self, cell: IVec2) -> Vec2 {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        if is_inside { self.gradients[(cell.y * self.size.x + cell.x) as usize] } else { Vec2::ZERO }
    }
}
