//! Saves the window's picture.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use macroquad::texture::get_screen_data;
use tabletide_files::{existing_folder_of, temp_file_in, write_atomically};

pub(crate) struct Screenshot(PathBuf);

impl Screenshot {
    /// Fails now, not after the game has been played, if the file cannot be written.
    pub fn prepare(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder\n  give --screenshot the name of a file", path.display());
        temp_file_in(existing_folder_of(path)?).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path.into()))
    }

    pub fn take(self) -> Result<()> {
        let screen = get_screen_data();
        // OpenGL's rows run upward, and its alpha means nothing on a screen.
        let rows = screen.get_image_data().chunks(screen.width().max(1)).rev();
        let colours: Vec<u8> = rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, screen.width.into(), screen.height.into());
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&colours)?;
        write_atomically(&self.0, &bytes, &self.0).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
