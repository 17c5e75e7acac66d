//! Resamples the sand from the camera's image onto the table's grid, which removes parallax and lens distortion.
//!
//! The pixel that shows a cell depends on the cell's height, so each height is solved for by Newton's method.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{Vec2, Vec3};

use super::block::BLOCK_SIDE;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::wall_shadow::WallShadows;
use crate::raster::{Area, Raster, Xy, any, runs};
use crate::vector::LANES;
use crate::vector::{clamp_lanes, fast_clamp, lane_indices, round_to_ints, set_bits, vectorised};

/// A pixel this close to a wall sees some of the wall, so the cells there take their neighbours' height.
const WALL_MARGIN_PX: f32 = 2.0;
/// Newton's method stops after a step that is smaller than this, because the remaining error is far smaller.
const CONVERGED_MM: f32 = 2.5;
const MAX_STEPS: usize = 10;

/// The grid is recomputed in squares, each of whose rows is one vector.
pub(super) struct HeightGrid {
    size: Xy,
    size_mm: Vec2,
    /// The wall's margin, as shares of the width and the height.
    margin: Vec2,
    /// The heights in millimetres, padded to whole squares.
    pub heights: Raster<f32>,
    /// For each square, the blocks of the image that it was made from. A square that is skipped has none.
    sources: Raster<Area>,
    stale: Raster<bool>,
    shadows: Option<WallShadows>,
}

impl HeightGrid {
    pub fn new(roi: &Roi, size: Xy) -> Self {
        let squares = size.map(|side| side.div_ceil(LANES));
        Self {
            size,
            size_mm: roi.pose.size_mm,
            margin: (WALL_MARGIN_PX * roi.pixel_mm / roi.pose.span_mm).min(Vec2::splat(0.25)),
            heights: Raster::new(squares.map(|side| side * LANES), 0.0),
            sources: Raster::new(squares, Area::whole(roi.blocks.size())),
            stale: Raster::new(squares, false),
            shadows: WallShadows::new(roi),
        }
    }

    /// From now on, the squares that the camera sees at no height are not computed.
    pub fn skip_what_is_out_of_view(&mut self, roi: &Roi) {
        for square in Area::whole(self.sources.size()).positions() {
            let corners =
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| [(square[0] + x) * LANES, (square[1] + y) * LANES]);
            let shows_at = |height_mm: f32| {
                corners.iter().any(|&cell| roi.view_margin(self.camera_point(roi, cell, height_mm)) > 0.0)
            };
            if !roi.height_range_mm.into_iter().chain([0.0]).any(shows_at) {
                self.sources[square] = Area::default();
            }
        }
    }

    pub fn is_skipped(&self, square: Xy) -> bool {
        self.sources[square].columns.is_empty()
    }

    /// The point in camera space at a height over the place where a cell is measured.
    #[inline]
    pub fn camera_point(&self, roi: &Roi, cell: Xy, height_mm: f32) -> Vec3 {
        let shares = Vec2::from([0, 1].map(|axis| (cell[axis] as f32 + 0.5) / self.size[axis] as f32));
        roi.pose.camera_from_shares(shares.clamp(self.margin, 1.0 - self.margin)) + roi.pose.up * height_mm
    }

    /// The cell at shares of the table's width and height.
    #[inline]
    pub fn cell_at(&self, shares: Vec2) -> Xy {
        let cell =
            |share: f32, side: usize| fast_clamp(share * side as i32 as f32, 0.0, (side - 1) as i32 as f32) as i32;
        [cell(shares.x, self.size[0]) as usize, cell(shares.y, self.size[1]) as usize]
    }

    #[inline]
    pub fn height_of(&self, cell: Xy) -> f32 {
        self.heights[cell]
    }

    /// The point of the sand at a position on the table.
    #[inline]
    pub fn sand_at(&self, position: Vec2) -> Vec3 {
        position.extend(self.heights[self.cell_at(position / self.size_mm)])
    }

    /// Recomputes the cells whose part of the image has changed, and returns them.
    pub fn refresh(&mut self, roi: &Roi, sand: &mut SandModel) -> Vec<Area> {
        if !any(&sand.stable.changed.cells) {
            return Vec::new();
        }
        let mut shadows = self.shadows.take();
        let depths = match &mut shadows {
            Some(shadows) => shadows.fill(roi, &sand.stable.depths, &mut sand.stable.changed),
            None => &sand.stable.depths,
        };
        let changed = &sand.stable.changed;
        let bounds = changed.bounds().unwrap_or_default();
        for (stale, source) in self.stale.cells.iter_mut().zip(&self.sources.cells) {
            *stale = source.overlaps(&bounds) && changed.within(source).any(|&is_changed| is_changed);
        }
        sand.stable.changed.cells.fill(false);
        let areas = cells_of(&self.stale, self.size);
        for area in &areas {
            for column in area.columns.clone().step_by(LANES) {
                let square = [column / LANES, area.rows.start / LANES];
                self.sources[square] = vectorised!(simd => self.solve_square(simd, roi, depths, square));
                sand.is_in_height_map.mark(self.sources[square].grown(1, sand.is_in_height_map.size()));
            }
        }
        self.shadows = shadows;
        areas
    }

    /// Finds for each cell of a square the height at which a point over it has the depth that the camera sees there.
    /// Returns the blocks of the image that were read.
    #[inline(always)]
    fn solve_square<S: Simd>(&mut self, simd: S, roi: &Roi, depths: &Raster<f32>, square: Xy) -> Area {
        let margin = self.margin;
        let [columns, rows] = self.size;
        let across = clamp_lanes(
            (lane_indices(simd) + ((square[0] * LANES) as f32 + 0.5)) / columns as f32,
            margin.x,
            1.0 - margin.x,
        );
        let mut low = [i32x8::splat(simd, i32::MAX); 2];
        let mut high = [i32x8::splat(simd, 0); 2];
        // All rows take a step before any takes the next, so that the processor can overlap them.
        let mut unconverged = (1 << LANES) - 1;
        for steps in 0..MAX_STEPS {
            for row in set_bits(unconverged) {
                let y = square[1] * LANES + row;
                let down = fast_clamp((y as f32 + 0.5) / rows as f32, margin.y, 1.0 - margin.y);
                let left = roi.pose.camera_from_shares(Vec2::new(0.0, down));
                let along = roi.pose.camera_from_shares(Vec2::new(1.0, down)) - left;
                let cells = [across * along.x + left.x, across * along.y + left.y, across * along.z + left.z];
                let heights = &mut self.heights.row_mut(y).as_chunks_mut::<LANES>().0[square[0]];
                // Later steps are damped. A cell that a hill hides has no solution, and full steps would oscillate.
                let (pixels, has_converged) =
                    newton_step(roi, depths, cells, heights, if steps < 3 { 1.0 } else { 0.5 });
                unconverged &= !(u64::from(has_converged) << row);
                if has_converged || steps + 1 == MAX_STEPS {
                    low = [low[0].min(pixels[0]), low[1].min(pixels[1])];
                    high = [high[0].max(pixels[0]), high[1].max(pixels[1])];
                }
            }
        }
        let first = [low[0].reduce_min(), low[1].reduce_min()];
        let last = [high[0].reduce_max(), high[1].reduce_max()];
        let blocks = |axis: usize| first[axis] as usize / BLOCK_SIDE..(last[axis] as usize + 1) / BLOCK_SIDE + 1;
        Area { columns: blocks(0), rows: blocks(1) }
    }
}

