//! What each vendor's library must provide.

use std::path::Path;

use anyhow::Result;
use tabletide_input::{DepthImage, Image, Mode};

use crate::args::Args;

/// The daemon gives a camera up sooner. This ends a process whose daemon has gone.
pub(crate) const FRAME_TIMEOUT_MS: u32 = 5000;

pub(crate) trait Driver {
    fn cameras(&self) -> Result<Vec<Camera>>;
    fn open(&self, camera: &Camera, args: &Args) -> Result<Opened>;
    /// Opens one of the vendor's recordings as a camera.
    fn play(&self, file: &Path, args: &Args) -> Result<Opened>;
}

pub(crate) struct Camera {
    pub name: String,
    pub serial: Option<String>,
    /// Its place in the library's own list.
    pub index: usize,
}

/// A camera that has been started.
pub(crate) struct Opened {
    pub stream: Box<dyn Stream>,
    pub serial: Option<String>,
    /// What the operator should know.
    pub notes: Vec<String>,
}

pub(crate) trait Stream {
    /// Waits for a depth image. The visible picture comes with it if it was asked for, once the camera has sent one.
    fn next(&mut self) -> Result<(DepthImage, Option<Image<u8>>)>;
}

/// The offer whose mode is nearest to `wanted`. Of equal ones, it is the first.
pub(crate) fn nearest<T>(offers: impl IntoIterator<Item = (Mode, T)>, wanted: Mode) -> Option<(Mode, T)> {
    offers.into_iter().min_by(|a, b| a.0.distance(wanted).total_cmp(&b.0.distance(wanted)))
}

pub(crate) fn mode_note(used: Mode, args: &Args) -> Option<String> {
    args.mode.filter(|&wanted| wanted != used).map(|wanted| format!("it has no mode {wanted}, so {used} is used"))
}
