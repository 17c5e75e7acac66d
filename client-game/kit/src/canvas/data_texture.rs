//! A texture of four bytes a cell, which the CPU fills and a shader reads.

use super::Texture;

/// A grid of four bytes a cell, which the CPU fills and a [`Shader`](super::Shader) reads.
pub struct DataTexture {
    pub(super) texture: Texture,
    texels: Vec<[u8; 4]>,
    is_nearest: bool,
}

impl DataTexture {
    /// A texture whose cells are blended.
    pub fn linear() -> Self {
        Self { texture: Texture::of_rgba([1, 1], &[0; 4]), texels: Vec::new(), is_nearest: false }
    }

    /// A texture whose cells are not blended, which a software renderer reads in a third of the time.
    pub fn nearest() -> Self {
        Self { is_nearest: true, ..Self::linear() }
    }

    /// `paint` gets the cells row by row.
    pub fn paint(&mut self, [columns, rows]: [usize; 2], paint: impl FnOnce(&mut [[u8; 4]])) {
        self.texels.resize(columns * rows, [0; 4]);
        paint(&mut self.texels);
        if self.texture.size() == [columns, rows] {
            self.texture.update(self.texels.as_flattened());
        } else {
            let texture = Texture::of_rgba([columns, rows], self.texels.as_flattened());
            self.texture = if self.is_nearest { texture.nearest() } else { texture };
        }
    }

    /// What has been painted, row by row.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }

    /// What has been painted, to draw as a picture.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// Turns a value from 0 to 1 into a byte.
    pub fn byte(share: f32) -> u8 {
        (share * 255.0 + 0.5) as u8
    }
}
