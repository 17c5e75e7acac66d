//! The background model: a running mean of the empty table, which is learned wherever nothing lies on it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u8x32, u16x16};
use glam::Vec2;

use super::daylight::{Daylight, LightChange};
use super::grey_image::GreyImage;
use super::table_mapping::TableMapping;
use super::units::{BLOCK_SIDE, CLIPPED, STEPS_PER_LEVEL};
use crate::raster::{Area, Raster, Xy, runs};
use crate::settings::Objects;
use crate::vector::{bits_of, fast_clamp, prefetch, round_to_int, set_bits, vectorised};

/// The rows of blocks are divided into this many bands, and one band learns in each frame.
const BANDS: usize = 32;
/// This many first frames are all averaged, to take the noise out of the background quickly.
const WARM_UP_FRAMES: usize = 8;
/// The background follows a slow change over about this time.
const TIME_CONSTANT_S: f32 = 3.0;
/// A block is judged on two of its rows, because fetching the image from memory is most of what that costs.
const SAMPLED_ROWS: [usize; 2] = [2, 6];
/// An object must reach all three of these contrasts: in grey levels, in standard deviations of a block's noise, and as
/// a share of the table's brightness.
const MIN_CONTRAST_LEVELS: f32 = 8.0;
const MIN_CONTRAST_DEVIATIONS: f32 = 8.0;
const MIN_CONTRAST_SHARE: f32 = 0.12;
/// A part of the background that is this many times brighter than the rest is a reflection.
const GLARE_RATIO: f32 = 2.0;
/// A block whose contrast has been negative for this long is relearned at once. It is a ghost: the background held an
/// object that has now gone.
const GHOST_S: f32 = 0.3;
/// The background is relearned when the light grows by this ratio, because it then lacks the lamps' reflections.
const RELEARN_LIGHT_RATIO: f32 = 4.0;

#[derive(Clone)]
pub(super) struct BackgroundModel {
    pub pixels: Raster<i16>,
    /// 1 if objects are brighter than the table, and -1 if darker.
    pub sign: i16,
    /// The blocks that differ from the background, and their neighbours. Only these are examined pixel by pixel.
    pub active: Vec<Xy>,
    /// The means of the sampled rows of each block, in the background and in this frame.
    empty: Raster<f32>,
    now: Raster<f32>,
    is_on_table: Raster<bool>,
    is_wholly_on_table: Raster<bool>,
    differs: Raster<bool>,
    is_active: Raster<bool>,
    /// The blocks under and around the last frame's objects, which do not learn.
    is_covered: Raster<bool>,
    /// How long each block's contrast has been negative.
    reversed_s: Raster<f32>,
    daylight: Daylight,
    frame: usize,
}

/// One of the blocks on which the light is measured.
pub(super) struct LightProbe {
    /// Its mean in this frame, and in the background.
    pub now: f32,
    pub empty: f32,
    /// Whether an object lay on it in the last frame.
    pub is_covered: bool,
}

impl BackgroundModel {
    /// Starts from an image of the empty table. `is_learned` says that the image is already a mean of many.
    pub fn new(grey: GreyImage, is_learned: bool, mapping: &TableMapping, objects: Objects) -> Self {
        let size = mapping.on_table.size();
        let cells = grey.pixels.iter().map(|&pixel| i16::from(pixel) * STEPS_PER_LEVEL).collect();
        let mut background = Self {
            pixels: Raster { width: grey.size[0], height: grey.size[1], cells },
            sign: if objects == Objects::Bright { 1 } else { -1 },
            active: Vec::new(),
            empty: Raster::new(size, 0.0),
            now: Raster::new(size, 0.0),
            is_on_table: Raster::from_fn(size, |block| mapping.on_table[block] != 0),
            is_wholly_on_table: Raster::from_fn(size, |block| mapping.on_table[block] == u64::MAX),
            differs: Raster::new(size, false),
            is_active: Raster::new(size, false),
            is_covered: Raster::new(size, false),
            reversed_s: Raster::new(size, 0.0),
            daylight: Daylight::new(&mapping.on_table),
            frame: if is_learned { WARM_UP_FRAMES } else { 0 },
        };
        block_means(grey, &mut background.empty);
        background.daylight.measure_level(&background.empty);
        background
    }

    /// The brightness of the empty table at a block, not counting reflections.
    #[inline(always)]
    pub fn level(&self, block: Xy) -> f32 {
        self.empty[block].min(GLARE_RATIO * self.daylight.typical_level)
    }

    /// How far an object must stand out at a block, in grey levels.
    #[inline(always)]
    pub fn min_contrast(&self, block: Xy) -> f32 {
        (MIN_CONTRAST_SHARE * self.level(block)).max(self.min_contrast_anywhere())
    }

