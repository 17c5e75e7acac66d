//! The picture for a new game's tile.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};

const SIZE: [u32; 2] = [420, 224];
/// Each has its centre, its radius and its colour.
const DISCS: [(Vec2, f32, Vec3); 4] = [
    (vec2(300.0, 130.0), 34.0, vec3(255.0, 215.0, 0.0)),
    (vec2(90.0, 70.0), 17.0, vec3(220.0, 20.0, 60.0)),
    (vec2(150.0, 128.0), 17.0, vec3(220.0, 20.0, 60.0)),
    (vec2(222.0, 150.0), 17.0, vec3(220.0, 20.0, 60.0)),
];

/// Marbles that roll down to the gold, as a PNG.
pub fn tile() -> Result<Vec<u8>> {
    let [width, height] = SIZE;
    let colour = |index: u32| {
        let at = vec2((index % width) as f32, (index / width) as f32);
        let land = vec3(20.0, 70.0, 150.0).lerp(vec3(200.0, 230.0, 180.0), (at.distance(DISCS[0].0) / 320.0).min(1.0));
        let cover = |under: Vec3, &(centre, radius, colour)| {
            under.lerp(colour, f32::clamp(radius - at.distance(centre), 0.0, 1.0))
        };
        DISCS.iter().fold(land, cover).to_array().map(|level| level as u8)
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&Vec::from_iter((0..width * height).flat_map(colour)))?;
    Ok(bytes)
}
