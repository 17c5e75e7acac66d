//! Detects a camera that is sending but not seeing: one that repeats an image, or has no depth readings at all.
//!
//! A camera with noise never gives the same image twice. Learning from repeats would take their noise for the table,
//! and would measure the noise as zero. Only a few short runs of pixels are compared, so a good frame costs little.

use tabletide_input::{InfraredImage, Reading};

use crate::statistics::golden_ratio_position;
use crate::tracking::seconds_between;
use crate::vector::prefetch;

/// The sample of an image is this many runs of `RUN_PX` pixels.
const RUNS: usize = 32;
const RUN_PX: usize = 32;
/// A camera counts as noisy if more than half of this many recent images showed noise.
const NOISE_FRAMES: u32 = 8;
/// Bad images are only skipped at first, because videos repeat a frame now and then, and a hand may cover the lens.
const FAULT_AFTER_S: f32 = 1.5;
/// A depth camera is blind if no more than this share of its pixels have a reading.
const MIN_READ_SHARE: f32 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum CameraFault {
    #[error("the camera repeats one image\n  if it does not recover, unplug it and plug it in again")]
    Frozen,
    #[error("the camera gives no depth readings\n  uncover its lens, and check that its emitter is on")]
    Blind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageStatus {
    Usable,
    /// The image is ignored, and the table is taken to be unchanged.
    Skip,
    Fault(CameraFault),
}

#[derive(Default)]
pub struct ImageCheck {
    /// The sampled pixels of the latest image.
    sample: Vec<u16>,
    previous_sample: Vec<u16>,
    /// A score from 0 to [`NOISE_FRAMES`]. An image with noise adds one, and an image without it takes one away.
    noisy_frames: u32,
    /// The image that is being repeated.
    repeated: Option<Reading>,
    unusable_since_us: Option<u64>,
}

impl ImageCheck {
    pub fn check(&mut self, time_us: u64, image: &Reading) -> ImageStatus {
        std::mem::swap(&mut self.sample, &mut self.previous_sample);
        self.sample.clear();
        match image {
            Reading::Depth(depth) => self.take_sample(depth.image.pixels()),
            Reading::Infrared(InfraredImage::Eight(image)) => self.take_sample(image.pixels()),
            Reading::Infrared(InfraredImage::Sixteen(image)) => self.take_sample(image.pixels()),
            _ => {}
        }
        let fault = if self.is_blind(image) {
            CameraFault::Blind
        } else if self.is_repeat(image) {
            CameraFault::Frozen
        } else {
            self.unusable_since_us = None;
            return ImageStatus::Usable;
        };
        let since_us = *self.unusable_since_us.get_or_insert(time_us);
        if seconds_between(since_us, time_us) < FAULT_AFTER_S { ImageStatus::Skip } else { ImageStatus::Fault(fault) }
    }

    fn take_sample<T: Copy + Into<u16>>(&mut self, pixels: &[T]) {
        let Some(last_start) = pixels.len().checked_sub(RUN_PX) else { return };
        let runs: [&[T]; RUNS] = std::array::from_fn(|run| &pixels[golden_ratio_position(run, last_start)..][..RUN_PX]);
        for run in runs {
            prefetch(run);
        }
        for run in runs {
            self.sample.extend(run.iter().map(|&pixel| pixel.into()));
        }
    }

    fn is_blind(&self, image: &Reading) -> bool {
        let Reading::Depth(depth) = image else { return false };
        let is_sparse = |pixels: &[u16], share: f32| {
            pixels.iter().filter(|&&depth| depth > 0).count() as f32 <= share * pixels.len() as f32
        };
        is_sparse(&self.sample, 10.0 * MIN_READ_SHARE) && is_sparse(depth.image.pixels(), MIN_READ_SHARE)
    }

    fn is_repeat(&mut self, image: &Reading) -> bool {
        if self.sample != self.previous_sample {
            let shows_noise = self.shows_noise();
            self.noisy_frames =
                if shows_noise { NOISE_FRAMES.min(self.noisy_frames + 1) } else { self.noisy_frames.saturating_sub(1) };
            self.repeated = None;
            return false;
        }
        // The first repeat is kept, so that those after it can be compared in every pixel.
        if self.noisy_frames > NOISE_FRAMES / 2 && self.repeated.get_or_insert_with(|| image.clone()) == image {
            return true;
        }
        self.noisy_frames = 0;
        self.repeated = None;
        false
    }

    /// Whether the sample differs from the previous one by noise. Noise moves neighbouring pixels both up and down,
    /// nearly everywhere. Moving objects and changing light do not.
    fn shows_noise(&self) -> bool {
        let mut seen = 0;
        let mut noisy = 0;
        for (now, before) in self.sample.chunks(RUN_PX).zip(self.previous_sample.chunks(RUN_PX)) {
            let pairs = || now.iter().zip(before);
            seen += usize::from(now.iter().any(|&pixel| pixel > 0));
            noisy +=
                usize::from(pairs().any(|(now, before)| now > before) && pairs().any(|(now, before)| now < before));
        }
        2 * noisy > seen
    }
}
