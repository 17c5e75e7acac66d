//! The maths of calibration. This crate does no I/O and reads no clock, and its errors are worded for an operator.

mod camera_shift;
mod corners;
mod disc;
mod fit;
mod glass;
mod landmarks;
mod median;
mod objects;
pub mod patterns;
mod plane;
mod point_cloud;
mod projection;
mod registration;
mod relief;
mod sandbox;
pub mod sarndbox;

pub use camera_shift::{EdgeMap, depth_shift_mm, moved_with_walls};
pub use corners::{
    Reorder, corners_at_pixels, for_other_camera, moved, ordered_like, pixels_of, point_for_other_camera,
};
pub use disc::find_disc;
pub use fit::Fit;
pub use glass::{GlassCalibration, fit_glass, guessed_lens};
pub use landmarks::Landmarks;
pub use median::{median_depth, median_image};
pub use objects::{Object, find_objects};
pub use projection::{Projection, Sighting};
pub use registration::register;
pub use sandbox::{DetectedSandbox, find_sandbox, find_sandbox_across, plane_within};
