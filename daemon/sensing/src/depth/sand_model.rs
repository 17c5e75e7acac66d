//! The background model: the sand as the camera sees it.
//!
//! Each pixel has a running mean, which keeps still sand still. A block's mean is restarted when the CUSUM test finds
//! that its sand has moved, so a dig does not have to wait for the mean to catch up.

use fearless_simd::prelude::*;
use tabletide_input::Image;

use super::block::{BLOCK_PIXELS, BLOCK_SIDE, CENTRE_PIXEL, block_of, pixel_at, quarters};
use super::cusum::Cusum;
use super::dead_band::StableDepths;
use super::drift::Drift;
use super::noise::{MIN_CHANGED_PIXELS, Noise, SIGNIFICANT_DEVIATIONS};
use super::roi::Roi;
use super::running_mean::{Accumulator, MAX_GATE, MEAN_FRAMES, RunningMean};
use super::sandbox::RIM_MM;
use crate::raster::{Area, Raster, Xy};
use crate::vector::{LANES, fast_clamp, prefetch, set_bits, vectorised};

/// The rows of blocks are divided into this many bands. In each frame one band takes its turn to update its means.
const BANDS: usize = 16;
/// The drift is measured once in this many frames.
const DRIFT_EVERY: usize = 4;
/// A smaller difference from the sand is never a change. A child's finger is thicker, and the error of a camera that is
/// warming up is smaller.
const MIN_CHANGE_MM: f32 = 7.0;
/// A trend this strong, on average over 3 × 3 blocks or over 5 × 5, is a slight but real change.
const POOLED_TRENDS: [f32; 2] = [0.5, 0.28];
/// After such a change, the old mean counts for only this many frames.
const AGE_AFTER_TREND: f32 = 4.0;
/// The noise is measured on at most this many blocks in each frame.
const NOISE_SAMPLES: usize = 128;

pub(super) struct SandModel {
    pub accumulators: Raster<Accumulator>,
    pub stable: StableDepths,
    /// The blocks that the height map is made from. The others are accumulated only in their band's turn.
    pub is_in_height_map: Raster<bool>,
    /// The blocks that look at or past the table's edge.
    pub is_rim: Raster<bool>,
    /// The blocks in which the camera read most of the pixels, when it last saw their sand.
    pub is_readable: Raster<bool>,
    /// The blocks in which something clearly stands above the sand in this frame, or hides it.
    pub suspect_blocks: Vec<Xy>,
    /// The blocks that have been accumulated in this frame.
    accumulated: Vec<Xy>,
    /// The blocks whose means are to be updated in this frame.
    due: Vec<Xy>,
    /// The blocks whose means are to be restarted in this frame.
    moved: Vec<Xy>,
    /// For each block, how far a reading is off if it comes from the next pixel, beyond what any slope of sand causes.
    /// A camera places a wall or a cliff no more exactly than that.
    edge_errors: Raster<i16>,
    means: Raster<RunningMean>,
    cusum: Raster<Cusum>,
    noise: Noise,
    drift: Drift,
    frame: usize,
    is_learned: bool,
}

/// Whether so many readings are three quarters of those that a block can have in so many frames.
#[inline(always)]
fn is_most(readings: f32, frames: f32) -> bool {
    readings >= 0.75 * BLOCK_PIXELS as f32 * frames
}

/// The position of the [`Cusum`] that holds a block, and the block's lane in it.
#[inline(always)]
fn lane_of([x, y]: Xy) -> (Xy, usize) {
    ([x / LANES, y], x % LANES)
}

#[inline(always)]
fn change_threshold(roi: &Roi, noise: f32) -> i16 {
    roi.units(MIN_CHANGE_MM.max(SIGNIFICANT_DEVIATIONS * noise * roi.unit_mm)).min(MAX_GATE as i16)
}

