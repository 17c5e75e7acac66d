//! An organised point cloud: the pixels of one region and of the blocks around it, with their heights.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x8, i16x16};
use glam::Vec3;

use super::block::{BLOCK_SIDE, Block, Quarters, block_of, pixel_at, quarters};
use super::body::MAX_ARM_WIDTH_MM;
use super::foreground::Region;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::sandbox::EDGE_ERROR_MM;
use crate::raster::{Area, Raster, Xy};
use crate::vector::{lane_indices, load_as_f32, round_to_ints, vectorised};

/// Heights are fixed-point numbers, with this many steps to a millimetre.
const STEPS_PER_MM: f32 = 4.0;
/// No height is farther from 0, so that the difference of two fits an `i16`.
const MAX_STEPS: i16 = 16_000;

/// What a pixel shows. The classes from `OUTSIDE` on have a reading. They are numbers, so that vectors can hold them.
pub(super) mod class {
    /// It is too far from the region to matter.
    pub const NOT_LOADED: i16 = 0;
    /// It lies beyond the border of the image.
    pub const OUT_OF_VIEW: i16 = 1;
    /// The camera gave no reading, or one that cannot be trusted.
    pub const UNKNOWN: i16 = 2;
    /// Its point is not over the table.
    pub const OUTSIDE: i16 = 3;
    /// It agrees with the modelled sand, within the noise.
    pub const SAND: i16 = 4;
    /// It differs from the modelled sand. Unless it turns out to be foreground, the sand has moved.
    pub const CHANGED: i16 = 5;
    /// It shows something on or above the sand.
    pub const FOREGROUND: i16 = 6;
}

/// The sides of a pixel are numbered clockwise from the right, so a side's opposite is `side ^ 2`.
pub(super) const RIGHT: usize = 0;
pub(super) const DOWN: usize = 1;
pub(super) const LEFT: usize = 2;
pub(super) const UP: usize = 3;

/// Converts a height in millimetres to the cloud's fixed-point steps.
#[inline(always)]
pub(super) fn steps(mm: f32) -> i16 {
    (mm * STEPS_PER_MM) as i16
}

/// The arrays have one value for each pixel, row by row. They are padded by a block's width of `NOT_LOADED` or
/// `OUT_OF_VIEW`, so neither a vector nor a search that stops at those ever leaves the arrays.
#[derive(Default)]
pub(super) struct PointCloud {
    pub classes: Vec<i16>,
    pub readings: Vec<i16>,
    /// The heights above the table's plane, in [`steps`].
    pub heights: Vec<i16>,
    /// The rises, in the same steps.
    pub rises: Vec<i16>,
    pub width: usize,
    /// The blocks that are loaded.
    pub blocks: Vec<Xy>,
    /// The top left pixel of the blocks that it spans.
    origin: Xy,
}

/// Two rows of a block, from a pixel on, in one of the cloud's arrays.
#[inline(always)]
pub(super) fn two_rows<S: Simd>(simd: S, values: &[i16], first: usize, width: usize) -> i16x16<S> {
    let both = &values[first..][..width + BLOCK_SIDE];
    i16x8::from_slice(simd, &both[..BLOCK_SIDE]).combine(i16x8::from_slice(simd, &both[width..]))
}

#[inline(always)]
pub(super) fn store_two_rows<S: Simd>(rows: i16x16<S>, values: &mut [i16], first: usize, width: usize) {
    let both = &mut values[first..][..width + BLOCK_SIDE];
    let (upper, lower) = rows.split();
    upper.store_slice(&mut both[..BLOCK_SIDE]);
    lower.store_slice(&mut both[width..]);
}

/// A copy of one block of one of the cloud's arrays, with the pixels around it. Reading it needs no bounds checks.
pub(super) struct Patch([[i16; 2 * BLOCK_SIDE]; BLOCK_SIDE + 2]);

impl Patch {
    #[inline(always)]
    pub fn new(values: &[i16], corner: usize, width: usize) -> Self {
        let mut rows = [[0; 2 * BLOCK_SIDE]; BLOCK_SIDE + 2];
        let mut rest = &values[corner - width - 1..];
        for row in &mut rows {
            row.copy_from_slice(&rest[..width][..2 * BLOCK_SIDE]);
            rest = &rest[width..];
        }
        Self(rows)
    }

