//! The algorithms that turn raw sensor inputs into height maps, outlines and touches. docs/sensing.md describes them.
//!
//! A [`DepthSensor`] or an [`InfraredSensor`] has one or more cameras. Each camera turns its images into observations in
//! table space, and the sensor fuses those and follows them from frame to frame. [`TouchReceiver`] takes TUIO and touch
//! screens, which do their own tracking.
//!
//! Nothing here does I/O or reads a clock, and the same inputs give the same results on any processor.

mod contours;
mod depth;
mod disjoint_sets;
mod error;
mod image_check;
mod infrared;
mod limits;
mod memory;
mod outline;
mod output;
mod overlap;
mod quad;
mod raster;
mod settings;
mod statistics;
mod tiles;
mod touch;
mod tracking;
mod vector;

pub use contours::contours;
pub use depth::{DepthSensor, Misfit};
pub use error::SensingError;
pub use image_check::{CameraFault, ImageCheck, ImageStatus};
pub use infrared::InfraredSensor;
pub use limits::{MAX_CAMERAS, MAX_TOUCHES};
pub use memory::{Memory, SandMemory};
pub use outline::ellipse;
pub use output::SensorOutput;
pub use quad::{BadCorners, corners_from_square};
pub use settings::{
    DepthCorners, DepthSettings, ImageCorners, InfraredSettings, Objects, Sensor, TableSettings, Timeouts,
    TouchSettings,
};
pub use statistics::{median, robust_fit};
pub use tiles::TileSet;
pub use touch::TouchReceiver;
pub use tracking::IdGenerator;
#[cfg(feature = "forced-simd-level")]
pub use vector::FORCED_SIMD_LEVEL;
