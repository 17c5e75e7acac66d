//! A dead band between the running means and the height map, so that still sand is not redrawn.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::block::{BLOCK_PIXELS, BLOCK_SIDE, Block};
use super::roi::Roi;
use super::running_mean::MEAN_FRAMES;
use crate::raster::{Raster, Xy};
use crate::vector::prefetch_line;

/// A new mean is passed on whenever its frame count has grown by about this factor, because it is then much less noisy.
const REFINE_AGE_RATIO: f32 = 5.0;
/// At most one block in this many is refined in a frame. At the start all are due at once, which would hold that frame up.
const BLOCKS_PER_REFINEMENT: usize = 8;
/// Otherwise a mean passes only if it has changed by this many of its own standard deviations.
const DEAD_BAND_DEVIATIONS: f32 = 3.0;
/// A smaller change never passes. A block's change is the root mean square over its pixels.
const MIN_DEAD_BAND_MM: f32 = 0.4;

/// The depths from which the height map is made.
pub(super) struct StableDepths {
    /// One for each pixel of the region of interest.
    pub depths: Raster<f32>,
    /// The blocks that the height map has yet to take in.
    pub changed: Raster<bool>,
    /// The age that each block's mean had when it last passed.
    ages: Raster<f32>,
    min_dead_band: f32,
    /// How many more blocks may be refined in this frame.
    refinements_left: usize,
    /// The blocks whose refinement has to wait for a later frame.
    postponed: Vec<Xy>,
}

impl StableDepths {
    pub fn new(roi: &Roi) -> Self {
        let size = roi.blocks.size();
        let min_dead_band = MIN_DEAD_BAND_MM / roi.unit_mm;
        Self {
            depths: Raster::new(roi.size_px(), 0.0),
            changed: Raster::new(size, true),
            ages: Raster::new(size, 0.0),
            min_dead_band,
            refinements_left: 0,
            postponed: Vec::new(),
        }
    }

    /// Begins a frame. Returns the blocks whose means should be offered again.
    pub fn begin_frame(&mut self) -> Vec<Xy> {
        self.refinements_left = self.ages.cells.len().div_ceil(BLOCKS_PER_REFINEMENT);
        self.postponed.split_off(self.postponed.len().saturating_sub(self.refinements_left))
    }

    /// Lets the block's next mean pass however young it is, because the sand has moved or its depths are still rough.
    pub fn invalidate(&mut self, block: Xy) {
        self.ages[block] = -1.0;
    }

    #[inline(always)]
    pub fn prefetch(&self, [x, y]: Xy) {
        for row in 0..BLOCK_SIDE {
            prefetch_line(&self.depths.row(y * BLOCK_SIDE + row)[x * BLOCK_SIDE]);
        }
    }

    /// Takes a block's mean, times `gain`, if it passes the dead band. `noise` is that of one pixel in one frame.
    #[inline(always)]
    pub fn update_if_better<S: Simd>(
        &mut self,
        simd: S,
        block: Xy,
        mean: &Block<f32>,
        gain: f32,
        age: f32,
        noise: f32,
    ) {
        let is_refinement = self.ages[block] < MEAN_FRAMES && age + 1.0 >= REFINE_AGE_RATIO * self.ages[block];
        let can_wait = is_refinement && self.ages[block] > 0.0;
        if can_wait && self.refinements_left == 0 {
            return self.postponed.push(block);
        }
        let mut depths = *mean;
        let mut squares = f32x8::splat(simd, 0.0);
        for (y, row) in depths.as_chunks_mut::<BLOCK_SIDE>().0.iter_mut().enumerate() {
            let new = f32x8::load_array_ref(simd, row) * gain;
            let change = new
                - f32x8::from_slice(
                    simd,
                    &self.depths.row(block[1] * BLOCK_SIDE + y)[block[0] * BLOCK_SIDE..][..BLOCK_SIDE],
                );
            squares += change * change;
            new.store_array(row);
        }
        let noise_band = if is_refinement { 0.0 } else { DEAD_BAND_DEVIATIONS * noise / age.min(MEAN_FRAMES).sqrt() };
        let dead_band = noise_band.max(self.min_dead_band);
        if squares.to_array().iter().sum::<f32>() > dead_band * dead_band * BLOCK_PIXELS as f32 {
            self.refinements_left -= usize::from(can_wait);
            self.set(block, &depths, age);
        } else if is_refinement {
            self.ages[block] = age;
        }
    }

    #[inline(always)]
    pub fn set(&mut self, block: Xy, depths: &Block<f32>, age: f32) {
        for (y, row) in depths.as_chunks::<BLOCK_SIDE>().0.iter().enumerate() {
            self.depths.row_mut(block[1] * BLOCK_SIDE + y)[block[0] * BLOCK_SIDE..][..BLOCK_SIDE].copy_from_slice(row);
        }
        self.ages[block] = age;
        self.changed[block] = true;
    }
}