    #[inline(always)]
    fn min_contrast_anywhere(&self) -> f32 {
        MIN_CONTRAST_LEVELS.max(MIN_CONTRAST_DEVIATIONS * self.daylight.noise)
    }

    /// This frame's block means, in one row of an area.
    #[inline(always)]
    pub fn means(&self, y: usize, area: &Area) -> &[f32] {
        &self.now.row(y)[area.columns.clone()]
    }

    /// The least difference between two frames' means of a block that is not noise.
    #[inline(always)]
    pub fn min_change(&self) -> f32 {
        (6.0 * self.daylight.noise).max(1.0)
    }

    pub fn is_glare(&self, pixel: Vec2) -> bool {
        let at = [(pixel.x as usize).min(self.pixels.width - 1), (pixel.y as usize).min(self.pixels.height - 1)];
        self.sign > 0
            && f32::from(self.pixels[at] / STEPS_PER_LEVEL)
                > (GLARE_RATIO * self.daylight.typical_level).clamp(128.0, CLIPPED)
    }

    /// How this frame differs from the background, in the free blocks of a row.
    pub fn free_changes(&self, y: usize) -> impl Iterator<Item = f32> {
        let is_free =
            |&block: &Xy| self.is_wholly_on_table[block] && !self.is_covered[block] && self.now[block] < CLIPPED;
        (0..self.now.width).map(move |x| [x, y]).filter(is_free).map(|block| self.now[block] - self.empty[block])
    }

    /// The standard deviation of a block's mean, which is about that of a blurred pixel too.
    #[inline(always)]
    pub fn noise(&self) -> f32 {
        self.daylight.noise
    }

    pub fn typical_level(&self) -> f32 {
        self.daylight.typical_level
    }

    pub fn probes(&self) -> impl Iterator<Item = LightProbe> {
        let probe = |&block: &Xy| LightProbe {
            now: self.now[block],
            empty: self.empty[block],
            is_covered: self.is_covered[block],
        };
        self.daylight.probes.iter().map(probe)
    }

    /// Takes a frame's block means. `gain_change` is the factor by which the image's scale is known to have changed.
    pub fn measure(&mut self, grey: GreyImage, gain_change: f32) {
        block_means(grey, &mut self.now);
        if gain_change != 1.0 && self.frame > 0 {
            self.relight(grey, LightChange([0.0, (gain_change - 1.0) * 256.0, 0.0, 0.0]));
        }
    }

    /// Compensates any sudden change of the light in the frame that was measured, and finds the blocks that differ.
    pub fn compare(&mut self, grey: GreyImage, seconds: f32) {
        if self.frame > 0
            && let Some(light_change) = self.daylight.measure(&self.now, &self.empty, &self.is_covered)
        {
            let level = self.daylight.typical_level;
            self.relight(grey, light_change);
            if self.daylight.typical_level > RELEARN_LIGHT_RATIO * (level + 1.0) {
                self.relearn(grey);
            }
        }
        vectorised!(self.find_differing(seconds));
    }

    /// Lists the active blocks, leaving out the areas of stationary objects.
    #[inline(always)]
    pub fn list_active_blocks(&mut self, stationary: &[Area]) {
        for area in stationary {
            self.differs.fill(area, false);
        }
        dilate(&self.differs, &mut self.is_active);
        self.active.clear();
        for y in 0..self.is_active.height {
            for (word, flags) in self.is_active.row(y).chunks(64).enumerate() {
                self.active.extend(set_bits(bits_of(flags, |is_active| is_active)).map(|x| [64 * word + x, y]));
            }
        }
    }

    /// Applies a change of the light to the whole background.
    #[inline(never)]
    fn relight(&mut self, grey: GreyImage, light_change: LightChange) {
        vectorised!(self.relight_kernel(grey, light_change));
        self.daylight.measure_level(&self.empty);
    }

    #[inline(always)]
    fn relight_kernel(&mut self, grey: GreyImage, light_change: LightChange) {
        let [per_x, per_y] = self.pixels.size().map(|side| 1.0 / side as f32);
        for y in 0..self.pixels.height {
            for ((x, pixel), &seen) in (0_i32..).zip(self.pixels.row_mut(y)).zip(grey.row(y)) {
                let level = f32::from(*pixel) / f32::from(STEPS_PER_LEVEL);
                let relit = level + light_change.added(level, x as f32 * per_x, y as f32 * per_y);
                // How bright a clipped pixel truly was is not known, so it is taken from the image. It was no darker than
                // it read, so if it is darker than that now, a shadow lies on it.
                let darkest = if self.sign < 0 { relit } else { 0.0 };
                let relit = if level > CLIPPED { darkest.max(seen.into()) } else { relit };
                *pixel = round_to_int(fast_clamp(relit, 0.0, 255.0) * f32::from(STEPS_PER_LEVEL)) as i16;
            }
        }
        for y in 0..self.empty.height {
            self.update_means(y, 0..self.empty.width);
        }
    }

