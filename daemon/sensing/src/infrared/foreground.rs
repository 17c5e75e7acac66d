//! Segments the foreground: measures the contrast of each pixel in the active blocks, and applies a local threshold.
//!
//! The true edge of a blurred object is where its contrast falls to half, whatever the light there. So the threshold is
//! half of the strongest contrast nearby.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i16x16};
use glam::Vec2;

use super::background::BackgroundModel;
use super::contrast::{self, BlockContrast, Contrast};
use super::grey_image::GreyImage;
use super::ramp::ramp;
use super::table_mapping::TableMapping;
use super::units::{BLOCK_SIDE, STEPS_PER_LEVEL};
use crate::outline::Mask;
use crate::raster::{Area, Raster, Xy};
use crate::vector::{clamp_lanes, fast_clamp, load_as_f32, round_to_int, round_to_ints, vectorised};

/// A strong object raises the threshold over about this distance, which cuts the haze of an arm off its hand.
const THRESHOLD_DECAY_MM: f32 = 90.0;
/// A spot that is smaller than a block counts for this share of its peak, which keeps fingertips on their fingers.
const PEAK_SHARE: f32 = 0.7;
/// The threshold never falls below this share of the minimum contrast.
const FLOOR_SHARE: f32 = 0.5;
/// A faint shape is a hand behind a diffuser, whose fingers are fainter still, so its threshold is only this share of
/// its contrast.
const FAINT_SHARE: f32 = 0.33;
/// The share grows with the contrast at this rate, and reaches a half at five times the minimum contrast.
const SHARE_PER_CONTRAST: f32 = 0.1;
/// A block is smooth if no pixel is more than this many standard deviations from a ramp through the means around it.
const SMOOTH_DEVIATIONS: f32 = 4.0;

pub(super) struct Foreground {
    /// The blocks that have enough contrast to hold foreground, in reading order.
    pub candidates: Vec<Xy>,
    /// For each block, 0 or its index in `blocks`.
    index: Raster<u32>,
    /// The blurred contrast of each active block. The first entry is all zeros, and stands for every other block.
    blocks: Vec<Contrast>,
    /// Each block's highest and mean contrast, in grey levels.
    peaks: Raster<f32>,
    means: Raster<f32>,
    /// The strongest contrast near each block's top left corner, in grey levels.
    strengths: Raster<f32>,
    /// The threshold at each block's top left corner, in fixed-point steps. It is interpolated in between.
    thresholds: Raster<f32>,
    active: Vec<Xy>,
    occupied: Raster<bool>,
    mask: Mask,
    /// The factor by which a strength falls from one block to the next.
    decay: f32,
}

impl Foreground {
    pub fn new(mapping: &TableMapping) -> Self {
        let size = mapping.on_table.size();
        // With room for the corners around the last block.
        let corners = Raster::new(size.map(|side| side + 3), 0.0);
        Self {
            candidates: Vec::new(),
            index: Raster::new(size, 0),
            blocks: Vec::new(),
            peaks: Raster::new(size, 0.0),
            means: Raster::new(size, 0.0),
            strengths: corners.clone(),
            thresholds: corners,
            active: Vec::new(),
            occupied: Raster::new(size, false),
            mask: Mask::new(size.map(|side| side * BLOCK_SIDE)),
            decay: libm::expf(-(BLOCK_SIDE as f32) * mapping.pixel_mm / THRESHOLD_DECAY_MM),
        }
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// The rows of pixels outside which the mask is clear.
    pub fn rows(&self) -> Range<usize> {
        self.candidates
            .first()
            .zip(self.candidates.last())
            .map_or(0..0, |(first, last)| first[1] * BLOCK_SIDE..(last[1] + 1) * BLOCK_SIDE)
    }

    /// The blocks with a pixel in the mask.
    pub fn occupied(&self) -> &Raster<bool> {
        &self.occupied
    }

    /// A pixel's contrast in fixed-point steps.
    #[inline(always)]
    pub fn steps(&self, [x, y]: Xy) -> i16 {
        self.blocks[self.index[[x / BLOCK_SIDE, y / BLOCK_SIDE]] as usize][y % BLOCK_SIDE][x % BLOCK_SIDE]
    }

    /// The contrast of the nearest pixel, in grey levels.
    #[inline(always)]
    pub fn contrast(&self, pixel: Vec2) -> f32 {
        f32::from(self.steps(self.nearest(pixel))) / f32::from(STEPS_PER_LEVEL)
    }

    /// The contrasts of the pixels nearest to eight points.
    #[inline(always)]
    pub fn contrasts<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
        let [right, bottom] = self.mask.size().map(|side| (side - 1) as i32 as f32);
        let x = round_to_ints(clamp_lanes(x, 0.0, right));
        let y = round_to_ints(clamp_lanes(y, 0.0, bottom));
        let blocks = ((y >> 3) * self.index.width as i32 + (x >> 3)).to_array();
        let pixels = (((y & 7) << 3) + (x & 7)).to_array();
        let mut steps = [0; 8];
        for lane in 0..8 {
            let block = &self.blocks[self.index.cells[blocks[lane] as usize] as usize];
            steps[lane] = block.as_flattened()[pixels[lane] as usize % (BLOCK_SIDE * BLOCK_SIDE)];
        }
        load_as_f32(x.simd, &steps) * (1.0 / f32::from(STEPS_PER_LEVEL))
    }

