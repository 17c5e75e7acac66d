//! What moves on the map in every frame: the surf of the sea, and the rain's water.

use glam::{Vec2, Vec3, vec2, vec3};
use tabletide_kit::{DataTexture, clock_s};
use tabletide_rules::Ground;
use tabletide_rules::sandbox::Water;

const SURF_MM: f32 = 16.0;
/// Water that is this deep has half of its full colour.
const MURKY_MM: f32 = 7.0;
const FOAMS_AT_MM_S: f32 = 420.0;
const SHALLOW: Vec3 = vec3(0.33, 0.8, 1.0);
const DEEP: Vec3 = vec3(0.02, 0.3, 0.82);
const GLINT: Vec3 = vec3(1.3, 1.0, 0.6);

struct ShoreCell {
    index: usize,
    /// Where the cell lies between two crests.
    phase: f32,
    brightness: f32,
}

/// The waves that run toward the shore.
#[derive(Default)]
pub(super) struct ShoreWaves(Vec<ShoreCell>);

/// A smooth wave that goes from 1 to 0 and back once in each unit. `phase` must not be negative.
fn wave(phase: f32) -> f32 {
    let zigzag = (2.0 * (phase - phase as u32 as f32) - 1.0).abs();
    zigzag * zigzag * (3.0 - 2.0 * zigzag)
}

impl ShoreWaves {
    pub fn update(&mut self, ground: &Ground, slopes: &[Vec2], sea_mm: Option<f32>) {
        self.0.clear();
        let Some(sea_mm) = sea_mm else { return };
        let depths = ground.heights.iter().map(|height| (sea_mm - height) / SURF_MM).enumerate();
        self.0.extend(depths.filter(|(_, depth)| (0.0..1.0).contains(depth)).map(|(cell, depth)| {
            let Vec2 { x, y } =
                vec2((cell % ground.columns) as f32, (cell / ground.columns) as f32) * ground.cell() / 125.0;
            // On a steep bank the waves would be narrower than the cells.
            let room = (2.0 - 9.0 * slopes[cell].length() * ground.cell().x / SURF_MM).clamp(0.0, 1.0);
            ShoreCell {
                index: cell,
                phase: 2.6 * depth + 0.45 * (wave(x) + wave(y)),
                brightness: 56.0 * room * (12.0 * depth).min(1.0) * (1.0 - depth),
            }
        }));
    }

    pub fn paint(&self, texels: &mut [[u8; 4]]) {
        let turn = 0.25 * clock_s();
        for &ShoreCell { index, phase, brightness } in &self.0 {
            let crest = (wave(phase + turn).powi(3) * brightness) as u8;
            for part in &mut texels[index][..3] {
                *part = part.saturating_add(crest);
            }
        }
    }
}

pub(super) fn paint_water(texels: &mut [[u8; 4]], water: &Water, ground: &Ground) {
    let columns = ground.columns;
    let per_mm = ground.cell().x.recip();
    let mut sunward = None;
    for (row, (depths, beds)) in water.depths().zip(ground.heights.chunks(columns)).enumerate() {
        let (depths_above, beds_above) = sunward.replace((depths, beds)).unwrap_or((depths, beds));
        let cells = texels[row * columns..].iter_mut().zip(water.velocities(row)).enumerate();
        for (column, ([red, green, blue, _], velocity)) in cells.filter(|&(column, _)| depths[column] > 0.0) {
            let depth = depths[column];
            let left = column.saturating_sub(1);
            let murk = depth / (depth + MURKY_MM);
            let tilt = (depth + beds[column] - depths_above[left] - beds_above[left]) * per_mm;
            let light = murk * (1.3 * tilt).clamp(-0.3, 0.3) + 0.5 * velocity.length() / FOAMS_AT_MM_S;
            let under = Vec3::from([*red, *green, *blue].map(f32::from)) * (1.0 / 255.0);
            let cover = (7.0 * murk).min(0.55 + 0.42 * murk);
            [*red, *green, *blue] =
                under.lerp(SHALLOW.lerp(DEEP, murk) + GLINT * light, cover).to_array().map(DataTexture::byte);
        }
    }
}