    /// Two rows of the block.
    #[inline(always)]
    pub fn quarter<S: Simd>(&self, simd: S, quarter: usize) -> i16x16<S> {
        self.two_rows(simd, 1, 2 * quarter + 1)
    }

    /// The neighbours of those rows' pixels, on each side.
    #[inline(always)]
    pub fn beside<S: Simd>(&self, simd: S, quarter: usize) -> [i16x16<S>; 4] {
        let y = 2 * quarter + 1;
        [
            self.two_rows(simd, 2, y),
            self.two_rows(simd, 1, y + 1),
            self.two_rows(simd, 0, y),
            self.two_rows(simd, 1, y - 1),
        ]
    }

    #[inline(always)]
    fn two_rows<S: Simd>(&self, simd: S, x: usize, y: usize) -> i16x16<S> {
        i16x8::from_slice(simd, &self.0[y][x..x + BLOCK_SIDE])
            .combine(i16x8::from_slice(simd, &self.0[y + 1][x..x + BLOCK_SIDE]))
    }
}

impl PointCloud {
    pub fn load(&mut self, roi: &Roi, readings: &Raster<Block<i16>>, sand: &SandModel, region: &Region) {
        let blocks = Area::around_all(&region.blocks).grown(1, roi.blocks.size());
        let first = [blocks.columns.start, blocks.rows.start];
        let size = [blocks.columns.len(), blocks.rows.len()];
        self.origin = first.map(|part| part * BLOCK_SIDE);
        self.width = size[0] * BLOCK_SIDE + 2 * BLOCK_SIDE;
        let length = self.width * (size[1] * BLOCK_SIDE + 2 * BLOCK_SIDE);
        self.classes.clear();
        self.classes.resize(length, class::NOT_LOADED);
        for values in [&mut self.readings, &mut self.heights, &mut self.rises] {
            values.resize(values.len().max(length), 0);
        }
        let mut is_wanted = Raster::new(size, false);
        for &[x, y] in &region.blocks {
            is_wanted.mark(is_wanted.around([x - first[0], y - first[1]], 1));
        }
        let wanted =
            blocks.positions().zip(is_wanted.cells).filter_map(|(block, is_wanted)| is_wanted.then_some(block));
        let wanted: Vec<Xy> = wanted.collect();
        vectorised!(simd => self.load_blocks(simd, roi, readings, sand, &wanted));
        self.blocks = wanted;
        self.mark_out_of_view(roi.visible_px);
    }

