//! An off-screen picture of the whole window, which may have fewer pixels.

use glam::{Vec2, Vec4, vec2};
use macroquad::texture::{RenderTarget, render_target};
use macroquad::window::screen_dpi_scale;

use super::{CORNERS, Canvas, Colour, Shader, batch, screen_size};

/// An off-screen picture of the whole window, which may have fewer pixels.
#[derive(Default)]
pub struct Layer(Option<RenderTarget>);

impl Layer {
    /// Sends what `paint` draws into this layer, which has `downscale` times fewer pixels than the screen each way.
    pub fn paint(&mut self, downscale: f32, paint: impl FnOnce()) {
        batch::redirect(self.fit(downscale), [Vec2::ZERO, screen_size()], paint);
    }

    /// Fills the layer with all that has been drawn in this frame.
    pub fn copy_screen(&mut self) {
        batch::flush();
        self.fit(1.0).texture.grab_screen();
    }

    /// The size of one pixel, as a share of the layer's width and height.
    pub fn pixel(&self) -> Vec2 {
        self.0.as_ref().map_or(Vec2::ONE, |target| Vec2::from(target.texture.size().to_array()).recip())
    }

    fn fit(&mut self, downscale: f32) -> &RenderTarget {
        let pixels = (screen_size() * screen_dpi_scale() / downscale).round().max(Vec2::ONE);
        self.0.take_if(|target| target.texture.size().to_array() != pixels.to_array());
        self.0.get_or_insert_with(|| render_target(pixels.x as u32, pixels.y as u32))
    }
}

impl Canvas {
    /// Covers a rectangle with a shader that reads the part of `layer` that is there, at `uv`.
    pub fn draw_layer(
        &self,
        shader: &mut Shader,
        layer: &Layer,
        [centre, size]: [Vec2; 2],
        colour: Colour,
        params: Vec4,
    ) {
        let Some(target) = &layer.0 else { return };
        shader.bind_first(&target.texture);
        shader.quad(CORNERS.map(|corner| centre + corner * size / 2.0).map(|at| {
            let share = self.screen_from_local.transform_point2(at) / screen_size();
            self.vertex(at, vec2(share.x, 1.0 - share.y), colour, params, 0.0)
        }));
    }
}
