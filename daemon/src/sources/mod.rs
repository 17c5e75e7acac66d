//! Where inputs come from. source.rs says what a new camera or tracker must provide, and kinds.rs lists those there are.

pub(crate) mod capture;
#[cfg(target_os = "linux")]
pub(crate) mod device_file;
mod feed;
mod input_argument;
mod kinds;
mod recording;
#[cfg(target_os = "linux")]
pub(crate) mod screen;
mod simulator;
mod source;
mod steering;
mod tuio;
#[cfg(target_os = "linux")]
pub(crate) mod v4l2;
pub(crate) mod video;
#[cfg(not(target_os = "linux"))]
pub(crate) mod webcam;

pub use feed::Feed;
pub(crate) use feed::{POLL_INTERVAL, SensorInput};
pub(crate) use input_argument::{use_input, use_only_camera};
pub(crate) use kinds::{is_path, is_shared, open};
pub use source::Source;
pub(crate) use steering::{SimulatorCommand, Steering};
