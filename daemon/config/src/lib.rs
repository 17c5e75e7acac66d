//! A table's config file, read and checked into plain data.
//!
//! A recording stores the engine's settings in the same format, so they get the same checks as a file that is typed.

mod address;
mod camera;
mod config;
mod file;
mod overlay;
mod projector;
mod sections;
mod server;
mod settings_toml;
mod touch;
mod tuio_target;
mod values;

pub use address::{socket_address, udp_address};
pub use camera::{CameraConfig, PIXEL_FORMATS, PixelFormat, is_serial_number};
pub use config::{Config, MAX_KEPT_MB, References, SensorConfig};
pub use file::{parse, parse_overlay, parse_settings};
pub use server::ServerConfig;
pub use settings_toml::settings_toml;
pub use tuio_target::{TuioTarget, TuioVersion};
