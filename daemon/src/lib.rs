//! The daemon: sources feed the engine, and the hub hands the engine's messages to WebSocket clients.
//!
//! Start reading at daemon.rs, which wires the parts together. A module uses only those in its own group below and in
//! earlier groups.

// Small parts that all the others share.
mod clock;
mod counter;
mod images;
mod lock;
mod log;
mod overview;
mod threads;
mod usage;

// The config file.
mod config_file;

// Cameras and trackers.
mod sources;

// The threads that run the engine.
mod runtime;

// The current state, for each client.
mod hub;

// What else is done with the runtime and the hub.
mod calibrator;
mod recorder;
mod tuio_out;

// HTTP and WebSocket.
mod server;

// The wiring.
mod daemon;
mod network;

// The commands.
mod calibrate_offline;
mod devices;
mod reload;
mod replay;
mod serve;

pub use calibrate_offline::{calibrate_file, calibrate_file_from_scan};
pub use calibrator::{CalibrationRequest, Change, undo_in_file};
pub use config_file::{load_config, load_config_for_recording};
pub use daemon::Daemon;
pub use devices::DevicesArgs;
pub use overview::{ConfigView, Overview, SensorView};
pub use replay::{Progress, Replay, ReplayCommand, ReplayOptions};
pub use runtime::NoiseEstimator;
pub use serve::{ServeArgs, listen_address};
pub use sources::{Feed, Source};
pub use tabletide_capture::run_if_asked as run_if_capture_process;
