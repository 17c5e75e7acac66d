//! Hands the walls of sand to their shader, and draws it only on the tiles that have any.

use anyhow::Result;
use glam::{USizeVec2, Vec2};
use tabletide_kit::{Canvas, Colour, Shader, Texture};
use tabletide_rules::cannons::{SandWalls, samples};

const SAMPLES: USizeVec2 = SandWalls::SAMPLES;
/// The texels along each side of the texture. `sand.frag` has the same number.
const TEXELS: usize = 128;
const _: () = assert!(SAMPLES.x < TEXELS && SAMPLES.y < TEXELS);
/// The side of a tile, in samples.
const TILE: usize = 5;
/// How far a wall's shadow reaches, in samples.
const SHADOW: usize = 3;

pub(super) struct Sand {
    shader: Shader,
    texture: Texture,
    texels: Vec<[u8; 4]>,
    /// The first sample of each tile that is near a wall.
    tiles: Vec<USizeVec2>,
    surveys: u64,
}

impl Sand {
    pub fn new() -> Result<Self> {
        let texels = vec![[0; 4]; TEXELS * TEXELS];
        let texture = Texture::of_rgba([TEXELS; 2], texels.as_flattened()).nearest();
        let mut shader = Shader::new(include_str!("sand.frag"))?;
        shader.bind_texture(&texture);
        let tiles = Vec::with_capacity(TEXELS * TEXELS / TILE / TILE);
        Ok(Self { shader, texture, texels, tiles, surveys: 0 })
    }

    pub fn draw(&mut self, canvas: &mut Canvas, walls: &SandWalls, size: Vec2) {
        let spacing = size / (SAMPLES - 1).as_vec2();
        if std::mem::replace(&mut self.surveys, walls.revision()) != walls.revision() {
            self.tiles.clear();
            if !walls.rises_mm().is_empty() {
                self.upload(walls.rises_mm(), spacing);
            }
        }
        for tile in &self.tiles {
            let middle = tile.as_vec2() + TILE as f32 / 2.0;
            canvas.shader_rect(
                &mut self.shader,
                middle * spacing,
                TILE as f32 * spacing,
                Colour::WHITE,
                (middle, spacing).into(),
            );
        }
    }

    fn upload(&mut self, rises_mm: &[f32], spacing: Vec2) {
        let rise = |sample: USizeVec2| rises_mm[sample.y.min(SAMPLES.y - 1) * SAMPLES.x + sample.x.min(SAMPLES.x - 1)];
        for sample in samples(SAMPLES + 1) {
            let across = |step: USizeVec2| rise(sample + step) - rise(sample.saturating_sub(step));
            let slope = Vec2::new(across(USizeVec2::X), across(USizeVec2::Y)) / (2.0 * spacing);
            let [high, low] = ((32768.0 + 32.0 * rise(sample)) as u16).to_be_bytes();
            let [along_x, along_y] = (128.5 + 64.0 * slope).to_array().map(|part| part as u8);
            self.texels[sample.y * TEXELS + sample.x] = [high, low, along_x, along_y];
        }
        self.texture.update(self.texels.as_flattened());

        let is_near_wall = |tile: &USizeVec2| {
            let first = tile.saturating_sub(USizeVec2::splat(SHADOW));
            samples(USizeVec2::splat(TILE + 2 * SHADOW + 1)).any(|offset| rise(first + offset) > 0.0)
        };
        self.tiles.extend(samples((SAMPLES + TILE - 2) / TILE).map(|tile| tile * TILE).filter(is_near_wall));
    }
}
