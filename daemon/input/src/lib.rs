//! The raw data that sensors deliver. Nothing downstream of an [`Input`] knows what kind of source made it.

mod framing;
mod image;
mod kinect;
mod lens;
mod mode;
mod one_line;
mod orbbec;
pub mod pipe;
#[cfg(feature = "png")]
pub mod png;
mod reading;
mod visible;

pub use framing::{BadFraming, Deframer, MAX_PACKET_BYTES};
pub use image::{BadImage, Image, MAX_IMAGE_SIDE, check_size};
pub use kinect::{KINECT_IMAGE_PX, KinectCalibration};
pub use lens::{CENTRE_PX, DISTORTION, FOCAL_PX, Lens, Number};
pub use mode::{BadMode, Mode, REALSENSE_PRESETS};
pub use one_line::one_line;
pub use orbbec::orbbec_lens;
pub use reading::{Contact, DepthImage, InfraredImage, Input, Reading, UNIT_MM};
pub use visible::{ColourCamera, aligned_by, luma};
