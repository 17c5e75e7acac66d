//! Adds a stereo camera's errors to the true depths: noise, drift, shadows and lost pixels.

use fastrand::Rng;
use tabletide_input::Image;

use crate::noise::{NoiseOffset, NoiseTexture, nearest_whole};

/// Focal length times baseline, for a RealSense D435 at 848 × 480. The disparity in pixels is this over the depth in
/// millimetres.
const DISPARITY_AT_1_MM: f32 = 424.0 * 50.0;
const PATCH_PX: [usize; 2] = [13, 8];
/// Half a percent of the pixels are lost, in patches.
const LOST_BEYOND_DEVIATIONS: f32 = 2.6;
const WARM_UP_S: f32 = 300.0;

/// How large the depth camera's errors are.
#[derive(Debug, Clone, Copy)]
pub struct DepthNoise {
    /// The standard deviation of the disparity: 0.08 px is a good D435, with 4 mm at a metre, and 0.15 a poor one.
    pub subpixel: f32,
    /// The standard deviation of an error that is the same in every frame.
    pub pattern_mm: f32,
    /// How much farther the table seems once the camera is warm, after some minutes.
    pub warm_up_mm: f32,
    /// The noise that a projected picture adds in its bright parts. A few readings there are off by much more.
    pub speckle_mm: f32,
}

impl Default for DepthNoise {
    fn default() -> Self {
        Self { subpixel: 0.08, pattern_mm: 0.5, warm_up_mm: 4.0, speckle_mm: 2.0 }
    }
}

pub(super) struct StereoModel {
    depth_noise: DepthNoise,
    pub distance_mm: f32,
    /// A larger table gets a camera with a longer baseline, so that its noise is the same.
    disparity_at_1_mm: f32,
    patches: NoiseTexture,
    specks: NoiseTexture,
    random: Rng,
}

impl StereoModel {
    pub fn new(depth_noise: DepthNoise, image_px: [usize; 2], distance_mm: f32, mut random: Rng) -> Self {
        let patch_px = PATCH_PX.map(|side| (side * image_px[0]).div_ceil(848));
        let patches = NoiseTexture::new(image_px, patch_px, &mut random);
        let specks = NoiseTexture::new(image_px, [1, 1], &mut random);
        let disparity_at_1_mm = DISPARITY_AT_1_MM * (distance_mm / 1000.0) * (distance_mm / 1000.0);
        Self { depth_noise, distance_mm, disparity_at_1_mm, patches, specks, random }
    }

    pub fn measure(&mut self, depths: &[f32], clock_s: f32, image: &mut Image<u16>) {
        let DepthNoise { subpixel, pattern_mm, warm_up_mm, speckle_mm } = self.depth_noise;
        let [width, height] = image.size();
        let gain = 1.0 + warm_up_mm / self.distance_mm * (1.0 - libm::expf(-clock_s / WARM_UP_S));
        let noise_offset = NoiseOffset::random(&mut self.random);
        let loss_offset = NoiseOffset::random(&mut self.random);
        let speck_offset = NoiseOffset::random(&mut self.random);

        let shadow_px_at_1_mm = DISPARITY_AT_1_MM * width as f32 / 848.0;
        let noise_at_1_mm = subpixel / self.disparity_at_1_mm;
        let mut brightness = vec![0.0; width];
        // The column in which the second camera sees each pixel's point.
        let mut in_other_eye = vec![0.0; width];
        let rows = image.pixels_mut().chunks_exact_mut(width).zip(depths.chunks_exact(width));
        for (y, (out, depths)) in rows.enumerate() {
            let noise = &self.patches.row(noise_offset, y)[..width];
            let loss = &self.patches.row(loss_offset, y)[..width];
            let pattern = &self.patches.row(NoiseOffset::default(), y)[..width];
            // A magnified part of the noise texture stands in for the projected picture.
            let picture = &self.patches.row(NoiseOffset::default(), height - 1 - y / 4)[..width];
            let speck = &self.specks.row(speck_offset, y)[..width];
            let depths = &depths[..width];
            let out = &mut out[..width];
            if y % 4 == 0 {
                for (bright, &level) in brightness.chunks_mut(4).zip(picture) {
                    bright.fill(level);
                }
            }
            // No pixel of this loop depends on another, so the compiler vectorises it.
            for x in 0..width {
                let depth = depths[x];
                let outlier_gain = if speck[x].abs() > 3.0 { 8.0 } else { 1.0 };
                let speckle = if brightness[x] > 0.3 { speck[x] * outlier_gain * speckle_mm } else { 0.0 };
                let error = noise[x] * noise_at_1_mm * depth * depth + pattern[x] * pattern_mm + speckle;
                out[x] = nearest_whole(if loss[x] > LOST_BEYOND_DEVIATIONS { 0.0 } else { depth * gain + error });
                in_other_eye[x] = x as i32 as f32 - shadow_px_at_1_mm / depth;
            }
            cast_shadows(&in_other_eye, out);
        }
    }
}

/// A point that the second camera cannot see, behind something nearer, gets no reading.
fn cast_shadows(in_other_eye: &[f32], readings: &mut [u16]) {
    const CHUNK: usize = 32;
    let mut leftmost = f32::MAX;
    for (readings, columns) in readings.chunks_mut(CHUNK).zip(in_other_eye.chunks(CHUNK)).rev() {
        // Most of a row has no shadow, and this test of that is vectorised.
        let is_in_order = columns.iter().zip(&columns[1..]).fold(true, |all, (left, right)| all & (left <= right));
        if is_in_order && columns[0] >= 0.0 && columns[columns.len() - 1] <= leftmost {
            leftmost = columns[0];
            continue;
        }
        for (reading, &column) in readings.iter_mut().zip(columns).rev() {
            if column > leftmost + 0.5 || column < 0.0 {
                *reading = 0;
            }
            leftmost = leftmost.min(column);
        }
    }
}

/// Rounds the readings to whole steps of the disparity. The steps have `step_mm` at `distance_mm`.
pub(super) fn quantise(readings: &mut [u16], step_mm: f32, distance_mm: f32) {
    let steps_at_1_mm = distance_mm * distance_mm / step_mm;
    for reading in readings {
        let steps = f32::from(nearest_whole(steps_at_1_mm / f32::from(*reading)));
        *reading = if *reading == 0 { 0 } else { nearest_whole(steps_at_1_mm / steps) };
    }
}
