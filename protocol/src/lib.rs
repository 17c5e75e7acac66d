//! What a Tabletide daemon streams, and clients for it: [`Client`] for a game loop, and [`AsyncClient`].
//!
//! Everything is in table space: millimetres from the top left corner of the play area, x to the right, y down, and
//! height up from the table's plane. Angles are radians from +x toward +y, and speeds are per second.

#![warn(missing_docs)]

#[cfg(feature = "client")]
mod client;
mod codec;
#[cfg(feature = "convex")]
mod convex;
mod height_map;
mod message;
mod parts;
mod request;
pub mod ring;
#[cfg(test)]
mod schema;
mod state;

#[cfg(feature = "async")]
pub use client::AsyncClient;
#[cfg(feature = "client")]
pub use client::{BadUrl, Client, Event};
pub use codec::{DecodeError, Format};
#[cfg(feature = "convex")]
pub use convex::convex_parts;
pub use height_map::HeightMap;
pub use message::*;
pub use request::{Pose, Request, Steer};
pub use state::State;

/// The number in `hello`. It changes only if an old client could no longer read the stream.
pub const PROTOCOL: u32 = 1;

/// Where a daemon with the default settings serves its stream.
pub const DEFAULT_URL: &str = "ws://127.0.0.1:7878/v1/stream";

/// No message from the daemon is larger, because Godot's WebSocket takes no more.
pub const MAX_MESSAGE_BYTES: usize = 60_000;

/// The most columns, and the most rows, that a height grid can have.
pub const MAX_GRID_SIDE: u32 = 2048;
