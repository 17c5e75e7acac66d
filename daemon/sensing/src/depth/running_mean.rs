//! The running mean of one block's pixels, with outliers left out. All values are in the camera's unit.
//!
//! Frames are first summed in an [`Accumulator`], in cheap 16-bit integers, which is folded into the [`RunningMean`]
//! now and then.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x16, i32x8, mask16x16};

use super::block::{BLOCK_PIXELS, BLOCK_SIDE, Block, Quarters, quarter_of, quarters};
use super::roi::BlockGeometry;
use crate::vector::{fast_clamp, load_as_f32, narrow_to_i16, round_to_ints};

/// In a pixel's counts, the low byte is the number of rises in its sum, and the high byte is the number of outliers in
/// a row.
const ONE_OUTLIER: i16 = 1 << 8;
/// Three outliers in a row are a real change and not a speck.
const PERSISTENT: i16 = 3 * ONE_OUTLIER;
/// The widest gate for outliers, which keeps the sum over a block within an `i16`.
pub(super) const MAX_GATE: f32 = 500.0;
/// The mean forgets over about this many frames, so that it follows any slow change.
pub(super) const MEAN_FRAMES: f32 = 64.0;

/// The frames since the mean was last updated. This is the only part that every frame touches.
#[derive(Debug, Clone, PartialEq)]
#[repr(align(64))]
pub(super) struct Accumulator {
    /// The mean, rounded.
    pub expected: Block<i16>,
    /// The depth at which each pixel's ray leaves the table. Readings are capped at it.
    pub exit: Block<i16>,
    /// The sum of each pixel's rises, without outliers.
    sum: Block<i16>,
    counts: Block<i16>,
}

/// Each pixel's mean depth. It is touched only when the accumulator is folded in.
#[derive(Debug, Clone)]
#[repr(align(64))]
pub(super) struct RunningMean {
    pub depth: Block<f32>,
    /// The number of frames behind each depth. It is 0 where the depth is only a guess.
    pub weight: Block<f32>,
}

/// How one frame's readings of a block differ from what was expected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct BlockResidual {
    /// The number of valid readings.
    pub readings: i16,
    /// The sum of the rises, each cut off at the gate.
    pub rise: i16,
    /// Some pixel has risen by more than the `high` that [`Accumulator::add`] was given.
    pub is_high: bool,
    /// Some pixel has been beyond the gate for several frames.
    pub has_persistent_outlier: bool,
}

impl Accumulator {
    pub fn new(exit: Block<i16>) -> Self {
        Self { expected: exit, exit, sum: [0; BLOCK_PIXELS], counts: [0; BLOCK_PIXELS] }
    }

    /// For one quarter of the block: which pixels have a reading, and their rises or 0.
    #[inline(always)]
    pub fn rises<S: Simd>(&self, readings: &Quarters<S>, quarter: usize, deepest: i16) -> (mask16x16<S>, i16x16<S>) {
        let readings = readings[quarter];
        let simd = readings.simd;
        let is_valid = readings.simd_gt(0) & !readings.simd_gt(deepest);
        let capped = readings.min(quarter_of(simd, &self.exit, quarter));
        (is_valid, (quarter_of(simd, &self.expected, quarter) - capped) & is_valid.to_vector())
    }