/// The cells of the marked squares, in a grid of this size.
pub(super) fn cells_of(squares: &Raster<bool>, size: Xy) -> Vec<Area> {
    let cells = |squares: std::ops::Range<usize>, side: usize| squares.start * LANES..(squares.end * LANES).min(side);
    let row = |y: usize| {
        runs(squares.row(y)).map(move |run| Area { columns: cells(run, size[0]), rows: cells(y..y + 1, size[1]) })
    };
    (0..squares.height).flat_map(row).collect()
}

/// Improves the heights of eight cells, whose positions at height 0 are given in camera space. Returns the top left
/// pixels of the bilinear samples, and whether the heights have converged.
#[inline(always)]
fn newton_step<S: Simd>(
    roi: &Roi,
    depths: &Raster<f32>,
    [x, y, z]: [f32x8<S>; 3],
    heights: &mut [f32; LANES],
    damping: f32,
) -> ([i32x8<S>; 2], bool) {
    let simd = x.simd;
    let lens = &roi.lens;
    let Vec3 { x: up_x, y: up_y, z: up_z } = roi.pose.up;
    let height = f32x8::load_array_ref(simd, heights);
    let own_depth = z + height * up_z;
    let inverse_depth = own_depth.recip();
    let ray = [(x + height * up_x) * inverse_depth, (y + height * up_y) * inverse_depth];
    let [u, v] = lens.pixel(ray);
    let u = clamp_lanes(u, 0.01, depths.width as f32 - 1.01);
    let v = clamp_lanes(v, 0.01, depths.height as f32 - 1.01);
    let column = round_to_ints(u - 0.5);
    let row = round_to_ints(v - 0.5);
    let rightward = u - column.to_float::<f32x8<S>>();
    let downward = v - row.to_float::<f32x8<S>>();

    let mut pairs = [[[0.0; 2]; LANES]; 2];
    for (lane, index) in (row * depths.width as i32 + column).to_array().into_iter().enumerate() {
        let cells = &depths.cells[index as usize..][..depths.width + 2];
        pairs[0][lane] = [cells[0], cells[1]];
        pairs[1][lane] = [cells[depths.width], cells[depths.width + 1]];
    }
    let top = pairs[0].as_flattened();
    let bottom = pairs[1].as_flattened();
    let (top_left, top_right) =
        f32x8::from_slice(simd, &top[..LANES]).deinterleave(f32x8::from_slice(simd, &top[LANES..]));
    let (bottom_left, bottom_right) =
        f32x8::from_slice(simd, &bottom[..LANES]).deinterleave(f32x8::from_slice(simd, &bottom[LANES..]));
    let top_slope = top_right - top_left;
    let bottom_slope = bottom_right - bottom_left;
    let top = top_left + top_slope * rightward;
    let per_u = top_slope + (bottom_slope - top_slope) * downward;
    let per_v = bottom_left + bottom_slope * rightward - top;

    let residual = (top + per_v * downward) * roi.unit_mm - own_depth;
    let per_mm = per_u * (ray[0] * -up_z + up_x) * lens.fx + per_v * (ray[1] * -up_z + up_y) * lens.fy;
    let slope = clamp_lanes(per_mm * inverse_depth * roi.unit_mm - up_z, 0.6, 3.0);
    let better = clamp_lanes(height - residual * damping / slope, roi.height_range_mm[0], roi.height_range_mm[1]);
    better.store_array(heights);
    ([column, row], (better - height).abs().simd_gt(CONVERGED_MM * damping).all_false())
}
