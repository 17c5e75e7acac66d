//! Hands the walls of sand to the shader that draws the field.

use anyhow::Result;
use glam::{USizeVec2, Vec2};
use macroquad::texture::{FilterMode, Texture2D};
use tabletide_rules::cannons::{Cannons, Event, PowerUpKind, SandWalls};

use super::FLAME;
use crate::canvas::{Brush, Canvas};

const SAMPLES: USizeVec2 = SandWalls::SAMPLES;
const FLASH_FADES_PER_S: f32 = 2.5;

pub(super) struct Field {
    brush: Brush,
    sand: Texture2D,
    texels: Vec<[u8; 4]>,
    surveys: u64,
    flash: f32,
}

impl Field {
    pub fn new() -> Result<Self> {
        let texels = vec![[0; 4]; SAMPLES.element_product()];
        let sand = Texture2D::from_rgba8(SAMPLES.x as u16, SAMPLES.y as u16, texels.as_flattened());
        sand.set_filter(FilterMode::Nearest);
        Ok(Self { brush: Brush::new(include_str!("field.frag"), Some(&sand))?, sand, texels, surveys: 0, flash: 0.0 })
    }

    pub fn react(&mut self, event: &Event) {
        self.flash = self.flash.max(match event {
            Event::Destroyed { .. } => 0.7,
            Event::SetOff { kind: PowerUpKind::ScatterBomb, .. } => 0.3,
            _ => 0.0,
        });
    }

    pub fn draw(&mut self, canvas: &mut Canvas, game: &Cannons, elapsed_s: f32) {
        let (size, walls) = (game.board.size, game.sand_walls());
        let has_sand = !walls.rises_mm().is_empty();
        if has_sand && std::mem::replace(&mut self.surveys, walls.surveys()) != walls.surveys() {
            self.upload(walls.rises_mm(), size / (SAMPLES - 1).as_vec2());
        }
        let samples = SAMPLES.as_vec2() * f32::from(has_sand);
        canvas.stamp(&mut self.brush, size / 2.0, size, FLAME.faded(self.flash), (size, samples).into());
        self.flash = (self.flash - FLASH_FADES_PER_S * elapsed_s).max(0.0);
    }

    fn upload(&mut self, rises_mm: &[f32], spacing: Vec2) {
        let rise = |sample: USizeVec2| rises_mm[sample.y * SAMPLES.x + sample.x];
        for (index, texel) in self.texels.iter_mut().enumerate() {
            let sample = USizeVec2::new(index % SAMPLES.x, index / SAMPLES.x);
            let across = |step: USizeVec2| rise((sample + step).min(SAMPLES - 1)) - rise(sample.saturating_sub(step));
            let slope = Vec2::new(across(USizeVec2::X), across(USizeVec2::Y)) / (2.0 * spacing);
            let [high, low] = ((32768.0 + 32.0 * rise(sample)) as u16).to_be_bytes();
            let [along_x, along_y] = (128.5 + 64.0 * slope).to_array().map(|part| part as u8);
            *texel = [high, low, along_x, along_y];
        }
        self.sand.update_from_bytes(SAMPLES.x as u32, SAMPLES.y as u32, self.texels.as_flattened());
    }
}