    /// Replaces the background with the image, except under the known objects.
    fn relearn(&mut self, grey: GreyImage) {
        for [x, y] in Area::whole(self.empty.size()).positions() {
            if !self.is_covered[[x, y]] {
                self.blend(grey, y, x..x + 1, 1.0);
            }
        }
    }

    #[inline(always)]
    fn find_differing(&mut self, seconds: f32) {
        // A fingertip that straddles four blocks gives each a small part of its contrast.
        let threshold = (self.min_contrast_anywhere() / 4.0).max(4.5 * self.daylight.noise);
        let sign = f32::from(self.sign);
        let brightest = GLARE_RATIO * self.daylight.typical_level;
        let blocks = self.now.cells.iter().zip(&self.empty.cells).zip(&self.is_on_table.cells);
        let results = self.differs.cells.iter_mut().zip(&mut self.reversed_s.cells);
        for (((now, empty), &is_on_table), (differs, reversed_s)) in blocks.zip(results) {
            let change = (now - empty) * sign;
            let threshold =
                fast_clamp(fast_clamp(*empty, 0.0, brightest) * (MIN_CONTRAST_SHARE / 4.0), threshold, f32::MAX);
            *differs = is_on_table & (change > threshold);
            *reversed_s = if change < -threshold { *reversed_s + seconds } else { 0.0 };
        }
    }

    /// Learns from the frame, except around the occupied blocks and in the areas of stationary objects.
    pub fn learn(&mut self, grey: GreyImage, occupied: &Raster<bool>, stationary: &[Area], seconds: f32) {
        self.frame += 1;
        vectorised!(dilate(occupied, &mut self.is_covered));
        for area in stationary {
            self.is_covered.fill(area, true);
        }
        let rows = self.empty.height;
        let turn = self.frame % BANDS;
        let (band, share) = if self.frame <= WARM_UP_FRAMES {
            (0..rows, 1.0 / self.frame as f32)
        } else {
            (rows * turn / BANDS..rows * (turn + 1) / BANDS, (seconds * BANDS as f32 / TIME_CONSTANT_S).min(0.5))
        };
        vectorised!(self.learn_band(grey, band, share));
        if turn == 0 {
            self.daylight.measure_level(&self.empty);
        }
    }

    #[inline(always)]
    fn learn_band(&mut self, grey: GreyImage, band: std::ops::Range<usize>, share: f32) {
        let width = self.empty.width;
        for y in band {
            for row in y * BLOCK_SIDE..(y + 1) * BLOCK_SIDE {
                prefetch(grey.row(row));
                prefetch(self.pixels.row(row));
            }
            let mut learned = 0.0;
            let mut free = 0.0_f32;
            let mut x = 0;
            while x < width {
                let rate = |x: usize| {
                    (!self.is_covered[[x, y]]).then_some(if self.reversed_s[[x, y]] > GHOST_S { 1.0 } else { share })
                };
                let run = x..(x..width).find(|&next| rate(next) != rate(x)).unwrap_or(width);
                let rate = rate(x);
                if let Some(rate) = rate {
                    let is_free = |&block: &Xy| rate == share && self.is_on_table[block] && !self.is_active[block];
                    for block in run.clone().map(|x| [x, y]).filter(is_free) {
                        learned += (self.now[block] - self.empty[block]) * share;
                        free += 1.0;
                    }
                    self.blend(grey, y, run.clone(), rate);
                }
                x = run.end;
            }
            // Under an object the daylight is taken to drift as it does beside it. A clipped reflection stays clipped.
            let drift = round_to_int(learned / free.max(1.0) * f32::from(STEPS_PER_LEVEL)) as i16;
            for run in runs(self.is_covered.row(y)).collect::<Vec<_>>() {
                for row in y * BLOCK_SIDE..(y + 1) * BLOCK_SIDE {
                    for pixel in &mut self.pixels.row_mut(row)[run.start * BLOCK_SIDE..run.end * BLOCK_SIDE] {
                        let is_clipped = *pixel > CLIPPED as i16 * STEPS_PER_LEVEL;
                        *pixel =
                            pixel.saturating_add(if is_clipped { 0 } else { drift }).clamp(0, 255 * STEPS_PER_LEVEL);
                    }
                }
                self.update_means(y, run);
            }
        }
    }

