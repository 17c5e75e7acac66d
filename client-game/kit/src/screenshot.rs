//! Saves the window's picture, or sends it and the log to the daemon for a glitch report.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tabletide_files::{existing_folder_of, temp_file_in, write_atomically};
use tabletide_protocol::{MAX_MESSAGE_BYTES, Request};

use crate::canvas::Photo;
use crate::connection::Connection;

pub(crate) struct Screenshot(PathBuf);

impl Screenshot {
    /// Fails now, not after the game has been played, if the file cannot be written.
    pub fn prepare(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder\n  give --screenshot the name of a file", path.display());
        temp_file_in(existing_folder_of(path)?).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path.into()))
    }

    pub fn take(self) -> Result<()> {
        let Photo { size: [width, height], pixels } = Photo::of_window();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(pixels.as_flattened())?;
        write_atomically(&self.0, &bytes, &self.0).with_context(|| format!("cannot write {}", self.0.display()))
    }
}

/// Is called when a frame is finished. The picture is made smaller until it fits into a message.
pub(crate) fn send_if_wanted(connection: &mut Connection) {
    const QUALITY: u8 = 60;
    if std::mem::take(&mut connection.is_screenshot_wanted) {
        connection.client.send(&Request::Log(tabletide_log::recent()));
        let whole = Photo::of_window();
        let mut versions = (1..16).filter_map(|step| whole.cropped([0, 0], whole.size, step).jpeg(QUALITY).ok());
        if let Some(jpeg) = versions.find(|jpeg| jpeg.len() <= MAX_MESSAGE_BYTES) {
            connection.client.send(&Request::Screenshot(jpeg));
        }
    }
}