    #[inline(always)]
    pub fn nearest(&self, pixel: Vec2) -> Xy {
        let [width, height] = self.mask.size();
        [
            round_to_int(fast_clamp(pixel.x, 0.0, (width - 1) as f32)) as usize,
            round_to_int(fast_clamp(pixel.y, 0.0, (height - 1) as f32)) as usize,
        ]
    }

    /// The strongest contrast near a block, in grey levels.
    pub fn strength(&self, block: Xy) -> f32 {
        self.strengths[block]
    }

    /// The brightest pixel of a block, if no block beside it has a brighter one.
    #[inline(always)]
    pub fn local_maximum(&self, block @ [x, y]: Xy) -> Option<Vec2> {
        let peak = self.peaks[block];
        let [right, bottom] = self.peaks.size().map(|side| side - 1);
        for row in [y, y.saturating_sub(1), (y + 1).min(bottom)] {
            let row = self.peaks.row(row);
            if (row[x.saturating_sub(1)] > peak) | (row[x] > peak) | (row[(x + 1).min(right)] > peak) {
                return None;
            }
        }
        let pixels = self.blocks[self.index[block] as usize].as_flattened();
        let brightest = pixels.iter().rposition(|&steps| steps == (peak * f32::from(STEPS_PER_LEVEL)) as i16)?;
        Some(Vec2::new(
            (block[0] * BLOCK_SIDE + brightest % BLOCK_SIDE) as f32,
            (block[1] * BLOCK_SIDE + brightest / BLOCK_SIDE) as f32,
        ))
    }

    /// How far two neighbouring pixels are above the threshold.
    #[inline(always)]
    pub fn above_threshold(&self, inside @ [x, y]: Xy, outside: Xy) -> [f32; 2] {
        let [top_left, top_right, bottom_left, bottom_right] = self.corner_thresholds([x / BLOCK_SIDE, y / BLOCK_SIDE]);
        let [across, down] = [x, y].map(|part| ((part % BLOCK_SIDE) as i32 as f32 + 0.5) / BLOCK_SIDE as f32);
        let top = top_left + (top_right - top_left) * across;
        let bottom = bottom_left + (bottom_right - bottom_left) * across;
        let threshold = top + (bottom - top) * down;
        [f32::from(self.steps(inside)) - threshold, f32::from(self.steps(outside)) - threshold]
    }

    /// Adds a line between two pixels to the mask. Both ends must be in it already.
    pub fn draw_link(&mut self, from: Vec2, to: Vec2, radius_px: usize) {
        let rows = self.rows();
        let steps = from.distance(to).ceil().max(1.0);
        for step in 0..=steps as usize {
            let around = Area::at(self.nearest(from.lerp(to, step as f32 / steps))).grown(radius_px, self.mask.size());
            for [x, y] in around.positions().filter(|[_, y]| rows.contains(y)) {
                self.mask.row_mut(y)[x / 8] |= 1 << (x % 8);
            }
        }
    }

    /// Segments a frame that the background model has been compared with.
    pub fn measure(&mut self, grey: GreyImage, background: &BackgroundModel, mapping: &TableMapping) {
        self.clear();
        self.active.extend(&background.active);
        vectorised!(simd => self.subtract_background(simd, grey, background));
        vectorised!(simd => self.set_thresholds(simd, background));
        vectorised!(simd => self.binarise(simd, background, mapping));
    }

    fn clear(&mut self) {
        for y in self.rows() {
            self.mask.row_mut(y).fill(0);
        }
        for block in self.active.drain(..) {
            self.index[block] = 0;
            self.peaks[block] = 0.0;
            self.means[block] = 0.0;
            self.occupied[block] = false;
        }
        self.strengths.cells.fill(0.0);
        self.candidates.clear();
        self.blocks.clear();
        self.blocks.push([[0; BLOCK_SIDE]; BLOCK_SIDE]);
    }

    #[inline(always)]
    fn subtract_background<S: Simd>(&mut self, simd: S, grey: GreyImage, background: &BackgroundModel) {
        const AHEAD: usize = 12;
        for (index, &block) in background.active.iter().enumerate() {
            if let Some(&soon) = background.active.get(index + AHEAD).filter(|[x, _]| x % 2 == 0) {
                contrast::prefetch_block(grey, background, soon);
            }
            let BlockContrast { contrast, peak, mean } = contrast::measure(simd, grey, background, block);
            self.index[block] = self.blocks.len() as u32;
            self.peaks[block] = peak;
            self.means[block] = mean;
            self.blocks.push(contrast);
            if peak > FLOOR_SHARE * background.min_contrast(block) {
                self.candidates.push(block);
                for row in block[1].saturating_sub(1)..block[1] + 3 {
                    let corners = &mut self.strengths.row_mut(row)[block[0].saturating_sub(1)..][..4];
                    f32x4::from_slice(simd, corners).max(mean.max(PEAK_SHARE * peak)).store_slice(corners);
                }
            }
        }
    }

