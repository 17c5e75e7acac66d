//! Sends the window's picture to the simulator, whose camera then sees it on the table.

use std::time::{Duration, Instant};

use macroquad::texture::get_screen_data;
use tabletide_protocol::{MAX_MESSAGE_BYTES, Request};

use crate::connection::Connection;

const INTERVAL: Duration = Duration::from_millis(60);

#[derive(Default)]
pub(crate) struct SimulatedProjector {
    sent_at: Option<Instant>,
}

impl SimulatedProjector {
    /// Is called when a frame is finished. The simulator looks only while a pattern is shown.
    pub fn show_frame(&mut self, connection: &mut Connection) {
        let is_wanted = connection.simulated().is_some() && connection.table().pattern().is_some();
        if !is_wanted || self.sent_at.is_some_and(|then| then.elapsed() < INTERVAL) {
            return;
        }
        let screen = get_screen_data();
        // Stripes fit into a message whole. A game's picture has to be made smaller.
        let mut versions = [1, 2, 4, 8, 16].into_iter().filter_map(|step| green_as_png(&screen, step).ok());
        if let Some(png) = versions.find(|png| png.len() <= MAX_MESSAGE_BYTES) {
            connection.client.send(&Request::Project(png));
        }
        self.sent_at = Some(Instant::now());
    }
}

/// Takes the middle pixel of each square of `step` × `step`. OpenGL's rows run upward.
fn green_as_png(screen: &macroquad::texture::Image, step: usize) -> Result<Vec<u8>, png::EncodingError> {
    let [width, height] = [screen.width(), screen.height()].map(|side| side / step);
    let rows = screen.get_image_data().chunks(screen.width().max(1)).rev().skip(step / 2).step_by(step).take(height);
    let pixels = rows.flat_map(|row| row.iter().skip(step / 2).step_by(step).take(width));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&Vec::from_iter(pixels.map(|&[_, green, ..]| green)))?;
    Ok(bytes)
}
