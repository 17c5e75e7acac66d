//! Pictures on the GPU.

use anyhow::{Context, Result};
use macroquad::prelude::{FilterMode, Image, ImageFormat, Texture2D};

/// A picture on the GPU, for [`Canvas::picture`](super::Canvas::picture) or a [`Shader`](super::Shader). A clone is the
/// same picture.
#[derive(Clone)]
pub struct Texture(pub(super) Texture2D);

impl Texture {
    /// Takes four bytes for each pixel, row by row, whose colours are multiplied by their alpha.
    ///
    /// # Panics
    ///
    /// If the bytes do not fit the size.
    pub fn of_rgba([width, height]: [usize; 2], bytes: &[u8]) -> Self {
        Self(Texture2D::from_rgba8(width as u16, height as u16, bytes))
    }

    /// Decodes a PNG file, such as one from `include_bytes!`.
    pub fn of_png(file: &[u8]) -> Result<Self> {
        let mut image = Image::from_file_with_format(file, Some(ImageFormat::Png)).context("it is not a PNG")?;
        for [colour @ .., alpha] in image.get_image_data_mut() {
            *colour = colour.map(|level| (u16::from(level) * u16::from(*alpha) / 255) as u8);
        }
        Ok(Self(Texture2D::from_image(&image)))
    }

    /// Makes its pixels stay square, and not blend.
    pub fn nearest(self) -> Self {
        self.0.set_filter(FilterMode::Nearest);
        self
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        self.0.size().to_array().map(|side| side as usize)
    }

    /// Replaces the pixels with as many others.
    pub fn update(&self, bytes: &[u8]) {
        let [width, height] = self.size();
        self.0.update_from_bytes(width as u32, height as u32, bytes);
    }
}
