//! Adds a time-of-flight camera's errors to the true depths. The figures are those of a Kinect v2.

use fastrand::Rng;
use tabletide_input::Image;

use super::camera::View;
use crate::noise::{NoiseOffset, NoiseTexture, nearest_whole};

const NOISE_MM: f32 = 1.5;
/// Nothing nearer is read.
const NEAREST_MM: f32 = 500.0;
/// An edge that is higher than this spoils the pixels around it.
const EDGE_MM: f32 = 30.0;
/// Beside something that is too near, scattered light makes a band of pixels read too far, by up to `SCATTER_MM`.
const SCATTER_PX: std::ops::RangeInclusive<usize> = 7..=15;
const SCATTER_MM: f32 = 240.0;

/// The shares of a ring of pixels that have no reading, that fly between the edge and the ground, and that read too far.
struct Ring {
    lost: f32,
    flying: f32,
    too_far: f32,
}

/// The first three pixels around an edge.
const RINGS: [Ring; 3] = [
    Ring { lost: 0.9, flying: 0.1, too_far: 0.0 },
    Ring { lost: 0.5, flying: 0.25, too_far: 0.0 },
    Ring { lost: 0.0, flying: 0.09, too_far: 0.07 },
];

pub(super) struct TimeOfFlightModel {
    pattern_mm: f32,
    noise: NoiseTexture,
    pattern: NoiseTexture,
    random: Rng,
}

impl TimeOfFlightModel {
    pub fn new(pattern_mm: f32, image_px: [usize; 2], mut random: Rng) -> Self {
        let [noise, pattern] = [[1, 1], [6, 6]].map(|patch_px| NoiseTexture::new(image_px, patch_px, &mut random));
        Self { pattern_mm, noise, pattern, random }
    }

    pub fn measure(&mut self, view: &View, image: &mut Image<u16>) {
        let width = image.width();
        let offset = NoiseOffset::random(&mut self.random);
        let scatter_px = self.random.usize(SCATTER_PX);
        for (y, (out, depths)) in
            image.pixels_mut().chunks_exact_mut(width).zip(view.depths.chunks_exact(width)).enumerate()
        {
            let errors = self.noise.row(offset, y).iter().zip(self.pattern.row(NoiseOffset::default(), y));
            for ((out, &depth), (noise, pattern)) in out.iter_mut().zip(depths).zip(errors) {
                let reading = depth + noise * NOISE_MM + pattern * self.pattern_mm;
                *out = nearest_whole(if depth < NEAREST_MM { 0.0 } else { reading });
            }
        }
        self.spoil_edges(view, image);
        for (out, depths) in image.pixels_mut().chunks_exact_mut(width).zip(view.depths.chunks_exact(width)) {
            if let Some(last) = depths.iter().rposition(|&depth| depth < NEAREST_MM) {
                let band =
                    out[last..].iter_mut().zip(&depths[last..]).filter(|(_, depth)| **depth > NEAREST_MM + SCATTER_MM);
                for (step, (out, depth)) in band.take(scatter_px).enumerate() {
                    *out = nearest_whole(
                        depth + SCATTER_MM * libm::powf(10.0 / SCATTER_MM, step as f32 / (scatter_px - 1) as f32),
                    );
                }
            }
        }
    }

    fn spoil_edges(&mut self, &View { depths, bare }: &View, image: &mut Image<u16>) {
        let width = image.width();
        let reach = RINGS.len() * (width + 1);
        // For each pixel: the ring that it is in, and the depth of that ring's edge.
        let mut spoilt = std::collections::BTreeMap::new();
        for index in (reach..depths.len() - reach).filter(|&index| depths[index] < bare[index]) {
            let is_below = |other: usize| depths[other] - depths[index] > EDGE_MM;
            if ![index - 1, index + 1, index - width, index + width].into_iter().any(is_below) {
                continue;
            }
            for y in 0..=2 * RINGS.len() {
                for x in 0..=2 * RINGS.len() {
                    let other = index - reach + y * width + x;
                    let ring =
                        libm::hypotf(x.abs_diff(RINGS.len()) as f32, y.abs_diff(RINGS.len()) as f32).round() as usize;
                    if is_below(other) && ring <= RINGS.len() {
                        let known = spoilt.entry(other).or_insert((ring, depths[index]));
                        *known = if ring < known.0 { (ring, depths[index]) } else { *known };
                    }
                }
            }
        }
        for (index, (ring, edge)) in spoilt {
            let Ring { lost, flying, too_far } = RINGS[ring - 1];
            let luck = self.random.f32();
            let reading = &mut image.pixels_mut()[index];
            if luck < lost {
                *reading = 0;
            } else if luck < lost + flying {
                *reading = nearest_whole(edge + (depths[index] - edge) * self.random.f32());
            } else if luck < lost + flying + too_far {
                *reading += self.random.u16(10..60);
            }
        }
    }
}
