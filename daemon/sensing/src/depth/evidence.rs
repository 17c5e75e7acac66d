//! Whether a block's sand has moved, judged on its mean rise in units of its own noise.

use super::memory::{FULL_WEIGHT, Glance, WIDEST_GATE};
use super::noise::{DEVIATIONS_PER_MEAN, Noise};
use crate::vector::confine;

/// Pixels farther than this many deviations from what is expected are left out of the mean.
const GATE_DEVIATIONS: f32 = 6.0;
/// A cumulative sum: each frame adds its deviations less the allowance. With these values still sand sets it off about
/// once in ten million frames; one wild frame never does, and a large change does in two.
const ALLOWANCE: f32 = 0.9;
const MOST_PER_FRAME: f32 = 5.8;
const PROOF: f32 = 9.5;
/// Enough to follow a neighbour that has proof.
const SUSPICION: f32 = 1.5;
const TREND_FRAMES: f32 = 12.0;
/// A block with fewer readings says nothing.
const LEAST_READINGS: i16 = 12;

#[derive(Debug, Clone, Copy)]
pub(super) struct Evidence {
    /// How many frames the mean stands for.
    pub weight: f32,
    /// The recent mean of the deviations: too slight to prove anything alone, but telling beside its neighbours'.
    pub trend: f32,
    raised: f32,
    lowered: f32,
    rounding: f32,
    /// Noise grows with the square of the distance.
    distance_gain: f32,
    /// How much noisier a frame seems for being compared with a young mean.
    youth_gain: f32,
    /// The block's own noise, which the speckle of a projector or a glint can raise above the table's.
    own_noise: f32,
    last_rise: f32,
}

impl Evidence {
    pub const NONE: Self = Self {
        weight: 0.0,
        trend: 0.0,
        raised: 0.0,
        lowered: 0.0,
        rounding: 0.0,
        distance_gain: 1.0,
        youth_gain: 1.0,
        own_noise: 0.0,
        last_rise: 0.0,
    };

    /// Notes that frames are now compared with a new mean.
    #[inline(always)]
    pub fn rebase(&mut self, weight: f32, rounding: f32, distance_share: f32) {
        self.weight = weight.min(FULL_WEIGHT);
        self.youth_gain = (1.0 + 1.0 / weight.max(1.0)).sqrt();
        (self.rounding, self.distance_gain) = (rounding, distance_share * distance_share);
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        (self.trend, self.raised, self.lowered, self.last_rise) = (0.0, 0.0, 0.0, 0.0);
    }

    /// The noise of one of this block's pixels.
    #[inline(always)]
    pub fn pixel_noise(&self, noise: &Noise) -> f32 {
        noise.pixel * confine(self.own_noise / noise.block, self.distance_gain, f32::MAX)
    }

    #[inline(always)]
    pub fn gate(&self, noise: &Noise) -> f32 {
        confine(GATE_DEVIATIONS * self.pixel_noise(noise) * self.youth_gain, 2.0, WIDEST_GATE)
    }

    /// A glance's mean rise and spread, as they would be at the table's distance beside a perfect mean.
    pub fn typical(&self, glance: &Glance) -> Option<(f32, f32)> {
        let (readings, gain) = (f32::from(glance.readings), self.distance_gain * self.youth_gain);
        let (rise, spread) = (f32::from(glance.rise) / readings - self.rounding, f32::from(glance.spread) / readings);
        (glance.readings >= LEAST_READINGS && self.weight > 0.0).then_some((rise / gain, spread / gain))
    }

    #[inline(always)]
    pub fn weigh(&mut self, glance: &Glance, noise: &Noise) {
        if glance.readings < LEAST_READINGS {
            return;
        }
        let rise = f32::from(glance.rise) / f32::from(glance.readings) - self.rounding;
        let block_noise = confine(self.own_noise, noise.block * self.distance_gain, f32::MAX);
        let deviations = confine(rise / (block_noise * self.youth_gain), -MOST_PER_FRAME, MOST_PER_FRAME);
        self.raised = confine(self.raised + deviations - ALLOWANCE, 0.0, f32::MAX);
        self.lowered = confine(self.lowered - deviations - ALLOWANCE, 0.0, f32::MAX);
        self.trend += (deviations - self.trend) * (1.0 / TREND_FRAMES);

        // From one frame to the next, a real change shows once, but noise shows every time.
        let jitter = (rise - self.last_rise).abs() * (DEVIATIONS_PER_MEAN / std::f32::consts::SQRT_2);
        self.own_noise += (confine(jitter, 0.0, 4.0 * block_noise) - self.own_noise) * (1.0 / 32.0);
        self.last_rise = rise;
    }

    #[inline(always)]
    pub fn is_proof(&self) -> bool {
        self.raised > PROOF || self.lowered > PROOF
    }

    #[inline(always)]
    pub fn is_suspect(&self) -> bool {
        self.raised > SUSPICION || self.lowered > SUSPICION
    }
}
