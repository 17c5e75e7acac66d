//! Hands the height map to the shader that colours it.

use anyhow::Result;
use glam::{Vec2, vec2};
use macroquad::material::{Material, gl_use_material};
use macroquad::miniquad::UniformType;
use macroquad::texture::{DrawTextureParams, FilterMode, Texture2D, draw_texture_ex};
use tabletide_protocol::HeightMap;

use crate::canvas::{Canvas, Ink, Patch, clock_s, material};

/// The colours suit a box that is this wide. A smaller one has lower hills.
const USUAL_WIDTH_MM: f32 = 750.0;
/// The steepest slope that the texture holds.
const STEEPEST: f32 = 2.0;
const GLASS: Ink = Ink::hex(0x091426);
const GLASS_DOT: Ink = Ink::hex(0x254063);
const DOTS_ACROSS: f32 = 24.0;

pub(super) struct Terrain {
    material: Material,
    texture: Option<Texture2D>,
    /// For each cell: the height's high and low byte, and the slope along x and y.
    texels: Vec<[u8; 4]>,
    /// Digging moves sand but keeps its mean height, so the colours are counted from that, whatever the calibration.
    mean_mm: f32,
    sand_changes: u64,
}

impl Terrain {
    pub fn new() -> Result<Self> {
        let floats =
            ["mean_mm", "relief", "mm_per_pixel", "seconds", "steepest"].map(|name| (name, UniformType::Float1));
        let pairs = ["grid", "size_mm"].map(|name| (name, UniformType::Float2));
        let material = material(include_str!("terrain.frag"), &[&floats[..], &pairs].concat())?;
        Ok(Self { material, texture: None, texels: Vec::new(), mean_mm: 0.0, sand_changes: 0 })
    }

    pub fn draw(&mut self, canvas: &mut Canvas, sand: Option<&HeightMap>, sand_changes: u64) {
        if let Some(sand) = sand.filter(|_| sand_changes != self.sand_changes) {
            self.sand_changes = sand_changes;
            self.upload(sand);
        }
        let Some(texture) = self.texture.as_ref().filter(|_| sand.is_some()) else { return glass(canvas) };
        for (name, value) in [
            ("mean_mm", self.mean_mm),
            ("relief", (canvas.size_mm.min_element() / USUAL_WIDTH_MM).clamp(0.3, 1.2)),
            ("mm_per_pixel", 1.0 / canvas.pixels_per_unit),
            ("seconds", clock_s()),
            ("steepest", STEEPEST),
        ] {
            self.material.set_uniform(name, value);
        }
        self.material.set_uniform("grid", texture.size());
        self.material.set_uniform("size_mm", canvas.size_mm.to_array());
        gl_use_material(&self.material);
        let (corner, size) =
            (canvas.screen_from_pen.translation, canvas.screen_from_pen.transform_vector2(canvas.size_mm));
        let placing = DrawTextureParams { dest_size: Some(size.to_array().into()), ..DrawTextureParams::default() };
        draw_texture_ex(texture, corner.x, corner.y, macroquad::color::WHITE, placing);
    }

    fn upload(&mut self, sand: &HeightMap) {
        let (columns, rows, cells) = (sand.columns(), sand.rows(), sand.cells());
        let cell_mm = Vec2::from(sand.size_mm()) / vec2(columns as f32, rows as f32);
        // The square root spends the byte's steps on gentle slopes, where bands would show.
        let slope = |before: i16, after: i16, apart_mm: f32| {
            let share = (f32::from(after) - f32::from(before)) / (10.0 * apart_mm * STEEPEST);
            (128.5 + 127.0 * share.abs().sqrt().copysign(share)) as u8
        };
        self.texels.clear();
        for y in 0..rows {
            let [above, here, below] =
                [y.saturating_sub(1), y, (y + 1).min(rows - 1)].map(|y| &cells[y * columns..][..columns]);
            self.texels.extend((0..columns).map(|x| {
                let [high, low] = (here[x].cast_unsigned() ^ 0x8000).to_be_bytes();
                let across = slope(here[x.saturating_sub(1)], here[(x + 1).min(columns - 1)], 2.0 * cell_mm.x);
                [high, low, across, slope(above[x], below[x], 2.0 * cell_mm.y)]
            }));
        }
        self.mean_mm = cells.iter().map(|&tenths| i64::from(tenths)).sum::<i64>() as f32 / (10.0 * cells.len() as f32);
        match self.texture.as_ref().filter(|texture| texture.size().to_array() == [columns as f32, rows as f32]) {
            Some(texture) => texture.update_from_bytes(columns as u32, rows as u32, self.texels.as_flattened()),
            None => {
                let texture = Texture2D::from_rgba8(columns as u16, rows as u16, self.texels.as_flattened());
                self.texture.insert(texture).set_filter(FilterMode::Nearest);
            }
        }
    }
}

/// A table without sand.
fn glass(canvas: &mut Canvas) {
    let size = canvas.size_mm;
    canvas.patch(Patch::panel(size / 2.0, size, 0.0), GLASS);
    let spacing = size.max_element() / DOTS_ACROSS;
    let dots = (size / spacing).round();
    for index in 0..(dots.x * dots.y) as u32 {
        let place = vec2((index % dots.x as u32) as f32, (index / dots.x as u32) as f32) - (dots - 1.0) / 2.0;
        canvas.patch(Patch::disc(size / 2.0 + place * spacing, spacing / 28.0), GLASS_DOT);
    }
}
