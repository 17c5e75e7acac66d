//! What one block's pixels have read so far. All values are in the camera's unit, and a rise is toward the camera.

use super::view::{Block, PIXELS, Sight};
use crate::vector::{confine, nearest_whole};

/// Readings beyond the gate in this many frames running are a change, not a speck.
const STUBBORN_FRAMES: i16 = 3;
/// The most that a gate can be, so that the sum over a block fits an `i16`.
pub(super) const WIDEST_GATE: f32 = 500.0;
/// The mean forgets over about this many frames, so that it follows any slow change.
pub(super) const FULL_WEIGHT: f32 = 64.0;

/// The part that every frame touches.
#[derive(Debug, Clone)]
#[repr(align(64))]
pub(super) struct Tally {
    /// The mean, rounded.
    pub expected: Block<i16>,
    pub exit: Block<i16>,
    /// Of the rises since the last fold.
    sum: Block<i16>,
    /// In the low byte, how many rises the sum holds. In the high one, how many running were beyond the gate.
    counts: Block<i16>,
}

const ONE_WILD: i16 = 1 << 8;

/// The part that is touched only when the tally is folded in.
#[derive(Debug, Clone)]
pub(super) struct Mean {
    pub depth: Block<f32>,
    /// In frames. It is 0 where the depth is only a guess.
    pub weight: Block<f32>,
}

/// One frame's readings of a block, beside what was expected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Glance {
    pub readings: i16,
    /// The sums of the rises and of their magnitudes, each cut off at the gate.
    pub rise: i16,
    pub spread: i16,
    pub highest: i16,
    /// Pixels that have been beyond the gate for several frames.
    pub stubborn: i16,
}

/// Whether there is a reading, and its rise or 0.
#[inline(always)]
pub(super) fn rise(reading: u16, expected: i16, exit: i16, deepest: u16) -> (bool, i16) {
    let is_valid = reading.wrapping_sub(1) < deepest;
    (is_valid, if is_valid { expected.wrapping_sub((reading as i16).min(exit)) } else { 0 })
}

impl Tally {
    pub fn new(exit: Block<i16>) -> Self {
        Self { expected: exit, exit, sum: [0; PIXELS], counts: [0; PIXELS] }
    }

    /// Adds the readings that are within the gate.
    #[inline(always)]
    pub fn add(&mut self, readings: &Block<u16>, deepest: u16, gate: i16) -> Glance {
        let mut glance = Glance::default();
        for (pixel, &reading) in readings.iter().enumerate() {
            let (is_valid, rise) = rise(reading, self.expected[pixel], self.exit[pixel], deepest);
            let gated = rise.min(gate).max(-gate);
            let (counts, is_wild) = (self.counts[pixel], gated != rise);
            let counts = if is_wild {
                counts.wrapping_add(ONE_WILD)
            } else if is_valid {
                (counts & 0xff).wrapping_add(1)
            } else {
                counts
            };
            self.counts[pixel] = counts;
            self.sum[pixel] = self.sum[pixel].wrapping_add(if is_wild { 0 } else { rise });
            glance.readings = glance.readings.wrapping_add(i16::from(is_valid));
            glance.rise = glance.rise.wrapping_add(gated);
            glance.spread = glance.spread.wrapping_add(gated.wrapping_abs());
            glance.highest = glance.highest.max(rise);
            glance.stubborn = glance.stubborn.wrapping_add(i16::from(counts >= STUBBORN_FRAMES * ONE_WILD));
        }
        glance
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.sum, self.counts) = ([0; PIXELS], [0; PIXELS]);
    }

    /// Expects the mean from now on. Returns the rise that rounding alone will give, on average.
    #[inline(always)]
    pub fn expect(&mut self, mean: &Mean) -> f32 {
        const STEPS: f32 = 256.0;
        let mut rounding = 0;
        for (expected, &depth) in self.expected.iter_mut().zip(&mean.depth) {
            let whole = nearest_whole(depth);
            rounding += nearest_whole((whole as f32 - depth) * STEPS);
            *expected = whole as i16;
        }
        self.clear();
        rounding as f32 / (STEPS * PIXELS as f32)
    }
}

impl Mean {
    #[inline(always)]
    pub fn fold_in(&mut self, tally: &Tally, most_weight: f32) {
        for pixel in 0..PIXELS {
            let count = f32::from(tally.counts[pixel] & 0xff);
            let total = confine(self.weight[pixel], 0.0, most_weight) + count;
            let excess = (f32::from(tally.expected[pixel]) - self.depth[pixel]) * count - f32::from(tally.sum[pixel]);
            self.depth[pixel] += excess / confine(total, 1.0, f32::MAX);
            self.weight[pixel] = total;
        }
    }

    /// Starts again from this frame. Pixels without a reading move with the others, as a guess.
    #[inline(always)]
    pub fn restart(&mut self, tally: &Tally, readings: &Block<u16>, sight: &Sight) {
        let (mut rises, mut count) = (0, 0);
        for (pixel, &reading) in readings.iter().enumerate() {
            let is_sand = sight.could_be_sand(reading);
            rises += if is_sand {
                i32::from(tally.expected[pixel]) - i32::from(reading).min(tally.exit[pixel].into())
            } else {
                0
            };
            count += i32::from(is_sand);
        }
        let rise = rises as f32 / count.max(1) as f32;
        for (pixel, &reading) in readings.iter().enumerate() {
            let is_sand = sight.could_be_sand(reading);
            let depth = if is_sand { f32::from(reading) } else { self.depth[pixel] - rise };
            self.depth[pixel] = confine(depth, 1.0, tally.exit[pixel].into());
            self.weight[pixel] = if is_sand { 1.0 } else { 0.0 };
        }
    }

    /// Starts only the stubborn pixels again, and the guessed ones: a change too narrow to move the whole block.
    #[inline(always)]
    pub fn mend(&mut self, tally: &Tally, readings: &Block<u16>, sight: &Sight) {
        for (pixel, &reading) in readings.iter().enumerate() {
            let is_wrong = tally.counts[pixel] >= STUBBORN_FRAMES * ONE_WILD || self.weight[pixel] == 0.0;
            if is_wrong && sight.could_be_sand(reading) {
                (self.depth[pixel], self.weight[pixel]) = (f32::from((reading as i16).min(tally.exit[pixel])), 1.0);
            }
        }
    }
}

impl Sight {
    #[inline(always)]
    pub fn could_be_sand(&self, reading: u16) -> bool {
        (reading >= self.nearest) & (reading <= self.deepest)
    }
}