    /// Takes the active blocks that are connected to the seeds into the background at once, except in the spared areas.
    pub fn absorb(&mut self, grey: GreyImage, mut seeds: Vec<Xy>, spared: &[Area]) {
        for area in spared {
            self.is_active.fill(area, false);
        }
        while let Some(block @ [x, y]) = seeds.pop() {
            if std::mem::take(&mut self.is_active[block]) {
                self.blend(grey, y, x..x + 1, 1.0);
                seeds.extend(self.is_active.around(block, 1).positions());
            }
        }
    }

    /// Moves a run of blocks toward the image by a share of the difference.
    #[inline(always)]
    fn blend(&mut self, grey: GreyImage, y: usize, blocks: std::ops::Range<usize>, share: f32) {
        let share = i32::from((share * 32768.0) as i16);
        let columns = blocks.start * BLOCK_SIDE..blocks.end * BLOCK_SIDE;
        for row in y * BLOCK_SIDE..(y + 1) * BLOCK_SIDE {
            let known_row = &mut self.pixels.row_mut(row)[columns.clone()];
            for (known, &seen) in known_row.iter_mut().zip(&grey.row(row)[columns.clone()]) {
                let difference = i16::from(seen).wrapping_mul(STEPS_PER_LEVEL).wrapping_sub(*known);
                *known = known.wrapping_add(((i32::from(difference) * share + (1 << 14)) >> 15) as i16);
            }
        }
        self.update_means(y, blocks);
    }

    /// Recomputes the background's means for a run of blocks.
    #[inline(always)]
    fn update_means(&mut self, y: usize, blocks: std::ops::Range<usize>) {
        let rows =
            SAMPLED_ROWS.map(|row| &self.pixels.row(y * BLOCK_SIDE + row).as_chunks::<BLOCK_SIDE>().0[blocks.clone()]);
        for (x, mean) in self.empty.row_mut(y)[blocks.clone()].iter_mut().enumerate() {
            let sum: i32 =
                (0..BLOCK_SIDE).map(|column| rows.iter().map(|row| i32::from(row[x][column])).sum::<i32>()).sum();
            *mean = sum as f32 / (16.0 * f32::from(STEPS_PER_LEVEL));
        }
    }
}

/// The mean of each block's sampled rows.
#[inline(never)]
fn block_means(grey: GreyImage, means: &mut Raster<f32>) {
    vectorised!(simd => block_means_kernel(simd, grey, means));
}

#[inline(always)]
fn block_means_kernel<S: Simd>(simd: S, grey: GreyImage, means: &mut Raster<f32>) {
    for y in 0..means.height {
        let [upper, lower] = SAMPLED_ROWS.map(|row| grey.row(y * BLOCK_SIDE + row));
        let means = means.row_mut(y);
        for row in SAMPLED_ROWS.map(|row| (y + 2) * BLOCK_SIDE + row).into_iter().filter(|&row| row < grey.size[1]) {
            prefetch(grey.row(row));
        }
        let (eights, rest) = means.as_chunks_mut::<8>();
        for ((out, upper), lower) in eights.iter_mut().zip(upper.as_chunks::<64>().0).zip(lower.as_chunks::<64>().0) {
            let left = pair_sums(simd, &upper[..32], &lower[..32]);
            let right = pair_sums(simd, &upper[32..], &lower[32..]);
            let (even, odd) = left.deinterleave(right);
            ((even + odd).pairwise_widening_add().cast_signed().to_float::<f32x8<S>>() * (1.0 / 16.0)).store_array(out);
        }
        for (x, mean) in (eights.len() * 8..).zip(rest) {
            *mean = [upper, lower]
                .iter()
                .flat_map(|row| &row[x * BLOCK_SIDE..][..BLOCK_SIDE])
                .map(|&pixel| f32::from(pixel))
                .sum::<f32>()
                / 16.0;
        }
    }
}

#[inline(always)]
fn pair_sums<S: Simd>(simd: S, upper: &[u8], lower: &[u8]) -> u16x16<S> {
    u8x32::from_slice(simd, upper).pairwise_widening_add() + u8x32::from_slice(simd, lower).pairwise_widening_add()
}

/// Sets the blocks that are set in `narrow`, and their neighbours.
#[inline(always)]
fn dilate(narrow: &Raster<bool>, wide: &mut Raster<bool>) {
    let mut column_has_any = vec![false; narrow.width + 2];
    for y in 0..narrow.height {
        let rows = [y.saturating_sub(1), y, (y + 1).min(narrow.height - 1)];
        any_of_three(rows.map(|y| narrow.row(y)), &mut column_has_any[1..]);
        any_of_three([0, 1, 2].map(|x| &column_has_any[x..]), wide.row_mut(y));
    }
}

#[inline(always)]
fn any_of_three([first, second, third]: [&[bool]; 3], results: &mut [bool]) {
    for (result, ((first, second), third)) in results.iter_mut().zip(first.iter().zip(second).zip(third)) {
        *result = first | second | third;
    }
}
