//! Noise textures, which are made once. A frame reads one at a random offset, which costs almost nothing.

use fastrand::Rng;

/// A texture is this much wider and higher than the images, to leave room for the offset.
const MAX_OFFSET_PX: usize = 256;

/// Gaussian noise with a standard deviation of 1.
pub(crate) struct NoiseTexture {
    width: usize,
    values: Vec<f32>,
}

/// The left and top of the part of a texture that a frame reads.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct NoiseOffset(usize, usize);

impl NoiseOffset {
    pub fn random(random: &mut Rng) -> Self {
        Self(random.u32(..MAX_OFFSET_PX as u32) as usize, random.u32(..MAX_OFFSET_PX as u32) as usize)
    }
}

impl NoiseTexture {
    /// Makes noise for images of this size, correlated over patches about `patch_px` wide and high.
    pub fn new(size: [usize; 2], patch_px: [usize; 2], random: &mut Rng) -> Self {
        let [width, height] = size.map(|side| side + MAX_OFFSET_PX);
        let mut values: Vec<f32> = (0..width * height).map(|_| (0..6).map(|_| random.f32() - 0.5).sum()).collect();
        // Two box blurs each way, wrapping round the end.
        for (stride, taps) in [(1, patch_px[0]), (width, patch_px[1])].repeat(2) {
            let wrapped = [&values[..], &values[..stride * (taps - 1)]].concat();
            for (start, sums) in (0..).step_by(width).zip(values.chunks_mut(width)) {
                for tap in 1..taps {
                    for (sum, value) in sums.iter_mut().zip(&wrapped[start + tap * stride..]) {
                        *sum += value;
                    }
                }
            }
        }
        let deviation =
            (values.iter().map(|&value| f64::from(value * value)).sum::<f64>() / values.len() as f64).sqrt();
        for value in &mut values {
            *value /= deviation as f32;
        }
        Self { width, values }
    }

    pub fn row(&self, NoiseOffset(left, top): NoiseOffset, y: usize) -> &[f32] {
        &self.values[(top + y) * self.width + left..][..self.width - MAX_OFFSET_PX]
    }
}

/// Rounds and clamps a value to a `u16`. Unlike `as`, this is vectorised: the sum has the integer in its low bits.
#[inline(always)]
pub(crate) fn nearest_whole(value: f32) -> u16 {
    (value.clamp(0.0, u16::MAX.into()) + (1 << 23) as f32).to_bits() as u16
}
