//! Saves the window's picture.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use macroquad::texture::get_screen_data;

pub(crate) struct Screenshot(PathBuf);

impl Screenshot {
    /// Fails now, not after the game has been played, if the file cannot be written.
    pub fn prepare(path: &Path) -> Result<Self> {
        let screenshot = Self(path.into());
        ensure!(!path.is_dir(), "{} is a folder\n  give --screenshot the name of a file", path.display());
        let folder = screenshot.folder();
        ensure!(
            folder.is_dir(),
            "there is no folder {}\n  make it, or save the screenshot elsewhere",
            folder.display()
        );
        tempfile::tempfile_in(folder).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(screenshot)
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
        self.write_whole(&bytes).with_context(|| format!("cannot write {}", self.0.display()))
    }

    fn folder(&self) -> &Path {
        self.0.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn write_whole(&self, bytes: &[u8]) -> std::io::Result<()> {
        let mut draft = tempfile::Builder::new().make_in(self.folder(), |path| std::fs::File::create_new(path))?;
        draft.write_all(bytes)?;
        Ok(draft.persist(&self.0).map(drop)?)
    }
}
