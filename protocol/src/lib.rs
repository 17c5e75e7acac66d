//! The messages that a Tabletide daemon streams, and two clients for them: [`Client`] for a game loop, and
//! [`AsyncClient`] for async programs.
//!
//! Everything is in table space: millimetres from the top left corner of the play area, with x to the right, y down,
//! and height up from the table's plane. Angles are in radians from +x toward +y, and speeds are per second.

#![warn(missing_docs)]

#[cfg(feature = "client")]
mod client;
mod codec;
mod constants;
#[cfg(feature = "convex")]
mod convex;
mod gestures;
mod height_map;
mod message;
mod parts;
mod predictor;
mod projector;
mod request;
pub mod ring;
#[cfg(test)]
mod schema;
mod state;

#[cfg(feature = "async")]
pub use client::AsyncClient;
#[cfg(feature = "client")]
pub use client::{BadUrl, Client, Event, announce_own_menu, default_url};
pub use codec::{DecodeError, Format};
pub use constants::{DEFAULT_URL, MAX_GRID_SIDE, MAX_MESSAGE_BYTES, PROTOCOL};
#[cfg(feature = "convex")]
pub use convex::convex_parts;
pub use gestures::{Gesture, Gestures};
pub use height_map::HeightMap;
pub use message::{
    Contours, Guide, Hand, Heights, Hello, KindOfShape, Kinds, Message, Pattern, Phase, Point, Polygon, Refused, Ring,
    ScreenshotWanted, Sense, Shape, ShapeKind, Shapes, Sign, Source, SourceState, Status, Table, Tile, Touch,
    TouchKind, Touches,
};
pub use predictor::Predictor;
pub use projector::{Projector, SandMesh};
pub use request::{Pose, Request, Steer, Usage};
pub use state::State;
