//! Detects that a block's sand has moved, with a two-sided CUSUM (cumulative sum) test.
//!
//! The test's input is the block's mean rise, in standard deviations of its own noise. Eight blocks are tested at a
//! time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::noise::{DEVIATIONS_PER_MEAN, NOISE_FRAMES, Noise};
use super::running_mean::{BlockResidual, MAX_GATE};
use crate::vector::LANES;
use crate::vector::{narrow_to_i16, round_to_ints};

/// The gate for outliers: a reading more than this many standard deviations from the mean is left out of it. One
/// frame adds no more to a sum either, so one bad frame never reaches the threshold, and a large change does in two.
const GATE_DEVIATIONS: f32 = 6.0;
/// Each frame adds its deviation to the sum, less this slack. With this slack and `THRESHOLD`, still sand gives a false
/// alarm about once in ten million frames.
const SLACK: f32 = 0.9;
/// The sand has moved when a sum exceeds this.
const THRESHOLD: f32 = 9.5;
/// The lower threshold for a block whose neighbour has moved.
const NEIGHBOUR_THRESHOLD: f32 = 1.5;
/// The trend is a mean over about this many frames.
const TREND_FRAMES: f32 = 12.0;
/// A frame is ignored for a block that has fewer readings than this.
const MIN_READINGS: f32 = 12.0;

type Lanes = [f32; LANES];

/// The state of the test for eight blocks that lie side by side.
#[derive(Debug, Clone)]
#[repr(align(64))]
pub(super) struct Cusum {
    /// How many frames the block's mean has taken in since it was restarted.
    pub age: Lanes,
    /// How many more frames are waiting in the block's accumulator.
    pub pending: Lanes,
    /// The recent mean of the deviations. Pooled with its neighbours', it shows a change that is too slight for the
    /// sums.
    pub trend: Lanes,
    /// The gate for outliers, in the camera's unit.
    pub gates: [i16; LANES],
    /// This frame's number of readings, and the sum of their rises.
    readings: Lanes,
    rise: Lanes,
    upper_sum: Lanes,
    lower_sum: Lanes,
    /// The mean rise that comes only from rounding the expected depths to whole numbers.
    rounding: Lanes,
    /// How many times noisier the block is than at the table's distance. Noise grows with the square of the distance.
    distance_gain: Lanes,
    /// A mean of few frames has noise of its own, which makes a frame's rise this many times noisier.
    young_mean_gain: Lanes,
    /// The block's own noise, which a projector's speckle or a glint can raise above that of the rest of the table.
    own_noise: Lanes,
    last_rise: Lanes,
}

/// A bit for each of the eight blocks.
pub(super) struct CusumResult {
    /// The blocks whose sum has exceeded the threshold.
    pub has_moved: u64,
    /// The blocks whose pending frames should be folded into their mean now. A young mean gains much from each frame,
    /// so that is done in every frame while it is rough, and later whenever its age would double.
    pub is_due: u64,
}

impl Cusum {
    pub fn new() -> Self {
        Self {
            age: [0.0; LANES],
            pending: [0.0; LANES],
            trend: [0.0; LANES],
            gates: [MAX_GATE as i16; LANES],
            readings: [0.0; LANES],
            rise: [0.0; LANES],
            upper_sum: [0.0; LANES],
            lower_sum: [0.0; LANES],
            rounding: [0.0; LANES],
            distance_gain: [1.0; LANES],
            young_mean_gain: [1.0; LANES],
            own_noise: [0.0; LANES],
            last_rise: [0.0; LANES],
        }
    }

    /// Notes that a block's frames are now compared with a new mean.
    #[inline(always)]
    pub fn rebase(&mut self, lane: usize, age: f32, rounding: f32, distance_share: f32) {
        self.age[lane] = age;
        self.pending[lane] = 0.0;
        self.rounding[lane] = rounding;
        self.young_mean_gain[lane] = (1.0 + 1.0 / age.max(1.0)).sqrt();
        self.distance_gain[lane] = distance_share * distance_share;
    }

    /// Stores this frame's residual of a block for the next [`Self::update`].
    #[inline(always)]
    pub fn record(&mut self, lane: usize, residual: &BlockResidual) {
        self.readings[lane] = residual.readings.into();
        self.rise[lane] = residual.rise.into();
        self.pending[lane] += 1.0;
    }

