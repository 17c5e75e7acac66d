//! A copy of what has been drawn, in the computer's memory.

use anyhow::Result;
use glam::Vec2;
use macroquad::texture::get_screen_data;
use macroquad::window::screen_dpi_scale;

use super::{Canvas, flush};

/// A copy of what has been drawn.
pub struct Photo {
    /// Its width and height in pixels.
    pub size: [usize; 2],
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// Copies the table as it has been drawn so far in this frame. It takes some milliseconds.
    pub fn photograph(&self) -> Photo {
        let pixel =
            |point| (self.screen_from_table.transform_point2(point) * screen_dpi_scale()).round().as_usizevec2();
        let [corner, end] = [Vec2::ZERO, self.size_mm].map(pixel);
        Photo::of_window().cropped(corner.into(), (end - corner).into(), 1)
    }
}

impl Photo {
    pub(crate) fn of_window() -> Self {
        flush();
        let screen = get_screen_data();
        // OpenGL's rows run upward, and its alpha means nothing on a screen.
        let rows = screen.get_image_data().chunks(screen.width().max(1)).rev();
        let pixels = rows.flatten().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        Self { size: [screen.width(), screen.height()], pixels }
    }

    /// Encodes it as a JPEG file, with a quality from 1 to 100.
    pub fn jpeg(&self, quality: u8) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let [width, height] = self.size.map(|side| side as u16);
        let encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
        encoder.encode(self.pixels.as_flattened(), width, height, jpeg_encoder::ColorType::Rgb)?;
        Ok(bytes)
    }

    /// A part of it, with only every `step`th pixel.
    pub(crate) fn cropped(&self, [left, top]: [usize; 2], size: [usize; 2], step: usize) -> Self {
        let width = size[0].min(self.size[0].saturating_sub(left));
        let height = size[1].min(self.size[1].saturating_sub(top));
        let rows = self.pixels.chunks(self.size[0].max(1)).skip(top).take(height).step_by(step);
        let pixels = rows.flat_map(|row| row.iter().skip(left).take(width).step_by(step)).copied().collect();
        Self { size: [width, height].map(|side| side.div_ceil(step)), pixels }
    }
}
