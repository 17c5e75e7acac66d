//! The engine: settings and raw inputs in, messages and each sensor's status out.
//!
//! It does no I/O, reads no clock and starts no thread. The live daemon and everything that plays a recording run the
//! same [`Engine`], so a replay gives the messages that the daemon gave.

mod cameras;
mod engine;
mod entry;
mod frame_sync;
mod locked_source;
mod pipeline;
mod playback;
mod sensor;
mod settings;
mod status;

pub use engine::{Engine, LockedEngine};
pub use entry::{Entry, Keyframe, Snapshot};
pub use locked_source::LockedSource;
pub use pipeline::Pipeline;
pub use playback::{OnBadInput, Playback};
pub use settings::{NamedSensor, Settings};
pub use status::Update;
