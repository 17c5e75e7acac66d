//! What the sand's colours stand for: its height, its slope, the way that it faces, or its watershed.

use glam::{Vec2, Vec3, vec3};

use super::palette::Palette;

/// Slopes are in hundredths: 70 is 35 degrees, at which dry sand slides.
const SLOPE: &[(i16, u32)] = &[(0, 0xf6f3c9), (18, 0xf7cf5a), (36, 0xef8a3c), (58, 0xc73a5e), (84, 0x4d1a70)];
/// The levels are in tenths of the tolerance. Nothing is blue, as the water is. Colour-blind people can tell purple from
/// orange too.
const EXCESS: &[(i16, u32)] = &[
    (-70, 0x6d0f66),
    (-30, 0xb23fa6),
    (-11, 0xebb9e2),
    (-9, 0xf7f7ef),
    (9, 0xf7f7ef),
    (11, 0xfcdc9a),
    (30, 0xf2a024),
    (70, 0xc25a08),
];
/// The colours of slopes that face north, east, south and west.
const COMPASS: [Vec3; 4] =
    [vec3(0.16, 0.42, 0.95), vec3(0.18, 0.78, 0.48), vec3(1.0, 0.82, 0.16), vec3(0.93, 0.25, 0.45)];
const LEVEL: Vec3 = Vec3::splat(0.8);
/// Ground that is steeper than this has the full colour of the way that it faces.
const FULL_COLOUR_SLOPE: f32 = 0.14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapMode {
    Height,
    Slope,
    Aspect,
    Watersheds,
}

impl MapMode {
    pub const ALL: [Self; 4] = [Self::Height, Self::Slope, Self::Aspect, Self::Watersheds];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub fn name(self) -> &'static str {
        ["height", "slope", "aspect", "watersheds"][self as usize]
    }
}

/// A palette's colours at even steps, to look up for every cell.
pub(super) struct ColourRamp {
    colours: [Vec3; Self::STEPS],
    from: f32,
    steps_per_unit: f32,
}

impl ColourRamp {
    const STEPS: usize = 1024;

    pub fn new([from, to]: [f32; 2], colour: impl Fn(f32) -> Vec3) -> Self {
        let steps_per_unit = Self::STEPS as f32 / (to - from);
        Self {
            colours: std::array::from_fn(|step| colour(from + (step as f32 + 0.5) / steps_per_unit)),
            from,
            steps_per_unit,
        }
    }

    /// Colours by slope, as rise over run.
    pub fn of_slope() -> Self {
        let palette = Palette::of("", SLOPE);
        Self::new([0.0, 1.0], |slope| palette.colour(100.0 * slope, 1.0))
    }

    /// Colours by how far the sand is above its goal, in tolerances.
    pub fn of_excess() -> Self {
        let palette = Palette::of("", EXCESS);
        Self::new([-7.0, 7.0], |excess| palette.colour(10.0 * excess, 1.0))
    }

    pub fn at(&self, value: f32) -> Vec3 {
        self.colours[(((value - self.from) * self.steps_per_unit) as u32 as usize).min(Self::STEPS - 1)]
    }
}

/// The top of the table is north.
pub(super) fn aspect_colour(slope: Vec2) -> Vec3 {
    let steepness = slope.length().max(1e-6);
    let [north, east, south, west] = COMPASS;
    let shares = slope * slope / (steepness * steepness);
    let facing =
        if slope.y > 0.0 { north } else { south } * shares.y + if slope.x < 0.0 { east } else { west } * shares.x;
    LEVEL.lerp(facing, (steepness / FULL_COLOUR_SLOPE).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ground_faces_the_way_that_it_falls() {
        assert_eq!([Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X].map(aspect_colour), COMPASS);
        assert!(aspect_colour(Vec2::ZERO).abs_diff_eq(LEVEL, 1e-3));
    }
}