    #[inline(always)]
    fn load_blocks<S: Simd>(
        &mut self,
        simd: S,
        roi: &Roi,
        readings: &Raster<Block<i16>>,
        sand: &SandModel,
        blocks: &[Xy],
    ) {
        // What has risen higher than an arm is thick is a head or a chest, which is too wide and too uneven to be found
        // from its edges.
        let tall = roi.units(MAX_ARM_WIDTH_MM);
        let of_class = |class: i16| i16x16::splat(simd, class);
        for &block in blocks {
            let pixels = &readings[block];
            let readings = quarters(simd, pixels);
            let accumulator = &sand.accumulators[block];
            // A pixel next to foreground needs less evidence than a block by itself.
            let min_change = sand.min_change(roi, block) * 3 / 4;
            let heights = along(simd, roi, block, pixels, roi.pose.up, roi.pose.camera_height_mm());
            let mut exits = quarters(simd, &accumulator.exit);
            for &(outward, distance_mm) in &roi.near_walls {
                let beyond = along(simd, roi, block, pixels, outward, -distance_mm - EDGE_ERROR_MM);
                for quarter in 0..4 {
                    exits[quarter] &= beyond[quarter].simd_lt(0).to_vector();
                }
            }
            let mut classes = readings;
            let mut rises = readings;
            for (quarter, &reading) in readings.iter().enumerate() {
                let rise = accumulator.rises(&readings, quarter, i16::MAX).1;
                let class = rise.abs().simd_gt(min_change).select(of_class(class::CHANGED), of_class(class::SAND));
                let class = rise.simd_gt(tall).select(of_class(class::FOREGROUND), class);
                let class = reading.simd_lt(exits[quarter]).select(class, of_class(class::OUTSIDE));
                classes[quarter] = reading.simd_gt(0).select(class, of_class(class::UNKNOWN));
                let (upper, lower) = rise.widen();
                let per_unit = roi.unit_mm * STEPS_PER_MM;
                rises[quarter] =
                    whole_steps(upper.to_float::<f32x8<S>>() * per_unit, lower.to_float::<f32x8<S>>() * per_unit);
            }
            self.store(block, [classes, readings, heights, rises]);
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, block: Xy, values: [Quarters<S>; 4]) {
        let corner = self.index_in(block, 0);
        let rows = corner..corner + BLOCK_SIDE * self.width;
        let arrays = [&mut self.classes, &mut self.readings, &mut self.heights, &mut self.rises];
        for (array, quarters) in arrays.into_iter().zip(values) {
            let array = &mut array[rows.clone()];
            for (quarter, two_rows) in quarters.into_iter().enumerate() {
                store_two_rows(two_rows, array, 2 * quarter * self.width, self.width);
            }
        }
    }

    fn mark_out_of_view(&mut self, visible_px: Xy) {
        let [left, top] = self.origin;
        let first_beyond = (visible_px[0] + BLOCK_SIDE).saturating_sub(left);
        for (y, row) in (top..).zip(self.classes.chunks_exact_mut(self.width)) {
            if y < BLOCK_SIDE || y >= visible_px[1] + BLOCK_SIDE {
                row.fill(class::OUT_OF_VIEW);
            } else if first_beyond < row.len() {
                row[first_beyond..].fill(class::OUT_OF_VIEW);
            }
            if left == 0 {
                row[BLOCK_SIDE - 1] = class::OUT_OF_VIEW;
            }
        }
    }

    /// What to add to a pixel's index to move to each of its sides.
    #[inline(always)]
    pub fn offsets(&self) -> [isize; 4] {
        [1, self.width as isize, -1, -(self.width as isize)]
    }

    /// The index of a pixel of the region of interest.
    #[inline(always)]
    pub fn index_of(&self, [x, y]: Xy) -> usize {
        (y + BLOCK_SIDE - self.origin[1]) * self.width + x + BLOCK_SIDE - self.origin[0]
    }

    /// The index of one of a block's pixels, which are numbered row by row.
    #[inline(always)]
    pub fn index_in(&self, block: Xy, pixel: usize) -> usize {
        self.index_of(pixel_at(block, pixel))
    }

    /// The inverse of [`Self::index_of`].
    #[inline(always)]
    pub fn pixel_of(&self, index: usize) -> Xy {
        let row = (index as u32 / self.width as u32) as usize;
        [self.origin[0] + index - row * self.width - BLOCK_SIDE, self.origin[1] + row - BLOCK_SIDE]
    }

    #[inline(always)]
    pub fn block_of(&self, index: usize) -> Xy {
        block_of(self.pixel_of(index)).0
    }

    /// The position and the height of a pixel that has a reading.
    pub fn point(&self, roi: &Roi, index: usize) -> Vec3 {
        roi.pose.point_from_camera(self.camera_point(roi, index))
    }

    /// The same point in camera space.
    #[inline(always)]
    pub fn camera_point(&self, roi: &Roi, index: usize) -> Vec3 {
        roi.ray(self.pixel_of(index)) * (f32::from(self.readings[index]) * roi.unit_mm)
    }
}

/// How far a block's points are from the camera along a direction, plus an offset, in [`steps`].
#[inline(always)]
fn along<S: Simd>(
    simd: S,
    roi: &Roi,
    block: Xy,
    readings: &Block<i16>,
    direction: Vec3,
    offset_mm: f32,
) -> Quarters<S> {
    let [first, right, down] = roi.blocks[block].rays_along(direction * (roi.unit_mm * STEPS_PER_MM));
    let per_unit = lane_indices(simd) * right + first;
    let mut distances = [i16x16::splat(simd, 0); 4];
    for (quarter, (distances, readings)) in distances.iter_mut().zip(readings.as_chunks::<16>().0).enumerate() {
        let upper_per_unit = per_unit + down * (2 * quarter) as f32;
        let upper = upper_per_unit * load_as_f32(simd, readings);
        let lower = (upper_per_unit + down) * load_as_f32(simd, &readings[BLOCK_SIDE..]);
        *distances = whole_steps(upper + offset_mm * STEPS_PER_MM, lower + offset_mm * STEPS_PER_MM);
    }
    distances
}

#[inline(always)]
fn whole_steps<S: Simd>(upper: f32x8<S>, lower: f32x8<S>) -> i16x16<S> {
    round_to_ints(upper).saturating_narrow(round_to_ints(lower)).max(-MAX_STEPS).min(MAX_STEPS)
}
