//! The visible picture of the projector's light on the sand, aligned with depth.

use fastrand::Rng;
use glam::Vec3;
use tabletide_input::Image;
use tabletide_protocol::Pattern;

use super::projector::Projector;
use crate::capsule::Capsule;

/// In shares of the projector's white.
const BLACK: f32 = 0.02;
const GAME: f32 = 0.25;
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

    /// `points` are what the pixels see, in table space. A game is an even grey, and only the occluders throw shadows.
    pub(super) fn film(
        &mut self,
        points: impl Iterator<Item = Vec3>,
        (projector, pattern): (&Projector, &Pattern),
        occluders: &[Capsule],
        picture: &mut Image<u8>,
    ) {
        let mut total = 0.0;
        for (pixel, point) in picture.pixels_mut().iter_mut().zip(points) {
            let is_hidden_by = |occluder: &Capsule| {
                super::camera::hit(occluder, projector.eye, point - projector.eye).is_some_and(|share| share < 0.97)
            };
            let thrown = match pattern.at(projector.place_of(point).into()) {
                None => 0.0,
                Some(_) if occluders.iter().any(is_hidden_by) => 0.0,
                Some(Pattern::WHITE) => 1.0,
                Some(Pattern::BLACK) => BLACK,
                Some(_) => GAME,
            };
            let exposure = self.gain * (thrown + self.ambient);
            total += exposure;
            *pixel = (255.0 * exposure.sqrt() + NOISE_LEVELS * (self.random.f32() - 0.5)) as u8;
        }
        self.gain *= (MEAN_EXPOSURE * picture.pixels().len() as f32 / total).powf(EXPOSURE_RATE);
    }
}
