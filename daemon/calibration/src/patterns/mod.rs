//! Calibration by structured light: the projector shows coded patterns, and the camera reads them.
//!
//! Each pattern is followed by its inverse. Comparing the two needs no threshold, so neither the room's light, nor the
//! colour of the sand, nor the camera's exposure matters.

mod fit;
mod marks;
mod recording;
mod scan;
mod sequencer;
mod stripes;

pub use fit::{Confirmed, TooFlat, fit_glass_to, fit_projector, has_heap, median_miss_mm, upright};
pub use marks::Marks;
pub use recording::ScanRecording;
pub use scan::Scan;
pub use sequencer::Sequencer;
pub use stripes::stripes;