    /// Adds the readings that are within the gate, and counts the others as outliers.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, readings: &Quarters<S>, deepest: i16, gate: i16, high: i16) -> BlockResidual {
        let simd = readings[0].simd;
        let [mut valid, mut total, mut highest, mut max_counts] = [i16x16::splat(simd, 0); 4];
        for quarter in 0..4 {
            let (is_valid, rise) = self.rises(readings, quarter, deepest);
            let gated = rise.min(gate).max(-gate);
            let one_if_valid = -is_valid.to_vector();
            let is_inlier = gated.simd_eq(rise);
            let counts = quarter_of(simd, &self.counts, quarter);
            let inlier_counts = (counts & (!is_valid.to_vector() | 0xff)) + one_if_valid;
            let counts = is_inlier.select(inlier_counts, counts + ONE_OUTLIER);
            counts.store_array(&mut self.counts.as_chunks_mut().0[quarter]);
            (quarter_of(simd, &self.sum, quarter) + (rise & is_inlier.to_vector()))
                .store_array(&mut self.sum.as_chunks_mut().0[quarter]);
            valid += one_if_valid;
            total += gated;
            highest = highest.max(rise);
            max_counts = max_counts.max(counts);
        }
        let is_high = highest.simd_gt(high).any_true();
        let has_persistent_outlier = max_counts.simd_gt(PERSISTENT - 1).any_true();
        BlockResidual { readings: valid.reduce_sum(), rise: total.reduce_sum(), is_high, has_persistent_outlier }
    }

    /// The sum of the magnitudes of the rises, each cut off at the gate.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, readings: &Quarters<S>, deepest: i16, gate: i16) -> i16 {
        let mut total = i16x16::splat(readings[0].simd, 0);
        for quarter in 0..4 {
            total += self.rises(readings, quarter, deepest).1.abs().min(gate);
        }
        total.reduce_sum()
    }

    /// How many readings have been accumulated, without the outliers.
    #[inline(always)]
    pub fn readings(&self) -> i16 {
        self.counts.iter().map(|counts| counts & 0xff).sum()
    }

    pub fn persistent_outliers(&self) -> usize {
        self.counts.iter().filter(|&&counts| counts >= PERSISTENT).count()
    }

    /// The difference between the farthest and the nearest expected depth.
    #[inline(always)]
    pub fn relief<S: Simd>(&self, simd: S) -> i16 {
        let [a, b, c, d] = quarters(simd, &self.expected);
        a.max(b).max(c.max(d)).reduce_max() - a.min(b).min(c.min(d)).reduce_min()
    }

    /// How near the expected depth comes to where the rays leave the table.
    #[inline(always)]
    pub fn min_distance_to_exit<S: Simd>(&self, simd: S) -> i16 {
        let [a, b, c, d] = quarters(simd, &self.exit);
        let [e, f, g, h] = quarters(simd, &self.expected);
        (a - e).min(b - f).min(c - g).min(d - h).reduce_min()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.sum = [0; BLOCK_PIXELS];
        self.counts = [0; BLOCK_PIXELS];
    }

    /// Compares later frames with this mean. Returns the average rise that rounding the mean will cause.
    #[inline(always)]
    pub fn set_expected<S: Simd>(&mut self, simd: S, mean: &RunningMean) -> f32 {
        const STEPS: f32 = 256.0;
        let mut rounding = i32x8::splat(simd, 0);
        for (expected, depths) in self.expected.as_chunks_mut::<BLOCK_SIDE>().0.iter_mut().zip(mean.depth.as_chunks().0)
        {
            let depths = f32x8::load_array_ref(simd, depths);
            let whole = round_to_ints(depths);
            rounding += round_to_ints((whole.to_float::<f32x8<S>>() - depths) * STEPS);
            narrow_to_i16(whole).store_array(expected);
        }
        self.clear();
        rounding.reduce_sum() as f32 / (STEPS * BLOCK_PIXELS as f32)
    }
}

impl RunningMean {
    /// Adds the accumulated frames to the mean. The old mean counts for at most `max_weight` frames.
    #[inline(always)]
    pub fn fold_in<S: Simd>(&mut self, simd: S, accumulator: &Accumulator, max_weight: f32) {
        let counts = accumulator.counts.map(|counts| counts & 0xff);
        let rows = self.depth.as_chunks_mut().0.iter_mut().zip(self.weight.as_chunks_mut().0);
        for (row, (depths, weights)) in rows.enumerate() {
            let count = load_as_f32(simd, &counts[row * BLOCK_SIDE..]);
            let depth = f32x8::load_array_ref(simd, depths);
            let total = f32x8::load_array_ref(simd, weights).min(max_weight) + count;
            let excess = (load_as_f32(simd, &accumulator.expected[row * BLOCK_SIDE..]) - depth) * count
                - load_as_f32(simd, &accumulator.sum[row * BLOCK_SIDE..]);
            (depth + excess / total.max(1.0)).store_array(depths);
            total.store_array(weights);
        }
    }

    /// Starts again from this frame. Pixels without a reading move with the others, as a guess.
    #[inline(always)]
    pub fn restart(&mut self, accumulator: &Accumulator, readings: &Block<i16>, geometry: &BlockGeometry) {
        let mut rises = 0;
        let mut count = 0;
        for (pixel, &reading) in readings.iter().enumerate() {
            let is_sand = i32::from(geometry.could_be_sand(reading));
            rises +=
                is_sand * (i32::from(accumulator.expected[pixel]) - i32::from(reading.min(accumulator.exit[pixel])));
            count += is_sand;
        }
        let rise = rises as f32 / count.max(1) as f32;
        for (pixel, &reading) in readings.iter().enumerate() {
            let is_sand = geometry.could_be_sand(reading);
            let guess = self.depth[pixel] - rise;
            self.depth[pixel] =
                fast_clamp(if is_sand { reading.into() } else { guess }, 1.0, accumulator.exit[pixel].into());
            self.weight[pixel] = is_sand.into();
        }
    }

    /// Restarts only the pixels that are persistent outliers or guesses. This follows a change that is too narrow to
    /// move the whole block.
    pub fn restart_outliers(&mut self, accumulator: &Accumulator, readings: &Block<i16>, geometry: &BlockGeometry) {
        for (pixel, &reading) in readings.iter().enumerate() {
            if (accumulator.counts[pixel] >= PERSISTENT || self.weight[pixel] == 0.0) && geometry.could_be_sand(reading)
            {
                self.depth[pixel] = reading.min(accumulator.exit[pixel]).into();
                self.weight[pixel] = 1.0;
            }
        }
    }
}