impl SandModel {
    /// A model that has not been learned yet. It assumes level sand.
    pub fn new(roi: &Roi) -> Self {
        let size = roi.blocks.size();
        let walls = roi.pose.walls();
        let mut sand = Self {
            accumulators: Raster::from_fn(size, |block| Accumulator::new(roi.exits(block, &walls))),
            stable: StableDepths::new(roi),
            is_in_height_map: Raster::new(size, false),
            is_rim: Raster::new(size, false),
            is_readable: Raster::new(size, false),
            suspect_blocks: Vec::new(),
            accumulated: Vec::new(),
            due: Vec::new(),
            moved: Vec::new(),
            edge_errors: Raster::new(size, 0),
            means: Raster::new(size, RunningMean { depth: [0.0; BLOCK_PIXELS], weight: [0.0; BLOCK_PIXELS] }),
            cusum: Raster::new([size[0].div_ceil(LANES), size[1]], Cusum::new()),
            noise: Noise::new(roi.unit_mm),
            drift: Drift::none(),
            frame: 0,
            is_learned: false,
        };
        let level =
            |pixel: Xy| roi.pose.camera_height_mm() / (-roi.pose.up.dot(roi.ray(pixel))).max(1e-3) / roi.unit_mm;
        sand.reset_to(roi, level, |_| 0.0);
        sand
    }

    pub fn is_learned(&self) -> bool {
        self.is_learned
    }

    /// The reading at which a pixel's ray leaves the table.
    pub fn exit_at(&self, pixel: Xy) -> i16 {
        let (block, index) = block_of(pixel);
        self.accumulators[block].exit[index]
    }

    /// The reading that a pixel has if it shows the modelled sand.
    pub fn expected_at(&self, pixel: Xy) -> i16 {
        let (block, index) = block_of(pixel);
        self.accumulators[block].expected[index]
    }

    /// Replaces the modelled depths of some pixels. Each then counts for one frame.
    pub fn set_depths(&mut self, roi: &Roi, depths: &[(Xy, f32)]) {
        let mut blocks = Vec::new();
        for &(pixel, depth) in depths {
            let (block, index) = block_of(pixel);
            self.means[block].depth[index] = fast_clamp(depth, 1.0, self.accumulators[block].exit[index].into());
            self.means[block].weight[index] = 1.0;
            blocks.push(block);
        }
        blocks.sort_unstable();
        blocks.dedup();
        for block in blocks {
            self.discard_pending(block);
            self.stable.set(block, &self.means[block].depth.map(|depth| depth / self.drift.gain), 1.0);
            self.dispatch_rebase(roi, block, 1.0);
        }
    }

    /// Whether a block's sand has never been seen, but only filled in.
    #[inline(always)]
    pub fn is_inpainted(&self, block: Xy) -> bool {
        let (group, lane) = lane_of(block);
        self.cusum[group].age[lane] == 0.0
    }

    /// Whether the camera has read a pixel since its sand last moved.
    #[inline(always)]
    pub fn has_read(&self, pixel: Xy) -> bool {
        let (block, index) = block_of(pixel);
        self.means[block].weight[index] > 0.0
    }

    /// The noise of one of a block's pixels, in the camera's unit.
    #[inline(always)]
    pub fn pixel_noise(&self, block: Xy) -> f32 {
        let (group, lane) = lane_of(block);
        self.cusum[group].pixel_noise(lane, &self.noise)
    }

    /// The smallest rise in a block that is not noise.
    #[inline(always)]
    pub fn min_change(&self, roi: &Roi, block: Xy) -> i16 {
        change_threshold(roi, self.pixel_noise(block)) + self.edge_errors[block]
    }

    pub fn noise(&self) -> &Noise {
        &self.noise
    }

    /// The factor by which readings have drifted since the camera started.
    pub fn drift(&self) -> f32 {
        self.drift.gain
    }