    /// Spreads the strengths in a forward and a backward pass, and sets the thresholds from them.
    #[inline(always)]
    fn set_thresholds<S: Simd>(&mut self, simd: S, background: &BackgroundModel) {
        let strengths = &mut self.strengths;
        for &[x, y] in &self.active {
            let before = fast_clamp(strengths[[x.saturating_sub(1), y]], strengths[[x, y.saturating_sub(1)]], f32::MAX);
            strengths[[x, y]] = fast_clamp(strengths[[x, y]], before * self.decay, f32::MAX);
        }
        for &[x, y] in self.active.iter().rev() {
            let after = fast_clamp(strengths[[x + 1, y]], strengths[[x, y + 1]], f32::MAX);
            strengths[[x, y]] = fast_clamp(strengths[[x, y]], after * self.decay, f32::MAX);
        }
        for &block @ [x, y] in &self.active {
            let min_contrast = background.min_contrast(block);
            let corners = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
            let strength = f32x4::load_array(simd, corners.map(|corner| strengths[corner]));
            let share = (strength * (SHARE_PER_CONTRAST / min_contrast)).max(FAINT_SHARE).min(0.5);
            let thresholds = (strength * share).max(FLOOR_SHARE * min_contrast).min(255.0) * f32::from(STEPS_PER_LEVEL);
            // Blocks come in reading order, so a corner is set last by the block that it is the top left of.
            for (corner, threshold) in corners.into_iter().zip(thresholds.to_array()) {
                self.thresholds[corner] = threshold;
            }
        }
    }

    #[inline(always)]
    fn corner_thresholds(&self, [x, y]: Xy) -> [f32; 4] {
        let corners = &self.thresholds.cells[y * self.thresholds.width + x..][..self.thresholds.width + 2];
        [corners[0], corners[1], corners[self.thresholds.width], corners[self.thresholds.width + 1]]
    }

    /// The mean contrast of the four blocks around each of a block's corners, in fixed-point steps.
    #[inline(always)]
    fn corner_means(&self, [x, y]: Xy) -> [f32; 4] {
        let [left, right] = [x.saturating_sub(1), (x + 1).min(self.means.width - 1)];
        let pairs = |y: usize| {
            let row = self.means.row(y);
            Vec2::new(row[left] + row[x], row[x] + row[right]) * (f32::from(STEPS_PER_LEVEL) / 4.0)
        };
        let top = pairs(y.saturating_sub(1)) + pairs(y);
        let bottom = pairs(y) + pairs((y + 1).min(self.means.height - 1));
        [top.x, top.y, bottom.x, bottom.y]
    }

    /// Sets the mask where the contrast is above the threshold.
    #[inline(always)]
    fn binarise<S: Simd>(&mut self, simd: S, background: &BackgroundModel, mapping: &TableMapping) {
        let max_ripple = (SMOOTH_DEVIATIONS * background.noise() * f32::from(STEPS_PER_LEVEL)) as i16;
        for &block in &self.candidates {
            let index = self.index[block] as usize;
            let thresholds = ramp(simd, self.corner_thresholds(block));
            let mut bits = bits_above(&self.blocks[index], thresholds);
            // On the gentle slope of an arm in the air, the noise would make the edge ragged, and scatter specks.
            if bits != 0 && bits != u64::MAX {
                let smooth = ramp(simd, self.corner_means(block));
                if replace_if_near(&mut self.blocks[index], smooth, max_ripple) {
                    bits = bits_above(&self.blocks[index], thresholds);
                }
            }
            bits &= mapping.on_table[block];
            self.mask.set_block(block, bits);
            self.occupied[block] = bits != 0;
        }
    }
}

#[inline(always)]
fn bits_above<S: Simd>(contrast: &Contrast, thresholds: [i16x16<S>; 4]) -> u64 {
    let mut bits = 0;
    for (quarter, (steps, threshold)) in contrast.as_flattened().as_chunks().0.iter().zip(thresholds).enumerate() {
        bits |= i16x16::load_array_ref(threshold.simd, steps).simd_gt(threshold).to_bitmask() << (16 * quarter);
    }
    bits
}

/// Returns whether no pixel was more than `within` from its replacement.
#[inline(always)]
fn replace_if_near<S: Simd>(contrast: &mut Contrast, replacement: [i16x16<S>; 4], within: i16) -> bool {
    let simd = replacement[0].simd;
    let quarters = contrast.as_flattened_mut().as_chunks_mut().0;
    let mut farthest = i16x16::splat(simd, 0);
    for (steps, new) in quarters.iter().zip(replacement) {
        // Halves, so that the difference fits.
        farthest = farthest.max(((i16x16::load_array_ref(simd, steps) >> 1) - (new >> 1)).abs());
    }
    let is_near = farthest.simd_gt(within / 2).all_false();
    for (steps, new) in quarters.iter_mut().zip(replacement).filter(|_| is_near) {
        new.store_array(steps);
    }
    is_near
}
