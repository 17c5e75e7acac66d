//! Recordings: Tabletide's own MCAP files, and a camera's frames in a folder, a video or its vendor's file.

mod camera;
mod destination;
mod fakenect;
mod folder;
mod frames;
mod kind;
mod mcap;
mod oni;
mod orbbec;
mod realsense;
mod recording;
mod rosbag;
mod video;
mod writer;

pub use camera::{cameras, open_camera};
pub use destination::Destination;
pub use frames::CameraFrames;
pub use kind::{is_mcap_file, is_recording_file};
pub use mcap::{Content, EncodedEntry, KEYFRAME_EVERY_US, McapWriter};
pub use recording::{Entries, Recording, stored_settings};
pub use writer::RecordingWriter;
