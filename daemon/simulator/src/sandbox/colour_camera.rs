//! The visible picture of the projector's light on the sand, aligned with depth.

use fastrand::Rng;
use glam::Vec3;
use tabletide_input::Image;

use super::projector::Projector;
use crate::capsule::Capsule;
use crate::projected::light_at;

/// The automatic exposure aims at this mean, and covers this share of the way in each frame.
const MEAN_EXPOSURE: f32 = 0.2;
const EXPOSURE_RATE: f32 = 0.25;
const NOISE_LEVELS: f32 = 8.0;

pub struct ColourCamera {
    /// The room's light, as a share of the projector's white.
    pub ambient: f32,
    gain: f32,
    random: Rng,
}

impl ColourCamera {
    pub(super) fn new(seed: u64) -> Self {
        Self { ambient: 0.15, gain: 1.0, random: Rng::with_seed(seed) }
    }

    /// `points` are what the pixels see, in table space. Only the occluders throw shadows.
    pub(super) fn film(
        &mut self,
        points: impl Iterator<Item = Vec3>,
        (projector, shown): (&Projector, &Image<u8>),
        occluders: &[Capsule],
        picture: &mut Image<u8>,
    ) {
        let mut total = 0.0;
        for (pixel, point) in picture.pixels_mut().iter_mut().zip(points) {
            let is_hidden_by = |occluder: &Capsule| {
                super::camera::hit(occluder, projector.eye, point - projector.eye).is_some_and(|share| share < 0.97)
            };
            let thrown = light_at(shown, projector.place_of(point));
            let thrown = thrown.filter(|_| !occluders.iter().any(is_hidden_by)).unwrap_or(0.0);
            let exposure = self.gain * (thrown + self.ambient);
            total += exposure;
            *pixel = (255.0 * exposure.sqrt() + NOISE_LEVELS * (self.random.f32() - 0.5)) as u8;
        }
        self.gain *= (MEAN_EXPOSURE * picture.pixels().len() as f32 / total).powf(EXPOSURE_RATE);
    }
}
