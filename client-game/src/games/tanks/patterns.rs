//! The patterns of the ground, in one texture that repeats without a seam.

use fastrand::Rng;
use glam::{IVec2, Vec2, ivec2, vec2};
use tabletide_kit::DataTexture;

const TEXELS: usize = 512;
const MAX_GRID_SIZE: i32 = 256;

/// A random point in each square of a grid.
struct NoiseGrid(Vec<Vec2>);

impl NoiseGrid {
    fn at(&self, point: IVec2, count: i32) -> Vec2 {
        let point = point.rem_euclid(IVec2::splat(count));
        self.0[(point.y * MAX_GRID_SIZE + point.x) as usize]
    }

    /// Returns smooth noise from -0.5 to 0.5, with `count` cells across the texture.
    fn value_noise(&self, place: Vec2, count: i32) -> f32 {
        let (first, share) = split(place, count);
        let eased = share * share * (3.0 - 2.0 * share);
        let along =
            |row: i32| self.at(first + ivec2(0, row), count).lerp(self.at(first + ivec2(1, row), count), eased.x);
        along(0).lerp(along(1), eased.y).x - 0.5
    }

    /// Splits the texture into `count` slabs across. Returns the distance to the nearest crack, and how much the slab
    /// faces the sun.
    fn cellular_noise(&self, place: Vec2, count: i32) -> (f32, f32) {
        let (home, share) = split(place, count);
        let mut nearest = [(f32::MAX, 0.0); 2];
        for step in (0..9).map(|index| ivec2(index % 3, index / 3) - 1) {
            let point = self.at(home + step, count);
            let offset = share - step.as_vec2() - point;
            let found = (offset.length(), point.y - 0.5 - 0.6 * offset.element_sum());
            if found.0 < nearest[1].0 {
                nearest = if found.0 < nearest[0].0 { [found, nearest[0]] } else { [nearest[0], found] };
            }
        }
        (nearest[1].0 - nearest[0].0, nearest[0].1)
    }
}

fn split(place: Vec2, count: i32) -> (IVec2, Vec2) {
    let scaled = (place + 1.0) * count as f32;
    (scaled.as_ivec2(), scaled - scaled.as_ivec2().as_vec2())
}

/// The texture's channels are patches, grass, rock and ripples.
pub(super) fn paint() -> DataTexture {
    let mut random = Rng::with_seed(7);
    let mut texture = DataTexture::nearest();
    let grid = NoiseGrid((0..MAX_GRID_SIZE * MAX_GRID_SIZE).map(|_| vec2(random.f32(), random.f32())).collect());
    texture.paint([TEXELS; 2], |texels| {
        for (index, texel) in texels.iter_mut().enumerate() {
            let place = vec2((index % TEXELS) as f32, (index / TEXELS) as f32) / TEXELS as f32;
            let [broad, middling, small, fine] = [7, 19, 61, 190].map(|count| grid.value_noise(place, count));
            let (crack, facing) =
                grid.cellular_noise(place + 0.02 * vec2(middling + 0.5 * small, broad + 0.7 * small), 17);
            let tufts = grid.value_noise(place + 0.003, 110) - grid.value_noise(place, 110);
            let patches = 0.5 + 0.5 * broad + 0.35 * middling + 0.25 * small + 0.14 * fine;
            let rock = 0.34 + 0.2 * (9.0 * crack).min(1.0) + 0.34 * facing + 0.22 * small + 0.2 * fine;
            *texel =
                [patches, 0.5 + 0.6 * tufts + 0.4 * fine, rock, 0.5 + 0.65 * middling + 0.3 * broad + 0.12 * small]
                    .map(DataTexture::byte);
        }
    });
    texture
}
