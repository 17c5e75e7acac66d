//! Paints what lies on the land: snow, lava, and the rock that it sets to.

use glam::{Vec3, vec3};
use tabletide_kit::DataTexture;
use tabletide_rules::sandbox::{Snow, Volcano};

const SNOW_IN_SUN: Vec3 = vec3(0.98, 0.99, 1.0);
const SNOW_IN_SHADE: Vec3 = vec3(0.62, 0.72, 0.9);
const ROCK: Vec3 = vec3(0.2, 0.18, 0.19);
/// From cold to hot.
const LAVA: [Vec3; 5] =
    [ROCK, vec3(0.5, 0.08, 0.06), vec3(0.9, 0.17, 0.04), vec3(1.0, 0.5, 0.05), vec3(1.0, 0.93, 0.45)];
/// A layer this thick hides the ground.
const OPAQUE_MM: f32 = 0.8;
const CRUST: f32 = 2.5;

fn blend([red, green, blue, _]: &mut [u8; 4], colour: Vec3, share: f32) {
    let under = Vec3::from([*red, *green, *blue].map(f32::from)) / 255.0;
    [*red, *green, *blue] = under.lerp(colour, share.min(1.0)).to_array().map(DataTexture::byte);
}

/// `light` is the sun's on each cell.
pub(super) fn paint_snow(texels: &mut [[u8; 4]], snow: &Snow, light: &[f32]) {
    for ((texel, &cover), light) in
        texels.iter_mut().zip(&snow.cover).zip(light).filter(|&((_, &cover), _)| cover > 0.0)
    {
        blend(texel, SNOW_IN_SUN.lerp(SNOW_IN_SHADE, (0.15 - 1.2 * light).clamp(0.0, 1.0)), 0.96 * cover);
    }
}

pub(super) fn paint_lava(texels: &mut [[u8; 4]], volcano: &Volcano, light: &[f32]) {
    for (index, ((texel, cell), light)) in texels.iter_mut().zip(&volcano.cells).zip(light).enumerate() {
        let grain = || fastrand::Rng::with_seed((index as u64).pow(3)).f32() - 0.5;
        if cell.rock_mm > 0.0 {
            blend(texel, ROCK * (1.15 + light + 0.4 * grain()), cell.rock_mm / OPAQUE_MM);
        }
        if cell.molten_mm > 0.0 {
            // A crust forms in patches as it cools.
            let step = (cell.heat * 4.0 + CRUST * (1.0 - cell.heat) * grain()).clamp(0.0, 3.99);
            blend(texel, LAVA[step as usize].lerp(LAVA[step as usize + 1], step.fract()), cell.molten_mm / OPAQUE_MM);
        }
    }
}
