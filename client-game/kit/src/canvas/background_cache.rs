//! Caches a background that fills the window and changes slowly. On a slow renderer, only a third of it is repainted in
//! each frame.

use anyhow::Result;
use glam::{Affine2, Vec2, vec2};
use macroquad::texture::{FilterMode, RenderTarget, render_target};
use macroquad::time::get_time;
use macroquad::window::screen_dpi_scale;

use super::{Canvas, Colour, Shader, batch, screen_size};

const BANDS: usize = 3;
/// A frame that takes longer than this is slow.
const SLOW_S: f64 = 1.0 / 50.0;
/// The cache is switched on once the slow frames outnumber the fast ones by this many.
const SLOW_FRAMES: u32 = 20;
/// After a longer gap another game may have been shown, so all bands are repainted.
const STALE_S: f64 = 0.5;

/// Keeps a slowly changing background, so that a slow renderer repaints only a third of it in each frame.
pub struct BackgroundCache {
    shader: Shader,
    /// Horizontal bands, from the top of the window down.
    bands: Vec<RenderTarget>,
    next_band: usize,
    drawn_at_s: f64,
    slow_frames: u32,
}

impl BackgroundCache {
    /// Makes an empty cache.
    pub fn new() -> Result<Self> {
        let shader = Shader::opaque(include_str!("background_cache.frag"))?;
        Ok(Self { shader, bands: Vec::new(), next_band: 0, drawn_at_s: 0.0, slow_frames: 0 })
    }

    /// This must be the first thing drawn in a frame. `paint` multiplies its colours by the tint that it is given, and
    /// may be called several times.
    pub fn draw(&mut self, canvas: &mut Canvas, tint: Colour, mut paint: impl FnMut(&mut Canvas, Colour)) {
        let gap_s = get_time() - std::mem::replace(&mut self.drawn_at_s, get_time());
        if self.slow_frames < SLOW_FRAMES {
            self.slow_frames = if gap_s > SLOW_S { self.slow_frames + 1 } else { self.slow_frames.saturating_sub(1) };
            return paint(canvas, tint);
        }
        let pixels = (screen_size() * screen_dpi_scale() / vec2(1.0, BANDS as f32)).ceil();
        let size = pixels / screen_dpi_scale();
        let is_resized = self.bands.first().is_none_or(|band| band.texture.size().to_array() != pixels.to_array());
        if is_resized {
            self.bands = Vec::from_iter((0..BANDS).map(|_| render_target(pixels.x as u32, pixels.y as u32)));
            for band in &self.bands {
                band.texture.set_filter(FilterMode::Nearest);
            }
        }
        self.next_band = (self.next_band + 1) % BANDS;
        for index in (0..BANDS).filter(|&index| index == self.next_band || is_resized || gap_s > STALE_S) {
            batch::redirect(&self.bands[index], [vec2(0.0, index as f32 * size.y), size], || {
                paint(canvas, Colour::WHITE)
            });
        }
        self.show(canvas, size, tint);
    }

    fn show(&mut self, canvas: &mut Canvas, size: Vec2, tint: Colour) {
        let outer_transform = canvas.screen_from_local;
        let params = (vec2(1.0, -1.0) / size).extend(0.0).extend(0.0);
        canvas.set_transform(Affine2::IDENTITY);
        for (index, band) in self.bands.iter().enumerate() {
            self.shader.bind_first(&band.texture);
            canvas.shader_rect(&mut self.shader, size * vec2(0.5, index as f32 + 0.5), size, tint, params);
        }
        canvas.set_transform(outer_transform);
    }
}
