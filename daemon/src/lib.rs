//! The daemon: sources feed the engine's lanes, and the hub hands their messages to WebSocket clients.

mod command;
mod config;
mod counters;
mod daemon;
mod feed;
mod folder;
mod hub;
mod server;
mod sources;

pub use command::ServeArgs;
pub use config::{Config, SensorConfig};
pub use daemon::Daemon;
pub use feed::Feed;
pub use folder::{Folder, Reel};
pub use sources::Source;