    /// Replaces the whole model with a depth for each pixel, and the number of frames that this depth counts for.
    pub fn reset_to(&mut self, roi: &Roi, depth: impl Fn(Xy) -> f32, weight: impl Fn(Xy) -> f32) {
        for block in Area::whole(self.means.size()).positions() {
            let mean = &mut self.means[block];
            let exits = &self.accumulators[block].exit;
            for (pixel, &exit) in exits.iter().enumerate() {
                let at = pixel_at(block, pixel);
                mean.depth[pixel] = fast_clamp(depth(at), 1.0, exit.into());
                mean.weight[pixel] = weight(at);
            }
            let age = mean.weight.into_iter().fold(0.0, f32::max);
            self.is_readable[block] = is_most(mean.weight.iter().filter(|&&weight| weight > 0.0).count() as f32, 1.0);
            self.stable.set(block, &mean.depth, age);
            self.dispatch_rebase(roi, block, age);
        }
    }

    /// Kept out of the generic [`Self::reset_to`], so that the kernel is compiled once and not for each of its callers.
    #[inline(never)]
    fn dispatch_rebase(&mut self, roi: &Roi, block: Xy, age: f32) {
        vectorised!(simd => self.rebase(simd, roi, block, age));
    }

    /// Accepts the last [`Self::reset_to`] as the real sand. `drift` is the camera's drift at the time of this image.
    pub fn mark_learned(&mut self, roi: &Roi, image: &Image<u16>, drift: f32) {
        self.drift = Drift::new(roi, image, &self.accumulators, drift);
        self.is_learned = true;
        for depth in &mut self.stable.depths.cells {
            *depth /= drift;
        }
    }

    /// Compares the image with the model, adds it to the accumulators, and lists the suspect blocks.
    pub fn accumulate(&mut self, roi: &Roi, image: &Image<u16>) {
        self.suspect_blocks.clear();
        self.accumulated.clear();
        self.due.clear();
        vectorised!(simd => self.accumulate_blocks(simd, roi, image));
    }

    #[inline(always)]
    fn accumulate_blocks<S: Simd>(&mut self, simd: S, roi: &Roi, image: &Image<u16>) {
        // So many pixels are tested that one alone needs more evidence than several together.
        let high = change_threshold(roi, self.noise.pixel).saturating_mul(3) / 2;
        for y in 0..self.accumulators.height {
            let is_turn = y * BANDS / self.accumulators.height == self.frame % BANDS || self.frame == 0;
            let accumulators = self.accumulators.row_mut(y);
            let cusum = self.cusum.row_mut(y);
            let edge_errors = self.edge_errors.row(y);
            let geometries = roi.blocks.row(y);
            let strip = roi.sampling.strip(image, y);
            let next_strip = roi.sampling.strip(image, y + 1);
            let is_in_height_map = self.is_in_height_map.row(y);
            let first = is_in_height_map.iter().position(|&is_in| is_in | is_turn).unwrap_or(usize::MAX);
            let end = is_in_height_map.iter().rposition(|&is_in| is_in | is_turn).map_or(0, |last| last + 1);
            for x in first..end {
                let accumulator = &mut accumulators[x];
                let block = [x, y];
                let cusum = &mut cusum[x / LANES];
                next_strip.prefetch(x);
                let readings = strip.read(simd, x);
                let residual =
                    accumulator.add(&readings, geometries[x].deepest, cusum.gates[x % LANES], high + edge_errors[x]);
                cusum.record(x % LANES, &residual);
                self.accumulated.push(block);
                if residual.is_high || (residual.readings == 0 && self.is_readable[block]) {
                    self.suspect_blocks.push(block);
                }
                let has_narrow_change =
                    residual.has_persistent_outlier && accumulator.persistent_outliers() >= MIN_CHANGED_PIXELS as usize;
                // Most blocks outside the height map look past the table, and have nothing to learn.
                if !is_in_height_map[x] && residual.rise == 0 && accumulator.expected == accumulator.exit {
                    self.is_readable[block] = is_most(residual.readings.into(), 1.0);
                    cusum.reset(x % LANES);
                    accumulator.clear();
                } else if is_turn || has_narrow_change {
                    self.due.push(block);
                }
            }
        }
    }