    /// Starts a block's test again, and drops its pending frames.
    #[inline(always)]
    pub fn reset(&mut self, lane: usize) {
        self.trend[lane] = 0.0;
        self.upper_sum[lane] = 0.0;
        self.lower_sum[lane] = 0.0;
        self.last_rise[lane] = 0.0;
        self.readings[lane] = 0.0;
        self.pending[lane] = 0.0;
    }

    /// The noise of one of a block's pixels.
    #[inline(always)]
    pub fn pixel_noise(&self, lane: usize, noise: &Noise) -> f32 {
        noise.pixel * (self.own_noise[lane] / noise.block).max(self.distance_gain[lane])
    }

    /// This frame's mean rise and mean absolute rise, scaled to what they would be at the table's distance and against
    /// a noiseless mean.
    #[inline(always)]
    pub fn noise_sample(&self, lane: usize, spread: i16) -> Option<(f32, f32)> {
        let readings = self.readings[lane];
        let gain = self.distance_gain[lane] * self.young_mean_gain[lane];
        let rise = self.rise[lane] / readings - self.rounding[lane];
        let spread = f32::from(spread) / readings;
        (readings >= MIN_READINGS && self.age[lane] > 0.0).then_some((rise / gain, spread / gain))
    }

    /// Whether the block should be restarted if a neighbour has moved.
    #[inline(always)]
    pub fn is_suspect(&self, lane: usize) -> bool {
        self.upper_sum[lane] > NEIGHBOUR_THRESHOLD || self.lower_sum[lane] > NEIGHBOUR_THRESHOLD
    }

    /// Adds the recorded residuals to the sums, and sets the next frame's gates.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, noise: &Noise) -> CusumResult {
        let readings = f32x8::load_array(simd, std::mem::take(&mut self.readings));
        let has_enough_readings = readings.simd_ge(MIN_READINGS);
        let young_mean_gain = f32x8::load_array(simd, self.young_mean_gain);
        let own_noise = f32x8::load_array(simd, self.own_noise);
        let trend = f32x8::load_array(simd, self.trend);
        let rise = f32x8::load_array(simd, self.rise) / readings.max(1.0) - f32x8::load_array(simd, self.rounding);
        let block_noise = own_noise.max(f32x8::load_array(simd, self.distance_gain) * noise.block);
        let deviations = (rise / (block_noise * young_mean_gain)).max(-GATE_DEVIATIONS).min(GATE_DEVIATIONS);
        let upper_sum = (deviations + f32x8::load_array(simd, self.upper_sum) - SLACK).max(0.0);
        let lower_sum = (-deviations + f32x8::load_array(simd, self.lower_sum) - SLACK).max(0.0);
        // Noise is measured on the difference between frames, in which a real change shows only once.
        let jitter =
            (rise - f32x8::load_array(simd, self.last_rise)).abs() * (DEVIATIONS_PER_MEAN / std::f32::consts::SQRT_2);
        // The offsets keep a block without any noise from decaying into denormal numbers, which are slow.
        let trend = trend + (deviations + 1e-6 - trend) * (1.0 / TREND_FRAMES);
        let own_noise = own_noise + (jitter.min(block_noise * 4.0) + 1e-6 - own_noise) * (1.0 / NOISE_FRAMES);
        store_where(has_enough_readings, upper_sum, &mut self.upper_sum);
        store_where(has_enough_readings, lower_sum, &mut self.lower_sum);
        store_where(has_enough_readings, trend, &mut self.trend);
        store_where(has_enough_readings, own_noise, &mut self.own_noise);
        store_where(has_enough_readings, rise, &mut self.last_rise);
        let gates = block_noise * young_mean_gain * (GATE_DEVIATIONS * noise.pixel / noise.block);
        narrow_to_i16(round_to_ints(gates.max(2.0).min(MAX_GATE))).store_array(&mut self.gates);
        let age = f32x8::load_array(simd, self.age);
        let roughness = block_noise * (noise.pixel / noise.block / noise.rough_limit());
        let wait = (roughness * roughness).simd_gt(age).select(f32x8::splat(simd, 1.0), age.max(1.0));
        CusumResult {
            has_moved: (has_enough_readings & upper_sum.max(lower_sum).simd_gt(THRESHOLD)).to_bitmask(),
            is_due: f32x8::load_array(simd, self.pending).simd_ge(wait).to_bitmask(),
        }
    }
}

/// Stores the lanes of `new` that the mask selects, and leaves the others.
#[inline(always)]
fn store_where<S: Simd>(mask: mask32x8<S>, new: f32x8<S>, old: &mut Lanes) {
    mask.select(new, f32x8::load_array_ref(new.simd, old)).store_array(old);
}
