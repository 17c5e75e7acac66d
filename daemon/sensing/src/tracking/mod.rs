//! Follows shapes and fingertips from frame to frame. It works in table space, and knows nothing of cameras.

mod fingers;
mod ids;
mod kinds;
mod matching;
mod motion;
mod shapes;

pub use fingers::Fingertip;
pub(crate) use fingers::{FingerTracker, TouchFilter};
pub use ids::IdGenerator;
pub(crate) use kinds::KindTracker;
pub(crate) use motion::{STILL_WITHIN_MM, is_recent, seconds_between, smoothed_speed, turn_of_axis};
pub(crate) use shapes::{MAX_SHAPE_SPEED_MM_S, ShapeTracker};