    /// Learns from the image that was accumulated, except in the blocks that something covers.
    pub fn update(&mut self, roi: &Roi, image: &Image<u16>, covered: impl Iterator<Item = Xy>) {
        for block in covered {
            self.discard_pending(block);
        }
        // The first frame is already in the mean.
        if self.frame == 0 {
            for block in Area::whole(self.accumulators.size()).positions() {
                self.discard_pending(block);
            }
        }
        if self.frame.is_multiple_of(DRIFT_EVERY) {
            self.drift.measure(roi, image, DRIFT_EVERY);
        }
        vectorised!(simd => self.learn(simd, roi, image));
        self.frame = if self.is_learned { self.frame.checked_add(1).unwrap_or(BANDS) } else { 0 };
    }

    /// Drops the frames that a block has accumulated.
    #[inline(always)]
    fn discard_pending(&mut self, block: Xy) {
        let (group, lane) = lane_of(block);
        self.cusum[group].reset(lane);
        self.accumulators[block].clear();
    }

    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, roi: &Roi, image: &Image<u16>) {
        self.measure_noise(simd, roi, image);
        for block in self.stable.begin_frame() {
            self.offer_mean(simd, block);
        }
        for y in 0..self.cusum.height {
            for (group, cusum) in self.cusum.row_mut(y).iter_mut().enumerate() {
                if cusum.pending != [0.0; LANES] {
                    let result = cusum.update(simd, &self.noise);
                    for lane in set_bits(result.has_moved) {
                        cusum.reset(lane);
                        self.moved.push([group * LANES + lane, y]);
                    }
                    self.due.extend(set_bits(result.is_due).map(|lane| [group * LANES + lane, y]));
                }
            }
        }
        while let Some(block) = self.moved.pop() {
            self.restart(simd, roi, image, block);
        }
        while let Some(block) = self.due.pop() {
            if let Some(&soon) = self.due.iter().nth_back(2) {
                prefetch(std::slice::from_ref(&self.means[soon]));
                prefetch(std::slice::from_ref(&self.accumulators[soon]));
                self.stable.prefetch(soon);
            }
            self.update_mean(simd, roi, image, block);
        }
    }

    #[inline(always)]
    fn measure_noise<S: Simd>(&mut self, simd: S, roi: &Roi, image: &Image<u16>) {
        let stride = self.accumulated.len() / NOISE_SAMPLES + 1;
        let sampled = self.accumulated.iter().skip(self.frame % stride).step_by(stride);
        for (count, &block) in sampled.filter(|&&block| !self.is_rim[block]).enumerate() {
            let (group, lane) = lane_of(block);
            let cusum = &self.cusum[group];
            let pixels = roi.pixels(image, block);
            let readings = quarters(simd, &pixels);
            let spread = self.accumulators[block].spread(&readings, roi.blocks[block].deepest, cusum.gates[lane]);
            if let Some((rise, spread)) = cusum.noise_sample(lane, spread) {
                self.noise.sample(rise, spread);
                // A block has many pairs of neighbours, so fewer blocks are enough for those.
                if count % BLOCK_SIDE == 0 {
                    self.noise.sample_neighbours(&pixels, &self.accumulators[block].expected);
                }
            }
        }
        self.noise.update();
    }

    /// Restarts a block's mean from this frame. Its suspect neighbours follow, so that the fringe of a change shows
    /// too.
    #[inline(always)]
    fn restart<S: Simd>(&mut self, simd: S, roi: &Roi, image: &Image<u16>, block: Xy) {
        self.means[block].restart(&self.accumulators[block], &roi.pixels(image, block), &roi.blocks[block]);
        self.stable.invalidate(block);
        self.apply_mean(simd, roi, block, 1.0);
        for neighbour in self.accumulators.around(block, 1).positions() {
            let (group, lane) = lane_of(neighbour);
            if self.cusum[group].is_suspect(lane) {
                self.cusum[group].reset(lane);
                self.moved.push(neighbour);
            }
        }
    }

    /// Folds a block's pending frames into its mean.
    #[inline(always)]
    fn update_mean<S: Simd>(&mut self, simd: S, roi: &Roi, image: &Image<u16>, block: Xy) {
        let (group, lane) = lane_of(block);
        let mut age = self.cusum[group].age[lane];
        let pending = self.cusum[group].pending[lane];
        if pending == 0.0 {
            return;
        }
        if age >= BANDS as f32 && self.has_pooled_trend(block) {
            age = AGE_AFTER_TREND;
            self.stable.invalidate(block);
        }
        let mean = &mut self.means[block];
        let accumulator = &self.accumulators[block];
        self.is_readable[block] = is_most(accumulator.readings().into(), pending);
        mean.fold_in(simd, accumulator, age.min(MEAN_FRAMES));
        if age == 0.0 || accumulator.persistent_outliers() > 0 {
            mean.restart_outliers(accumulator, &roi.pixels(image, block), &roi.blocks[block]);
        }
        self.apply_mean(simd, roi, block, (age + pending).min(1e6));
    }

    /// Whether the blocks around this one have drifted the same way, which shows a wide change that is below the noise.
    #[inline(always)]
    fn has_pooled_trend(&self, block: Xy) -> bool {
        let trend = |block: Xy| {
            let (group, lane) = lane_of(block);
            self.cusum[group].trend[lane]
        };
        let pooled = |reach: usize| {
            self.accumulators.around(block, reach).positions().map(trend).sum::<f32>().abs()
                / (2 * reach + 1).pow(2) as f32
        };
        let [narrow, wide] = POOLED_TRENDS;
        let near = if trend(block).abs() > wide / 2.0 { pooled(1) } else { 0.0 };
        near > narrow || (near > wide && pooled(2) > wide)
    }

    /// Uses a block's new mean for later frames, and passes it on toward the height map.
    #[inline(always)]
    fn apply_mean<S: Simd>(&mut self, simd: S, roi: &Roi, block: Xy, age: f32) {
        self.rebase(simd, roi, block, age);
        self.offer_mean(simd, block);
    }

    #[inline(always)]
    fn offer_mean<S: Simd>(&mut self, simd: S, block: Xy) {
        let (group, lane) = lane_of(block);
        let age = self.cusum[group].age[lane];
        let noise = self.pixel_noise(block);
        self.stable.update_if_better(simd, block, &self.means[block].depth, 1.0 / self.drift.gain, age, noise);
        if age > 0.0 && noise > self.noise.rough_limit() * age.sqrt() {
            self.stable.invalidate(block);
        }
    }

    /// Makes a block's mean the one that later frames are compared with.
    #[inline(always)]
    fn rebase<S: Simd>(&mut self, simd: S, roi: &Roi, block @ [x, y]: Xy, age: f32) {
        let (group, lane) = lane_of(block);
        let accumulator = &mut self.accumulators[block];
        let rounding = accumulator.set_expected(simd, &self.means[block]);
        let distance_mm = f32::from(accumulator.expected[CENTRE_PIXEL]) * roi.unit_mm;
        self.cusum[group].rebase(lane, age, rounding, fast_clamp(distance_mm / roi.pose.distance_mm(), 0.7, 2.0));
        let of_sand = roi.units(BLOCK_SIDE as f32 * roi.pixel_mm);
        self.edge_errors[block] = (accumulator.relief(simd) - of_sand).clamp(0, 2 * of_sand.min(MAX_GATE as i16)) / 2;
        let is_border = x == 0 || y == 0 || x + 1 == roi.blocks.width || y + 1 == roi.blocks.height;
        self.is_rim[block] = is_border || f32::from(accumulator.min_distance_to_exit(simd)) * roi.unit_mm < RIM_MM;
    }
}
